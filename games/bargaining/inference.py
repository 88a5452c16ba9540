"""Exact posterior sampling for Bargaining.

Only the opponent's values are hidden; the last observation holds everything else. The legal
moves do not depend on anyone's values, so uniformly chosen moves say nothing about them. All
valid deals are equally likely, so the posterior is uniform over the valid deals that have the
pool and the player's own values, as far as these have been seen. We draw one such deal, append
the public moves, and cut the history to the view's length in case it stops during the deal.
"""

import random
from functools import lru_cache
from typing import Optional, Sequence

from model import AGREE, DEALS, Observation, Triple

View = list[tuple[Observation, Optional[str]]]


def _action(verb: str, numbers: Sequence[int]) -> str:
    """An action such as "take 1 0 2"."""
    return f"{verb} {numbers[0]} {numbers[1]} {numbers[2]}"


@lru_cache(maxsize=256)
def _fitting_deals(pool: Triple, player: int, own: Optional[Triple]) -> list[tuple[str, ...]]:
    """The three chance actions of each valid deal that fits; `own` is None if not yet dealt."""
    return [
        (_action("pool", pool), _action("values", first), _action("values", second))
        for first, completions in DEALS[pool].items()
        for second in completions
        if own is None or (first, second)[player] == own
    ]


def _public_moves(observation: Observation) -> list[str]:
    """Both players' moves so far, oldest first."""
    moves = [_action("take", offer) for offer in observation["offers"]]
    if observation["agreed"]:
        moves.append(AGREE)
    return moves


def resample_history(view: View, player: int, rng: random.Random) -> list[str]:
    """Draw a history from the posterior, given all that `player` has seen."""
    observation = view[-1][0]
    if observation["pool"] is None:
        return []
    own = None if observation["values"] is None else tuple(observation["values"])
    deal = rng.choice(_fitting_deals(tuple(observation["pool"]), player, own))
    history = [*deal, *_public_moves(observation)]
    return history[: len(view) - 1]
