"""What one seat sees on the table, as plain data, with the clicks that make each move."""

from dataclasses import dataclass, field
from typing import Literal

from cwm.game.table import Button, Node, Spot, Thing

WIDTH = 360  # of every scene, so that a unit is a pixel on a phone
UNNAMED = "~"  # starts the id of an item to which board.py gave none


@dataclass(frozen=True, slots=True)
class Text:
    """One line, placed from its item's corner by its middle height."""

    words: str  # untrusted
    x: float
    y: float
    size: float
    ink: str
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"
    cut_from: str = ""  # the whole text, if it did not fit


@dataclass(slots=True)
class Item:
    """A thing in its place. Its id and its label are untrusted text."""

    thing: Node
    w: float
    h: float
    label: str = ""  # for screen readers; empty for mere decoration
    texts: list[Text] = field(default_factory=list)
    holds: list["Item"] = field(default_factory=list)  # part of it, placed from its corner
    x: float = 0
    y: float = 0
    id: str = ""
    form: str = ""  # how its surroundings shape it, such as "hex" or "covered"
    tone: str = ""  # a cell's shade
    place: str = ""  # the panel or the coordinates at which board.py put it
    dense: bool = False  # a cell of a grid that can be no wider
    spills: bool = False  # it is wider than the room that it was given

    @property
    def named(self) -> bool:
        return not self.id.startswith(UNNAMED)


@dataclass(frozen=True)
class Scene:
    """Treat it as read-only."""

    width: float
    height: float
    items: list[Item]  # the lowest first
    # The ids to click for each legal action, in order. An id may repeat in one list, and no list
    # is the start of another. Empty for a seat that is not to move.
    clicks: dict[str, list[str]]


def changed(before: Scene | None, after: Scene | None) -> set[str]:
    """The ids in `after` of what is new, has moved or looks different. Controls do not count."""
    if before is None or after is None:
        return set()
    old = {item.id: (item.thing, item.place) for item in before.items}
    return {
        item.id
        for item in after.items
        if item.named
        and isinstance(item.thing, Thing)
        and not isinstance(item.thing, Button | Spot)
        and old.get(item.id) != (item.thing, item.place)
    }
