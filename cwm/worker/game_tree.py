"""Walk the whole tree of a small game for two."""

import random
from dataclasses import replace

from cwm.game.contract import TERMINAL, Model, State
from cwm.game.knowledge import after_doing, after_seeing
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.position import describe
from cwm.worker.calls.game_tree import MAX_DEPTH, MAX_NODES, ExportTree, TreeNode
from cwm.worker.loader import module
from cwm.worker.serve import answers

_PROBES = 10
_MARGIN = 50  # how far above MAX_NODES an estimate must be to be believed without counting


@answers
def export_tree(call: ExportTree) -> list[TreeNode] | None:
    model, cap = module("model"), call.turn_cap or MAX_GAME_LENGTH
    if plainly_too_big(model, cap):
        return None
    nodes: list[TreeNode] = []
    pending: list[tuple[State, list[str], int, int]] = [
        (model.get_initial_state(), ["", ""], 0, cap)
    ]
    while pending:
        state, keys, depth, decisions_left = pending.pop()
        if len(nodes) + len(pending) >= MAX_NODES or depth > MAX_DEPTH:
            return None
        position = describe(model, state)
        if not decisions_left:
            position = replace(position, player=TERMINAL, legal_actions=[])
        mover, odds = position.player, position.chance_probabilities
        keys = list(map(after_seeing, keys, position.observations))
        actions = [a for a in position.legal_actions if odds is None or odds[a] > 0]
        nodes.append(
            TreeNode(
                player=mover,
                key=keys[mover] if mover >= 0 else "",
                actions=actions,
                odds=[odds[action] for action in actions] if odds else [],
                rewards=position.rewards if depth else [0.0, 0.0],
            )
        )
        for action in reversed(actions):
            known = [after_doing(k, action) if seat == mover else k for seat, k in enumerate(keys)]
            after = model.apply_action(state, action)
            pending.append((after, known, depth + 1, decisions_left - (mover >= 0)))
    return nodes


def plainly_too_big(model: Model, cap: int) -> bool:
    """Knuth's estimate from random lines. A big game gives itself away within a few moves."""
    rng, total = random.Random(0), 0
    for _ in range(_PROBES):
        state, width, depth = model.get_initial_state(), 1, 0
        while depth < cap and (legal := model.get_legal_actions(state)):
            width, depth = width * len(legal), depth + 1
            total += width
            if total > _PROBES * _MARGIN * MAX_NODES or depth > MAX_DEPTH:
                return True
            state = model.apply_action(state, rng.choice(sorted(legal)))
    return False
