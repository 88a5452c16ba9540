"""What makes one scene hard to read or to click on a phone."""

from collections.abc import Iterator

from cwm.game import table
from cwm.game.scene import Item, Scene
from cwm.report.drawing.layout import TARGET

DENSE_TARGET = 15  # for the cells of a grid that can be no wider
MAX_HEIGHT = 900
_OPAQUE = table.Card | table.Back | table.TextCard | table.Button | table.Cell
_PROBES = [(x / 6, y / 6) for x in (1, 3, 5) for y in (1, 3, 5)]


def flaws(scene: Scene) -> Iterator[tuple[str, str]]:
    """The kind of each, and a sentence on it."""
    if scene.height > MAX_HEIGHT:
        yield "tall", f"the scene is {scene.height:.0f} px tall, and the limit is {MAX_HEIGHT}."
    for item in scene.items:
        right, bottom = item.x + item.w - scene.width, item.y + item.h - scene.height
        if max(-item.x, -item.y, right, bottom) > 0.5:
            yield "outside", f"{_name(item)} leaves the table."
        elif item.spills:
            yield "spills", f"{_name(item)} does not fit its place, or its content does not fit it."
        for part in (item, *item.holds):
            for text in part.texts:
                if text.cut_from:
                    yield "text", f"the text {text.cut_from!r} does not fit on {_name(item)}."
    wanted = {name for sequence in scene.clicks.values() for name in sequence}
    for number, item in enumerate(scene.items):
        if item.id in wanted:
            if min(item.w, item.h) < (DENSE_TARGET if item.dense else TARGET) - 0.01:
                yield "small", f"{_name(item)} is too small to tap. It needs {TARGET} px each way."
            if cover := _cover(item, scene.items[number + 1 :]):
                yield "hidden", f"{_name(item)} must be clicked, but {_name(cover)} lies on it."


def _name(item: Item) -> str:
    name = item.id if item.named else item.label[:60]
    return f"the {type(item.thing).__name__} {name!r} ({item.w:.0f} by {item.h:.0f} px)"


def _cover(target: Item, above: list[Item]) -> Item | None:
    """What takes the clicks on the target's centre or on most of it, or hides it from view."""
    near = [
        item
        for item in above
        if item.x < target.x + target.w - 1 and target.x < item.x + item.w - 1
        if item.y < target.y + target.h - 1 and target.y < item.y + item.h - 1
        if item.named or isinstance(item.thing, _OPAQUE)
    ]
    if not near:
        return None
    hits = [
        next((i for i in near if _has(i, target.x + x * target.w, target.y + y * target.h)), None)
        for x, y in _PROBES
    ]
    covers = [hit for hit in hits if hit]
    return hits[len(hits) // 2] or (covers[0] if 2 * len(covers) > len(hits) else None)


def _has(item: Item, x: float, y: float) -> bool:
    across, down = (x - item.x) / (item.w or 1) - 0.5, (y - item.y) / (item.h or 1) - 0.5
    if item.form in ("hex", "circle") or isinstance(item.thing, table.Spot | table.Piece):
        return across**2 + down**2 < 0.25
    return max(abs(across), abs(down)) < 0.5
