"""Things that a person would click for a move, although `board.py` names another."""

from collections import defaultdict
from itertools import pairwise

from cwm.game.scene import Item, Scene
from cwm.game.table import Card, Cell, Die, TextCard


def twins(scene: Scene) -> dict[str, str]:
    """For the id of each, the id that a click on it counts as."""
    wanted = {name for names in scene.clicks.values() for name in names}
    return _equals(scene, wanted) | _chutes(scene, wanted)


def _equals(scene: Scene, wanted: set[str]) -> dict[str, str]:
    """Of equal cards or dice side by side, a move names only the first."""
    found: dict[str, str] = {}
    for left, right in pairwise(scene.items):
        alike = (left.label, left.place, left.h) == (right.label, right.place, right.h)
        first, spare = found.get(left.id, left.id), right.named and right.id not in wanted
        if alike and spare and first in wanted and isinstance(right.thing, Card | TextCard | Die):
            found[right.id] = first
    return found


def _chutes(scene: Scene, wanted: set[str]) -> dict[str, str]:
    """A frame of holes that fills from below takes a click anywhere above the next hole."""
    columns: dict[float, list[Item]] = defaultdict(list)
    for item in scene.items:
        if isinstance(item.thing, Cell) and item.tone == "holes":
            columns[item.x].append(item)
    found: dict[str, str] = {}
    for column in columns.values():
        free = [hole.id for hole in column if not hole.holds]
        settled = free == [hole.id for hole in column[: len(free)]]
        if not settled or [hole.id for hole in column if hole.id in wanted] != free[-1:]:
            return {}
        if free:
            found |= dict.fromkeys(free[:-1], free[-1])
    return found
