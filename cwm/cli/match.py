"""`cwm match`."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from cwm.agents.protocol import Agent
from cwm.agents.specs import HUMAN, parse_spec
from cwm.arena.match import MatchReport, play_match
from cwm.arena.scoring.columns import bill_lines, results_grid
from cwm.arena.tables.schedule import DEFAULT_GAMES, DEFAULT_MOVE_TIME, Protocol
from cwm.cli import console
from cwm.cli.console import GameArgument, JsonOption, MaxCostOption, SeedOption, plain, print_json
from cwm.cli.standings import live_standings, print_caveats, print_forfeits, print_grid
from cwm.errors import CwmError
from cwm.game.pack import Pack
from cwm.game.store import load_pack
from cwm.report.bills import dollars, stopped_at
from cwm.report.text import counted


def command(
    game: GameArgument,
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="One for each player: random, cwm, cwm:sims=1000, openspiel, llm:LLM,"
            " py:module:Class or human.",
        ),
    ],
    games: Annotated[int, typer.Option(help="How many games to play.")] = DEFAULT_GAMES,
    seed: SeedOption = 0,
    protocol: Annotated[
        Protocol, typer.Option(help="With paper, agents are not shown the legal moves.")
    ] = "standard",
    move_time: Annotated[
        float, typer.Option(metavar="SECONDS", help="An agent that takes longer forfeits.")
    ] = DEFAULT_MOVE_TIME,
    jobs: Annotated[int, typer.Option(help="How many games to play at once.")] = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the games here, as records.")
    ] = None,
    max_cost: MaxCostOption = None,
    json: JsonOption = False,
) -> None:
    """Let agents play each other. Each deal is played once from every seat."""
    pack = load_pack(game)
    players = [_player(text, pack) for text in agents]
    attended = any(not isinstance(player, str) for player in players)
    with contextlib.nullcontext() if attended else live_standings() as on_progress:
        report = play_match(
            pack,
            players,
            games=games,
            seed=seed,
            protocol=protocol,
            move_time=move_time,
            jobs=jobs,
            out=out,
            max_cost=max_cost,
            on_progress=on_progress,
        )
    if json:
        print_json(report.model_dump())
    elif report.games:
        _print_report(report)
    if (cost := report.stopped_at_cost) is not None:
        lost = f"Stopped at a cost of {dollars(cost)}. Only a match with --out can be resumed."
        raise CwmError(stopped_at(cost) if out else lost)
    if report.void:
        raise CwmError(f"{report.void:,} of {games:,} games stayed void after several tries.")


def _player(text: str, pack: Pack) -> str | Agent:
    if parse_spec(text).kind != HUMAN:
        return text
    from cwm.cli.human import HumanAgent

    return HumanAgent(pack)


def _print_report(report: MatchReport) -> None:
    games = counted(report.games, "game")
    heading = f"{report.game}: {games}, seed {report.seed}, {report.protocol} protocol"
    console.out.print(plain(heading), style="bold")
    print_grid(results_grid(report.agents, cooperative=report.cooperative))
    print_forfeits(report.agents)
    print_caveats(report.caveats)
    for line in bill_lines(report.agents):
        console.out.print(plain(line), style="dim", soft_wrap=True)
    for team in report.partners:
        names = " and ".join(report.agents[place].name for place in team)
        console.out.print(plain(f"{names} played as a team."), style="dim")
    for result in report.agents:
        if result.tier:
            console.out.print(
                plain(f"{result.name} played on the {result.tier} tier."), style="dim"
            )
