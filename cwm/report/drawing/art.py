"""How each thing looks, apart from its text. All is drawn from the item's own corner."""

import math

from cwm.game import table
from cwm.game.scene import Item
from cwm.report.drawing import palette
from cwm.report.drawing.palette import AMBER, INK, LIGHT, PAINTS, PAPER, SOFT, SUITS, TONES, WOOD
from cwm.report.drawing.shapes import (
    circle,
    crescent,
    hexagon,
    number,
    polygon,
    rect,
    strokes,
    symbol,
)
from cwm.report.drawing.things import (
    CARD_SHAPE,
    PIPS,
    SHEET_ROW,
    TRACK_MARKER,
    card_ink,
    discs,
    index_width,
)

_CHESS = {"king": "♚", "queen": "♛", "rook": "♜", "bishop": "♝", "knight": "♞", "pawn": "♟"}
_COURT = {"K": "♚", "Q": "♛", "J": "♞"}
# For each face, one pip of each pair that lies across the centre.
_PAIRS = [[], [(1, -1)], [(1, -1)], [(1, -1), (1, 1)], [(1, -1), (1, 1)], [(1, -1), (1, 1), (1, 0)]]
_BACK = "#2b4a8b"
_EDGE = "#8f8a7c"


def art(item: Item) -> str:
    w, h = item.w, item.h
    match thing := item.thing:
        case table.Cell():
            return _cell(item, thing)
        case table.Piece():
            return _piece(thing, w)
        case table.Stack():
            return _stack(item, thing)
        case table.Die():
            return _die(thing, w)
        case table.Card():
            return _sheet_of_card(item, thing.count) + _face(item, thing)
        case table.Back():
            return _sheet_of_card(item, thing.count) + _back(item)
        case table.TextCard():
            emblem = PAINTS[thing.color].emblem if thing.color else ""
            free = thing.cost is None or thing.count is None or w > 70
            mark = symbol(emblem, w / 2, h - 8, 7, PAINTS[thing.color or "gray"].fill)
            return _sheet_of_card(item, None) + mark * free
        case table.Slot():
            edge = TONES["bar"] if item.tone else SOFT
            return rect(0.5, 0.5, w - 1, h - 1, 4, "none", stroke=edge, stroke_dasharray="4 3")
        case table.Label():
            return _plate(item)
        case table.Stat():
            return rect(0, 0, w, h, 7, "#ffffff", fill_opacity=0.1)
        case table.Button():
            return rect(0, 2, w, h - 2, 7, "#b3a98c") + rect(0, 0, w, h - 2, 7, "#f6efdb")
        case table.Spot():
            return circle(w / 2, h / 2, 3, WOOD, stroke=LIGHT, stroke_width=0.8)
        case table.Track():
            return _track(thing, w)
        case table.Sheet():
            rows = range(0, len(thing.rows), 2)
            stripes = (rect(0, n * SHEET_ROW, w, SHEET_ROW, 4, "#fff", opacity=0.08) for n in rows)
            return "".join(stripes)
        case table.Line():
            return _line(item, thing)
        case table.Panel():
            rim = rect(0.6, 0.6, w - 1.2, h - 1.2, 8, "none", stroke=AMBER, stroke_width=1.2)
            disc = _disc(thing.color, 13.5, 12, 6.5) if thing.color else ""
            return rect(0, 0, w, h, 8, "#000", opacity=0.22) + rim * thing.active + disc
        case table.Grid():
            return _frame(w, h, palette.FRAMES.get(item.tone, WOOD))
        case _:
            return rect(0, 0, w, h, 7, TONES["plain"], stroke=WOOD, stroke_width=2)


def _frame(w: float, h: float, fill: str) -> str:
    shadow = rect(-1, 1, w + 2, h + 2, 8, "#000", opacity=0.25)
    bevel = rect(0.9, 0.9, w - 1.8, h - 1.8, 6.2, "none", stroke="#fff", stroke_opacity=0.16)
    return shadow + rect(0, 0, w, h, 7, fill) + bevel


