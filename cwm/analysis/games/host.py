"""Carry out an analysis's orders at one table, keeping its workers from order to order."""

import base64
import contextlib
import math
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator

from cwm.agents.equilibrium import Solution, solve
from cwm.agents.protocol import Decision, Turn, VoidGameError
from cwm.analysis.games.orders import RANDOM, Assignment, Lesson, Pace, Play, Survey, Trace, Train
from cwm.arena.tables.table import BatchResult
from cwm.errors import ModelError
from cwm.game.network import encode
from cwm.game.outcome import team_scores
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.play.loop import Choose, Game
from cwm.referees.source import open_referee, referee_of
from cwm.runtime.searcher import Searcher
from cwm.training.brief import brief_lesson
from cwm.worker.calls.search import SearchOptions, SearchResult

# Until chance sets games apart, their first moves are drawn from those that are nearly the best.
VARIED_MOVES = 12
NEARLY_BEST = 0.1  # of the way from the best move's value to the worst's
TIMING_SECONDS = 0.15  # for each search of a survey


class Host:
    def __init__(self) -> None:
        self._players: _Players | None = None

    def play(self, order: Play | Survey | Train) -> BatchResult:
        if isinstance(order, Train):
            self.close()
            return BatchResult([_train(order).model_dump_json()])
        if not (self._players and self._players.pack == order.pack):
            self.close()
            self._players = _Players(order.pack)
        players = self._players
        if isinstance(order, Play) and order.solved and not players.solution:
            players.solution = solve(order.pack)
        players.prepare()
        began, result = time.monotonic(), BatchResult()
        players.deadline = began + order.seconds
        with contextlib.suppress(_OutOfTimeError):
            for line in players.survey() if isinstance(order, Survey) else players.play(order):
                result.lines.append(line)
        result.seconds = time.monotonic() - began
        return result

    def close(self) -> None:
        if self._players:
            self._players.close()
        self._players = None


def _train(order: Train) -> Lesson:
    try:
        network = brief_lesson(
            order.pack, order.start, work=order.work, threads=order.threads, limit=order.seconds
        )
    except ModelError as error:
        return Lesson(problem=_gist(error))
    return Lesson(network=base64.b64encode(encode(network)).decode())


def _gist(error: ModelError) -> str:
    return str(error).strip().rpartition("\n")[2]


class _OutOfTimeError(VoidGameError):
    """The game under way is given up."""


