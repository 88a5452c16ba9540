"""The search tree and its policy, for both tiers.

Numba compiles these functions over record arrays; the Python tier runs them as they are, over
objects with the same fields. A node is found by a key: the state when all is public, so that
transpositions share it, else what the acting player knows.
"""

import math
from typing import Any, NamedTuple

from cwm.worker.compiler.bits import below

NONE = -1
ROOT_EDGE = 0  # no move: its child is the root
SOLVED = -1
MAX_DEPTH = 256
LEASE_SHIFT = 4  # a chosen edge is kept until its visits have grown by a sixteenth

# An index is unsigned where it can be, which spares Numba's test for a negative one.
NODE_FIELDS = [
    ("key", "i8"),
    ("first", "u4"),  # its edges are first .. first + count - 1
    ("count", "i4"),
    ("tried", "i4"),  # the edges that have a visit come first
    ("visits", "i4"),
    ("choice", "i4"),  # the edge chosen last, or the best one once the node is solved
    ("lease", "i4"),  # how many more visits follow `choice` without looking, or SOLVED
]
EDGE_FIELDS = [
    ("action", "i8"),
    ("value", "f8"),  # the mean of the mover's rewards from here on
    ("doubt", "f4"),  # 1 / sqrt(visits), or 0 once solved
    ("visits", "i4"),
    ("child", "i4"),  # the next node, if known and no chance comes between; else NONE
    ("proof", "i4"),  # 0 until the value is exact; then a rank among moves of equal value
]
STEP_FIELDS = [
    ("node", "u4"),
    ("edge", "u4"),
    ("mover", "u4"),
    ("draws", "i4"),  # chance events since, counted only with a network
    ("earned", "f8"),  # by the mover, before the move
]
STATUS_FIELDS = [
    ("nodes", "i8"),  # in use
    ("edges", "i8"),
    ("node_limit", "i8"),
    ("edge_limit", "i8"),
    ("simulations", "i8"),  # in this search
    ("average", "f8"),  # of the searching player's returns
    ("squares", "f8"),  # their summed squared deviations
    ("reach", "f8"),  # the largest deviation
]


class Tree(NamedTuple):
    nodes: Any  # [node_limit] of NODE_FIELDS
    edges: Any  # [edge_limit] of EDGE_FIELDS
    table: Any  # [a power of two, at least 2 * node_limit]: node + 1 by key, 0 where free
    path: Any  # [MAX_DEPTH] of STEP_FIELDS: the current simulation
    status: Any  # [1] of STATUS_FIELDS
    outlooks: Any = None  # with a network, [edge_limit, seats]: an edge's value for each seat
    banked: Any = None  # with a network, [MAX_DEPTH, seats]: a step's `earned` for each seat


def find_slot(tree: Tree, key: int) -> int:
    """The place in the table that holds `key`, or that would."""
    mask = len(tree.table) - 1
    slot = key & mask
    while tree.table[slot] != 0 and tree.nodes[tree.table[slot] - 1].key != key:
        slot = (slot + 1) & mask
    return slot


def expand(tree: Tree, slot: int, key: int, actions: Any, count: int) -> int:
    """Add a node, or give NONE if the tree is full."""
    status = tree.status[0]
    index: int = status.nodes
    if index == status.node_limit or status.edges + count > status.edge_limit:
        return NONE
    node = tree.nodes[index]
    node.key = key
    node.first = status.edges
    node.count = count
    node.tried = 0
    node.visits = 0
    node.choice = NONE
    node.lease = 0
    for i in range(count):
        tree.edges[node.first + i].action = actions[i]
    status.nodes += 1
    status.edges += count
    tree.table[slot] = index + 1
    return index


def try_new_edge(tree: Tree, node: Any, bits: int) -> int:
    """One of the node's untried moves, at random."""
    index: int = node.first + node.tried
    edge = tree.edges[index]
    other = tree.edges[index + below(bits, node.count - node.tried)]
    edge.action, other.action = other.action, edge.action
    edge.value = 0.0
    edge.doubt = 1.0
    edge.visits = 0
    edge.child = NONE
    edge.proof = 0
    node.tried += 1
    return index


