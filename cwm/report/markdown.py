"""Text and tables as Markdown."""

import re

from cwm.report.grid import Grid


def escape(text: str) -> str:
    """One line, in which nothing is markup."""
    line = "".join(char if char.isprintable() else " " for char in text)
    line = line.replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", line)


def table(grid: Grid) -> str:
    rule = [":--", *["--:"] * (len(grid.header) - 1)]
    header, *rows = ([*map(escape, row)] for row in (grid.header, *grid.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