class _Players(contextlib.ExitStack):
    def __init__(self, pack: Pack) -> None:
        super().__init__()
        self.pack = pack
        self.deadline = math.inf
        self.solution: Solution | None = None
        # The moves tell all of a public game, unless a referee may differ from the model.
        referee = open_referee(pack, observing=pack.hidden or referee_of(pack) is not None)
        self._referee = self.enter_context(contextlib.closing(referee))
        # A worker that changed seats would follow the game from its start at every turn.
        self._searchers = [self.enter_context(Searcher(pack)) for _ in range(pack.players)]

    def prepare(self) -> None:
        self._referee.position([])
        for searcher in self._searchers:
            searcher.prepare()

    def play(self, order: Play) -> Iterator[str]:
        return (self._record(task).to_line() for task in order.games)

    def survey(self) -> Iterator[str]:
        turns: list[Turn] = []
        widths: list[int] = []

        def choose(turn: Turn) -> str:
            legal = turn.legal_actions or []
            if len(legal) > 1:
                widths.append(len(legal))
                turns.extend([turn] * (len(widths).bit_count() == 1))
            return random.Random(turn.seed).choice(legal)

        began = time.monotonic()
        self._finish(Game(self.pack, self._referee, seed=0, game_id="survey"), choose)
        seconds = time.monotonic() - began
        each = min(TIMING_SECONDS, self._time_left() / 2)
        options = SearchOptions(seconds=each, solver=False, hurry=False, worlds=16)
        speeds = []
        for turn in turns[:1] + turns[1:-1][-1:]:
            with contextlib.suppress(ModelError):  # the games will count it
                result = self._search(turn, options)
                speeds.append(result.simulations / max(result.seconds, 1e-6))
        yield Pace(
            seconds=time.monotonic() - began,
            game_seconds=seconds,
            choices=len(widths),
            width=statistics.fmean(widths or [1]),
            speed=statistics.harmonic_mean(speeds or [0]),
        ).model_dump_json()

    def _record(self, task: Assignment) -> Record:
        game = Game(self.pack, self._referee, seed=task.seed, game_id=task.id, actions=task.start)
        menus: dict[tuple[str, ...], int] = {}
        trace = Trace(menus=[], offered=[], expected=[], shortfalls=[])

        def choose(turn: Turn) -> Decision:
            varied = not game.line.chance_events and len(game.line.actions) < VARIED_MOVES
            decision, values = self._decide(turn, task, varied=varied)
            earned, value = team_scores(self.pack, game.line.earned)[turn.player], decision.value
            trace.offered.append(menus.setdefault(tuple(turn.legal_actions or ()), len(menus)))
            trace.expected.append(None if value is None else round(earned + value, 4))
            trace.shortfalls.append(_shortfalls(values, turn.legal_actions or []))
            return decision

        self._finish(game, choose)
        trace.menus = list(map(list, menus))
        record = game.record(_names(task))
        return record.model_copy(update={"playtest": trace.model_dump()}) if task.traced else record

    def _finish(self, game: Game, choose: Choose) -> None:
        while not game.over:
            self._time_left()
            game.step(choose)
        if game.forfeit:
            raise ModelError(f"The search could not finish a game. {game.forfeit.reason}")

    def _decide(
        self, turn: Turn, task: Assignment, *, varied: bool
    ) -> tuple[Decision, dict[str, float]]:
        """The move, and the value of each move that a search looked at, best first."""
        legal, rng = turn.legal_actions or [], random.Random(turn.seed)
        allowed = task.restriction.allowed(turn.player, legal) if task.restriction else legal
        simulations = task.levels[turn.player]
        if simulations == RANDOM or len(allowed) == 1:
            return Decision(rng.choice(allowed)), {}
        if self.solution and task.by_policy:
            odds = self.solution.probabilities(turn.view, turn.player) or {}
            if odds.keys() == set(legal) and any(weights := [odds[move] for move in allowed]):
                value = self.solution.value(turn.view, turn.player)
                return Decision(rng.choices(allowed, weights)[0], value=value), {}
        left = self._time_left()
        # A worker makes a new tree for each new budget, so this one changes seldom.
        seconds = None if left == math.inf else left if left < 8 else left // 1
        try:
            result = self._search(
                turn, SearchOptions(simulations=simulations, seconds=seconds, reuse=False)
            )
        except ModelError as error:
            return Decision(rng.choice(allowed), fallback=f"The search failed. {_gist(error)}"), {}
        if seconds and result.seconds >= seconds:  # it is not of the strength that is reported
            raise _OutOfTimeError
        ranked = [move for move in result.moves if move[0] in set(allowed)]
        decision = Decision(
            _pick(ranked, rng, varied=varied) if ranked else rng.choice(allowed),
            value=None if result.fallback else result.value,
            tier=result.tier,
            mismatch=result.mismatch,
            fallback=result.fallback,
            notes=tuple(Counter(result.notes).elements()),
        )
        return decision, {move: value for move, _, value in result.moves}

    def _search(self, turn: Turn, options: SearchOptions) -> SearchResult:
        return self._searchers[turn.player].search(
            turn.view,
            turn.player,
            seed=turn.seed,
            options=options,
            legal_actions=turn.legal_actions,
            game_id=turn.game_id,
            decisions_left=turn.decisions_left,
        )

    def _time_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise _OutOfTimeError
        return left


def _pick(ranked: list[tuple[str, int, float]], rng: random.Random, *, varied: bool) -> str:
    best, worst = ranked[0][2], min(value for *_, value in ranked)
    near = [move for move, _, value in ranked if abs(best - value) <= NEARLY_BEST * (best - worst)]
    return rng.choice(near) if varied else ranked[0][0]


def _shortfalls(values: dict[str, float], legal: list[str]) -> list[float | None]:
    if not values:
        return []
    best = next(iter(values.values()))
    return [float(f"{best - values[move]:.3g}") if move in values else None for move in legal]


def _names(task: Assignment) -> list[str]:
    names = ["random" if level == RANDOM else f"cwm:sims={level}" for level in task.levels]
    for seat in task.restriction.seats if task.restriction else ():
        names[seat] += " (restricted)"
    return names
