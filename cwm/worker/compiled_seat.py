"""Set up a seat on the compiled tier."""

from cwm.game.code import Part
from cwm.worker import loader, seat
from cwm.worker.calls.search import PrepareCompiled
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.compiler.machine_code import warm_up as warm_up
from cwm.worker.search.compiled_tier import CompiledTier
from cwm.worker.serve import answers


@answers
def prepare(call: PrepareCompiled) -> dict[str, str]:
    value = seat.value_with("kernel_value")
    kernel = Kernel(loader.module(Part.KERNEL), value, hidden=call.table.hidden)
    backend = CompiledTier(kernel, call.table, call.saved.get("search"))
    seat.take(seat.Seat(backend, call.table))
    made = {"search": backend.compiled.machine_code}
    return {name: code for name, code in made.items() if code}
