"""`cwm analyze`: a designer's report on a game, or on several side by side."""

import contextlib
import logging
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from cwm.analysis import run
from cwm.analysis.compare import Comparison, compare, variants_of
from cwm.analysis.report import text, versus
from cwm.analysis.results import Analysis
from cwm.cli import console
from cwm.cli.console import GameArgument, JsonOption, SeedOption, err, plain, print_json
from cwm.cli.standings import LOG_SECONDS, print_caveats, print_grid
from cwm.errors import InputError
from cwm.game.files import destination, file_stem, write_atomic
from cwm.game.folders import cache_folder
from cwm.game.store import load_pack
from cwm.runtime.cores import cores

MOST_DEFAULT_JOBS = 8


def command(
    game: GameArgument,
    others: Annotated[
        list[str] | None,
        typer.Argument(metavar="[OTHER]...", help="More packs or variants, to set beside it."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B,C", help="Compare these values of one of its options."),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=10_000,
            help="Games of skilled play, which the other experiments are in proportion to. "
            f" [default: {run.DEFAULT_GAMES}, if the time allows]",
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
            help=f"Stop after this much training and play.  [default: {run.DEFAULT_SECONDS:g},"
            f" or {run.DEFAULT_SECONDS_FOR_SEVERAL:g} for a comparison, or no limit with --games]",
        ),
    ] = None,
    train: Annotated[
        float | None,
        typer.Option(
            metavar="S",
            help="Processor seconds to train a player for each variant that lacks one. 0 for none. "
            f" [default: {run.TRAINING:g}, if the time allows]",
        ),
    ] = None,
    seed: SeedOption = 0,
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help=f"Games to play at once.  [default: the cores, up to {MOST_DEFAULT_JOBS}]",
        ),
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The HTML report, with its games in a folder beside it. "
            " [default: GAME-analysis.html]",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Playtest a game: find broken cards, unfair seats and dull stretches, or compare variants.

    The games are kept, and the same command goes on from them.
    """
    for word in others or ():
        if re.fullmatch(r"[\d,]+|\w+=[^/:]*", word) and not Path(word).exists():
            raise InputError(
                f"{word[:80]!r} is no game. Set an option as GAME:NAME=VALUE, or compare values"
                " as --vary NAME=A,B,C, with no spaces."
            )
    packs = [load_pack(name) for name in (game, *(others or ()))]
    variants, comparing = variants_of(packs, vary or ()), bool(vary or others)
    page = out or Path()
    if page.is_dir():
        page /= f"{file_stem(packs[0].label)}-{'comparison' if comparing else 'analysis'}.html"
    wanted = out is not None or not as_json
    file = destination(page, holding="an HTML page", is_ours=_is_page) if wanted else None
    folder = page.with_name(f"{page.stem}-games") if wanted else cache_folder() / "playtests"
    if folder.exists() and not folder.is_dir():
        raise InputError(f"The games go in {folder}, which is a file. Choose another --out.")
    request = run.Request(
        folder=folder,
        games=games,
        simulations=sims,
        seconds=seconds,
        training=train,
        seed=seed,
        jobs=min(cores(), MOST_DEFAULT_JOBS) if jobs is None else jobs,
        cluster=cluster,
    )
    logging.getLogger("distributed.client").disabled = True  # a lost scheduler gets one line here
    try:
        with _progress() as progress:
            studies = run.analyze(variants, request, progress)
    except KeyboardInterrupt:
        err.print("Stopped. Finished games are saved, and the same command resumes.")
        raise
    comparison = compare(studies) if comparing else None
    if as_json:
        print_json((comparison or studies[0].analysis).model_dump(mode="json"))
    elif comparison:
        _print_comparison(comparison)
    else:
        _print_analysis(studies[0].analysis)
    if file:
        from cwm.analysis.report.page import analysis_page, comparison_page

        write_atomic(file, comparison_page(comparison) if comparison else analysis_page(studies[0]))
        err.print(plain(f"\nThe report, with plots, is in {page}"), soft_wrap=True)


@contextlib.contextmanager
def _progress() -> Iterator[run.Progress]:
    """A bar in a terminal, and elsewhere a line now and then."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Bar(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task, last, said = bar.add_task("", total=1), time.monotonic(), ""

        def show(stage: str, share: float) -> None:
            nonlocal last, said
            bar.update(task, description=plain(stage), completed=share)
            # Compiling can take a minute, in which nothing else may be heard.
            due = time.monotonic() - last >= LOG_SECONDS or (stage != said and "Compil" in stage)
            if due and not err.is_terminal:
                last, said = time.monotonic(), stage
                err.print(plain(stage), soft_wrap=True)

        yield show


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(100).strip() == b"<!doctype html>"


def _print_analysis(analysis: Analysis) -> None:
    console.out.print(plain(f"Analysis of {analysis.game}"), style="bold")
    _print_findings(analysis, text.SHOWN_FINDINGS)
    console.out.print(f"\n{text.RANGES}", style="dim")
    _print_sections(text.sections(analysis).values())


def _print_comparison(comparison: Comparison) -> None:
    console.out.print(plain(versus.title(comparison)), style="bold")
    for conclusion in comparison.conclusions or [versus.NOTHING_DIFFERS]:
        console.out.print(plain(f"\n{conclusion}"))
    console.out.print(f"\n{text.RANGES}", style="dim")
    _print_sections(versus.sections(comparison).values())
    for name, analysis in zip(comparison.names, comparison.variants, strict=True):
        console.out.print(plain(f"\nFindings with {name}"), style="bold cyan")
        _print_findings(analysis, 1)


def _print_findings(analysis: Analysis, most: int) -> None:
    """The first few with their evidence, and the rest in a line each."""
    print_caveats(analysis.caveats)
    for number, finding in enumerate(analysis.findings, start=1):
        gap = "\n" * (number <= most + 1)
        console.out.print(plain(f"{gap}{number}. {finding.headline}"), style="bold")
        if number <= most:
            console.out.print(plain(finding.evidence))
            commands = {text.TO_SEE: finding.game.command, text.TO_TRY: finding.to_try}
            for purpose, line in commands.items():
                if line:
                    console.out.print(plain(f"{purpose}: {line}"), style="dim", soft_wrap=True)
    if not analysis.findings:
        console.out.print(f"\n{text.nothing_found(analysis)}")
    if questions := text.still_open(analysis):
        console.out.print(plain(f"\n{questions}"))


def _print_sections(sections: Iterable[text.Section]) -> None:
    for section in sections:
        console.out.print(plain(f"\n{section.title}"), style="bold cyan")
        console.out.print(plain(section.note), style="dim" if section.grid else None)
        if section.grid:
            print_grid(section.grid)
