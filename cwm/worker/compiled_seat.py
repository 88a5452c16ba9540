"""Set up a seat on the compiled tier."""

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.worker import loader, seat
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
    seat.take(seat.Seat(backend, call.table))
    made = {"search": backend.compiled.machine_code}
    return {name: code for name, code in made.items() if code}
