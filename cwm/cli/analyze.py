"""`cwm analyze`: a designer's report on a game."""

from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, Progress, TimeElapsedColumn

from cwm.analysis.run import DEFAULT_GAMES, DEFAULT_SECONDS, analyze
from cwm.analysis.summary import Analysis
from cwm.analysis.text import method, sections
from cwm.cli import console
from cwm.cli.console import GameArgument, JsonOption, SeedOption, err, plain, print_json
from cwm.cli.standings import print_caveats, print_grid
from cwm.game.files import destination, file_stem, write_atomic
from cwm.game.store import load_pack


def command(
    game: GameArgument,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=10_000,
            help=f"Games in each experiment.  [default: {DEFAULT_GAMES}, if the time allows]",
        ),
    ] = None,
    sims: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=10_000_000,
            help="Simulations a move in skilled play.  [default: what fits the time, else 256]",
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="S",
            help=f"Stop playing after this long.  [default: {DEFAULT_SECONDS:g}, or no limit"
            " with --games]",
        ),
    ] = None,
    seed: SeedOption = 0,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The HTML report.  [default: GAME-analysis.html]"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a game's balance, length, openings and depth by letting the search play it."""
    pack = load_pack(game)
    page = out or Path()
    if page.is_dir():
        page /= f"{file_stem(pack.label)}-analysis.html"
    wanted = out is not None or not as_json
    file = destination(page, holding="an HTML page", is_ours=_is_page) if wanted else None
    columns = "{task.description}", BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("", total=1)
        analysis = analyze(
            pack,
            games=games,
            simulations=sims,
            seconds=seconds,
            seed=seed,
            progress=lambda stage, share: bar.update(task, description=stage, completed=share),
        )
    if as_json:
        print_json(analysis.model_dump(mode="json"))
    else:
        _print(analysis)
    if file:
        from cwm.analysis.page import analysis_page

        write_atomic(file, analysis_page(analysis))
        err.print(plain(f"\nThe report, with plots, is in {page}"), soft_wrap=True)


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(100).strip() == b"<!doctype html>"


def _print(analysis: Analysis) -> None:
    console.out.print(plain(f"Analysis of {analysis.game}"), style="bold")
    console.out.print(method(analysis), style="dim")
    print_caveats(analysis.caveats)
    for section in sections(analysis).values():
        console.out.print(f"\n{section.title}", style="bold cyan")
        console.out.print(section.note, style="dim" if section.grid else None)
        if section.grid:
            print_grid(section.grid)
