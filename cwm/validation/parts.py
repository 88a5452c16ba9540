"""The checks of the parts that stand on a sound model: kernel, value, features and board."""

from collections.abc import Sequence
from dataclasses import replace

from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.runtime.kernels import check_value, trust_kernel
from cwm.runtime.lockstep import check_kernel
from cwm.validation.board.check import check_board
from cwm.validation.features import check_features
from cwm.validation.progress import OnProgress
from cwm.validation.report import Failure, Report


def check_parts(
    pack: Pack, *, seed: int, steps: int, lines: Sequence[list[str]], on_progress: OnProgress
) -> Report:
    """Each is tried along `lines` and in random play, the kernel for `steps` actions of it."""
    failures, report = [], Report()
    if Part.KERNEL in pack.parts:
        on_progress("Checking the kernel")
        kernel = check_kernel(pack, seed=seed, steps=steps, lines=lines)
        if kernel.ok:
            pack = trust_kernel(pack)
        else:
            failures.append(Failure("kernel", kernel.message, list(kernel.actions)))
    if Part.FEATURES in pack.parts and failures:
        report = Report(unverified=("features.py, because the kernel fails.",))
    elif Part.FEATURES in pack.parts:
        on_progress("Checking the features")
        report = check_features(pack, seed=seed, lines=lines)
    if Part.VALUE in pack.parts:
        on_progress("Checking the value function")
        if problem := check_value(pack, lines=lines):
            failures.append(Failure("value", problem))
    if Part.BOARD in pack.parts:
        on_progress("Checking the board")
        board = check_board(pack, seed=seed, lines=lines)
        failures += board.failures
        report = replace(report, scenes=len(board.drawn))
    return replace(report, failures=failures + report.failures)
