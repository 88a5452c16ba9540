"""A scene as SVG, with presentation attributes only and no ids, so that a page can hold many."""

from collections.abc import Collection

from markupsafe import Markup, escape

from cwm.game.scene import Item, Scene, Text
from cwm.game.table import Cell, Piece, Spot
from cwm.report.drawing.art import art
from cwm.report.drawing.palette import AMBER, FELT, INK
from cwm.report.drawing.shapes import hexagon, number, polygon, rect
from cwm.report.text import plain

FONTS = "system-ui, 'Segoe UI', Roboto, Helvetica, 'DejaVu Sans', sans-serif"
_NOT_XML = {0xFFFE: None, 0xFFFF: None}


def svg(scene: Scene, marked: Collection[str] = ()) -> Markup:
    """Each item is a `<g data-id aria-label>` with an unstroked child of the class `halo`.

    Those that are `marked` get a flag and the class `marked`. One that board.py gave no id lets
    clicks through.
    """
    items = "".join(_item(item, item.id in marked) for item in scene.items)
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="scene" role="group" aria-label="The board"'
        f' viewBox="0 0 {number(scene.width)} {number(scene.height)}" font-family="{FONTS}"'
        f' text-anchor="middle">{rect(0, 0, scene.width, scene.height, 10, FELT)}{items}</svg>'
    )


def _item(item: Item, marked: bool) -> str:
    label = _escaped(item.label + ", just changed" * marked)
    more = ' role="img"' if item.label or item.named else ' aria-hidden="true"'
    more += ' class="marked"' * marked + ' pointer-events="none"' * (not item.named)
    return (
        f'<g data-id="{_escaped(item.id)}" aria-label="{label}"{more}{_moved(item)}>'
        f"{_drawn(item, marked)}{_flag(item) if marked else ''}{_halo(item)}</g>"
    )


def _drawn(item: Item, marked: bool = False) -> str:
    drawn = art(item)
    if marked and isinstance(item.thing, Cell):
        drawn += _outline(item, 1, AMBER, opacity=0.42)
    drawn += "".join(f"<g{_moved(part)}>{_drawn(part)}</g>" for part in item.holds)
    drawn += "".join(map(_text, item.texts))
    return f'<g opacity="0.6">{drawn}</g>' if getattr(item.thing, "dim", False) else drawn


def _moved(item: Item) -> str:
    return f' transform="translate({number(item.x)} {number(item.y)})"'


def _text(text: Text) -> str:
    more = ' font-weight="bold"' * text.bold
    more += f' text-anchor="{text.anchor}"' * (text.anchor != "middle")
    return (
        f'<text x="{number(text.x)}" y="{number(text.y + 0.36 * text.size)}"'
        f' font-size="{number(text.size)}" fill="{text.ink}"{more}>{_escaped(text.words)}</text>'
    )


def _flag(item: Item) -> str:
    """A diamond at the top, so that a mark is more than a colour."""
    x, y = item.w - 6, 6 if isinstance(item.thing, Cell) else 0.0
    if item.form == "hex":
        x, y = item.w / 2, 7
    corners = [(x, y - 5), (x + 5, y), (x, y + 5), (x - 5, y)]
    return polygon(corners, AMBER, stroke=INK, stroke_width=1.4)


def _halo(item: Item) -> str:
    """Inside the item's edge, where no neighbour covers it."""
    clicks = "all" if item.named else "none"
    return _outline(item, 1.2, "none", class_="halo", stroke="none", pointer_events=clicks)


def _outline(item: Item, inset: float, fill: str, **more: float | str) -> str:
    w, h = item.w - 2 * inset, item.h - 2 * inset
    if item.form == "hex":
        return polygon(hexagon(item.w, item.h, inset), fill, **more)
    round_ = item.form == "circle" or isinstance(item.thing, Spot | Piece)
    return rect(inset, inset, w, h, max(min(w, h), 0) / 2 if round_ else 4, fill, **more)


def _escaped(words: str) -> str:
    return str(escape(plain(words).translate(_NOT_XML)))
