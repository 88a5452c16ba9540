"""Test a model's `describe`: it words every action, and tells no seat what it cannot know."""

from collections.abc import Sequence

from cwm.errors import ModelError
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.runtime.program import Program
from cwm.validation.report import Failure, crash
from cwm.validation.wording import after, clip, show
from cwm.worker.calls.probes import Telling, TryWords, WordsFault

KIND = "describe"
_PAIRS = 6_000  # for each seat but the mover's


def check_words(
    program: Program,
    pack: Pack,
    lines: Sequence[Sequence[str]],
    *,
    seed: int = 0,
    twins: bool = True,
) -> list[Failure]:
    """The first fault along `lines` or in their twins. A model without `describe` has none.

    `program` runs the pack's model, which is taken to be sound, and answers `TryWords`.
    """
    pairs = _PAIRS * max(pack.players - 1, 1) if twins and pack.hidden else 0
    spoke = False
    for number, line in enumerate(lines):
        call = TryWords(list(line), derive_seed(KIND, seed, number), pack.settings.turn_cap, pairs)
        try:
            trial = program.ask(call)
        except ModelError as error:
            return [crash(error, line, "`describe` was being tried at each of these actions.\n")]
        if trial is None:
            return []
        if trial.fault:
            return [_failure(trial.fault)]
        pairs, spoke = max(0, pairs - trial.pairs), spoke or trial.spoke
    if spoke or not any(lines):
        return []
    return [Failure(KIND, 'describe returned "" for every action of the test games.')]


def _failure(fault: WordsFault) -> Failure:
    first = fault.telling
    if fault.twin is None:
        message = (
            f"{after(first.actions[:-1])} describe(state, {show(first.actions[-1])}, {fault.seat})"
            f" fails.\n{clip(first.text, 2500)}\nThe state there: {first.state}"
        )
        return Failure(KIND, message, first.actions)
    message = (
        f"describe gives away hidden information. Player {fault.seat} has made the same moves and"
        " had the same observations in the two games below, after the last action too, but is told"
        " different things of that action. Tell only what this player's observations show. If the"
        " rules do let the player see it, and leave the observations to you, add it to them.\n"
        f"First, {_told(first)}\nSecond, {_told(fault.twin)}"
    )
    return Failure(KIND, message, first.actions)


def _told(telling: Telling) -> str:
    return (
        f"the actions {show(telling.actions, 2500)} end with the words {show(telling.text)}."
        f" The state before the last action: {telling.state}"
    )
