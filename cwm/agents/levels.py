"""Opponents for people, from a beginner's up to full strength."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from cwm.errors import unknown


class Level(NamedTuple):
    name: str
    simulations: int | None  # None: a second a move
    carelessness: float  # noise on the moves' values, as a share of the gap from best to worst


LEVELS = (
    Level("beginner", 2, 0.3),
    Level("casual", 4, 0.12),
    Level("club", 16, 0.04),
    Level("strong", 200, 0.0),
    Level("full", None, 0.0),
)
ROLLOUT_FACTOR = 20  # simulations that a search without a network gets for each of a level's


def level_number(text: str) -> int:
    """From 1, given a level's name or number."""
    for number, level in enumerate(LEVELS, start=1):
        if text.strip().lower() in (level.name, str(number)):
            return number
    raise unknown("level", text, [level.name for level in LEVELS])


def careless_choice(
    moves: Sequence[tuple[str, int, float]], carelessness: float, seed: int
) -> tuple[str, int, float]:
    """A move that looks good: the less it loses, the likelier it is."""
    values = [value for _, _, value in moves]
    best, heat = max(values), carelessness * (max(values) - min(values))
    if heat <= 0:
        return moves[0]
    odds = [math.exp((value - best) / heat) for value in values]
    return random.Random(seed).choices(moves, odds)[0]
