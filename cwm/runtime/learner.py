"""Self-play over a pack's kernel and features, which stay in their worker."""

from typing import Self

from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.weights import Weights
from cwm.runtime.machine_code import MachineCode
from cwm.runtime.program import Program
from cwm.runtime.seating import require_matching_kernel, table_of
from cwm.worker.calls.learning import Begin, Compare, Compared, Export, Practise, Practised


class Learner:
    """Starts from `weights` if they fit the pack's features, and `continued` says if they did."""

    def __init__(
        self, pack: Pack, weights: Weights | None, *, seconds: float, threads: int, seed: int
    ) -> None:
        require_matching_kernel(pack)
        self._program = Program(pack.code(Part.MODEL, Part.KERNEL, Part.FEATURES), [Begin])
        code = pack.digest_of(Part.KERNEL, Part.FEATURES)
        kept = MachineCode("learning", code, pack.teams, pack.hidden)
        begin = Begin(
            table=table_of(pack),
            turn_cap=pack.settings.turn_cap,
            weights=weights,
            seconds=seconds,
            threads=threads,
            seed=seed,
            saved=kept.saved,
        )
        try:
            begun = self._program.ask(begin)
        except BaseException:
            self._program.close()
            raise
        kept.keep(begun.machine_code)
        self.continued = begun.continued

    def practise(self, seconds: float, progress: float) -> Practised:
        """Learn for a few seconds. `progress` is the share of the whole training that is over."""
        return self._program.ask(Practise(seconds, progress))

    def weights(self) -> Weights:
        return self._program.ask(Export())

    def compare(self, weights: Weights, seconds: float) -> Compared:
        """How `weights` fares against the present network, with no search on either side."""
        return self._program.ask(Compare(weights, seconds))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._program.close()
