"""What the pipeline asks about compiled code: is it right, and how fast is it?"""

import random

from cwm.errors import ModelError
from cwm.game.contract import Tier, view_of
from cwm.game.pack import Pack
from cwm.game.playout import playout
from cwm.runtime.engine import open_model
from cwm.runtime.lockstep import KernelReport as KernelReport
from cwm.runtime.lockstep import check_kernel as check_kernel
from cwm.runtime.searcher import Searcher
from cwm.runtime.untyped import COMPILE_SECONDS, Program
from cwm.worker.calls.search import SearchOptions

_VALUE_TOOLS = "cwm.worker.probes.value"  # named, not imported: it would load Numba here


def trust_kernel(pack: Pack) -> Pack:
    """The pack, marked as one whose kernel passed `check_kernel` against its model."""
    return pack.with_settings(kernel_checked=pack.kernel_digest)


def measure_speed(pack: Pack, seconds: float = 1.0) -> float:
    """Simulations a second of processor time from the first decision, with plain rollouts."""
    with open_model(pack) as engine:
        actions, positions = playout(engine, random.Random(0))
    first = next((n for n, position in enumerate(positions) if position.player >= 0), None)
    if first is None:
        raise ModelError("No player ever moves in this game")
    player = positions[first].player
    view = view_of(positions[: first + 1], actions[:first], player, pack.information)
    options = SearchOptions(seconds=seconds, solver=False, reuse=False)
    tier: Tier = "compiled" if "kernel.py" in pack.files else "python"
    with Searcher(pack, tier=tier, use_value=False) as searcher:
        result = searcher.search(view, player, seed=0, options=options)
    return result.simulations / result.processor_seconds


def check_value(pack: Pack) -> str | None:
    """What is wrong with the pack's `value.py` on the tier that will play, if anything."""
    try:
        with Program(pack.files, tools=[_VALUE_TOOLS], trusted=pack.bundled) as program:
            program.call(f"{_VALUE_TOOLS}:load")
            if pack.tier == "compiled":
                hidden = pack.information == "imperfect"
                program.call(
                    f"{_VALUE_TOOLS}:compile_value", timeout=COMPILE_SECONDS, hidden=hidden
                )
            program.call(f"{_VALUE_TOOLS}:try_value", players=pack.players)
    except ModelError as error:
        return str(error)
    return None