def _cell(item: Item, cell: table.Cell) -> str:
    w, h = item.w, item.h
    fill = PAINTS[cell.color].tint if cell.color else TONES[item.tone]
    corner = (w - 5.5, h - 5.5)
    if item.form == "hex":
        ground = polygon(hexagon(w, h, 0), fill, stroke=WOOD, stroke_width=1.4)
        corner = (w / 2, h - 7.5)
    elif item.form == "circle":
        gap = min(w, h) * 0.06
        r, rim = min(w, h) / 2 - gap, "#163a78" if item.tone == "holes" else WOOD
        ground = rect(gap, gap, w - 2 * gap, h - 2 * gap, r, fill, stroke=rim)
        corner = (w / 2, h - gap - 4.5)
    elif item.form in ("up", "down"):
        base, tip = (h, 16) if item.form == "up" else (0, h - 16)
        ground = _seamless(w, h, TONES["bed"])
        ground += polygon([(0.5, base), (w - 0.5, base), (w / 2, tip)], fill)
    elif item.form.startswith("crossing"):
        ends = {"W": (0, h / 2), "E": (w, h / 2), "N": (w / 2, 0), "S": (w / 2, h)}
        arms = [((w / 2, h / 2), ends[way]) for way in item.form.removeprefix("crossing ")]
        ground = _seamless(w, h, fill) + strokes(arms, WOOD, 1, "square")
    elif item.tone == "alone":
        ground = rect(0.6, 0.6, w - 1.2, h - 1.2, 5, fill, stroke=WOOD, stroke_width=1.2)
    else:
        ground = rect(0.6, 0.6, w - 1.2, h - 1.2, min(w, h) * 0.05, fill)
    if cell.color:
        paint = PAINTS[cell.color]
        ground += symbol(paint.emblem, *corner, min(6, w / 4), paint.edge)
    return ground


def _seamless(w: float, h: float, fill: str) -> str:
    return rect(-0.1, -0.1, w + 0.2, h + 0.2, 0, fill, shape_rendering="crispEdges")


def _disc(color: str, x: float, y: float, r: float, *, bare: bool = False) -> str:
    paint = PAINTS[color]
    rim = "#8b929c" if color == "black" else paint.edge
    drawn = circle(x, y + r * 0.09, r, "#000", opacity=0.3)
    drawn += circle(x, y, r - 0.4, paint.fill, stroke=paint.edge, stroke_width=0.7)
    if r > 8 or color == "black":
        drawn += circle(x, y, r * 0.68, "none", stroke=rim, stroke_width=0.7, opacity=0.4)
    drawn += crescent(x, y, r - 0.8, "#fff", 0.22) + crescent(x, y, 0.8 - r, "#000", 0.14)
    return drawn + ("" if bare else symbol(paint.emblem, x, y, r * 0.8, paint.ink))


def _badge(color: str, x: float, y: float, r: float) -> str:
    """The emblem of a piece whose middle is taken."""
    paint = PAINTS[color]
    if not paint.emblem:
        return ""
    ground = circle(x, y, r, PAPER, stroke=paint.edge, stroke_width=0.7)
    return ground + symbol(paint.emblem, x, y, r * 1.2, paint.edge)


