"""Draw Quadranto histories from the exact posterior, given one player's view.

Only the opponent's cell is hidden, so at most four states fit each observation. We filter
forwards, recording for each such state every way to reach it and that way's weight, with the
opponent choosing uniformly among its legal moves. A history is then sampled backwards from the
last step. The filtering is cached for the last view.
"""

from __future__ import annotations

import random
from functools import lru_cache
from typing import Any, Optional

from model import (
    Observation,
    State,
    apply_action,
    get_initial_state,
    get_legal_actions,
    get_observations,
)

View = list[tuple[Observation, Optional[str]]]
FrozenView = tuple[tuple[tuple[tuple[str, Any], ...], Optional[str]], ...]


class Node:
    """A state that fits the view so far, with the weighted ways of reaching it."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.arrivals: list[tuple[Node, str]] = []  # (previous node, action taken there)
        self.arrival_weights: list[float] = []

    def weight(self) -> float:
        """The total weight of the histories that lead here; 1 for the initial state."""
        return sum(self.arrival_weights) if self.arrivals else 1.0


def _advance(
    nodes: list[Node], own_action: Optional[str], observation: Observation, player: int
) -> list[Node]:
    """The nodes one action later that give the player this observation."""
    successors: dict[tuple[Optional[str], ...], Node] = {}
    for node in nodes:
        # Chance and the opponent both choose uniformly; the player's own action is known.
        actions = get_legal_actions(node.state) if own_action is None else [own_action]
        weight = node.weight() / len(actions)
        for action in actions:
            state = apply_action(node.state, action)
            if get_observations(state)[player] != observation:
                continue
            # The observation fixes everything else, so the cells identify the state.
            successor = successors.setdefault(tuple(state["cells"]), Node(state))
            successor.arrivals.append((node, action))
            successor.arrival_weights.append(weight)
    return list(successors.values())


@lru_cache(maxsize=1)
def _filter_forwards(view: FrozenView, player: int) -> list[Node]:
    """The nodes that fit the whole view, each linked back to the initial state."""
    nodes = [Node(get_initial_state())]
    for (_, own_action), (next_observation, _) in zip(view, view[1:]):
        nodes = _advance(nodes, own_action, dict(next_observation), player)
    return nodes


def _freeze(view: View) -> FrozenView:
    """A hashable copy of the view, to serve as the cache's key."""
    return tuple((tuple(observation.items()), action) for observation, action in view)


def resample_history(view: View, player: int, rng: random.Random) -> list[str]:
    """The actions of one history that fits the view, drawn in proportion to its weight."""
    nodes = _filter_forwards(_freeze(view), player)
    node = rng.choices(nodes, [candidate.weight() for candidate in nodes])[0]
    history: list[str] = []
    while node.arrivals:
        node, action = rng.choices(node.arrivals, node.arrival_weights)[0]
        history.append(action)
    history.reverse()
    return history
