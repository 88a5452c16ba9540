"""Write out a small game's whole tree. `export_tree` runs in the worker, beside the model."""

import hashlib
import json
import random
from typing import Any

from cwm.game.contract import Model, Observation, State, View
from cwm.game.position import describe
from cwm.worker.loader import module

MAX_NODES = 40_000
MAX_DEPTH = 200
_PROBES = 10
_MARGIN = 50  # how far above MAX_NODES an estimate must be to be believed without counting


def view_key(view: View) -> str:
    """The name of the information set that `view` leads to."""
    key = ""
    for observation, action in view:
        key = _extended(key, _canonical(observation))
        if action is not None:
            key = _extended(key, action)
    return key


def export_tree() -> list[dict[str, Any]] | None:
    """Every node, parents first and children in order, or None if there are too many."""
    model = module("model")
    if _plainly_too_big(model):
        return None
    nodes: list[dict[str, Any]] = []
    pending: list[tuple[State, list[str], int]] = [(model.get_initial_state(), ["", ""], 0)]
    while pending:
        state, keys, depth = pending.pop()
        if len(nodes) + len(pending) >= MAX_NODES or depth > MAX_DEPTH:
            return None
        position = describe(model, state)
        keys = [
            _extended(key, _canonical(observation))
            for key, observation in zip(keys, position.observations, strict=False)
        ]
        odds = position.chance_probabilities
        actions = [a for a in position.legal_actions if odds is None or odds[a] > 0]
        nodes.append(
            {
                "player": position.player,
                "key": keys[position.player] if position.player >= 0 else "",
                "actions": actions,
                "odds": [odds[action] for action in actions] if odds else [],
                "rewards": position.rewards if depth else [0.0, 0.0],
            }
        )
        for action in reversed(actions):
            known = [
                _extended(key, action) if seat == position.player else key
                for seat, key in enumerate(keys)
            ]
            pending.append((model.apply_action(state, action), known, depth + 1))
    return nodes


def _plainly_too_big(model: Model) -> bool:
    """Knuth's estimate from random lines. A big game gives itself away within a few moves."""
    rng, total = random.Random(0), 0
    for _ in range(_PROBES):
        state, width, depth = model.get_initial_state(), 1, 0
        while legal := model.get_legal_actions(state):
            width, depth = width * len(legal), depth + 1
            total += width
            if total > _PROBES * _MARGIN * MAX_NODES or depth > MAX_DEPTH:
                return True
            state = model.apply_action(state, rng.choice(sorted(legal)))
    return False


def _canonical(observation: Observation) -> str:
    """One text for equal observations, whether or not they came through JSON, with 1.0 as 1."""
    data = json.loads(
        json.dumps(observation),
        parse_float=lambda text: int(number) if (number := float(text)).is_integer() else number,
    )
    return json.dumps(data, sort_keys=True)


def _extended(key: str, text: str) -> str:
    return hashlib.blake2b(ascii((key, text)).encode(), digest_size=12).hexdigest()