def _piece(piece: table.Piece, side: float) -> str:
    paint, half = PAINTS[piece.color], side / 2
    badge = _badge(piece.color, side * 0.86, side * 0.86, max(3.2, side * 0.14))
    if piece.shape == "disc":
        return _disc(piece.color, half, half, half, bare=bool(piece.text)) + badge * bool(
            piece.text
        )
    if piece.shape == "square":
        at, long = side * 0.05, side * 0.9
        drawn = rect(at, at * 2, long, long, side / 7, "#000", opacity=0.3)
        drawn += rect(at, at, long, long, side / 7, paint.fill, stroke=paint.edge)
        emblem = symbol(paint.emblem, half, half, side * 0.4, paint.ink)
        return drawn + (badge if piece.text else emblem)
    if piece.shape in _CHESS:
        edge = {"black": "#d9d4c5", "white": INK}.get(piece.color, paint.edge)
        tall = side * (0.86 if piece.shape == "pawn" else 0.98)
        return symbol(_CHESS[piece.shape], half, side - tall / 2, tall, paint.fill, edge) + badge
    layers = [(paint.edge, side * 0.17 + 1.6), (paint.fill, side * 0.17)]
    if piece.shape == "ring":
        rings = (
            circle(half, half, side * 0.34, "none", stroke=c, stroke_width=t) for c, t in layers
        )
        return "".join(rings)
    near, far = side * 0.2, side * 0.8
    arms = [((near, near), (far, far)), ((near, far), (far, near))]
    return "".join(strokes(arms, color, thick) for color, thick in layers)


def _stack(item: Item, stack: table.Stack) -> str:
    half = item.w / 2
    if item.form:
        centres, r = discs(stack.count, item.w, item.h, item.form), half
    else:
        below = min(max(stack.count, 1), 3) - 1
        centres, r = [item.h * (0.45 + 0.05 * n) for n in range(below, -1, -1)], half * 0.9
    numbered = centres[-1] if item.texts and centres else None
    drawn = "".join(
        f'<g data-piece="{stack.color}" transform="translate({number(half)} {number(y)})">'
        f"{_disc(stack.color, 0, 0, r, bare=y == numbered)}</g>"
        for y in centres
    )
    if numbered is not None and not item.form:
        drawn += _badge(stack.color, item.w * 0.85, item.h * 0.83, max(3.2, item.w * 0.13))
    return drawn


def _die(die: table.Die, side: float) -> str:
    paint, half, apart = PAINTS[die.color], side / 2, side * 0.235
    drawn = rect(0, side * 0.05, side, side, side / 5, "#000", opacity=0.3)
    drawn += rect(0, 0, side, side, side / 5, paint.fill, stroke=paint.edge, stroke_width=0.8)
    inset = side * 0.07
    face = (inset, inset * 0.7, side - 2 * inset, side - 2 * inset, side / 6)
    drawn += rect(0, 0, side, side, side / 5, "#000", opacity=0.13) + rect(*face, paint.fill)
    if die.value in PIPS:
        index = PIPS.index(die.value)
        pips = [(k * x, k * y) for x, y in _PAIRS[index] for k in (1, -1)]
        pips += [(0, 0)] * (index % 2 == 0)
        drawn += "".join(
            circle(half + x * apart, half + y * apart, side * 0.085, paint.ink) for x, y in pips
        )
    return drawn + _badge(die.color, side * 0.95, side * 0.95, side * 0.12)


def _sheet_of_card(item: Item, count: int | None) -> str:
    """A covered card is drawn whole, and the next one lies on it."""
    w, h = item.h / CARD_SHAPE if item.form == "covered" else item.w, item.h
    drawn = rect(-1, 0.5, w + 1.5, h + 1.2, 5, "#000", opacity=0.28)
    for n in range(min((count or 1) - 1, 2), -1, -1):
        drawn += rect(n * 1.3, n * 1.3, w, h, 4.5, PAPER, stroke=_EDGE, stroke_width=0.6)
    return drawn


