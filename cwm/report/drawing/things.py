"""The size, the lettering and the spoken label of each single thing."""

import math
from dataclasses import replace

from cwm.game.scene import Item, Text
from cwm.game.table import (
    Back,
    Button,
    Card,
    Cell,
    Die,
    Label,
    Piece,
    Sheet,
    Slot,
    Stack,
    Stat,
    TextCard,
    Thing,
    Track,
)
from cwm.report.drawing.lettering import LEADING, SMALLEST, fitted, paragraph, width_of, wrapped
from cwm.report.drawing.palette import AMBER, INK, LIGHT, PAINTS, SOFT, SUITS

CARD_WIDTHS = {"small": 32, "normal": 48, "large": 64}
CARD_SHAPE = 1.42
TEXT_CARD_WIDTHS = {"small": 62, "normal": 80, "large": 108}
TEXT_SIZES = {"small": 10.5, "normal": 13, "large": 17}
DIE = 38
SHEET_ROW = 20
TRACK_MARKER = 20
PIPS = ("1", "2", "3", "4", "5", "6")
_RANKS = {"A": "ace", "K": "king", "Q": "queen", "J": "jack"}


def measured(thing: Thing, room: float, side: float | None = None) -> Item:
    """`thing` at its own size within the width `room`, or else to fit a square of `side`."""
    match thing:
        case Piece():
            item = _piece(thing, side or 30)
        case Stack():
            item = _stack(thing, side or 34, side or 34)
        case Die():
            item = _die(thing, side or DIE)
        case Card() | Back() | Slot():
            item = _card(thing, side / CARD_SHAPE if side else CARD_WIDTHS[thing.size])
        case TextCard():
            item = _text_card(thing, side or min(room, TEXT_CARD_WIDTHS[thing.size]))
        case Label():
            item = _label(thing, side or room, LIGHT)
        case Stat():
            item = _stat(thing, room)
        case Button():
            item = button(thing, min(room, max(44, width_of(thing.text, 13, True) + 22)))
        case Cell():
            return replace(cell(thing, side or 48, side or 48), tone="alone")
        case Track():
            item = _track(thing, room)
        case Sheet():
            item = _sheet(thing, room)
        case _:
            item = Item(thing, 24, 24, thing.id or "")
    return _spoken(item, thing)


def button(thing: Button, width: float) -> Item:
    texts, height = paragraph(thing.text, width / 2, 8, width - 8, 13, INK, bold=True)
    return Item(thing, width, max(height, 16) + 17, thing.label or thing.text, texts)


