"""`cwm play`: seat people and agents at a game."""

import secrets
from pathlib import Path
from typing import Annotated

import typer

from cwm.agents.specs import HUMAN, AgentSpec, parse_spec
from cwm.cli.console import GameArgument
from cwm.cli.play.game import Game
from cwm.cli.play.terminal import DEFAULT_AGENT, Session
from cwm.cli.stage import Stage
from cwm.errors import InputError
from cwm.game.engine import IllegalActionError
from cwm.game.pack import Pack
from cwm.game.records import Record, read_records
from cwm.game.store import load_pack

# The other kinds run code or spend money, which a file must not be able to ask for.
_RESUMABLE_KINDS = (HUMAN, "cwm", "openspiel", "random")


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
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Your seat, counted from 0.  [default: 0]")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same cards and dice.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")
    ] = None,
) -> None:
    """Play a game in the terminal. Type `help` at the prompt for hints, undo and saving."""
    pack = load_pack(game)
    saved = _read_saved(resume, pack) if resume else None
    seats = _seats(pack, vs or [], seat, saved)
    if seed is None:
        seed = saved.seed if saved and saved.seed is not None else secrets.randbits(48)
    actions = saved.actions if saved else []
    with Stage(pack) as stage:
        try:
            stage.referee.position(actions)
        except IllegalActionError as error:
            raise InputError(
                f"{resume} does not fit {pack.name}: its action {error.index + 1} is not legal."
            ) from error
        state = Game(stage, seats, seed=seed, actions=actions)
        with Session(state, address=game, resumed=resume) as session:
            session.run()


def _read_saved(path: Path, pack: Pack) -> Record:
    record, *others = read_records(path)
    if others:
        raise InputError(f"{path} holds {len(others) + 1:,} games, and a saved game is just one.")
    if record.game != pack.name:
        raise InputError(f"{path} is a game of {record.game[:100]}, not of {pack.name}.")
    return record


def _seats(pack: Pack, vs: list[str], seat: int | None, saved: Record | None) -> list[AgentSpec]:
    """Who sits where: as the options say, else as in the saved game."""
    before = saved.agents if saved and saved.agents and len(saved.agents) == pack.players else []
    if HUMAN in before and not vs and seat is None:
        specs = [parse_spec(text) for text in before]
        for spec in specs:
            if spec.kind not in _RESUMABLE_KINDS:
                raise InputError(f"To go on against {spec.text!r}, name it again with --vs.")
        return specs
    if seat is None:
        seat = before.index(HUMAN) if HUMAN in before else 0
    if not 0 <= seat < pack.players:
        choices = ", ".join(map(str, range(pack.players)))
        raise InputError(f"{pack.name} has no seat {seat}. Choose from: {choices}.")
    others = pack.players - 1
    if vs and not others:
        raise InputError(f"{pack.name} is a game for one: leave out --vs.")
    if len(vs) not in (0, 1, others):
        each = f", or {others} times" if others > 1 else ""
        raise InputError(f"{pack.name} has {pack.players} players: give --vs once{each}.")
    texts = vs if len(vs) == others else (vs or [DEFAULT_AGENT]) * others
    return [parse_spec(text) for text in (*texts[:seat], HUMAN, *texts[seat:])]