def _face(item: Item, card: table.Card) -> str:
    w, h, ink = item.h / CARD_SHAPE, item.h, card_ink(card)
    covered, strip = item.form == "covered", index_width(w)
    if not card.suit:
        if card.color is None:
            return ""
        paint = PAINTS[card.color]
        ground = rect(2, 2, w - 4, h - 4, 3, paint.tint if card.color != "black" else "#b9bdc4")
        places = (
            [(strip / 2, w * 0.62)] if covered else [(w * 0.2, w * 0.2), (w * 0.8, h - w * 0.2)]
        )
        return ground + "".join(symbol(paint.emblem, *at, w * 0.2, paint.edge) for at in places)
    suit = SUITS[card.suit][0]
    drawn = symbol(suit, strip / 2 + 0.5, w * 0.62, w * 0.29, ink)
    x, y = w * 0.66, h - w * 0.35
    if card.rank not in _COURT:
        return drawn + symbol(suit, x, y, w * 0.48, ink)
    drawn += rect(w * 0.39, y - w * 0.33, w * 0.54, w * 0.61, 2.5, "#f7e3a8", stroke="#cfa63e")
    return drawn + symbol(_COURT[card.rank], x, y - w * 0.02, w * 0.44, ink)


def _back(item: Item) -> str:
    w, h, covered = item.h / CARD_SHAPE, item.h, item.form == "covered"
    drawn = rect(2.2, 2.2, w - 4.4, h - 4.4, 2.5, _BACK)
    if covered:
        return drawn
    drawn += rect(4.6, 4.6, w - 9.2, h - 9.2, 1.5, "none", stroke="#8fa8dc", stroke_width=0.7)
    for share, fill in ((0.3, "none"), (0.2, "none"), (0.1, "#dbe4f7")):
        x, y = w * share, h * share
        corners = [(w / 2, h / 2 - y), (w / 2 + x, h / 2), (w / 2, h / 2 + y), (w / 2 - x, h / 2)]
        drawn += polygon(corners, fill, stroke="#8fa8dc", stroke_width=0.8)
    return drawn


def _plate(item: Item) -> str:
    """The parts of a card that stand out from its paper. A plain label has none."""
    w, h = item.w, item.h
    match item.form:
        case "badge":
            return rect(0, 0, w, h, h / 2, INK, stroke=LIGHT, stroke_width=0.6)
        case "coin":
            return rect(0, 0, w, h, h / 2, AMBER, stroke="#9a7010", stroke_width=0.9)
        case "band":
            return rect(
                1.5, 1.5, w - 3, h - 1.5, 3.2, PAINTS[item.tone].fill if item.tone else WOOD
            )
    return ""


def _track(track: table.Track, w: float) -> str:
    half, span = TRACK_MARKER / 2, max(track.high - track.low, 1)
    y, steps = 16 + half, span if span <= 30 else 10
    ticks = (circle(half + (w - 2 * half) * n / steps, y, 1.4, SOFT) for n in range(steps + 1))
    return rect(half - 4, y - 4, w - 2 * half + 8, 8, 4, "#000", opacity=0.35) + "".join(ticks)


def _line(item: Item, line: table.Line) -> str:
    x0, x1 = (0.0, item.w) if line.start[0] <= line.end[0] else (item.w, 0.0)
    y0, y1 = (0.0, item.h) if line.start[1] <= line.end[1] else (item.h, 0.0)
    length = math.hypot(item.w, item.h) or 1
    dx, dy = (x1 - x0) / length, (y1 - y0) / length
    color = PAINTS[line.color].fill if line.color else WOOD
    if isinstance(line, table.Wall):
        bar = [((x0 + 5 * dx, y0 + 5 * dy), (x1 - 5 * dx, y1 - 5 * dy))]
        drawn = strokes(bar, "#2a1a0d", 8) + strokes(bar, color if line.color else "#b4602a", 5.6)
    else:
        drawn = strokes([((x0, y0), (x1, y1))], color, 3.5 if line.color else 2)
    if line.arrow:  # halfway, since things lie on the ends
        x, y = item.w / 2 + 2 * dx, item.h / 2 + 2 * dy
        head = [(x + 11 * dx, y + 11 * dy), (x + 5 * dy, y - 5 * dx), (x - 5 * dy, y + 5 * dx)]
        drawn += polygon(head, color)
    return drawn + (_badge(line.color, item.w / 2, item.h / 2, 4) if line.color else "")
