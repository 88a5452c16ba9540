"""A scene as SVG, with presentation attributes only and no ids, so that a page can hold many."""

from collections.abc import Collection, Iterator

from markupsafe import Markup, escape

from cwm.game.scene import Item, Scene, Text
from cwm.game.table import Back, Card, Cell, Piece
from cwm.report.drawing import marks
from cwm.report.drawing.art import art
from cwm.report.drawing.block import GAP
from cwm.report.drawing.palette import FELT
from cwm.report.drawing.shapes import number, rect
from cwm.report.drawing.things import CARD_SHAPE
from cwm.report.text import plain

FONTS = "system-ui, 'Segoe UI', Roboto, Helvetica, 'DejaVu Sans', sans-serif"
_NOT_XML = {0xFFFE: None, 0xFFFF: None}


def svg(scene: Scene, marked: Collection[str] = (), offered: Collection[str] = ()) -> Markup:
    """Each item is a `<g data-id data-kind aria-label>` with a child of the class `halo`.

    Those that are `marked` get a flag and the class `marked`, and those in a legal move or
    `offered` a hidden child of the class `cue`. One that board.py gave no id lets clicks through.
    """
    wanted = {name for names in scene.clicks.values() for name in names}
    wanted.update(offered)
    items = "".join(_item(item, item.id in marked, item.id in wanted) for item in scene.items)
    felt = rect(0, 0, scene.width, scene.height, 10, FELT, class_="ground")
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="scene" role="group" aria-label="The board"'
        f' viewBox="0 0 {number(scene.width)} {number(scene.height)}" font-family="{FONTS}"'
        f' text-anchor="middle" data-gaps="{" ".join(map(number, _gaps(scene)))}">'
        f"{felt}{items}</svg>"
    )


def _gaps(scene: Scene) -> Iterator[float]:
    """The heights at which nothing lies across the table, so that a page may fold it there."""
    reach = None
    for item in sorted(scene.items, key=lambda item: item.y):
        if reach is not None and item.y - reach > GAP - 0.5:
            yield (item.y + reach) / 2
        reach = max(reach or 0, item.y + item.h)


def _item(item: Item, marked: bool, wanted: bool) -> str:
    label = _escaped(item.label + ", just changed" * marked)
    more = ' role="img"' if item.label or item.named else ' aria-hidden="true"'
    more += ' class="marked"' * marked + ' pointer-events="none"' * (not item.named)
    over = (marks.cue(item) if wanted else "") + (marks.flag(item) if marked else "")
    return (
        f'<g data-id="{_escaped(item.id)}" data-kind="{type(item.thing).__name__.lower()}"'
        f' aria-label="{label}"{more}{_moved(item)}>{_drawn(item, marked)}{over}'
        f"{marks.halo(item)}</g>"
    )


def _drawn(item: Item, marked: bool = False) -> str:
    drawn = art(item)
    if marked and isinstance(item.thing, Cell):
        drawn += marks.tint(item)
    for part in item.holds:
        look = f' data-piece="{_escaped(part.label)}"' * isinstance(part.thing, Piece)
        drawn += f"<g{look}{_moved(part)}>{_drawn(part)}</g>"
    drawn += "".join(map(_text, item.texts))
    if not getattr(item.thing, "dim", False):
        return drawn
    if isinstance(item.thing, Card | Back):  # others may lie below it, and must not shine through
        return drawn + rect(0, 0, item.h / CARD_SHAPE, item.h, 4.5, FELT, opacity=0.42)
    return f'<g opacity="0.6">{drawn}</g>'


def _moved(item: Item) -> str:
    return f' transform="translate({number(item.x)} {number(item.y)})"'


def _text(text: Text) -> str:
    more = ' font-weight="bold"' * text.bold
    more += f' text-anchor="{text.anchor}"' * (text.anchor != "middle")
    return (
        f'<text x="{number(text.x)}" y="{number(text.y + 0.36 * text.size)}"'
        f' font-size="{number(text.size)}" fill="{text.ink}"{more}>{_escaped(text.words)}</text>'
    )


def _escaped(words: str) -> str:
    return str(escape(plain(words).translate(_NOT_XML)))
