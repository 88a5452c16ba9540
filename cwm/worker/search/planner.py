"""One decision: spend a budget on simulations, on one thread or several, and rank the moves."""

import ctypes
import math
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any, Protocol

from cwm.game.contract import State, Tier
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.playout import derive_seed
from cwm.worker.calls.search import SearchOptions, Table
from cwm.worker.search.guide import Terms
from cwm.worker.search.loop import Simulate
from cwm.worker.search.tree import MAX_DEPTH, NONE, ROOT_EDGE, SOLVED, Tree, root_is_solved

LONGEST_BATCH = 0.05  # seconds between two looks at the clock
EDGES_PER_NODE = 64  # room to reserve in a small tree
FORCED_SIMULATIONS = 32  # for a rough value of a move that has no rival


class Backend(Protocol):
    """A tier: how it holds states and trees, and its build of the simulation loop."""

    name: Tier
    parallel: bool
    speed: int
    max_nodes: int
    max_edges: int
    simulate: Simulate

    @property
    def network(self) -> Any: ...

    def new_tree(self, nodes: int, edges: int, slots: int) -> Tree: ...
    def new_rng(self, seed: int) -> Any: ...
    def encode(self, state: State, /) -> Any: ...
    def stack(self, worlds: Sequence[Any]) -> Any: ...
    def action_name(self, world: Any, action: int, /) -> str: ...


@dataclass
class _Lane:
    """One thread's share of a search. Lanes grow separate trees and pool their root moves."""

    tree: Tree
    rng: Any
    quota: int
    next_look: int = 2  # for a forced move: at fixed counts, so that a search repeats

    @property
    def simulations(self) -> int:
        return int(self.tree.status[0].simulations)


@dataclass
class _Move:
    visits: int = 0
    weight: float = 0.0
    total: float = 0.0
    exact: float | None = None
    proof: int = 0

    @property
    def value(self) -> float:
        return self.total / self.weight if self.exact is None else self.exact


