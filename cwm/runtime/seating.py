"""Start a worker that is ready to search one game, with the machine code of earlier runs."""

from collections.abc import Collection

from cwm.errors import ModelError
from cwm.game import cache
from cwm.game.code import Part
from cwm.game.network import network_of
from cwm.game.pack import Pack
from cwm.runtime.lockstep import check_kernel
from cwm.runtime.machine_code import MachineCode
from cwm.runtime.program import Program
from cwm.worker.calls.search import Load, PrepareCompiled, PreparePython, Table
from cwm.worker.calls.study import BeginStudy


def table_of(pack: Pack) -> Table:
    return Table(pack.teams, pack.hidden, pack.min_return, pack.max_return)


def require_matching_kernel(pack: Pack) -> None:
    """Check a kernel in lockstep on its first use with this model and these options."""
    if pack.tier == "compiled":
        return
    report = check_kernel(pack)
    if not report.ok:
        difference = report.message.partition("\n")[0]
        raise ModelError(f"kernel.py does not match the model: {difference}", file=Part.KERNEL.file)
    cache.remember("lockstep", pack.kernel_digest, b"")


def open_seat(pack: Pack, parts: Collection[Part]) -> Program:
    """A worker that searches with the model and these optional `parts`."""
    compiled = Part.KERNEL in parts
    if compiled:
        require_matching_kernel(pack)
    network = network_of(pack) if compiled and Part.FEATURES in parts else None
    parts = set(parts) - {Part.VALUE if network else Part.FEATURES}
    # The Python tier never runs the kernel, but `value.py` may import it.
    code = pack.code(Part.MODEL, Part.KERNEL, *sorted(parts))
    program = Program(code, [Load, BeginStudy, *[PrepareCompiled] * compiled])
    try:
        program.ask(Load([Part.MODEL, *sorted(parts - {Part.INFERENCE})]))
        if compiled:
            # A value function may read constants of the model.
            read = [*sorted(parts - {Part.INFERENCE}), *[Part.MODEL] * (Part.VALUE in parts)]
            kept = MachineCode(pack.digest_of(*read), pack.teams, pack.hidden)
            weights = network.weights if network else None
            kept.keep(program.ask(PrepareCompiled(table_of(pack), weights, kept.saved)))
        else:
            program.ask(PreparePython(table_of(pack)))
    except BaseException:
        program.close()
        raise
    return program
