"""The checks that need no referee."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import shared_prefix
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.runtime.untyped import Program
from cwm.validation.contract.shape import check_shape
from cwm.validation.replies import checked
from cwm.validation.report import Failure, error_kind, hung, shortest
from cwm.validation.wording import after, clip, differing_fields, show
from cwm.worker.probes import audit

GAME_SECONDS = 15.0  # less than a call's timeout, so that a loop is caught with its traceback
_GAMES = 200
_ACTIONS = 2_500  # in the given lines, and again in random play
_REPEATED_GAMES = 3
_SLACK = 1e-9


@dataclass(frozen=True)
class _Game:
    """As `audit_game` reports it."""

    actions: list[str]
    rewards: list[list[float]]
    digests: list[str]
    moves: int
    state: str | None = None
    breach: tuple[str, str] | tuple[str, str, Any, Any] | None = None
    endless: bool = False


def check_properties(
    pack: Pack, *, seed: int, lines: Iterable[Sequence[str]] = ()
) -> list[Failure]:
    """Breaches of the contract and of game.toml, along `lines` and in random play."""
    failures: list[Failure] = []
    games: list[_Game] = []
    try:
        with _auditor(pack) as program:
            for game in chain(_play(program, lines, seed), _play(program, repeat([]), seed)):
                games.append(game)
                failures += _judge(pack, game)
                if hung(failures):
                    break
        failures = failures or _repeat(pack, games[:_REPEATED_GAMES])
        failures = failures or check_shape(pack, seed=seed)
    except ModelError as error:
        message = f"The code failed in random play.\n{clip(str(error), 2500)}"
        failures.append(Failure(error_kind(error), message))
    return shortest(failures)


def _auditor(pack: Pack) -> Program:
    return Program({"model.py": pack.model}, tools=[audit], trusted=pack.bundled)


def _play(program: Program, lines: Iterable[Sequence[str]], seed: int) -> Iterator[_Game]:
    played = 0
    for number, line in zip(range(_GAMES), lines, strict=False):
        game = _audit(program, line, derive_seed(seed, number))
        yield game
        played += len(game.actions)
        if played >= _ACTIONS:
            return


def _audit(program: Program, line: Sequence[str], seed: int) -> _Game:
    reply = program.call(audit.audit_game, line=list(line), seed=seed, seconds=GAME_SECONDS)
    return checked(_Game, reply)


def _judge(pack: Pack, game: _Game) -> list[Failure]:
    actions = game.actions
    if game.breach:
        kind, problem, *values = game.breach
        names = ("before", "after") if kind == "mutation" else ("first", "then")
        fields = differing_fields("value", values[0], values[1], names) if values else []
        message = f"{after(actions)} {problem}" + "".join(f"\n- {line}" for line in fields)
        if game.state:
            message += f"\nThe last state that could be read: {game.state}"
        return [Failure(kind, message, actions)]
    if game.endless:
        message = (
            f"A game of random play has not ended after {MAX_GAME_LENGTH:,} actions. It began"
            f" {show(actions[:30])} and was still going with {show(actions[-10:])}."
        )
        return [Failure("endless", message, actions)]
    return [
        Failure("settings", f"{after(actions)} the game is over, and {problem}.", actions)
        for problem in _against_settings(pack, game)
    ]


def _against_settings(pack: Pack, game: _Game) -> Iterator[str]:
    settings = pack.settings
    if counts := {len(rewards) for rewards in game.rewards} - {settings.players}:
        yield f"the model had {min(counts)} players, where game.toml says {settings.players}"
        return
    returns = [sum(earned) for earned in zip(*game.rewards[1:], strict=True)]
    lowest, highest = settings.min_return, settings.max_return
    if lowest is not None and any(value < lowest - _SLACK for value in returns):
        yield f"the returns {returns} fall below game.toml's min_return of {lowest}"
    if highest is not None and any(value > highest + _SLACK for value in returns):
        yield f"the returns {returns} pass game.toml's max_return of {highest}"
    if settings.max_length is not None and game.moves > settings.max_length:
        yield f"its {game.moves} moves pass game.toml's max_length of {settings.max_length}"


def _repeat(pack: Pack, games: list[_Game]) -> list[Failure]:
    """Replay games in a new process and another order, where sets and globals may differ."""
    with _auditor(pack) as program:
        for game in reversed(games):
            again = _audit(program, game.actions, 0)
            if again.digests != game.digests:
                actions = game.actions[: shared_prefix(game.digests, again.digests)]
                message = (
                    f"{after(actions)} the observations differ from one run to the next. Sort"
                    " whatever comes out of a set, and keep nothing in globals."
                )
                return [Failure("nondeterminism", message, actions)]
    return []
