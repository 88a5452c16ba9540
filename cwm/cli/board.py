"""Dress a game's plain text for the terminal."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, zip_longest

from rich.markdown import Markdown
from rich.panel import Panel
from rich.text import Text

from cwm.cli.console import plain
from cwm.game.pack import Pack
from cwm.game.records import Usage
from cwm.report.rules import rules_parser
from cwm.report.text import counted, in_order

# Notation that most games share. A piece counts only among cells, never inside a word.
_CELLS = re.compile(r"(?<![\w'])[xoXO.·]+(?![\w'])")
_CELL_STYLES = {"x": "bold red", "o": "bold yellow", ".": "dim", "·": "dim"}
# A numbered row of one-letter cells, where case tells the sides apart as in chess.
_ROW = re.compile(r"(?m)^ *\d+(?: +\S){3,} *$")
_STYLES = {
    r"(?m)^[A-Z][\w '’()-]{1,30}:(?= |$)": "cyan",  # a caption
    r"[│─┼┌┐└┘├┤┬┴═║╔╗╚╝|]|[-+=]{3,}": "dim",
    r"\b(?:10|[2-9TJQKA])[dhDH]\b|(?:10|[2-9TJQKA])?[♥♦♡♢]": "bold red",
    r"\b(?:10|[2-9TJQKA])[csCS]\b|(?:10|[2-9TJQKA])?[♠♣♤♧]": "bold",
    r"[@●]": "bold green",
}
_MAX_BOARD_CHARACTERS = 20_000


def board_panel(drawing: str, title: str) -> Panel:
    text = Text(plain(drawing[:_MAX_BOARD_CHARACTERS]).strip("\n").expandtabs())
    for row in _ROW.finditer(text.plain):
        for offset, cell in enumerate(row[0], start=row.start()):
            if cell.isalpha():
                text.stylize("bold yellow" if cell.isupper() else "bold cyan", offset, offset + 1)
    for run in _CELLS.finditer(text.plain):
        before = text.plain[run.start() - 1 : run.start()]
        if run[0] != "." or not before.strip(" \n|"):
            for offset, cell in enumerate(run[0].lower(), start=run.start()):
                text.stylize(_CELL_STYLES[cell], offset, offset + 1)
    for pattern, style in _STYLES.items():
        text.highlight_regex(pattern, style)
    heading = Text(plain(title), style="bold not dim")
    return Panel.fit(text, title=heading, title_align="left", border_style="dim", padding=(0, 2))


def seat_panel(pack: Pack, drawing: str, seat: int) -> Panel:
    return board_panel(drawing, pack.label + f" · player {seat}'s view" * pack.hidden)


def fault_lines(who: str, usage: Usage) -> Iterator[Text]:
    """What went wrong for a seat in one game, to go beside its result."""
    counts = {
        "Played at random or by a stand-in, because something failed.": usage.fallbacks,
        "Its model disagreed with the referee.": usage.mismatches,
    }
    for what, count in (counts | (usage.notes or {})).items():
        if count:
            yield Text(plain(f"{who}, {count:,} move{'s' * (count > 1)}: {what}"), style="yellow")


def log_fault_lines(faults: Mapping[str, int]) -> Iterator[Text]:
    for cause, count in faults.items():
        yield Text(f"At {counted(count, 'move')}: {cause}", style="yellow")


def rules_page(rules: str) -> Markdown:
    page = Markdown("", hyperlinks=False)
    page.parsed = rules_parser().parse(plain(rules))
    return page


def move_list(moves: Sequence[str], *, width: int, lines: int | None = None) -> Text:
    """The moves, none broken across lines. Past `lines` of them, some of every kind."""
    shown = ordered = in_order(moves)
    gap = "  ·  " if any(" " in move for move in moves) else "  "
    if lines is not None and sum(len(move + gap) for move in moves) > width * lines:
        kinds = [list(kind) for _, kind in groupby(ordered, key=_kind)]
        shown, room = [], width * (lines - 1)
        for move in filter(None, chain.from_iterable(zip_longest(*kinds))):
            if (room := room - len(move + gap)) < 0 and shown:
                break
            shown.append(move)
    rows = [Text("Moves: ", style="dim")]
    for index, move in enumerate(map(plain, in_order(shown))):
        if index and rows[-1].cell_len + len(gap + move) > width:
            rows.append(Text(" " * len("Moves: "), style="dim"))
        elif index:
            rows[-1].append(gap)
        rows[-1].append(move, style="green not dim")
    if rest := len(moves) - len(shown):
        advice = f"       and {rest:,} more: Tab completes, and `moves` lists them all."
        rows.append(Text(advice, style="dim"))
    return Text("\n").join(rows)


def _kind(move: str) -> list[str]:
    return re.findall(r"^[^\W\d]+|^\d+", move.casefold())