def select(tree: Tree, node: Any, exploration: float) -> int:
    """The edge with the highest upper confidence bound.

    One more visit hardly moves the bound of a much-visited edge, so the choice is kept for a
    number of visits in proportion. That spares most of the scans near the root.
    """
    if node.lease > 0:
        node.lease -= 1
        kept: int = node.choice
        return kept
    weight = exploration * math.sqrt(math.log(node.visits))
    chosen: int = node.first
    highest = -math.inf
    for index in range(node.first, node.first + node.count):
        edge = tree.edges[index]
        bound = edge.value + weight * edge.doubt
        chosen = index if bound > highest else chosen
        highest = bound if bound > highest else highest
    node.choice = chosen
    node.lease = tree.edges[chosen].visits >> LEASE_SHIFT
    return chosen


def back_up(tree: Tree, depth: int, earned: Any) -> None:
    """Credit each move on the path with what its mover earned from there on."""
    for level in range(depth):
        step = tree.path[level]
        tree.nodes[step.node].visits += 1
        edge = tree.edges[step.edge]
        edge.visits += 1
        if edge.proof == 0:
            share = 1.0 / edge.visits
            edge.value += (earned[step.mover] - step.earned - edge.value) * share
            edge.doubt = math.sqrt(share)


def prove(tree: Tree, top: int, depth: int, earned: Any, best_return: float, team_of: Any) -> None:
    """Mark exact values, from the end of the game up the path for as long as play was best.

    A solved node always plays its best edge, so walking down gives every player's exact return
    and the tree needs to store only the mover's.
    """
    for level in range(depth - 1, top - 1, -1):
        step = tree.path[level]
        node = tree.nodes[step.node]
        edge = tree.edges[step.edge]
        if edge.proof == 0:
            # Hasten a win, and put off any other end: the opponent may yet go wrong.
            won = wins(earned, step.mover, team_of)
            edge.proof = 2 * MAX_DEPTH + 1 - (depth - level) if won else depth - level
            edge.value = earned[step.mover] - step.earned
            edge.doubt = 0.0
            node.choice = solution(tree, node, best_return - step.earned)
            node.lease = 0 if node.choice == NONE else SOLVED
        if node.lease != SOLVED or node.choice != step.edge:
            return


def wins(earned: Any, seat: int, team_of: Any) -> bool:
    for other in range(len(team_of)):  # Numba compiles no generator
        if team_of[other] != team_of[seat] and earned[other] >= earned[seat]:
            return False
    return True


def solution(tree: Tree, node: Any, most: float) -> int:
    """The best solved edge, if all are solved or it earns the `most` that is left; else NONE."""
    best = NONE
    solved = 0
    for index in range(node.first, node.first + node.tried):
        edge = tree.edges[index]
        if edge.proof == 0:
            continue
        solved += 1
        if best == NONE or (edge.value, edge.proof) > (
            tree.edges[best].value,
            tree.edges[best].proof,
        ):
            best = index
    return best if solved == node.count or tree.edges[best].value >= most else NONE


def note_return(tree: Tree, value: float) -> None:
    status = tree.status[0]
    status.simulations += 1
    deviation = value - status.average
    if status.simulations > 1:
        status.reach = max(status.reach, abs(deviation))
    status.average += deviation / status.simulations
    status.squares += deviation * (value - status.average)


def spread(tree: Tree) -> float:
    """The standard deviation of the returns so far: it scales exploration to any game."""
    status = tree.status[0]
    return math.sqrt(status.squares / (status.simulations + 1)) + 1e-9


def root_is_solved(tree: Tree) -> bool:
    root = tree.edges[ROOT_EDGE].child
    if root == NONE:
        return False
    node = tree.nodes[root]
    solved: bool = node.lease == SOLVED and node.tried == node.count
    return solved


POLICY = (
    find_slot,
    expand,
    try_new_edge,
    select,
    back_up,
    prove,
    wins,
    solution,
    note_return,
    spread,
    root_is_solved,
)
