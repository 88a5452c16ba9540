"""`cwm play`: seat people and agents at a game."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from cwm.agents.levels import LEVELS, level_number
from cwm.cli.console import GameArgument
from cwm.cli.play.terminal import Terminal
from cwm.cli.serve import HostOption, PortOption, open_table
from cwm.errors import InputError
from cwm.game.staleness import stale_rules
from cwm.game.store import load_pack
from cwm.play.saves import open_saved
from cwm.play.seating import DEFAULT_AGENT, seating
from cwm.play.session import Session


def command(
    game: GameArgument,
    vs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help="Who takes the other seats: once for all of them, or once for each. For example"
            f" human, random or cwm:sims=200.  [default: {DEFAULT_AGENT}]",
        ),
    ] = None,
    level: Annotated[
        str | None,
        typer.Option(
            metavar="L",
            help=f"How well the others play: 1 to {len(LEVELS)}, or"
            f" {', '.join(level.name for level in LEVELS)}.  [default: {LEVELS[-1].name}]",
        ),
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Your seat, counted from 0.  [default: 0]")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same cards and dice.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Play in a browser.")] = False,
    host: HostOption = None,
    port: PortOption = None,
) -> None:
    """Play a game in the terminal. Type `help` at the prompt for hints, undo and saving."""
    if not web and (host, port) != (None, None):
        raise InputError("--host and --port go with --web.")
    if level is not None:
        if vs:
            raise InputError("--level chooses the opponents, so leave out --vs.")
        vs = [f"cwm:level={LEVELS[level_number(level) - 1].name}"]
    pack = load_pack(game)
    saved = open_saved(resume, pack, forgiving=True) if resume else None
    pack = saved.pack if saved else pack
    seats = seating(pack, vs or [], seat, saved.record if saved else None)
    if warning := stale_rules(pack):
        logging.getLogger("cwm").warning("%s", warning)
    if web:
        return open_table(
            pack, seats, seed=seed, saved=saved.record if saved else None, host=host, port=port
        )
    with Session(pack, seats, seed=seed, saved=saved) as session:
        Terminal(session, address=game).run()
