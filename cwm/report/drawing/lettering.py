"""Text that fits. It is measured in DejaVu Sans, which is wider than the fonts of most browsers."""

import threading
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import matplotlib
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.ttLib import TTFont

from cwm.game.scene import Text
from cwm.report.text import plain

SMALLEST = 9.0
LEADING = 1.25
FONT_FILES = [
    Path(matplotlib.get_data_path(), "fonts", "ttf", name)
    for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")
]
_READING = threading.Lock()  # a font reads its tables on first use


def width_of(words: str, size: float, bold: bool = False) -> float:
    return _ems(words, bold) * size


def fitted(
    words: str,
    x: float,
    y: float,
    room: float,
    size: float,
    ink: str,
    *,
    bold: bool = False,
    anchor: Literal["start", "middle", "end"] = "middle",
) -> list[Text]:
    """One line, or none for no words. It shrinks to fit `room`, and past that it is cut."""
    if not (whole := " ".join(plain(words).split())):
        return []
    bold = bold and width_of(whole, SMALLEST, True) <= room
    size = max(SMALLEST, min(size, room / max(_ems(whole, bold), 0.01)))
    shown = whole
    if width_of(whole, size, bold) > room + 0.5:
        shown = whole[: max(1, int(len(whole) * room / width_of(whole, size, bold)) - 1)] + "…"
    return [Text(shown, x, y, size, ink, bold, anchor, whole * (shown != whole))]


def wrapped(words: str, room: float, size: float, bold: bool = False) -> list[str]:
    """Lines that are broken between words, and between the characters of Chinese or Japanese."""
    lines: list[str] = []
    for paragraph in plain(words).splitlines():
        line = ""
        for word in paragraph.split():
            for number, piece in enumerate(word if any(map(_is_wide, word)) else [word]):
                longer = f"{line}{' ' * (not number)}{piece}".lstrip()
                if line and width_of(longer, size, bold) > room:
                    lines.append(line)
                    longer = piece
                line = longer
        lines.append(line)
    return lines


def paragraph(
    words: str, x: float, top: float, room: float, size: float, ink: str, *, bold: bool = False
) -> tuple[list[Text], float]:
    """Centred lines, and their height. All shrink alike if one word is too long."""
    longest = max((_ems(line, bold) for line in wrapped(words, 0, size)), default=0)
    size = max(SMALLEST, min(size, room / max(longest, 0.01)))
    lines, step = wrapped(words, room, size, bold), size * LEADING
    texts = [
        text
        for number, line in enumerate(lines)
        for text in fitted(line, x, top + (number + 0.5) * step, room, size, ink, bold=bold)
    ]
    return texts, len(lines) * step


@cache
def outline(symbol: str) -> tuple[str, float, float, float]:
    """A symbol as a path, with its centre and its longer side, so that no browser's font counts."""
    with _READING:
        font = _font(False)
        glyphs = font.getGlyphSet()
        path, bounds = SVGPathPen(glyphs), BoundsPen(glyphs)
        for pen in (path, bounds):
            glyphs[font.getBestCmap()[ord(symbol)]].draw(pen)
    left, bottom, right, top = bounds.bounds
    side = max(right - left, top - bottom)
    return path.getCommands(), (left + right) / 2, (bottom + top) / 2, side


@cache
def _font(bold: bool) -> TTFont:
    return TTFont(FONT_FILES[bold])


@cache
def _advances(bold: bool) -> dict[str, float]:
    with _READING:
        font = _font(bold)
        metrics, em = font["hmtx"], font["head"].unitsPerEm
        return {chr(code): metrics[name][0] / em for code, name in font.getBestCmap().items()}


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@lru_cache(maxsize=8192)
def _ems(words: str, bold: bool) -> float:
    advances = _advances(bold)
    return sum(advances.get(character, 1.1) for character in words)
