"""UCT and information-set MCTS as one loop, built around the functions of either tier."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cwm.game.contract import CHANCE, TERMINAL
from cwm.worker.compiler.bits import mix
from cwm.worker.search.tree import (
    MAX_DEPTH,
    NONE,
    ROOT_EDGE,
    SOLVED,
    Tree,
    back_up,
    expand,
    find_slot,
    note_return,
    prove,
    root_is_solved,
    select,
    spread,
    try_new_edge,
)
from cwm.worker.steps import Steps, build_sharing


class Terms(NamedTuple):
    """What holds for all the simulations of one search."""

    rollouts: int
    exploration: float
    solver: bool
    best_return: float  # of a whole game, or infinity if it or `before` is not known
    horizon: int  # decisions until the game's cap
    before: tuple[float, ...]  # what each seat earned on the way to the root


Simulate = Callable[[Tree, Any, Any, int, Terms], None]  # (tree, worlds, rng, count, terms)
_Evaluate = Callable[[Any, Any, int, Any, int], None]  # (leaf, earned, rollouts, rng, decisions)


def build_search(game: Steps, inline: Callable[[Any], Any]) -> Simulate:
    """The simulation loop for `game`. `inline` makes an inner function callable on its tier."""
    # Numba freezes a closure's variables, but cannot look inside an object.
    players, hidden, random_bits = game.players, game.hidden, game.random_bits
    new_state, new_actions, new_keys = game.new_state, game.new_actions, game.new_keys
    new_rewards, copy, key_of = game.new_rewards, game.copy, game.key
    player, legal, apply, random_outcome = game.player, game.legal, game.apply, game.random_outcome
    # With rollouts through sampled worlds, a wider search wins more (see docs/results.md).
    wide = hidden and game.value is None
    evaluate = inline(_by_rollouts(game) if game.value is None else _by_value(game, game.value))
    team_of, share = game.team_of, inline(build_sharing(game))

    @inline
    def find_node(tree: Tree, s: Any, mover: int, known: Any, left: int) -> int:
        actions = new_actions()
        count = 0
        if hidden:
            # With the moves in the key, no node is shared by worlds that allow different ones.
            count = legal(s, actions)
            moves = 0
            for i in range(count):
                moves ^= mix(mover, actions[i])
            key = mix(known[mover], moves)
        else:
            key = key_of(s, mover)
        if left <= MAX_DEPTH:  # this near the cap, a position's worth depends on the time left
            key = mix(key, left)
        slot = find_slot(tree, key)
        node: int = tree.table[slot] - 1
        if node == NONE:
            if not hidden:
                count = legal(s, actions)
            node = expand(tree, slot, key, actions, count)
        return node

    def simulate(tree: Tree, worlds: Any, rng: Any, count: int, terms: Terms) -> None:
        solver, horizon = terms.solver, terms.horizon
        deepest = min(horizon, MAX_DEPTH)
        s = new_state()
        earned = new_rewards()
        known = new_keys()  # per player, a hash of all that it has seen and done since the root
        world = tree.status[0].simulations % len(worlds)
        for _ in range(count):
            copy(worlds[world], s)
            world = world + 1 if world + 1 < len(worlds) else 0
            for seat in range(players):
                earned[seat] = terms.before[seat]
                known[seat] = seat
            weight = terms.exploration * spread(tree)
            if wide:  # the floor gives a gamble another try after a safe move has hidden the spread
                weight = max(2 * weight, 0.5 * terms.exploration * tree.status[0].reach)
            depth = 0
            last_chance = 0  # no chance event follows the path's moves from this level on
            link = ROOT_EDGE  # the edge that leads to this very state, if there is one
            at_leaf = False
            mover = player(s)
            while mover != TERMINAL and not at_leaf and depth < deepest:
                if hidden:
                    for seat in range(players):
                        known[seat] = mix(known[seat], key_of(s, seat))
                if mover == CHANCE:
                    action = random_outcome(s, rng)
                    last_chance = depth
                    link = NONE
                else:
                    index = NONE if hidden or link == NONE else tree.edges[link].child
                    if index == NONE:
                        index = find_node(tree, s, mover, known, horizon - depth)
                        if index == NONE:
                            break
                        if link != NONE and tree.edges[link].child == NONE:
                            tree.edges[link].child = index
                    if depth > 0 and index == tree.path[0].node:
                        break  # play has gone round in a circle
                    node = tree.nodes[index]
                    if node.lease == SOLVED and (depth > 0 or node.tried == node.count):
                        link = node.choice
                    elif node.tried < node.count:
                        link = try_new_edge(tree, node, random_bits(rng))
                        at_leaf = True
                    else:
                        link = select(tree, node, weight)
                    step = tree.path[depth]
                    step.node = index
                    step.edge = link
                    step.mover = mover
                    share(earned)
                    step.earned = earned[mover]
                    depth += 1
                    action = tree.edges[link].action
                    if hidden:
                        known[mover] = mix(known[mover], action)
                apply(s, action, earned)
                mover = player(s)

            over = mover == TERMINAL or depth == horizon
            if not over:
                evaluate(s, earned, terms.rollouts, rng, horizon - depth)
            share(earned)
            if over and solver and not hidden:
                prove(tree, last_chance, depth, earned, terms.best_return, team_of)
            back_up(tree, depth, earned)
            note_return(tree, earned[tree.path[0].mover])
            if solver and root_is_solved(tree):
                return

    return simulate


def _by_rollouts(game: Steps) -> _Evaluate:
    players, new_rewards, roll_out = game.players, game.new_rewards, game.roll_out

    def evaluate(leaf: Any, earned: Any, rollouts: int, rng: Any, left: int) -> None:
        total = new_rewards()
        for seat in range(players):
            total[seat] = 0.0
        for _ in range(rollouts):
            roll_out(leaf, total, rng, left)
        for seat in range(players):
            earned[seat] += total[seat] / rollouts

    return evaluate


def _by_value(game: Steps, value: Callable[[Any, Any], None]) -> _Evaluate:
    players, new_rewards = game.players, game.new_rewards

    def evaluate(leaf: Any, earned: Any, rollouts: int, rng: Any, left: int) -> None:
        expected = new_rewards()
        for seat in range(players):
            expected[seat] = 0.0
        value(leaf, expected)
        for seat in range(players):
            earned[seat] += expected[seat]

    return evaluate
