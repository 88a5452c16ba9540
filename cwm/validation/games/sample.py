"""Deal test games on an engine."""

import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import count

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Engine
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, random_action
from cwm.game.records import Record
from cwm.validation.games.planner import Planner
from cwm.validation.progress import Meter, OnProgress, quiet
from cwm.validation.report import Failure, crash

_BUDGETED_TRANSITIONS = 10_000  # a longer test gives the planner a budget in proportion
_TRANSITIONS_AN_ENDING = 250
_OVERRUN = 3  # times the transitions that were asked for, at most, to reach the endings


class PlayError(ModelError):
    """The engine failed in a test game, after the actions of `failure`."""

    def __init__(self, error: ModelError, actions: list[str]) -> None:
        self.failure = crash(error, actions)
        super().__init__(self.failure.message, file=error.file)


class SearchError(PlayError):
    """The planner's model failed in a search. The engine that dealt the game is not at fault."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        ModelError.__init__(self, failure.message, file=Part.MODEL.file)


def endings_for(transitions: int) -> int:
    """How many games a test of this size should play out: endings have rules of their own."""
    return transitions // _TRANSITIONS_AN_ENDING


def sample_games(
    engine: Engine,
    name: str,
    *,
    seed: int,
    games: int | None = None,
    transitions: int | None = None,
    endings: int = 0,
    turn_cap: int | None = None,
    planner: Pack | None = None,
    on_failure: Callable[[Failure], None] | None = None,
    on_progress: OnProgress = quiet,
) -> list[Record]:
    """Whole games on `engine`, until there are `games` of them or they hold `transitions`.

    Long games go on past `transitions`, some way, until there are `endings` of them. The
    `planner` plays half of the transitions, for as long as its budget lasts. `on_failure` hears
    of whatever fails in its searches. Without that, a failure of its model raises `SearchError`.
    """
    if games is None and transitions is None:
        raise ValueError("Give a number of games or of transitions")

    def share_done(played: int, actions: int) -> float:
        shares = [] if games is None else [played / games if games else 1.0]
        if transitions is not None:
            length = max(actions, played) / transitions if transitions else 1.0
            shares += [min(length, played / endings if endings else 1.0), length / _OVERRUN]
        return max(shares)

    records: list[Record] = []
    total = planned = 0
    meter = Meter("Playing test games", on_progress)
    with ExitStack() as stack:
        player = None
        if planner:
            scale = max((transitions or 0) / _BUDGETED_TRANSITIONS, 1)
            player = stack.enter_context(closing(Planner(planner, scale, on_failure or _raise)))
            turn_cap = turn_cap or planner.settings.turn_cap
        for number in count():
            if share_done(number, total) >= 1:
                break
            game_id = f"{name}-{seed}-{number}"
            rng = random.Random(derive_seed("test game", seed, number))
            mover = player if player and player.able and 2 * planned < total else None
            if mover:
                mover.begin(game_id, total // number, rng)
            for line in _play(engine, rng, mover, turn_cap):
                meter.at(share_done(number, total + len(line.actions)))
            agents = ["cwm" if mover else "random"] * len(line.position.rewards)
            more = {"agents": agents, "capped": line.capped or None}
            records.append(Record.of(game_id, name, line.actions, line.positions, **more))
            total += len(line.actions)
            planned += len(line.actions) if mover else 0
    return records


def _play(
    engine: Engine, rng: random.Random, planner: Planner | None, turn_cap: int | None
) -> Iterator[Line]:
    """One game, shown at its start and after each action. An error tells the way to it."""
    asked: list[str] = []
    try:
        yield (line := Line(engine, turn_cap=turn_cap))
        while not line.over:
            position = line.position
            searched = planner and position.player >= 0 and position.legal_actions
            action = (
                planner.choose(line, rng) if planner and searched else random_action(position, rng)
            )
            asked.append(action)
            line.push(action)
            yield line
    except SearchError:
        raise
    except ModelError as error:
        raise PlayError(error, asked) from error.__cause__


def _raise(failure: Failure) -> None:
    """Only the model's own failures stop play. The search has warned of the other parts'."""
    if failure.kind not in set(Part):
        raise SearchError(failure)
