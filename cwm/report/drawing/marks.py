"""What is drawn over an item: that it has changed, and that it can be clicked."""

from cwm.game.scene import Item
from cwm.game.table import Back, Button, Card, Cell, Piece, Spot, Stack
from cwm.report.drawing.palette import AMBER, INK, SKY
from cwm.report.drawing.shapes import circle, hexagon, polygon, rect
from cwm.report.drawing.things import CARD_SHAPE, discs

_TALL = ("up", "down")


def tint(item: Item) -> str:
    """The ground of a cell that has changed."""
    return _outline(item, 0.8, AMBER, opacity=0.3 if item.form in _TALL else 0.42)


def flag(item: Item) -> str:
    """A diamond, so that a change is marked by more than a colour."""
    x, y, r = item.w - 5.5, 5.5 if isinstance(item.thing, Cell) else 0.0, 3.8
    if item.form == "hex":
        x, y = item.w / 2, 7
    elif item.form in _TALL:
        x, y = item.w / 2, 17 if item.form == "up" else item.h - 17
    corners = [(x, y - r), (x + r, y), (x, y + r), (x - r, y)]
    return polygon(corners, AMBER, stroke=INK, stroke_width=1, stroke_linejoin="round")


def halo(item: Item) -> str:
    """What takes the clicks, for a page to outline. It is inside the edge, clear of neighbours."""
    clicks = "all" if item.named else "none"
    return _outline(item, 1.2, "none", class_="halo", stroke="none", pointer_events=clicks)


def cue(item: Item) -> str:
    """Hidden until a page offers the item: a dot on a free place, or else a ring or a frame."""
    if isinstance(item.thing, Button):
        return ""
    if _is_free(item):
        y = {"up": item.h - item.w / 2, "down": item.w / 2}.get(item.form, item.h / 2)
        r = 6 if item.form in _TALL else min(max(min(item.w, item.h) * 0.14, 3.6), 6)
        drawn = circle(item.w / 2, y, r, SKY, stroke=INK, stroke_width=0.8, stroke_opacity=0.7)
    else:
        drawn = _around(item, stroke=INK, stroke_width=2.8, opacity=0.55)
        drawn += _around(item, stroke=SKY, stroke_width=1.8)
    return f'<g class="cue" visibility="hidden" pointer-events="none">{drawn}</g>'


def _is_free(item: Item) -> bool:
    bare = not item.holds and (item.form in _TALL or not item.texts)
    return bare and isinstance(item.thing, Cell | Spot)


def _around(item: Item, **pen: float | str) -> str:
    match item.thing, item.holds:
        case Cell(), [Item(thing=Stack(count=count), form=form) as pile] if form:
            y = pile.y + discs(count, pile.w, pile.h, form)[-1]
            return circle(pile.x + pile.w / 2, y, pile.w / 2 - 0.5, "none", **pen)
        case Cell(), [Item(thing=Piece(shape="disc") | Stack()) as disc]:
            return circle(disc.x + disc.w / 2, disc.y + disc.h / 2, disc.w / 2, "none", **pen)
        case Card() | Back(), _:
            return rect(0, 0, item.h / CARD_SHAPE, item.h, 4.5, "none", **pen)
    return _outline(item, 2 if isinstance(item.thing, Cell) else 0, "none", **pen)


def _outline(item: Item, inset: float, fill: str, **more: float | str) -> str:
    w, h = item.w - 2 * inset, item.h - 2 * inset
    if item.form == "hex":
        return polygon(hexagon(item.w, item.h, inset), fill, **more)
    round_ = item.form == "circle" or isinstance(item.thing, Spot | Piece | Stack)
    return rect(inset, inset, w, h, max(min(w, h), 0) / 2 if round_ else 4, fill, **more)
