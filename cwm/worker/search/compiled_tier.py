"""The search compiled by Numba together with a kernel."""

import pickle
from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba import types
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from cwm.game.contract import CHANCE, TERMINAL, State, Tier
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.compiler.bits import below, mix
from cwm.worker.compiler.intrinsics import OPTIONS, inline, random_bits, stack_array
from cwm.worker.compiler.kernel import Kernel, compiler_errors
from cwm.worker.search import tree
from cwm.worker.search.loop import Game, Simulate, build_search

for _function in tree.POLICY:
    inline(_function)


def warm_up() -> None:
    """Make Numba import all that it needs, ahead of a confinement that lets no file be opened."""
    numba.njit(lambda s: mix(s[0], len(s)), **OPTIONS)(np.zeros(1, np.int64))


class CompiledTier:
    """`saved` is the `machine_code` of an earlier worker for the same kernel and planner."""

    name: Tier = "compiled"
    parallel = True
    speed = 3_000_000  # simulations a second to make room for
    max_nodes = 3_000_000
    max_edges = 24_000_000  # 0.9 GB with the nodes, touched only as the tree grows

    def __init__(
        self, kernel: Kernel, *, players: int, hidden: bool, saved: bytes | None = None
    ) -> None:
        self._kernel = kernel
        self.encode = kernel.encode
        self.action_name = kernel.action_name
        self.machine_code: bytes | None = None
        compiled = _restore(saved) if saved else None
        if compiled is None:
            compiled = self._compile(_game(kernel, players, hidden))
            self.machine_code = _save(compiled)
        self._compiled = compiled  # owns the code behind `simulate`
        self.simulate: Simulate = compiled.entry_point
        self.simulate(*self._idle_arguments())  # the first call is slow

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
        return self.new_tree(1, 1, 2), self.stack([[0]]), self.new_rng(0), 0, 1, 1.0, True, 1.0

    def _compile(self, game: Game) -> Any:
        signature = tuple(map(numba.typeof, self._idle_arguments()))
        search = numba.njit(build_search(game, inline), nogil=True, **OPTIONS)
        with compiler_errors():
            search.compile(signature)
        return search.overloads[signature]


class _Record(np.void):  # type: ignore[misc]  # as np.record itself does
    """Fields as attributes, several times faster than NumPy's own `record`."""

    __getattr__: Any = np.void.__getitem__
    __setattr__: Any = np.void.__setitem__


def _records(count: int, fields: list[tuple[str, str]]) -> Any:
    return np.zeros(count, np.dtype((_Record, np.dtype(fields, align=True))))


def _processor() -> str:
    return f"{binding.get_host_cpu_name()} {binding.get_host_cpu_features().flatten()}"


def _save(compiled: Any) -> bytes | None:
    """The machine code, unless it holds addresses that only this process knows."""
    library = compiled.library
    if library.has_dynamic_globals or "numba.unresolved" in library.get_llvm_str():
        return None
    return pickle.dumps((_processor(), compiled._reduce()))


def _restore(saved: bytes) -> Any:
    """Only ever runs in a worker, on bytes from a worker that ran the same code."""
    try:
        processor, parts = pickle.loads(saved)
    except Exception:  # a damaged cache file can fail in any way
        return None
    if processor != _processor():
        return None
    return CompileResult._rebuild(cpu_target.target_context, *parts)


def _game(kernel: Kernel, players: int, hidden: bool) -> Game:
    """The kernel's functions with the checks and randomness that the harness owns."""
    code, size, most = kernel.compiled, kernel.size, kernel.max_actions
    kernel_player, kernel_legal, apply = code.player, code.legal, code.apply
    new_state = stack_array(types.int64, size + kernel.scratch)
    new_actions = stack_array(types.int64, most)
    new_weights = stack_array(types.float64, most)

    @inline
    def copy(source: Any, target: Any) -> None:
        for i in range(size):
            target[i] = source[i]

    @inline
    def player(s: Any) -> int:
        mover: int = kernel_player(s)
        if mover >= players or (mover < CHANCE and mover != TERMINAL):
            raise ValueError("the kernel's player() named no player")
        return mover

    @inline
    def checked(count: int) -> int:
        if not 1 <= count <= most:
            raise ValueError("the kernel listed no action, or more than MAX_ACTIONS")
        return count

    @inline
    def legal(s: Any, out: Any) -> int:
        count: int = checked(kernel_legal(s, out))
        return count

    @inline
    def listed_move(s: Any, rng: Any) -> Any:
        actions = new_actions()
        return actions[below(random_bits(rng), legal(s, actions))]

    shortcut: Any = getattr(code, "random_action", None)

    @inline
    def shortcut_move(s: Any, rng: Any) -> Any:
        return shortcut(s, random_bits(rng))

    chance = getattr(code, "chance", None) or inline(lambda s, out, weights: 0)

    @inline
    def random_outcome(s: Any, rng: Any) -> Any:
        outcomes, weights = new_actions(), new_weights()
        count = checked(chance(s, outcomes, weights))
        total = 0.0
        for i in range(count):
            total += weights[i]
            weights[i] = total
        point = total * (random_bits(rng) >> 9) * 2.0**-53
        chosen = 0
        for i in range(count - 1):
            chosen += weights[i] <= point
        return outcomes[chosen]

    random_move = listed_move if shortcut is None else shortcut_move

    @inline
    def roll_out(leaf: Any, rewards: Any, rng: Any) -> None:
        s = new_state()
        copy(leaf, s)
        for _ in range(MAX_GAME_LENGTH):
            mover = player(s)
            if mover == TERMINAL:
                break
            apply(s, random_outcome(s, rng) if mover == CHANCE else random_move(s, rng), rewards)

    @inline
    def state_key(s: Any, seat: int) -> int:
        key = 0
        for i in range(size):
            key = mix(key, s[i])
        return key

    return Game(
        players=players,
        hidden=hidden,
        new_state=new_state,
        new_actions=new_actions,
        new_rewards=stack_array(types.float64, players),
        new_keys=stack_array(types.int64, players),
        copy=copy,
        player=player,
        legal=legal,
        apply=apply,
        roll_out=roll_out,
        random_outcome=random_outcome,
        key=code.observe if hidden else state_key,
        value=kernel.value,
        random_bits=random_bits,
    )