def cell(thing: Cell, w: float, h: float, form: str = "") -> Item:
    item = Item(thing, w, h, form=form or thing.shape, tone="plain")
    held = [t for t in thing.holds if t and not (isinstance(t, Stack) and t.count < 1)]
    ink = "#ffffff" if thing.color == "black" else INK
    top, height = 0.0, h
    if item.form in ("up", "down"):
        item.texts = fitted(thing.text, w / 2, 7 if item.form == "up" else h - 7, w, 10, INK)
        top, height = 14 * (item.form == "up"), h - 14
    elif thing.text and not held:
        texts, tall = paragraph(thing.text, w / 2, 0, w - 3, min(14, w / 3), ink)
        item.texts = [replace(text, y=text.y + (h - tall) / 2) for text in texts]
        item.spills = tall > h + 2
    elif thing.text:
        round_ = item.form in ("circle", "hex")
        item.texts = fitted(thing.text, w / 2, 7 + h * 0.07 * round_, w - 3, SMALLEST, ink)
        top = min(11, h * 0.25)
        height = h - top
    across = max(1, min(len(held), round(math.sqrt(len(held) * w / height))))
    down = math.ceil(len(held) / across)
    for number, inner in enumerate(held):
        wide, tall = w / across, height / down
        side = min(wide, tall) * (0.72 if item.form == "hex" else 0.84)
        if isinstance(inner, Stack) and tall > 1.9 * wide:
            part = _spoken(_stack(inner, wide - 1.5, tall - 2, item.form), inner)
        elif isinstance(inner, Label):
            part = _spoken(_label(inner, wide - 2, ink), inner)
        else:
            part = measured(inner, wide, side)
        part.x = (number % across + 0.5) * wide - part.w / 2
        part.y = top + (number // across + 0.5) * tall - part.h / 2
        item.spills |= part.w > wide + 1 or part.h > tall + 1
        item.holds.append(part)
    name = " ".join(filter(None, [thing.label or thing.id, thing.caption]))
    shown = [thing.text * (thing.text not in name.split()), *(part.label for part in item.holds)]
    content = ", ".join(filter(None, shown)) or "empty"
    item.label = f"{name}: {content}" if name else content * (content != "empty")
    return item


def cover(item: Item, visible: float) -> None:
    """Narrow a card to the strip that the next one leaves in view."""
    item.w, item.form = visible, "covered"
    if isinstance(item.thing, Card):
        item.texts = _index(item.thing, item.h / CARD_SHAPE, visible)


def index_width(width: float) -> float:
    """Of the strip at a card's left that says which it is."""
    return max(16, width / 2)


def _spoken(item: Item, thing: Thing) -> Item:
    words = [thing.caption, thing.label or item.label, "inactive" * thing.dim]
    item.label = ", ".join(filter(None, words))
    return item


def _piece(thing: Piece, side: float) -> Item:
    ink = PAINTS[thing.color].ink
    texts = fitted(thing.text, side / 2, side / 2, side * 0.8, side * 0.48, ink, bold=True)
    return Item(thing, side, side, f"{thing.color} {thing.shape} {thing.text}".strip(), texts)


def discs(count: int, w: float, h: float, form: str) -> list[float]:
    """The height of the centre of each disc that a tall stack shows, from its base on."""
    shown = max(0, min(count, 12, int(h / w + 0.35)))
    step = min(w, (h - w) / max(shown - 1, 1))
    start = w / 2 if form in ("up", "down") else (h - step * (shown - 1)) / 2
    return [h - start - n * step if form == "up" else start + n * step for n in range(shown)]


def _stack(thing: Stack, w: float, h: float, form: str = "") -> Item:
    centres = discs(thing.count, w, h, form) if form else []
    number = str(thing.count) * (len(centres) != thing.count)
    y = centres[-1] if centres else h * 0.45
    texts = fitted(number, w / 2, y, w * 0.8, w * 0.48, PAINTS[thing.color].ink, bold=True)
    return Item(thing, w, h, f"{thing.count} {thing.color}", texts, form=form)


def _die(thing: Die, side: float) -> Item:
    face = "?" if thing.value is None else thing.value * (thing.value not in PIPS)
    ink = PAINTS[thing.color].ink
    texts = fitted(face, side / 2, side / 2, side - 5, side / 2, ink, bold=True)
    color = f"{thing.color} " * (thing.color != "white")
    return Item(thing, side, side, f"{color}die: {thing.value or 'unknown'}", texts)


def card_ink(card: Card) -> str:
    if card.suit:
        return SUITS[card.suit][1]
    return PAINTS[card.color].edge if card.color else INK


def _index(card: Card, width: float, visible: float) -> list[Text]:
    strip = index_width(width)
    room = strip if card.suit else visible - 3
    x = (
        strip / 2 + 0.5
        if width_of(card.rank, width * 0.36, True) <= strip or card.suit
        else visible / 2
    )
    return fitted(card.rank, x, width * 0.26, room - 3.5, width * 0.36, card_ink(card), bold=True)


def _card(thing: Card | Back | Slot, w: float) -> Item:
    h = w * CARD_SHAPE
    if isinstance(thing, Slot):
        texts, tall = paragraph(thing.text, w / 2, 0, w - 4, 10.5, SOFT)
        texts = [replace(text, y=text.y + (h - tall) / 2) for text in texts]
        return Item(thing, w, h, thing.text or "empty place", texts, spills=tall > h)
    if isinstance(thing, Back):
        label, texts = "face-down card", []
    elif thing.suit:
        label = f"{_RANKS.get(thing.rank, thing.rank)} of {thing.suit}"
        texts = _index(thing, w, w)
    else:
        label = f"{thing.color or 'card'} {thing.rank}"
        texts = fitted(thing.rank, w / 2, h / 2, w - 6, w * 0.5, card_ink(thing), bold=True)
    return with_count(Item(thing, w, h, label, texts))


def with_count(item: Item) -> Item:
    """With the number of cards in a pile on a badge."""
    if (count := getattr(item.thing, "count", None)) is not None:
        words = f"{'×' * (not isinstance(item.thing, Back))}{count}"
        wide = width_of(words, 10, True) + 8
        texts = fitted(words, wide / 2, 7.5, wide, 10, LIGHT, bold=True)
        x, y = item.w - wide - 2.5, item.h - 17.5
        if isinstance(item.thing, Card):
            x, y = max(x, item.w / 2), 2.5
        item.holds = [Item(Label(words), wide, 15, texts=texts, x=x, y=y, form="badge")]
        item.label += f", {count} in all"
    return item


def heighten(item: Item, height: float) -> None:
    """Bring a text card to the height of its neighbours."""
    for part in item.holds:
        part.y += (height - item.h) * (part.form in ("badge", "coin"))
    item.h = height


def _text_card(thing: TextCard, w: float) -> Item:
    ink = PAINTS[thing.color].ink if thing.color else LIGHT
    size = 10 if w < 70 else 11.5
    title, top = paragraph(thing.title, w / 2, 4, w - 6, size, ink, bold=True)
    body, tall = paragraph(thing.text, w / 2, top + 12, w - 7, size - 1.5, INK)
    foot = 22 if thing.cost is not None or thing.count is not None else 12
    words = [thing.title, thing.cost, thing.text]
    h = max(top + 12 + tall + foot, w * (0.95 if thing.text else 0.7))
    item = with_count(Item(thing, w, h, ", ".join(filter(None, words)), title + body))
    item.holds.append(Item(Label(""), w, top + 8, form="band", tone=thing.color or ""))
    if thing.cost is not None:
        room = w - 6 - (item.holds[0].w if thing.count is not None else 0)
        wide = min(room, max(17, width_of(thing.cost, 11, True) + 7))
        texts = fitted(thing.cost, wide / 2, 8.5, wide - 3, 11, INK, bold=True)
        item.holds.append(Item(Label(""), wide, 17, texts=texts, x=2.5, y=h - 19.5, form="coin"))
    return item


def _label(thing: Label, room: float, ink: str) -> Item:
    size, bold = TEXT_SIZES[thing.size], thing.size == "large"
    lines = wrapped(thing.text, room, size, bold)
    w = min(room, max((width_of(line, size, bold) for line in lines), default=0) + 1)
    ink = SOFT if ink == LIGHT and thing.size == "small" else ink
    texts, h = paragraph(thing.text, w / 2, 0, w, size, ink, bold=bold)
    return Item(thing, w, max(h, size * LEADING), thing.text, texts)


def _stat(thing: Stat, room: float) -> Item:
    w = min(room, max(width_of(thing.title, 9.5), width_of(thing.value, 16, True), 26) + 12)
    texts = fitted(thing.value, w / 2, 14, w - 4, 16, LIGHT, bold=True)
    texts += fitted(thing.title, w / 2, 30, w - 4, 9.5, SOFT)
    return Item(thing, w, 39, f"{thing.title}: {thing.value}", texts)


def _track(thing: Track, w: float) -> Item:
    """Markers that would overlap stand one above another."""
    span, half = max(thing.high - thing.low, 1), TRACK_MARKER / 2
    holds: list[Item] = []
    ends: list[float] = []  # of the last marker in each lane
    for color, value in sorted(thing.markers[:32], key=lambda marker: marker[1]):
        side = max(TRACK_MARKER, width_of(str(value), SMALLEST, True) / 0.8)
        marker = _piece(Piece(color, text=str(value)), side)
        marker.x = min(max(value - thing.low, 0), span) / span * (w - side)
        lane = next((n for n, end in enumerate(ends) if end <= marker.x), len(ends))
        ends[lane : lane + 1] = [marker.x + side]
        marker.y = 16 + lane * (TRACK_MARKER + 1) + half - side / 2
        holds.append(marker)
    texts = fitted(thing.title, 0, 7, w * 0.65, 10.5, SOFT, anchor="start")
    texts += fitted(f"{thing.low} to {thing.high}", w, 7, w * 0.35, 10.5, SOFT, anchor="end")
    places = ", ".join(f"{color} at {value}" for color, value in thing.markers[:32])
    h = 17 + max(len(ends), 1) * (TRACK_MARKER + 1)
    return Item(thing, w, h, f"{thing.title}, to {thing.high}: {places}", texts, holds)


def _sheet(thing: Sheet, w: float) -> Item:
    count = max(map(len, thing.rows), default=0)
    needs = [8.0] * count
    for number, row in enumerate(thing.rows):
        for column, words in enumerate(row):
            needs[column] = max(needs[column], width_of(words, 12, number == 0) + 8)
    scale = (w - 8) / max(sum(needs), 1)
    texts: list[Text] = []
    for number, row in enumerate(thing.rows):
        left, y, head = 4.0, (number + 0.5) * SHEET_ROW, number == 0
        size, ink = 12 * min(scale, 1), AMBER if head else LIGHT
        for column, words in enumerate(row):
            room = needs[column] * scale
            x = left + (room / 2 if column else 3)
            texts += fitted(
                words, x, y, room - 4, size, ink, bold=head, anchor="middle" if column else "start"
            )
            left += room
    label = "; ".join(", ".join(row) for row in thing.rows)
    return Item(thing, w, len(thing.rows) * SHEET_ROW, label, texts)
