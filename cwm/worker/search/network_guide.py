"""The network as the search's guide.

A new node has all its moves appraised at once, and those values are the edges' priors: a poor
move waits until doubt makes up its deficit. An edge holds a value for every seat, and a node
passes up its best edge's, so that exploring a poor move costs the position nothing.
"""

import math
from typing import Any

import numpy as np

from cwm.worker.compiler.bits import mix
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.intrinsics import inline, uniform
from cwm.worker.compiler.steps import KernelSteps
from cwm.worker.network.appraisal import build_appraisal
from cwm.worker.network.evaluation import build_evaluation
from cwm.worker.search.guide import Guide, Terms
from cwm.worker.search.tree import NONE, SOLVED, Tree, spread

EXPLORATION = 0.3  # in standard deviations of the leaves' values
PRIOR_VISITS = 16  # what an edge's first value is worth, where luck or hidden things follow it
LEAST_SHARE = 0.3  # of the newest result in an edge's value, where neither does
VARIETY = 0.02  # of the returns' scale: noise on the priors, so that games without chance differ
# Successive visits of an edge take chance outcomes that are spread evenly along the odds.
STRIDES = np.array([(5**0.5 - 1) / 2, *(np.sqrt([2, 3, 7, 11, 13, 19, 23]) % 1)])


def network_guide(game: KernelSteps, features: Features) -> Guide:
    players, hidden, legal, new_actions = game.players, game.hidden, game.legal, game.new_actions
    outcome_at, new_rewards = game.outcome_at, game.new_rewards
    evaluation = build_evaluation(game, features)
    appraisal = build_appraisal(game, evaluation)
    add_value, appraise, new_values = evaluation.add_value, appraisal.appraise, appraisal.new_values
    variety = 0.0 if game.has_chance else VARIETY

    @inline
    def best_edge(tree: Tree, node: Any) -> int:
        best: int = node.first
        for index in range(node.first + 1, node.first + node.count):
            best = index if tree.edges[index].value > tree.edges[best].value else best
        return best

    @inline
    def try_edge(tree: Tree, node: Any, s: Any, mover: int, terms: Terms, rng: Any) -> int:
        actions, values = new_actions(), new_values()
        for i in range(node.count):
            actions[i] = tree.edges[node.first + i].action
        # Adding 0 widens an integer. Numba would compile each callee again for the narrow kind.
        appraise(terms.network, s, mover, actions, node.count + 0, values)
        for i in range(node.count):
            index = node.first + i
            values[i * players + mover] += variety * terms.network.scale * (uniform(rng) - 0.5)
            edge = tree.edges[index]
            edge.action, edge.value = actions[i], values[i * players + mover]
            edge.doubt, edge.visits, edge.child, edge.proof = 1.0, 0, NONE, 0
            for seat in range(players):
                tree.outlooks[index, seat] = values[i * players + seat]
        node.tried = node.count
        chosen: int = best_edge(tree, node)
        return chosen

    @inline
    def note_step(tree: Tree, depth: int, earned: Any) -> None:
        tree.path[depth].draws = 0
        for seat in range(players):
            tree.banked[depth, seat] = earned[seat]

    @inline
    def outcome(tree: Tree, depth: int, s: Any, rng: Any) -> Any:
        step = tree.path[depth - 1]
        draw = step.draws
        step.draws += 1
        if draw >= len(STRIDES):
            return outcome_at(s, uniform(rng))
        # Lines that part after the last chance event meet the same luck, so they compare well.
        level = depth - 1
        while level > 0 and tree.path[level - 1].draws == 0:
            level -= 1
        key = mix(tree.nodes[tree.path[level].node].key, rng[1] + draw)
        point = (key & 0xFFFFFF) / 2**24 + tree.edges[step.edge].visits * STRIDES[draw]
        return outcome_at(s, point - math.floor(point))

    @inline
    def habit(s: Any, mover: int, terms: Terms) -> Any:
        actions = new_actions()
        count = legal(s, actions)
        if count == 1:
            return actions[0]
        return actions[appraise(terms.network, s, mover, actions, count, new_values())]

    @inline
    def evaluate(
        tree: Tree, depth: int, leaf: Any, earned: Any, terms: Terms, rng: Any, left: int
    ) -> None:
        step = tree.path[depth - 1]
        if tree.nodes[step.node].visits > 0:  # the tree is full, or the line went round
            add_value(terms.network, leaf, step.mover + 0, earned)
            return
        for seat in range(players):
            earned[seat] = tree.banked[depth - 1, seat] + tree.outlooks[step.edge, seat]

    @inline
    def back_up(tree: Tree, depth: int, earned: Any, terms: Terms) -> None:
        ahead = new_rewards()
        for seat in range(players):
            ahead[seat] = earned[seat]
        for level in range(depth - 1, -1, -1):
            step = tree.path[level]
            node, edge = tree.nodes[step.node], tree.edges[step.edge]
            node.visits += 1
            edge.visits += 1
            if edge.proof:
                share = 1.0
            elif hidden or step.draws:
                share = 1 / (edge.visits + PRIOR_VISITS)
            else:
                share = max(1 / edge.visits, LEAST_SHARE)
            for seat in range(players):
                outlook = tree.outlooks[step.edge, seat]
                to_come = ahead[seat] - tree.banked[level, seat]
                tree.outlooks[step.edge, seat] = outlook + share * (to_come - outlook)
            if not edge.proof:
                edge.value = tree.outlooks[step.edge, step.mover]
                edge.doubt = 1 / math.sqrt(edge.visits + 1)
            best = node.choice if node.lease == SOLVED else best_edge(tree, node)
            for seat in range(players):
                ahead[seat] = tree.banked[level, seat] + tree.outlooks[best, seat]

    return Guide(
        exploration=inline(lambda tree: EXPLORATION * spread(tree)),
        try_edge=try_edge,
        note_step=note_step,
        outcome=outcome,
        habit=habit if hidden else None,
        evaluate=evaluate,
        back_up=back_up,
    )
