"""`cwm tournament`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from cwm.arena.leaderboard.board import Leaderboard
from cwm.arena.leaderboard.publish import sections, summary
from cwm.arena.tables.schedule import DEFAULT_GAMES, DEFAULT_MOVE_TIME, Protocol
from cwm.arena.tournament.run import run_tournament
from cwm.cli import console
from cwm.cli.console import JsonOption, MaxCostOption, plain, print_json
from cwm.cli.standings import live_standings, print_caveats, print_forfeits, print_grid
from cwm.errors import CwmError, InputError
from cwm.report.bills import stopped_at


def command(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the games and the leaderboard.")
    ],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE.toml]", help="The tournament's definition.")
    ] = None,
    game: Annotated[
        list[str] | None, typer.Option("--game", metavar="GAME", help="Once for each game.")
    ] = None,
    agent: Annotated[
        list[str] | None, typer.Option("--agent", metavar="AGENT", help="Once for each agent.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(help=f"For each pairing in each game.  [default: {DEFAULT_GAMES}]")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The same seed repeats the run.  [default: 0]")
    ] = None,
    protocol: Annotated[
        Protocol | None, typer.Option(help="With paper, agents are not shown the legal moves.")
    ] = None,
    move_time: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help=f"An agent that takes longer forfeits.  [default: {DEFAULT_MOVE_TIME:g}]",
        ),
    ] = None,
    jobs: Annotated[int, typer.Option(help="How many games to play at once.")] = 1,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    max_cost: MaxCostOption = None,
    json: JsonOption = False,
) -> None:
    """Run a round robin and build its leaderboard.

    The same command resumes a run, and plays only the games that are missing.
    """
    if file is None and not (game and agent):
        raise InputError(
            "Give a tournament file, or games and agents:"
            " --game connect_four --agent random --agent cwm:sims=100"
        )
    # Dask logs a traceback for a lost scheduler, which is reported here in one line.
    logging.getLogger("distributed.client").disabled = True
    try:
        with live_standings() as on_progress:
            board = run_tournament(
                file,
                out=out,
                game=game or None,
                agents=agent or None,
                games=games,
                seed=seed,
                protocol=protocol,
                move_time=move_time,
                jobs=jobs,
                cluster=cluster,
                max_cost=max_cost,
                on_progress=on_progress,
            )
    except KeyboardInterrupt:
        console.err.print("Stopped. Finished games are saved, and the same command resumes.")
        raise
    if json:
        print_json(board.model_dump())
    else:
        _print_board(board, out)
    if board.stopped_at_cost is not None:
        raise CwmError(stopped_at(board.stopped_at_cost))
    if board.missing:
        raise CwmError(
            f"{board.missing:,} games stayed void after several tries. The same command plays them."
        )


def _print_board(board: Leaderboard, folder: Path) -> None:
    for section in sections(board):
        console.out.print(plain(section.title), style="bold")
        print_grid(section.results)
        print_forfeits(section.agents)
        print_caveats(section.caveats)
        console.out.print()
    console.out.print(summary(board), soft_wrap=True)
    console.out.print(plain(f"Leaderboard: {folder / 'leaderboard.html'}"), soft_wrap=True)
