"""From the nodes that `board.py` gives to a scene, in which each thing has its place."""

import math
from collections.abc import Sequence

from cwm.errors import ModelError
from cwm.game import table
from cwm.game.scene import UNNAMED, WIDTH, Item, Scene
from cwm.report.drawing import grids, things
from cwm.report.drawing.block import GAP, Block, beside, in_lines, single, stacked
from cwm.report.drawing.lettering import fitted, width_of
from cwm.report.drawing.palette import AMBER, LIGHT, SOFT

MARGIN = 6
PADDING = 5  # with it, 13 cards in a panel are each just wide enough to tap
TARGET = 24  # the least width and height of what is clicked
MAX_KEYS = 200
_HEAD = 22


def lay_out(root: table.Node) -> Scene:
    try:
        block = _block(root, WIDTH - 2 * MARGIN)
    except OverflowError as error:
        raise ModelError("A number in the scene is far too large") from error
    whole = Block()
    whole.put(block, (WIDTH - block.w) / 2, MARGIN)
    for number, item in enumerate(whole.items):
        item.id = getattr(item.thing, "id", None) or f"{UNNAMED}{number}"
    return Scene(WIDTH, block.h + 2 * MARGIN, whole.items, {})


def _block(node: table.Node, room: float, *, snug: bool = False) -> Block:
    """`node` within the width `room`, which a panel fills unless it is to be `snug`."""
    room = max(room, 8)
    match node:
        case table.Thing():
            block = _captioned(things.measured(node, room), node.caption, room)
        case table.Column():
            block = stacked([_block(child, room, snug=snug) for child in node.children if child])
        case table.Row():
            block = _row(node.children, room)
        case table.Columns():
            block = _columns(node, room)
        case table.Panel():
            block = _panel(node, room, snug)
        case table.Hand():
            block = _hand([card for card in node.cards if card], room)
        case table.Keys():
            block = _keys(node, room)
        case table.Grid():
            block = grids.grid(node, room)
        case table.Hexes():
            block = grids.hexes(node, room)
        case table.Canvas():
            block = grids.canvas(node, room)
        case _:
            raise ModelError(f"{type(node).__name__} belongs in the `over` of a Grid or a Canvas")
    if block.items and block.w > room + 0.5:
        block.items[0].spills = True
    return block


def _captioned(item: Item, caption: str, room: float) -> Block:
    if not caption:
        return single(item)
    words = things.measured(table.Label(caption, "small"), min(room, max(item.w + 16, 72)))
    words.label = ""  # the thing's own has it
    return stacked([single(item), single(words)], 3)


def _row(children: Sequence[table.Node | None], room: float) -> Block:
    nodes = [child for child in children if child]
    if dice := [n for n in nodes if isinstance(n, table.Die) and not n.caption]:
        side = (room + 3) / len(dice) - 3
        if len(dice) == len(nodes) and side < things.DIE + 3:
            side = min(things.DIE, max(side, TARGET if any(die.id for die in dice) else 17))
            small = [single(things.measured(die, room, side)) for die in dice]
            return stacked([beside(line, 3) for line in in_lines(small, room, 3)], 4)
    blocks = [block for node in nodes if (block := _block(node, room, snug=True)).items]
    cards = [b for b in blocks if isinstance(b.items[0].thing, table.TextCard)]
    tallest = max((block.items[0].h for block in cards), default=0)
    for block in cards:
        card, *captions = block.items
        for caption in captions:
            caption.y += tallest - card.h
        block.h += tallest - card.h
        things.heighten(card, tallest)
    top = all(isinstance(n, table.Card | table.Back | table.Slot | table.TextCard) for n in nodes)
    return stacked([beside(line, top=top) for line in in_lines(blocks, room)])


def _columns(node: table.Columns, room: float) -> Block:
    children = [child for child in node.children if child]
    count = max(1, min(node.per_row or (2 if len(children) == 4 else 3), len(children)))
    width = (room - GAP * (count - 1)) / count
    lines = []
    for start in range(0, len(children), count):
        nodes = children[start : start + count]
        blocks = [_block(child, width) for child in nodes]
        line = Block(len(nodes) * (width + GAP) - GAP, max(block.h for block in blocks))
        for number, (child, block) in enumerate(zip(nodes, blocks, strict=True)):
            if isinstance(child, table.Panel):
                block.h = block.items[0].h = line.h
            line.put(block, number * (width + GAP) + (width - block.w) / 2, (line.h - block.h) / 2)
        lines.append(line)
    return stacked(lines)


