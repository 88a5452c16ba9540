"""`cwm review`: grade a game's moves, and show where it turned."""

from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from cwm.analysis.review import text
from cwm.analysis.review.results import Review
from cwm.analysis.review.run import review
from cwm.cli import console
from cwm.cli.board import board_panel
from cwm.cli.console import (
    IdOption,
    JsonOption,
    NumberOption,
    RecordsArgument,
    err,
    plain,
    print_json,
)
from cwm.cli.standings import print_caveats, print_grid
from cwm.errors import InputError
from cwm.game.files import destination, file_stem, write_atomic
from cwm.game.records import Record, find_record
from cwm.play.replays import NoPackError, find_stage
from cwm.play.stage import Stage

LEAST_EFFORT, MOST_EFFORT = 0.05, 20


def command(
    file: RecordsArgument,
    number: NumberOption = 1,
    record_id: IdOption = None,
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="The pack that judges it, if not by its name."),
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Grade only this seat's moves.")
    ] = None,
    effort: Annotated[
        float, typer.Option(metavar="X", help="Search X times as long as usual.")
    ] = 1.0,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page.  [default: GAME-review.html]")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Grade every decision of a game from what its player knew, and show the turning points."""
    if not LEAST_EFFORT <= effort <= MOST_EFFORT:
        raise InputError(f"--effort must be from {LEAST_EFFORT} to {MOST_EFFORT}.")
    record, count = find_record(file, number=number, id=record_id)
    try:
        stage = find_stage(record, game)
    except NoPackError as error:
        raise InputError(
            f"{error} A review needs the pack: give its folder with --game."
        ) from error
    with stage:
        show(record, stage, seat=seat, effort=effort, page=out, as_json=as_json)
    if count > 1 and not as_json:
        console.out.print(f"The file holds {count:,} games: choose with --number.", style="dim")


def show(
    record: Record,
    stage: Stage,
    *,
    seat: int | None = None,
    effort: float = 1.0,
    page: Path | None = None,
    as_json: bool = False,
) -> None:
    """Review a game, print the result and write its page. With JSON, a page must be asked for."""
    path = page or Path()
    if path.is_dir():
        path /= f"{file_stem(stage.pack.label)}-review.html"
    wanted = page is not None or not as_json
    file = destination(path, holding="a review's page", is_ours=_is_review) if wanted else None
    columns = "Reviewing", BarColumn(), MofNCompleteColumn(), "moves", TimeRemainingColumn()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("", total=None)
        result = review(
            record,
            stage,
            seat=seat,
            effort=effort,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    if as_json:
        print_json(result.to_json())
    else:
        _print(result)
    if file:
        from cwm.analysis.review.page import review_page

        write_atomic(file, review_page(result))
        err.print(plain(f"\nThe curve and every move's grade are in {path}"), soft_wrap=True)


def _is_review(path: Path) -> bool:
    with path.open("rb") as file:
        return b"<title>Review of " in file.read(1000)


def _print(result: Review) -> None:
    out = console.out
    out.print(plain(f"Review of {result.game}"), style="bold")
    out.print(plain(text.verdict(result)))
    if cast := text.cast(result):
        out.print(plain(cast), style="dim")
    print_caveats(result.caveats)
    out.print("\nTurning points", style="bold cyan")
    if not result.turning_points:
        out.print(text.no_turning_points(result))
    for number, turn in enumerate(result.turning_points):
        out.print("\n" * bool(number) + plain(text.turning_title(result, turn)), style="bold")
        out.print(plain(text.turning_story(result, turn)))
        view = f", player {turn.move.seat}'s view" * result.hidden
        out.print(board_panel(turn.board, f"before move {turn.move.step + 1}{view}"))
    out.print("\nSkill and luck", style="bold cyan")
    print_grid(text.skill_grid(result))
    if luck := text.luck_grid(result):
        out.print()
        print_grid(luck)
    out.print(f"\n{text.luck_note(result)}\n\n{text.method(result)}", style="dim")
