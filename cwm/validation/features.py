"""Test features.py: in range, without side effects, and blind to what a seat cannot know."""

from collections.abc import Sequence
from itertools import count

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.runtime.program import Program
from cwm.validation.report import Failure, FeatureCounts, Report
from cwm.validation.wording import after, clip, show
from cwm.worker.calls.probes import CompileFeatures, FeatureFault, LoadFeatures, TryFeatures

KIND = "features"
_STATES = 12_000  # in random games and their twins. Given lines get half as many
_GAMES = (5, 400)  # at least, however long they are, and at most
_VARIANT_SHARE = 4  # a variant gets that many times fewer of both


def check_features(pack: Pack, *, seed: int = 0, lines: Sequence[Sequence[str]] = ()) -> Report:
    """Try the features of every seat along `lines` and in random play, up to the first fault.

    The model and the kernel are taken to be sound.
    """
    if Part.KERNEL not in pack.parts:
        return _failed("features.py reads the states of kernel.py, which the pack does not have.")
    given, cap = [list(line) for line in lines], pack.settings.turn_cap
    share = _VARIANT_SHARE if pack.changed else 1
    states, fewest = _STATES / share * (1.5 if given else 1), _GAMES[0] / share
    tried = random_games = 0
    try:
        with Program(pack.code(Part.MODEL, Part.KERNEL, Part.FEATURES), [TryFeatures]) as program:
            program.ask(LoadFeatures(pack.players, pack.hidden))
            program.ask(CompileFeatures())
            for number in count():
                line = given[number] if number < len(given) and 3 * tried < states else []
                trial = program.ask(TryFeatures(line, derive_seed(KIND, seed, number), cap))
                tried, random_games = (
                    trial.states + trial.twins // max(pack.players - 1, 1),
                    random_games + (not line),
                )
                enough = tried >= states and random_games >= fewest
                if trial.fault or enough or random_games >= _GAMES[1]:
                    break
    except ModelError as error:
        return _failed(f"features.py could not be run.\n{clip(str(error), 3500)}")
    counts = FeatureCounts(trial.states, trial.twins if pack.hidden else None)
    if trial.fault:
        return Report(failures=[_failure(trial.fault)], features=counts)
    if trial.constant_for:
        return _failed(
            f"features(s, {trial.constant_for[0]}, out) gave the same indices in all"
            f" {trial.states:,} states that were tried, so a network could learn nothing from them."
            " Describe the position as that seat knows it."
        )
    gap = "that features.py hides what a seat cannot see: no two states looked alike to one."
    return Report(features=counts, unverified=(gap,) * (counts.twins == 0))


def _failed(message: str) -> Report:
    return Report(failures=[Failure(KIND, message)])


def _failure(fault: FeatureFault) -> Failure:
    if fault.twin is None:
        message = f"{after(fault.actions)} {fault.problem}\nThe model's state there: {fault.state}"
        return Failure(KIND, message, fault.actions)
    actions, state = fault.twin
    message = (
        "The features give away hidden information. A seat has seen and done exactly the same in"
        f" the two games below, but {fault.problem} Use only what that seat's observations show.\n"
        f"First, the actions {show(fault.actions, 3000)} lead to the state {fault.state}\n"
        f"Second, the actions {show(actions, 3000)} lead to the state {state}"
    )
    return Failure(KIND, message, fault.actions)