def _panel(node: table.Panel, room: float, snug: bool) -> Block:
    body = _block(table.Column(node.children), room - 2 * PADDING, snug=snug)
    left = PADDING + 2 + 17 * bool(node.color)
    title = f"{'▸ ' * node.active}{node.title}"
    needs = left + width_of(title, 11.5, True), width_of(node.note, 11) + PADDING + 8
    w = min(room, max(body.w + 2 * PADDING, sum(needs))) if snug else room
    ink = AMBER if node.active else LIGHT
    texts = fitted(title, left, 12, w - left - PADDING, 11.5, ink, bold=True, anchor="start")
    top = float(_HEAD if title or node.note or node.color else PADDING)
    if node.note and sum(needs) > w + 0.01:
        note = things.measured(table.Label(node.note, "small"), w - 2 * PADDING)
        note.label = ""
        body = stacked([single(note), body], 4)
    else:
        texts += fitted(node.note, w - PADDING - 2, 12, w, 11, SOFT, anchor="end")
    words = [node.title, node.color, "to move" * node.active, node.note]
    h = top + body.h + (PADDING + 1 if body.items else 2)
    frame = Item(node, w, h, ", ".join(filter(None, words)), texts)
    for item in body.items:
        item.place = f"{node.title}/{item.place}"
    block = Block(w, h, [frame])
    block.put(body, (w - body.w) / 2, top)
    return block


def _hand(cards: Sequence[table.Thing], room: float) -> Block:
    """Side by side if they fit, else overlapping, and else in several rows."""
    plain = all(isinstance(card, table.Card | table.Back) and not card.caption for card in cards)
    if not (cards and plain) or any(getattr(card, "count", None) is not None for card in cards):
        return _row(cards, room)
    items = [things.measured(card, room) for card in cards]
    w = max(item.w for item in items)
    hidden = all(isinstance(card, table.Back) and not card.id for card in cards)
    if not hidden and len(items) * (w + 3) - 3 <= room:
        return beside([single(item) for item in items], 3)
    least = 3 if hidden else max(things.index_width(w), TARGET * any(card.id for card in cards))
    if not hidden:  # a rank that is a word needs more than a corner
        ranks = [card.rank for card in cards if isinstance(card, table.Card) and not card.suit]
        least = max([least, *(width_of(rank, 10, True) + 6 for rank in ranks)])
    rows = math.ceil(len(items) / max(1, int((room - w) / least) + 1))
    count = math.ceil(len(items) / rows)
    step = min(w / 3 if hidden else max(least, w * 0.62), (room - w) / max(count - 1, 1))
    lines = []
    for start in range(0, len(items), count):
        line = items[start : start + count]
        for item in line[:-1]:
            things.cover(item, min(step, item.w))
        lines.append(beside([single(item) for item in line], 0))
    return stacked(lines, 4)


def _keys(node: table.Keys, room: float) -> Block:
    if len(node.values) > MAX_KEYS:
        raise ModelError(f"Keys takes up to {MAX_KEYS} values. Have a number typed digit by digit")
    if not node.values:
        return Block()
    w = min(room, max(32, max(width_of(value, 13, True) for value in node.values) + 12))
    keys = [
        single(things.button(table.Button(v, id=node.prefix + v, label=f"{node.title} {v}"), w))
        for v in node.values
    ]
    title = things.measured(table.Label(node.title), room)
    title.label = ""
    left = max(title.w + GAP, 64)
    if node.title and left + len(keys) * (w + 4) - 4 <= room:
        line = Block(room, keys[0].h)
        line.put(single(title), 0, (line.h - title.h) / 2)
        line.put(beside(keys, 4), left, 0)
        return line
    lines = [beside(line, 4) for line in in_lines(keys, room, 4)]
    return stacked([single(title)] * bool(node.title) + lines, 4)
