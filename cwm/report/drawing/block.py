"""Items that move together while a scene is laid out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cwm.game.scene import Item

GAP = 6


@dataclass
class Block:
    w: float = 0
    h: float = 0
    items: list[Item] = field(default_factory=list)

    def put(self, other: "Block", x: float, y: float) -> None:
        for item in other.items:
            item.x += x
            item.y += y
        self.items += other.items


def single(item: Item) -> Block:
    return Block(item.w, item.h, [item])


def stacked(blocks: Sequence[Block], gap: float = GAP) -> Block:
    """One below another, centred."""
    whole = Block(max((block.w for block in blocks), default=0))
    for block in (block for block in blocks if block.items):
        whole.h += gap * bool(whole.items)
        whole.put(block, (whole.w - block.w) / 2, whole.h)
        whole.h += block.h
    return whole


def beside(blocks: Sequence[Block], gap: float = GAP, *, top: bool = False) -> Block:
    whole = Block(h=max((block.h for block in blocks), default=0))
    for block in blocks:
        whole.w += gap * bool(whole.items)
        whole.put(block, whole.w, 0 if top else (whole.h - block.h) / 2)
        whole.w += block.w
    return whole


def in_lines(blocks: Sequence[Block], room: float, gap: float = GAP) -> list[list[Block]]:
    """As few lines as fit `room`, about equally full."""

    def broken(limit: float) -> list[list[Block]]:
        lines: list[list[Block]] = []
        used = 0.0
        for block in blocks:
            if not lines or used + block.w > limit + 0.01:
                lines.append([])
                used = 0
            lines[-1].append(block)
            used += block.w + gap
        return lines

    lines = broken(room)
    for share in (0.6, 0.7, 0.8, 0.9) if len(lines) > 1 else ():
        if len(narrower := broken(room * share)) == len(lines):
            return narrower
    return lines
