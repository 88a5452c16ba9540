"""A game as the search and the learner step through it, on either tier."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Steps:
    """A state `s` is changed in place."""

    players: int
    hidden: bool
    new_state: Callable[[], Any]
    new_actions: Callable[[], Any]
    new_rewards: Callable[[], Any]
    new_keys: Callable[[], Any]
    copy: Callable[[Any, Any], None]  # (source, target)
    player: Callable[[Any], int]
    legal: Callable[[Any, Any], int]  # (s, out) -> count
    apply: Callable[[Any, int, Any], None]  # (s, action, rewards to add to)
    roll_out: Callable[[Any, Any, Any], None]  # (s, rewards to add to, rng): a random game from s
    random_outcome: Callable[[Any, Any], int]  # (s, rng)
    key: Callable[[Any, int], int]  # of what a player sees; of the state if nothing is hidden
    value: Callable[[Any, Any], None] | None  # (s, out): rewards to come, in place of rollouts
    random_bits: Callable[[Any], int]
