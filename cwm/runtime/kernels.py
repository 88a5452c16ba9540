"""What the pipeline asks about compiled code: is it right, and how fast is it?"""

import random
from collections.abc import Sequence
from itertools import repeat

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Tier, view_of
from cwm.game.pack import Pack
from cwm.game.playout import playout
from cwm.runtime.engine import open_model
from cwm.runtime.lockstep import KernelReport as KernelReport
from cwm.runtime.lockstep import check_kernel as check_kernel
from cwm.runtime.program import Program
from cwm.runtime.searcher import Searcher
from cwm.worker.calls.probes import CompileValue, LoadValue, TryValue
from cwm.worker.calls.search import SearchOptions

_VALUE_STATES = 1_500  # along the given lines, and again in random play


def trust_kernel(pack: Pack) -> Pack:
    """The pack, marked as one whose kernel passed `check_kernel` against its model."""
    return pack.with_settings(kernel_checked=pack.kernel_digest)


def measure_speed(pack: Pack, seconds: float = 1.0) -> float:
    """Simulations a second of processor time from the first decision, with plain rollouts."""
    with open_model(pack) as engine:
        actions, positions = playout(engine, random.Random(0), turn_cap=pack.settings.turn_cap)
    first = next((n for n, position in enumerate(positions) if position.player >= 0), None)
    if first is None:
        raise ModelError("No player ever moves in this game")
    player = positions[first].player
    view = view_of(positions[: first + 1], actions[:first], player, pack.information)
    options = SearchOptions(seconds=seconds, solver=False, reuse=False, hurry=False)
    tier: Tier = "compiled" if Part.KERNEL in pack.parts else "python"
    with Searcher(pack, tier=tier, use_value=False) as searcher:
        result = searcher.search(view, player, seed=0, options=options)
    return result.simulations / result.processor_seconds


def check_value(pack: Pack, *, lines: Sequence[Sequence[str]] = ()) -> str | None:
    """What is wrong with `value.py` on the tier that will play, along `lines` or in random play."""
    try:
        with Program(pack.code(Part.MODEL, Part.KERNEL, Part.VALUE), [TryValue]) as program:
            program.ask(LoadValue())
            if pack.tier == "compiled":
                program.ask(CompileValue(pack.hidden))
            for source in (iter(lines), repeat(())):
                states = 0
                for seed, line in enumerate(source):
                    call = TryValue(list(line), seed, pack.players, pack.settings.turn_cap)
                    states += max(program.ask(call), 1)
                    if states >= _VALUE_STATES:
                        break
    except ModelError as error:
        return str(error)
    return None
