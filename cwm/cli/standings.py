"""Results in the terminal: live while games are played, and as a table afterwards."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich import box
from rich.console import Group
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.table import Table

from cwm.arena.scoring.columns import results_grid
from cwm.arena.scoring.results import Result, summarize
from cwm.arena.scoring.tally import Progress
from cwm.cli.console import err, out, plain
from cwm.report.grid import Grid

LOG_SECONDS = 15.0  # between lines of progress, where standard error is no terminal


def print_grid(grid: Grid) -> None:
    # Figures are never cut: in a narrow terminal the lines wrap instead.
    table = _table(grid)
    wide = out.options.update(width=10_000)
    table.width = out.measure(table, options=wide).maximum
    out.print(table, crop=False)


def print_forfeits(results: Sequence[Result]) -> None:
    print_caveats(
        f"First forfeit of {r.name}: {r.first_forfeit}" for r in results if r.first_forfeit
    )


def print_caveats(caveats: Iterable[str]) -> None:
    for caveat in caveats:
        out.print(plain(caveat), style="yellow", soft_wrap=True)


@contextlib.contextmanager
def live_standings() -> Iterator[Callable[[Progress], None]]:
    """A callback that shows progress on standard error. Each warning is shown only once."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        new = record.getMessage() not in seen
        seen.add(record.getMessage())
        return new

    logger = logging.getLogger("cwm")
    logger.addFilter(is_new)
    try:
        if err.is_terminal:
            with Live(console=err, transient=True, refresh_per_second=4) as live:
                yield _redraw(live)
        else:
            yield _log()
    finally:
        logger.removeFilter(is_new)


def _redraw(live: Live) -> Callable[[Progress], None]:
    bar = Bar("Games", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), console=err)

    def show(progress: Progress) -> None:
        if not bar.tasks:
            bar.add_task("", total=progress.planned, completed=progress.played)
        bar.update(bar.task_ids[0], completed=progress.played)
        results = [summarize(name, totals) for name, totals in progress.totals.items()]
        results.sort(key=lambda result: -(result.score or 0))
        live.update(Group(bar, _table(results_grid(results))) if results else bar)

    return show


def _log() -> Callable[[Progress], None]:
    last = time.monotonic()

    def show(progress: Progress) -> None:
        nonlocal last
        if time.monotonic() - last >= LOG_SECONDS:
            last = time.monotonic()
            scores = (f"{n} {t.wins}-{t.draws}-{t.losses}" for n, t in progress.totals.items())
            line = f"{progress.played:,} of {progress.planned:,} games: {', '.join(scores)}"
            err.print(plain(line), soft_wrap=True)

    return show


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(grid.header):
        table.add_column(title, justify="right" if index else "left", no_wrap=True)
    for row in grid.rows:
        table.add_row(*map(plain, row))
    return table