class Planner:
    """Owns the trees, which it keeps from move to move. Their size depends on the options alone."""

    def __init__(self, backend: Backend, table: Table) -> None:
        self.backend = backend
        self._table = table
        self._has_proofs = False
        self._size: object = None
        self._trees: list[Tree] = []
        self._last: Search | None = None

    def reserve(self, options: SearchOptions) -> None:
        threads = options.threads if self.backend.parallel else 1
        size = (options.simulations, options.seconds, threads)
        if size != self._size:
            self._last = None
            self._trees.clear()
            self._trees += [self._new_tree(options, threads) for _ in range(threads)]
            self._size = size

    def start(
        self,
        worlds: Sequence[Any],
        options: SearchOptions,
        *,
        seed: int,
        same_game: bool,
        earned: Sequence[float] | None = None,
        decisions_left: int | None = None,
        simulations: int | None = None,
    ) -> "Search":
        """A search over encoded `worlds`, which are equally likely and have one player to move.

        The game's bounds on returns help only if what each seat has `earned` so far is known.
        `simulations` replaces the options' count, which then only sizes the trees.
        """
        self.reserve(options)
        if self._last:
            self._last.widen()
        table = self._table
        lowest, highest = (table.min_return, table.max_return) if earned else (None, None)
        seats = range(table.players)
        teams = [next(team for team in table.teams if seat in team) for seat in seats]
        terms = Terms(
            options.rollouts,
            float(options.exploration),
            options.solver,
            math.inf if highest is None else float(highest),
            decisions_left or MAX_GAME_LENGTH + MAX_DEPTH,
            tuple(fmean(earned[mate] for mate in team) if earned else 0.0 for team in teams),
            self.backend.network,
        )
        keep = same_game and options.reuse and (options.solver or not self._has_proofs)
        self._has_proofs = options.solver
        share, extra = divmod(simulations or options.simulation_limit, len(self._trees))
        lanes = []
        for index, tree in enumerate(self._trees):
            _reset(tree, keep=keep)
            rng = self.backend.new_rng(derive_seed(seed, index))
            lanes.append(_Lane(tree, rng, share + (index < extra)))
        lanes = [lane for lane in lanes if lane.quota]
        worst = -math.inf if lowest is None else lowest
        self._last = Search(self.backend, lanes, worlds, terms, worst if options.hurry else None)
        return self._last

    def _new_tree(self, options: SearchOptions, threads: int) -> Tree:
        backend = self.backend
        expected = min(options.simulation_limit, (options.seconds or math.inf) * backend.speed)
        nodes = int(min(4 * expected + 64, backend.max_nodes // threads))
        edges = min(max(nodes * EDGES_PER_NODE, 200_000), backend.max_edges // threads)
        tree = backend.new_tree(nodes, edges, 1 << (2 * nodes).bit_length())
        tree.status[0].node_limit, tree.status[0].edge_limit = nodes, edges
        _reset(tree, keep=False)
        return tree


def _reset(tree: Tree, *, keep: bool) -> None:
    """Ready a tree for a new root. Its nodes are kept only while there is room for more."""
    status = tree.status[0]
    crowded = 2 * status.nodes > status.node_limit or 2 * status.edges > status.edge_limit
    if (crowded or not keep) and status.edges != ROOT_EDGE + 1:
        ctypes.memset((ctypes.c_char * 1).from_buffer(tree.table), 0, tree.table.nbytes)
        status.nodes, status.edges = 0, ROOT_EDGE + 1
    _recount(tree)
    tree.edges[ROOT_EDGE].child = NONE


def _recount(tree: Tree) -> None:
    status = tree.status[0]
    status.simulations, status.average, status.squares, status.reach = 0, 0.0, 0.0, 0.0


def _reopen(node: Any, count: int) -> None:
    """Make a node as new, with its first `count` moves."""
    node.count, node.tried, node.visits, node.choice, node.lease = count, 0, 0, NONE, 0


class Search:
    """It stops early once all moves but one are proven to end at `worst_return`, if that is set."""

    def __init__(
        self,
        backend: Backend,
        lanes: list[_Lane],
        worlds: Sequence[Any],
        terms: Terms,
        worst_return: float | None,
    ) -> None:
        self._backend = backend
        self._lanes = lanes
        self._first_world = worlds[0]
        self._worlds = backend.stack(worlds)
        self._terms = terms
        self._worst_return = worst_return
        self._narrowed: list[tuple[Any, int]] = []  # each root, and how many moves it really has

    @property
    def simulations(self) -> int:
        return sum(lane.simulations for lane in self._lanes)

    @property
    def solved(self) -> bool:
        return any(root_is_solved(lane.tree) for lane in self._lanes)

    def narrow(self, move: str) -> bool:
        """Spend the whole search on one move, however poor. False if there is no such move."""
        name = partial(self._backend.action_name, self._first_world)
        for lane in self._lanes:
            tree = lane.tree
            self._backend.simulate(tree, self._worlds, lane.rng, 1, self._terms)  # makes the root
            root = tree.nodes[tree.edges[ROOT_EDGE].child]
            edges = (tree.edges[index] for index in range(root.first, root.first + root.count))
            chosen = next((edge for edge in edges if name(edge.action) == move), None)
            if chosen is None:
                return False
            first = tree.edges[root.first]
            first.action, chosen.action = chosen.action, first.action
            self._narrowed.append((root, int(root.count)))
            _reopen(root, 1)
            _recount(tree)
        return True

    def widen(self) -> None:
        """Undo `narrow`, so that the tree can be kept."""
        while self._narrowed:
            _reopen(*self._narrowed.pop())

    def run(self, deadline: float) -> bool:
        """Simulate until `deadline` on the performance counter; True if nothing is left to do."""
        if len(self._lanes) == 1:
            return self._run_lane(self._lanes[0], deadline)
        with ThreadPoolExecutor(len(self._lanes)) as pool:
            return all(list(pool.map(lambda lane: self._run_lane(lane, deadline), self._lanes)))

    def _run_lane(self, lane: _Lane, deadline: float) -> bool:
        batch = 16 if self._backend.parallel else 1
        while (left := lane.quota - lane.simulations) > 0:
            count = min(batch, left, lane.next_look - lane.simulations)
            began = time.perf_counter()
            self._backend.simulate(lane.tree, self._worlds, lane.rng, count, self._terms)
            if count == left or root_is_solved(lane.tree):
                break
            if lane.simulations == lane.next_look:
                if self._forced(lane.tree):
                    lane.quota = lane.simulations
                    break
                lane.next_look *= 4
            now = time.perf_counter()
            if now >= deadline:
                return False
            fits = count * min((deadline - now) / 2, LONGEST_BATCH) / max(now - began, 1e-7)
            batch = max(1, min(int(fits), 16 * batch))
        return True

    def _forced(self, tree: Tree) -> bool:
        root = tree.nodes[tree.edges[ROOT_EDGE].child]
        if (
            self._worst_return is None
            or root.tried < root.count
            or root.visits < FORCED_SIMULATIONS
        ):
            return False
        least = self._worst_return - self._terms.before[tree.path[0].mover]
        edges = (tree.edges[index] for index in range(root.first, root.first + root.count))
        playable = (edge for edge in edges if not (edge.proof and edge.value <= least))
        return len(list(islice(playable, 2))) < 2

    def moves(self) -> list[tuple[str, int, float]]:
        """Each root move that was tried, with its visits and value, best first."""
        moves: dict[int, _Move] = {}
        solution = None
        for lane in self._lanes:
            edges = lane.tree.edges
            root = lane.tree.nodes[edges[ROOT_EDGE].child]
            for index in range(root.first, root.first + root.tried):
                edge = edges[index]
                move = moves.setdefault(int(edge.action), _Move())
                move.visits += int(edge.visits)
                weight = int(edge.visits) or 1e-9  # a network's prior stands until the first visit
                move.weight += weight
                move.total += float(edge.value) * weight
                if edge.proof:
                    move.exact, move.proof = float(edge.value), max(move.proof, int(edge.proof))
            if root.lease == SOLVED:
                solution = int(edges[root.choice].action)
        name = self._backend.action_name
        return [
            (name(self._first_world, action), moves[action].visits, moves[action].value)
            for action in _ranked(moves, solution)
        ]


def _ranked(moves: dict[int, _Move], solution: int | None) -> list[int]:
    """By visits, except that a solved move goes before the open ones if it is no worse."""
    unsolved = [action for action, move in moves.items() if move.exact is None]
    unsolved.sort(key=lambda action: (moves[action].visits, moves[action].value), reverse=True)
    solved = [action for action, move in moves.items() if move.exact is not None]
    solved.sort(key=lambda action: (moves[action].value, moves[action].proof), reverse=True)
    bar = moves[unsolved[0]].value if unsolved and solution is None else -math.inf
    values = (moves[action].value for action in solved)
    better = sum(value > bar or math.isclose(value, bar) for value in values)
    return solved[:better] + unsolved + solved[better:]
