"""Who sits where, so that no entrant gains by its seat or by whom it sits after.

Each deal is played once from every seat, by rotating the entrants. From deal to deal their order
round the table changes. Teams of equal size move as teams, so partners stay partners.
"""

import itertools
import math
from collections.abc import Sequence
from functools import cache

from cwm.game.playout import derive_seed

MAX_ORDERS = 720  # every order of seven players; a larger table goes through a sample

Sides = tuple[tuple[int, ...], ...]  # seats, in groups of one size that stay together


def sides_of(teams: Sequence[Sequence[int]]) -> Sides:
    """Teams of unequal size cannot change places, so there each seat moves alone."""
    if len(set(map(len, teams))) == 1:
        return tuple(sorted(tuple(sorted(team)) for team in teams))
    return tuple((seat,) for seat in range(sum(map(len, teams))))


def seating(sides: Sides, number: int, *, mixed: bool = True) -> list[int]:
    """For each seat in game `number`, the seat that its entrant had in the first game."""
    count, size = len(sides), len(sides[0])
    deal, turn = divmod(number, count * size)
    orders = _orders(sides)
    order = orders[deal % len(orders) if mixed else 0]
    shift, step = divmod(turn, count)
    taken = {
        seat: order[(side - step) % count][(place - shift) % size]
        for side, seats in enumerate(sides)
        for place, seat in enumerate(seats)
    }
    return [taken[seat] for seat in range(count * size)]


def period(sides: Sides) -> int:
    """The number of games in which every order has been played from every seat."""
    return len(_orders(sides)) * len(sides) * len(sides[0])


@cache
def _orders(sides: Sides) -> list[Sides]:
    """The orders that no rotation turns into each other: as given first, each before its mirror."""
    (first, *partners), *others = sides
    possible = math.factorial(len(others)) * math.factorial(len(partners))
    possible *= math.factorial(len(partners) + 1) ** len(others)
    found = dict.fromkeys([sides, _mirrored(sides)])
    draws = itertools.count()
    while len(found) < min(possible, MAX_ORDERS):
        draw = next(draws)
        key = {seat: derive_seed("order", draw, seat) for side in sides for seat in side}
        rest = sorted(others, key=lambda side: derive_seed("side", draw, side))
        order = (
            (first, *sorted(partners, key=key.__getitem__)),
            *(tuple(sorted(side, key=key.__getitem__)) for side in rest),
        )
        found |= dict.fromkeys([order, _mirrored(order)])
    return list(found)


def _mirrored(order: Sides) -> Sides:
    (first, *partners), *others = order
    return ((first, *partners[::-1]), *(side[::-1] for side in others[::-1]))
