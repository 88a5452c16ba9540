"""Read a position out of a model, and hold what comes back to the contract's types."""

import math
from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import CHANCE, TERMINAL, Model, Position, State, chance_probabilities
from cwm.game.limits import MAX_ACTION_LENGTH, MAX_LEGAL_ACTIONS, MAX_PLAYERS


def describe(model: Model, state: State) -> Position:
    """Ask `model` everything about `state`."""
    player = model.get_current_player(state)
    return checked_position(
        player,
        model.get_legal_actions(state),
        chance_probabilities(model, state) if player == CHANCE else None,
        model.get_observations(state),
        model.get_rewards(state),
    )


def checked_position(
    player: Any, legal: Any, odds: Any, observations: Any, rewards: Any
) -> Position:
    """A position from untrusted values; raises `ModelError` if one has the wrong shape."""
    if not _list_of(observations, dict) or not 1 <= len(observations) <= MAX_PLAYERS:
        raise _broken("get_observations", "a list with one dict per player", observations)
    players = len(observations)
    if type(player) is not int or not (0 <= player < players or player in (CHANCE, TERMINAL)):
        raise _broken("get_current_player", f"an int: 0 to {players - 1}, -1 or -4", player)
    if not _list_of(legal, str):
        raise _broken("get_legal_actions", "a list of strings", legal)
    if len(legal) > MAX_LEGAL_ACTIONS or max(map(len, legal), default=0) > MAX_ACTION_LENGTH:
        limit = f"at most {MAX_LEGAL_ACTIONS:,} actions of at most {MAX_ACTION_LENGTH} characters"
        raise _broken("get_legal_actions", limit, legal)
    if not _numbers(rewards) or len(rewards) != players:
        raise _broken("get_rewards", f"a list of {players} finite numbers", rewards)
    if player == CHANCE and not (
        isinstance(odds, dict) and odds.keys() == set(legal) and _numbers(list(odds.values()))
    ):
        raise _broken(
            "get_chance_probabilities", "a dict from each legal outcome to a number", odds
        )
    return Position(player, sorted(legal), odds, list(observations), [float(r) for r in rewards])


def _list_of(value: Any, kind: type | tuple[type, ...]) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, kind) for item in value)


def _numbers(value: Any) -> bool:
    return _list_of(value, (int, float)) and all(map(math.isfinite, value))


def _broken(function: str, expected: str, got: Any) -> ModelError:
    return ModelError(f"{function} must return {expected}, but returned {repr(got)[:300]}")
