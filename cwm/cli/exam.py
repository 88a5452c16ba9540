"""`cwm exam`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar
from rich.table import Column

from cwm.cli.console import JsonOption, MaxCostOption, err, plain, print_json
from cwm.cli.console import out as stdout
from cwm.cli.standings import print_caveats, print_grid
from cwm.cli.synthesis.progress import RESUME
from cwm.errors import CwmError, InputError
from cwm.exam.board import ExamBoard
from cwm.exam.publish import accuracy, sections, summary
from cwm.exam.run import JOBS, MAX_CALLS, SEEDS, Progress, run_exam
from cwm.llm.client import CostLimitError
from cwm.report.bills import dollars
from cwm.report.text import counted


def command(
    llm: Annotated[
        list[str],
        typer.Option(
            "--llm",
            metavar="LLM",
            help="Once for each: anthropic/MODEL, openai/MODEL or exchange/DIR. Add ,name=NAME"
            " to name it.",
        ),
    ],
    game: Annotated[
        list[str] | None,
        typer.Option(
            "--game",
            metavar="GAME",
            help="Once for each: one of ours, or a pack with a referee. Default: all of ours.",
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the replies and the leaderboard.")
    ] = Path("results/exam"),
    seeds: Annotated[
        int, typer.Option(metavar="N", help="How many times each LLM writes each game.")
    ] = SEEDS,
    seed: Annotated[int, typer.Option(metavar="S", help="The first of those seeds.")] = 0,
    max_calls: Annotated[
        int, typer.Option(metavar="N", help="The most calls for one game and seed.")
    ] = MAX_CALLS,
    max_cost: MaxCostOption = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", help="Calls open at once to each hosted LLM.")
    ] = JOBS,
    json: JsonOption = False,
) -> None:
    """Rank LLMs as writers of world models.

    Each writes games from their rulebooks, and its models are compared with the referees. Every
    reply is saved, so the same command resumes without paying again.
    """
    try:
        with _live() as on_progress:
            outcome = run_exam(
                llm,
                out=out,
                games=game or (),
                seeds=seeds,
                seed=seed,
                max_calls=max_calls,
                max_cost=max_cost,
                jobs=jobs,
                on_progress=on_progress,
            )
    except KeyboardInterrupt:
        err.print(RESUME, soft_wrap=True)
        raise
    if json:
        print_json(outcome.board.model_dump())
    elif outcome.board.llms:
        _print_board(outcome.board, out)
    if stops := outcome.stops:
        kind = InputError if all(isinstance(e, InputError) for e in stops.values()) else CwmError
        lines = [f"{name}: {stop}" for name, stop in stops.items()]
        limited = any(isinstance(stop, CostLimitError) for stop in stops.values())
        raise kind("\n".join(lines + [RESUME] * (not limited)))


@contextmanager
def _live() -> Iterator[Callable[[Progress], None]]:
    """A line on standard error for each sitting that ends, above a bar if that is a terminal.

    The latest phase stands beside the bar, or else has a line too.
    """
    cut = Column(no_wrap=True, overflow="ellipsis", ratio=1)
    totals = TextColumn("{task.description}", markup=False, table_column=cut)
    columns = "Sittings", BarColumn(10), MofNCompleteColumn(), TimeElapsedColumn(), totals
    with Bar(
        *columns, console=err, transient=True, expand=True, disable=not err.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)

        def show(progress: Progress) -> None:
            done, planned = len(progress.done), progress.planned
            exact = sum(sitting.calls[-1].exact for sitting in progress.done)
            spent = f", {dollars(progress.cost)}" if progress.cost else ""
            now = plain(f"{exact:,} exact{spent}. {progress.phase or ''}")
            bar.update(task, completed=done, total=planned, description=now)
            if progress.phase:
                if err.is_terminal:
                    return
                line = progress.phase
            elif sitting := progress.latest:
                last, calls = sitting.calls[-1], counted(len(sitting.calls), "call")
                verdict = "exact" if last.exact else f"not exact ({accuracy(last.accuracy)})"
                line = f"{sitting.title}: {verdict} after {calls}"
            else:
                line = f"{counted(planned - done, 'sitting')} to go."
            err.print(plain(f"[{done}/{planned}{spent}] {line}"), soft_wrap=True)

        yield show


def _print_board(board: ExamBoard, folder: Path) -> None:
    for section in sections(board):
        stdout.print(section.title, style="bold")
        for grid in (section.writers, *section.details):
            print_grid(grid)
            stdout.print()
    print_caveats(board.caveats)
    stdout.print(summary(board), soft_wrap=True)
    stdout.print(plain(f"Leaderboard: {folder / 'leaderboard.html'}"), soft_wrap=True)
