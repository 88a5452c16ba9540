"""What the other seats probably see, read off their observations in worlds that fit a view.

Nothing here knows a game. An observation's keys name the things, and its lists are taken for
collections, such as hands, unless they look like a row of numbers.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import Any

from cwm.game.contract import Observation

FEW = 6  # so many possibilities are all listed
MOST_LISTED = 10
MOST_LACKING = 20
MISSED = 1e-4  # the odds that a sample may have of missing a usual item
MOST_THINGS = 4  # for one seat
STANDING_OUT = 3.5  # standard errors above the usual chance
_LONGEST = 40
_COPIES = "× "


@dataclass(frozen=True)
class Holding:
    """One thing that another seat sees and ours does not, such as its hand. Text is untrusted."""

    seat: int
    what: str  # the observation's own name for it
    likely: list[tuple[str, float]]  # a value of it or an item in it, and its chance
    others: int  # how many more came up
    usual: float  # the mean chance of one of those
    lacking: list[str]  # what another seat may have there, and this one had in no world

    @property
    def odds(self) -> str:
        parts = [", ".join(f"{item} {chance:.0%}" for item, chance in self.likely)]
        if self.lacking:
            more = len(self.lacking) - MOST_LACKING
            listed = ", ".join(self.lacking[:MOST_LACKING])
            parts.append(f"probably none of {listed}" + f" or {more:,} more" * (more > 0))
        if self.others:
            usual = f"about {max(self.usual, 0.01):.0%} each"
            lead = f"{self.others:,} others" if any(parts) else f"could be any of {self.others:,}"
            parts.append(f"{lead}, {usual}")
        return "; ".join(filter(None, parts))


def holdings(
    seat: int, worlds: Sequence[Sequence[Observation]], weights: Sequence[float] | None = None
) -> list[Holding]:
    """`worlds` has every seat's observation. They are a sample, unless they have `weights`."""
    if not worlds:
        return []
    own = worlds[0][seat]
    seen = [sorted(_items(value)) for value in own.values()]
    things = [
        (other, what, items)
        for other in range(len(worlds[0]))
        for what, items in _things([world[other] for world in worlds], own, "")
        # What we passed to a seat is no news under its name for it.
        if not any(all(sorted(held) == ours for held in items) for ours in seen)
    ]
    anywhere = defaultdict[str, set[str]](set)
    for _, what, items in things:
        anywhere[what].update(*items)
    found: list[Holding] = []
    for other, group in groupby(things, key=lambda thing: thing[0]):
        first, *rest = (
            _holding(other, what, items, weights, anywhere[what]) for _, what, items in group
        )
        found += [first, *filter(_tells_much, rest)][:MOST_THINGS]
    return found


def _tells_much(held: Holding) -> bool:
    return not held.others or any(chance >= 0.5 for _, chance in held.likely)


def _things(values: list[Any], own: Any, name: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each part that our seat does not simply see, with its items in each world."""
    first = values[0]
    if all(value == own for value in values):
        return
    if all(isinstance(value, dict) for value in values):
        for key in dict.fromkeys(key for value in values for key in value):
            mine = own.get(key) if isinstance(own, dict) else None
            label = f"{name} {key.replace('_', ' ')}".strip()
            yield from _things([value.get(key) for value in values], mine, label)
    elif _rows(values, own):
        for index in range(len(first)):
            mine = own[index] if isinstance(own, list) and index < len(own) else None
            yield from _things([value[index] for value in values], mine, f"{name}[{index}]")
    elif any(value != first for value in values) or (first and isinstance(first, list)):
        yield name, [_items(value) for value in values]


def _rows(values: list[Any], own: Any) -> bool:
    """Whether a place in these lists means something, as with a count for each kind."""
    if not all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return False
    kinds = {type(item) for value in values for item in value}
    if kinds <= {int, float, bool}:
        repeats = any(len(set(value)) < len(value) for value in values)
        return repeats and any(value != sorted(value) for value in values)
    masked = isinstance(own, list) and None in own  # as where each seat sees its own entry
    return list in kinds or dict in kinds or masked


def _items(value: Any) -> list[str]:
    counts = Counter(map(_text, value if isinstance(value, list) else [value]))
    return [
        item if copy == 1 else f"{copy}{_COPIES}{item}"
        for item, count in counts.items()
        for copy in range(1, count + 1)
    ]


def _text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return (value or "none")[:_LONGEST]
    return json.dumps(value, ensure_ascii=False)[:_LONGEST]


def _holding(
    seat: int,
    what: str,
    items: list[list[str]],
    weights: Sequence[float] | None,
    anywhere: set[str],
) -> Holding:
    shares = weights or [1.0] * len(items)
    total, chances = sum(shares), dict[str, float]()
    for held, share in zip(items, shares, strict=True):
        for item in held:
            chances[item] = chances.get(item, 0.0) + share / total
    ranked = sorted(chances.items(), key=lambda pair: (-round(pair[1], 9), pair[0]))
    likely, lacking = ranked[:MOST_LISTED], []
    if len(ranked) > FEW and weights is None:
        usual = min(ranked[len(ranked) // 2][1], fmean(chances.values()), 0.99)
        noise = math.sqrt(usual * (1 - usual) / len(items))
        bar = min(usual + STANDING_OUT * noise, 0.99)
        likely = [pair for pair in likely if pair[1] > bar]
        if (1 - usual) ** len(items) < MISSED:
            lacking = sorted(item for item in anywhere - chances.keys() if _COPIES not in item)
    rest = [chance for _, chance in ranked[len(likely) :]]
    return Holding(seat, what, likely, len(rest), fmean(rest) if rest else 0.0, lacking)
