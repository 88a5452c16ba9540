"""The search compiled by Numba together with a kernel."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cwm.game.contract import State, Tier
from cwm.worker.calls.search import Table
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.intrinsics import inline
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.compiler.machine_code import Compiled
from cwm.worker.compiler.machine_code import warm_up as warm_up
from cwm.worker.compiler.steps import KernelSteps, kernel_steps
from cwm.worker.network.weights import Network
from cwm.worker.search import tree
from cwm.worker.search.guide import Guide, Terms, plain_guide
from cwm.worker.search.loop import Simulate, build_search
from cwm.worker.search.network_guide import network_guide

for _function in tree.POLICY:
    inline(_function)


class CompiledTier:
    """`saved` is the `machine_code` of an earlier worker for the same code."""

    name: Tier = "compiled"
    parallel = True
    speed = 3_000_000  # simulations a second to make room for
    max_nodes = 3_000_000
    max_edges = 24_000_000  # 0.9 GB with the nodes, touched only as the tree grows
    network: Network | None = None

    def __init__(self, kernel: Kernel, table: Table, saved: str | None = None) -> None:
        self._players = table.players
        self.encode = kernel.encode
        self.action_name = kernel.action_name

        def build() -> Simulate:
            game = kernel_steps(kernel, table)
            return build_search(game, self._guide(game), inline)

        self.compiled = Compiled(build, self._idle_arguments(), saved, thorough=not self.network)
        self.simulate: Simulate = self.compiled.call
        self.simulate(*self._idle_arguments())  # the first call is slow

    def _guide(self, game: KernelSteps) -> Guide:
        return plain_guide(game, inline)

    def new_tree(self, nodes: int, edges: int, slots: int) -> tree.Tree:
        return tree.Tree(
            _records(nodes, tree.NODE_FIELDS),
            _records(edges, tree.EDGE_FIELDS),
            np.zeros(slots, np.int32),
            _records(tree.MAX_DEPTH, tree.STEP_FIELDS),
            _records(8, tree.STATUS_FIELDS),  # padded: two threads must not share a cache line
        )

    def new_rng(self, seed: int) -> Any:
        return np.full(32, seed, np.int64)  # padded likewise

    def stack(self, worlds: Sequence[State]) -> Any:
        return np.array(worlds, np.int64)

    def _idle_arguments(self) -> tuple[Any, ...]:
        terms = Terms(1, 1.0, True, 1.0, 1, (0.0,) * self._players, self.network)
        return self.new_tree(1, 1, 2), self.stack([[0]]), self.new_rng(0), 0, terms


class NetworkTier(CompiledTier):
    """The compiled search, guided by a network."""

    speed = 500_000

    def __init__(
        self, kernel: Kernel, features: Features, network: Network, table: Table, saved: str | None
    ) -> None:
        self._features = features
        self.network = network
        self.max_edges = self.max_edges * 8 // (8 + table.players)  # room for their outlooks
        super().__init__(kernel, table, saved)

    def _guide(self, game: KernelSteps) -> Guide:
        return network_guide(game, self._features)

    def new_tree(self, nodes: int, edges: int, slots: int) -> tree.Tree:
        outlooks = np.zeros((edges, self._players), np.float32)
        banked = np.zeros((tree.MAX_DEPTH, self._players))
        return super().new_tree(nodes, edges, slots)._replace(outlooks=outlooks, banked=banked)


class _Record(np.void):  # type: ignore[misc]  # as np.record itself does
    """Fields as attributes, several times faster than NumPy's own `record`."""

    __getattr__: Any = np.void.__getitem__
    __setattr__: Any = np.void.__setitem__


def _records(count: int, fields: list[tuple[str, str]]) -> Any:
    return np.zeros(count, np.dtype((_Record, np.dtype(fields, align=True))))
