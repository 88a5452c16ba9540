"""Text from a game, an agent or a file, made safe to show."""

import re
from collections.abc import Sequence

# Control codes other than tab and line feed, overrides of text direction, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: object) -> str:
    """`text` with whatever a terminal or a browser would obey spelt out instead."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def unnumbered(agent: str) -> str:
    """Without the `#3` that tells a match's twins apart: beside a seat it reads as another seat."""
    return re.sub(r"(?<=.)#\d+$", "", agent)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def in_order(moves: Sequence[str]) -> list[str]:
    """Sorted as people count: 2 before 10."""
    return sorted(moves, key=lambda move: re.sub(r"\d+", lambda n: n[0].zfill(12), move.casefold()))
