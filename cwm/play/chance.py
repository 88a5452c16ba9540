"""Cards and dice that a seed decides."""

import math

from cwm.errors import ModelError
from cwm.game.contract import Position
from cwm.game.playout import derive_seed


def deal(position: Position, seed: int, event: int) -> str:
    """The outcome of a game's chance event number `event`, by its odds.

    Each outcome draws its own waiting time and the shortest wins. So two games with one seed
    get the same card whenever both decks still hold it, even after their play has diverged.
    """
    odds = position.chance_probabilities or {}
    waits = {
        outcome: -math.log((derive_seed(seed, "chance", event, outcome) + 1) / 2**63) / weight
        for outcome, weight in odds.items()
        if weight > 0
    }
    if not waits or min(odds.values()) < 0:
        raise ModelError(f"The chance probabilities are no distribution: {repr(odds)[:300]}")
    return min(waits, key=waits.__getitem__)
