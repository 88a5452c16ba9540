"""A table as rows of text, the same in the terminal, in Markdown and on a page."""

from dataclasses import dataclass

NOTHING = "–"


@dataclass(frozen=True)
class Grid:
    header: list[str]
    rows: list[list[str]]  # the first cell of each is a name, and the rest are figures


def percent(share: float | None) -> str | None:
    """Never 0% or 100% unless it is exactly that."""
    if share is None:
        return None
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"
