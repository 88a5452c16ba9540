"""Show a coach's `Why` in the terminal."""

from itertools import groupby

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from cwm.cli.console import out, plain, print_trimmed
from cwm.cli.play.narration import name_of
from cwm.play.coach.why import Why
from cwm.play.session import Session


def show(session: Session, why: Why) -> None:
    table = Table(box=None, padding=(0, 1), header_style="dim", pad_edge=False)
    table.add_column("Move", style="bold", overflow="fold")
    table.add_column(why.measure, justify="right")
    table.add_column("", style="dim")
    for row in why.rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    print_trimmed(table)
    out.print(why.note, style="dim")
    if len(why.line) > 1:
        turns = (
            f"{name_of(session, seat)}: {', '.join(action for _, action in moves)}"
            for seat, moves in groupby(why.line, key=lambda step: step[0])
        )
        _section(why.line_title, ["  →  ".join(turns)])
    if why.holdings:
        held = [f"{name_of(session, h.seat)}, {h.what}: {h.odds}" for h in why.holdings]
        _section("What the others probably hold, from what you have seen", held)
    for caveat in why.caveats:
        out.print(plain(f"{caveat[:1].upper()}{caveat[1:]}."), style="yellow")


def _section(title: str, lines: list[str]) -> None:
    out.print(f"{title}:", style="dim")
    for line in lines:
        print_trimmed(Padding(Text(plain(line)), (0, 0, 0, 2)))
