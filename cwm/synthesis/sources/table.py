"""Cells, as a Markdown table."""

from collections.abc import Mapping

from cwm.synthesis.sources.limits import check_cells

Cells = Mapping[tuple[int, int], str]  # by row and column


def markdown_table(cells: Cells, source: str) -> str:
    """The first row is the heading. Rows and columns with nothing in them are dropped."""
    filled = {place: _one_line(text) for place, text in cells.items() if text.strip()}
    rows, columns = (sorted({place[axis] for place in filled}) for axis in (0, 1))
    check_cells(len(rows) * len(columns), source)
    lines = [[filled.get((row, column), "") for column in columns] for row in rows]
    if lines:
        lines.insert(1, ["---"] * len(columns))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _one_line(text: str) -> str:
    lines = [line.strip() for line in text.replace("|", "\\|").splitlines()]
    return " <br> ".join(filter(None, lines))
