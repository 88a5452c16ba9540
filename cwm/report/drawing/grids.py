"""Boards with coordinates: grids, hexes and the free canvas."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from cwm.errors import ModelError
from cwm.game.scene import WIDTH, Item
from cwm.game.table import (
    At,
    Canvas,
    Cell,
    Grid,
    Hexes,
    Label,
    Line,
    Piece,
    Point,
    Slot,
    Stack,
    Stat,
    Wall,
)
from cwm.report.drawing.block import Block
from cwm.report.drawing.lettering import fitted, width_of
from cwm.report.drawing.palette import INK, LIGHT
from cwm.report.drawing.things import cell, measured

FRAME = 5
LARGEST_CELL = 88
TALLEST = 400  # that a board grows to by itself
WHOLE_WIDTH = WIDTH - 30  # a board with this much room can have no more
_NAMES = 14  # the strip for the names of columns
_HEX = 2 / math.sqrt(3)  # height over width


def grid(node: Grid, room: float) -> Block:
    rows, columns = len(node.rows), max(map(len, node.rows), default=0)
    if not columns:
        return Block()
    left = FRAME + max((width_of(name, 9.5) + 2 for name in node.row_names), default=0)
    points = any(c and c.shape in ("up", "down") for row in node.rows for c in row)
    widest = (room - left - FRAME) / columns
    wanted = node.cell_width or min(LARGEST_CELL, max(TALLEST / rows, 26))
    w = max(4, min(widest, wanted))
    h = max(4, min(node.cell_height or w * (5 if points else 1), TALLEST))
    foot = _NAMES + 2 if node.column_names else FRAME
    frame = Item(node, left + columns * w + FRAME, FRAME + rows * h + foot, tone=node.style)
    for number, name in enumerate(node.column_names[:columns]):
        frame.texts += fitted(name, left + (number + 0.5) * w, frame.h - 8, w, 9.5, LIGHT)
    for number, name in enumerate(node.row_names[:rows]):
        frame.texts += fitted(name, left / 2, FRAME + (number + 0.5) * h, left, 9.5, LIGHT)
    block = Block(frame.w, frame.h, [frame])
    for r, row in enumerate(node.rows):
        for c, thing in enumerate(row):
            if thing is None:
                continue
            item = cell(thing, w, h, "circle" * (node.style == "holes"))
            item.x, item.y = left + c * w, FRAME + r * h
            item.dense = w == widest and room >= WHOLE_WIDTH
            if points:
                shades = ("point", "other point") if item.form in ("up", "down") else ("bar",) * 2
                item.tone = shades[
                    (r + sum(bool(t and t.shape == thing.shape) for t in row[:c])) % 2
                ]
            elif node.style == "checkered":
                item.tone = "dark" if (rows - 1 - r + c) % 2 == 0 else "plain"
            else:
                item.tone = node.style
            if node.style == "lines":
                ways = (c > 0, c < columns - 1, r > 0, r < rows - 1)
                item.form = "crossing " + "".join(
                    d for d, on in zip("WENS", ways, strict=True) if on
                )
            block.items.append(item)
    block.items += _over(
        node.over, lambda p: (left + (p[0] + 0.5) * w, FRAME + (p[1] + 0.5) * h), w
    )
    return block


def hexes(node: Hexes, room: float) -> Block:
    lengths = [len(row) for row in node.rows]
    if not any(lengths):
        return Block()
    if node.indents is not None and len(node.indents) != len(lengths):
        raise ModelError("Hexes needs one number in `indents` for each row")
    indents = node.indents or [
        (max(lengths) - length) / 2 if len(set(lengths)) > 1 else r % 2 / 2
        for r, length in enumerate(lengths)
    ]
    spots = [
        (indents[r] + c, r, thing)
        for r, row in enumerate(node.rows)
        for c, thing in enumerate(row)
        if thing
    ]
    first = min((x for x, _, _ in spots), default=0)
    across = max((x for x, _, _ in spots), default=0) - first + 1
    down = _HEX * (0.75 * len(lengths) + 0.25)
    w = max(4, min(room / across, 64, max(TALLEST / down, 26)))
    block = Block(across * w, down * w)
    for x, r, thing in spots:
        item = cell(thing, w, w * _HEX, "hex")
        item.x, item.y = (x - first) * w, r * 0.75 * _HEX * w
        item.dense = w == room / across and room >= WHOLE_WIDTH
        block.items.append(item)
    return block


def canvas(node: Canvas, room: float) -> Block:
    if min(node.width, node.height) < 0.01:
        raise ModelError("A Canvas needs a width and a height above 0")
    unit = min(room / node.width, 1.3 * TALLEST / node.height)
    bed = Item(node, node.width * unit, node.height * unit)
    items = _over(node.over, lambda p: (p[0] * unit, p[1] * unit), unit, natural=True)
    for item in items:
        item.spills |= min(item.x, item.y, bed.w - item.x - item.w, bed.h - item.y - item.h) < -2
    return Block(bed.w, bed.h, [bed, *items])


def _over(
    nodes: Sequence[At | Line | None],
    place: Callable[[Point], Point],
    unit: float,
    *,
    natural: bool = False,
) -> list[Item]:
    """Lines go below things. Unless sizes are `natural`, a piece is as large as one in a cell."""
    items = [_line(node, place) for node in nodes if isinstance(node, Line)]
    for node in nodes:
        if isinstance(node, At):
            fills = not natural and isinstance(node.thing, Piece | Stack | Cell)
            size = node.size or 0.84 * fills
            item = measured(
                node.thing, WIDTH / 2, min(max(size * unit, 4), WIDTH) if size else None
            )
            if isinstance(node.thing, Label | Slot | Stat):  # whose ink is otherwise for felt
                item.tone = "plain"
                item.texts = [replace(text, ink=INK) for text in item.texts]
            x, y = place((node.x, node.y))
            item.x, item.y, item.place = x - item.w / 2, y - item.h / 2, f"{node.x},{node.y}"
            if caption := node.thing.caption:
                below = item.h + 7
                item.texts += fitted(caption, item.w / 2, below, max(item.w + 16, 72), 10.5, INK)
            items.append(item)
    return items


def _line(node: Line, place: Callable[[Point], Point]) -> Item:
    """Its box has the start in one corner and the end in the opposite one."""
    (x0, y0), (x1, y1) = place(node.start), place(node.end)
    label = node.label or "wall" * isinstance(node, Wall)
    return Item(node, abs(x1 - x0), abs(y1 - y0), label, x=min(x0, x1), y=min(y0, y1))
