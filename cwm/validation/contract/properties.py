"""The checks that need no referee."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import shared_prefix
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.runtime.program import Program
from cwm.validation.contract.shape import check_shape
from cwm.validation.contract.words import check_words
from cwm.validation.report import Failure, error_kind, hung, shortest
from cwm.validation.wording import after, clip, differing_fields, show
from cwm.worker.calls.probes import Audit, AuditedGame, TryWords

GAME_SECONDS = 15.0  # less than a call's timeout, so that a loop is caught with its traceback
_GAMES = 200
_ACTIONS = 2_500  # in the given lines, and again in random play
_BRIEF_SHARE = 5  # a brief check plays that many times fewer
_REPEATED_GAMES = 3
_SLACK = 1e-9


def check_properties(
    pack: Pack, *, seed: int, lines: Iterable[Sequence[str]] = (), brief: bool = False
) -> list[Failure]:
    """Breaches of the contract and of game.toml, along `lines` and in random play."""
    failures: list[Failure] = []
    games: list[AuditedGame] = []
    try:
        with _auditor(pack) as program:
            size = _ACTIONS // (_BRIEF_SHARE if brief else 1)
            plays = (_play(program, pack, each, seed, size) for each in (lines, repeat([])))
            for game in chain(*plays):
                games.append(game)
                failures += _judge(pack, game)
                if hung(failures):
                    break
            failures = failures or _repeat(pack, games[: 0 if brief else _REPEATED_GAMES])
            failures = failures or check_shape(pack, seed=seed)
            failures = failures or check_words(program, pack, [g.actions for g in games], seed=seed)
    except ModelError as error:
        message = f"The code failed in random play.\n{clip(str(error), 2500)}"
        failures.append(Failure(error_kind(error), message))
    return shortest(failures)


def _auditor(pack: Pack) -> Program:
    return Program(pack.code(Part.MODEL), [Audit, TryWords])


def _play(
    program: Program, pack: Pack, lines: Iterable[Sequence[str]], seed: int, size: int
) -> Iterator[AuditedGame]:
    played = 0
    for number, line in zip(range(_GAMES), lines, strict=False):
        game = _audit(program, pack, line, derive_seed(seed, number))
        yield game
        played += len(game.actions)
        if played >= size:
            return


def _audit(program: Program, pack: Pack, line: Sequence[str], seed: int) -> AuditedGame:
    return program.ask(Audit(list(line), seed, GAME_SECONDS, pack.settings.turn_cap))


def _judge(pack: Pack, game: AuditedGame) -> list[Failure]:
    actions = game.actions
    if game.breach:
        kind, problem, values = game.breach.kind, game.breach.problem, game.breach.values
        names = ("before", "after") if kind == "mutation" else ("first", "then")
        fields = differing_fields("value", values[0], values[1], names) if values else []
        message = f"{after(actions)} {problem}" + "".join(f"\n- {line}" for line in fields)
        if game.state:
            message += f"\nThe last state that could be read: {game.state}"
        return [Failure(kind, message, actions)]
    if not game.ended and pack.settings.turn_cap is None:
        message = (
            f"A game of random play has not ended after {MAX_GAME_LENGTH:,} actions. It began"
            f" {show(actions[:30])} and was still going with {show(actions[-10:])}."
            " If the rules let play go on for ever, game.toml needs a turn_cap."
        )
        return [Failure("endless", message, actions)]
    return [
        Failure("settings", f"{after(actions)} the game is over, and {problem}.", actions)
        for problem in _against_settings(pack, game)
    ]


def _against_settings(pack: Pack, game: AuditedGame) -> Iterator[str]:
    if counts := {len(rewards) for rewards in game.rewards} - {pack.players}:
        yield f"the model had {min(counts)} players, where game.toml says {pack.players}"
        return
    returns = [sum(earned) for earned in zip(*game.rewards[1:], strict=True)]
    lowest, highest = (pack.min_return, pack.max_return) if game.ended else (None, None)
    if lowest is not None and any(value < lowest - _SLACK for value in returns):
        yield f"the returns {returns} fall below game.toml's min_return of {lowest}"
    if highest is not None and any(value > highest + _SLACK for value in returns):
        yield f"the returns {returns} pass game.toml's max_return of {highest}"
    if pack.max_length is not None and game.moves > pack.max_length:
        yield f"its {game.moves} moves pass game.toml's max_length of {pack.max_length}"


def _repeat(pack: Pack, games: list[AuditedGame]) -> list[Failure]:
    """Replay games in a new process and another order, where sets and globals may differ."""
    with _auditor(pack) as program:
        for game in reversed(games):
            again = _audit(program, pack, game.actions, 0)
            if again.digests != game.digests:
                actions = game.actions[: shared_prefix(game.digests, again.digests)]
                message = (
                    f"{after(actions)} the observations differ from one run to the next. Sort"
                    " whatever comes out of a set, and keep nothing in globals."
                )
                return [Failure("nondeterminism", message, actions)]
    return []
