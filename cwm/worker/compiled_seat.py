"""Set up a seat on the compiled tier."""

from functools import partial

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.worker import loader, seat
from cwm.worker.beliefs.compiled.beliefs import CompiledBeliefs
from cwm.worker.beliefs.compiled.walker import Walker
from cwm.worker.beliefs.size import hides_little
from cwm.worker.calls.search import PrepareCompiled
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.compiler.machine_code import warm_up as warm_up
from cwm.worker.network.weights import unpack
from cwm.worker.search.compiled_tier import CompiledTier, NetworkTier
from cwm.worker.serve import answers


@answers
def prepare(call: PrepareCompiled) -> dict[str, str]:
    value = seat.value_with("kernel_value")
    kernel = Kernel(loader.module(Part.KERNEL), value, hidden=call.table.hidden)
    saved = call.saved.get("search")
    backend: CompiledTier
    if call.weights:
        features = Features(loader.module(Part.FEATURES), kernel)
        if features.size != call.weights.inputs:
            raise ModelError("The network does not fit FEATURES", file=Part.FEATURES.file)
        backend = NetworkTier(kernel, features, unpack(call.weights), call.table, saved)
    else:
        backend = CompiledTier(kernel, call.table, saved)
    walker = _walker(kernel, call)
    seat.take(seat.Seat(backend, call.table, partial(CompiledBeliefs, walker) if walker else None))
    made = {
        "search": backend.compiled.machine_code,
        "walk": walker.compiled.machine_code if walker else None,
    }
    return {name: code for name, code in made.items() if code}


def _walker(kernel: Kernel, call: PrepareCompiled) -> Walker | None:
    """The sampler on the kernel, for a pack with too many worlds to list and no inference."""
    table, saved = call.table, call.saved.get("walk")
    if not table.hidden or loader.has(Part.INFERENCE):
        return None
    if not saved and hides_little(loader.module(Part.MODEL), table.players):
        return None
    return Walker(kernel, table, saved)
