"""The commands: play a row, grade it, and write the table."""

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from cwm.errors import CwmError
from cwm.game.files import write_atomic

from . import table
from .rows import ROWS, find_row
from .run import Run

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

AGENT, LOGS = "cwm:time=0.05", Path("results/experts")
Game = Annotated[str, typer.Argument(help=", ".join(row.game for row in ROWS))]
Logs = Annotated[Path, typer.Option(help="Where the games and their grades are kept.")]
Publish = Annotated[bool, typer.Option(help="Store the result, and put it in the README.")]


@app.command()
def play(
    game: Game,
    agent: str = AGENT,
    games: Annotated[int, typer.Option(min=1, help="In all, with those played before.")] = 100,
    seconds: Annotated[float | None, typer.Option(help="Start no deal after this long.")] = None,
    seed: int = 0,
    fresh: Annotated[bool, typer.Option(help="Replace the games played before.")] = False,
    grade: Annotated[bool, typer.Option(help="Grade the games afterwards.")] = True,
    publish: Publish = False,
    logs: Logs = LOGS,
) -> None:
    """Play a row's games, going on from those that this agent has played with this seed."""
    run, start = Run(find_row(game), agent, seed, logs), time.monotonic()
    if not fresh:
        run.load()
    typer.echo(f"{len(run.records)} games so far in {run.log}", err=True)
    with closing(run.play(games)) as playing:
        for record in playing:
            _progress(f"Played {len(run.records)} of {games}")
            if record.forfeit:
                typer.echo(f"Game {record.id} was forfeited: {record.forfeit!r}", err=True)
            late = seconds is not None and time.monotonic() - start > seconds
            if late and len(run.records) % len(run.row.seats) == 0:
                break
    if grade:
        _report(run, publish)


@app.command()
def grade(
    game: Game, agent: str = AGENT, seed: int = 0, publish: Publish = False, logs: Logs = LOGS
) -> None:
    """Grade the games that have been played, and print the result."""
    run = Run(find_row(game), agent, seed, logs)
    run.load()
    _report(run, publish)


@app.command("table")
def write_table() -> None:
    """Write the README's table from the stored results."""
    write_atomic(table.README, table.readme())


def _report(run: Run, publish: bool) -> None:
    for count, _ in enumerate(run.grade(), start=1):
        _progress(f"Graded {count} more")
    result = run.result()
    typer.echo(
        f"{run.row.game}, {run.row.measure.words}: {result.figure(run.row)}. Games:"
        f" {result.count()}. Seconds a move: {result.seconds_per_move:.3f}."
        f" Fallbacks: {result.troubles()}."
    )
    if publish:
        table.publish(result)


def _progress(line: str) -> None:
    if sys.stderr.isatty():
        typer.echo(f"{line:<30}\r", err=True, nl=False)


if __name__ == "__main__":
    try:
        app()
    except CwmError as error:
        sys.exit(str(error))
