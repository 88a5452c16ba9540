"""UCT and information-set MCTS as one loop, built around the functions of either tier."""

from collections.abc import Callable
from typing import Any

from cwm.game.contract import CHANCE, TERMINAL
from cwm.worker.compiler.bits import fold, mix
from cwm.worker.search.guide import Guide, Terms
from cwm.worker.search.tree import (
    MAX_DEPTH,
    NONE,
    ROOT_EDGE,
    SOLVED,
    Tree,
    expand,
    find_slot,
    note_return,
    prove,
    root_is_solved,
    select,
)
from cwm.worker.steps import Steps, build_sharing

Simulate = Callable[[Tree, Any, Any, int, Terms], None]  # (tree, worlds, rng, count, terms)


def build_search(game: Steps, guide: Guide, inline: Callable[[Any], Any]) -> Simulate:
    """The simulation loop for `game`. `inline` makes an inner function callable on its tier."""
    # Numba freezes a closure's variables, but cannot look inside an object.
    players, hidden = game.players, game.hidden
    new_state, new_actions, new_keys = game.new_state, game.new_actions, game.new_keys
    new_rewards, copy, key_of = game.new_rewards, game.copy, game.key
    player, legal, apply = game.player, game.legal, game.apply
    exploration, try_edge, note_step = guide.exploration, guide.try_edge, guide.note_step
    outcome, evaluate, back_up = guide.outcome, guide.evaluate, guide.back_up
    alone = guide.habit is not None  # in the tree: the others play by habit
    habit = guide.habit or inline(lambda s, mover, terms: 0)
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
                moves ^= fold(actions[i], mover)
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
        solver = terms.solver
        s = new_state()
        earned = new_rewards()
        known = new_keys()  # per player, a hash of all that it has seen and done since the root
        world = tree.status[0].simulations % len(worlds)
        deepest = min(terms.horizon, MAX_DEPTH)
        for _ in range(count):
            copy(worlds[world], s)
            world = world + 1 if world + 1 < len(worlds) else 0
            for seat in range(players):
                earned[seat] = terms.before[seat]
                known[seat] = seat
            weight = terms.exploration * exploration(tree)
            depth = habits = 0  # the decisions so far, with and without a node
            last_chance = 0  # no chance event follows the path's moves from this level on
            link = ROOT_EDGE  # the edge that leads to this very state, if there is one
            at_leaf = False
            searcher = mover = player(s)
            while mover != TERMINAL and not at_leaf and depth < deepest:
                if alone and depth + habits == terms.horizon:
                    break
                if hidden:
                    for seat in range(players):
                        if not alone or seat == searcher:
                            known[seat] = fold(known[seat], key_of(s, seat))
                if mover == CHANCE:
                    action = outcome(tree, depth, s, rng)
                    last_chance = depth
                    link = NONE
                elif alone and mover != searcher:
                    action = habit(s, mover, terms)
                    habits += 1
                    link = NONE
                else:
                    index = NONE if hidden or link == NONE else tree.edges[link].child
                    if index == NONE:
                        index = find_node(tree, s, mover, known, terms.horizon - depth - habits)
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
                        link = try_edge(tree, node, s, mover, terms, rng)
                        at_leaf = True
                    else:
                        link = select(tree, node, weight)
                    step = tree.path[depth]
                    step.node = index
                    step.edge = link
                    step.mover = mover
                    share(earned)
                    step.earned = earned[mover]
                    note_step(tree, depth, earned)
                    depth += 1
                    action = tree.edges[link].action
                    if hidden:
                        known[mover] = fold(known[mover], action)
                apply(s, action, earned)
                mover = player(s)

            left = terms.horizon - depth - habits
            over = mover == TERMINAL or left == 0
            if not over:
                evaluate(tree, depth, s, earned, terms, rng, left)
            share(earned)
            if over and solver and not hidden:
                prove(tree, last_chance, depth, earned, terms.best_return, team_of)
            back_up(tree, depth, earned, terms)
            note_return(tree, earned[searcher])
            if solver and root_is_solved(tree):
                return

    return simulate
