"""Find hidden information by playing twin games that a player cannot tell apart."""

import random
from typing import Any

from cwm.game.contract import Model, State
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.playout import random_action
from cwm.game.position import describe
from cwm.worker.loader import module

_FORKS = 12  # a game
_TWIN_ACTIONS = 30


def play_twins(seed: int) -> dict[str, Any]:
    """Play a random game, and fork it here and there with another action.

    Reports its length, a fork that a player did not see ("hidden"), and one after which that
    player had other legal actions though its view was the same ("leak").
    """
    model: Any = module("model")
    rng = random.Random(seed)
    states = [model.get_initial_state()]
    positions = [describe(model, states[0])]
    actions: list[str] = []
    while not positions[-1].terminal and len(actions) < MAX_GAME_LENGTH:
        actions.append(random_action(positions[-1], rng))
        states.append(model.apply_action(states[-1], actions[-1]))
        positions.append(describe(model, states[-1]))
    found: dict[str, Any] = {"length": len(actions)}
    forks = [at for at in range(len(actions)) if len(positions[at].legal_actions) > 1]
    for at in sorted(rng.sample(forks, min(len(forks), _FORKS))):
        other = rng.choice([a for a in positions[at].legal_actions if a != actions[at]])
        twin = model.apply_action(states[at], other)
        for player in set(range(len(positions[0].rewards))) - {positions[at].player}:
            lines = [actions[: at + 1], [*actions[:at], other]]
            found = _follow(model, [states[at + 1], twin], lines, player, rng) | found
    return found


def _follow(
    model: Model, states: list[State], lines: list[list[str]], player: int, rng: random.Random
) -> dict[str, Any]:
    """Play two games on for as long as `player` has the same view of both."""
    found: dict[str, Any] = {}
    for _ in range(_TWIN_ACTIONS):
        if states[0] == states[1]:
            break
        first, second = (describe(model, state) for state in states)
        witness = {"player": player, "lines": [list(line) for line in lines]}
        alike = first.observations[player] == second.observations[player]
        if first != second and (alike or lines[0][-1] == lines[1][-1]):
            found.setdefault("hidden", witness)
        if not alike or first.player != second.player or first.terminal:
            break
        if first.player == player and first.legal_actions != second.legal_actions:
            found["leak"] = witness | {"legal": [first.legal_actions, second.legal_actions]}
            break
        action = random_action(first, rng)
        moves = [action, action if action in second.legal_actions else random_action(second, rng)]
        states = [model.apply_action(s, move) for s, move in zip(states, moves, strict=True)]
        lines = [[*line, move] for line, move in zip(lines, moves, strict=True)]
    return found
