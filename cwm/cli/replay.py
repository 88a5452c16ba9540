"""`cwm replay`: show recorded games, board by board."""

import contextlib
import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.panel import Panel
from rich.text import Text

from cwm.agents.specs import HUMAN
from cwm.cli.board import board_panel
from cwm.cli.console import out, plain
from cwm.cli.stage import Stage
from cwm.errors import InputError, ModelError, unknown
from cwm.game.contract import CHANCE
from cwm.game.engine import IllegalActionError, spell_out
from cwm.game.records import Record, read_records
from cwm.game.store import known_games, load_pack


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Records, or a saved game.")],
    number: Annotated[
        int, typer.Option("--number", "-n", metavar="N", min=1, help="Which game of the file.")
    ] = 1,
    record_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Choose the game by its id instead.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Show only what this seat saw.")
    ] = None,
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="The pack that draws it, if not by its name."),
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each board.")] = False,
) -> None:
    """Show a recorded game, move by move."""
    records = read_records(file)
    record = _choose(records, file, number, record_id)
    seat = _viewer(record, seat)
    name = game or (record.game if record.game in known_games() else None)
    with Stage(load_pack(name)) if name else contextlib.nullcontext() as stage:
        if stage:
            record = _completed(record, stage)
        else:
            logging.getLogger("cwm").warning(
                "No game here is named %r. To draw its boards, give its folder with --game.",
                record.game[:100],
            )
        out.print(plain(f"{record.game}, game {record.id}"), style="bold")
        for item in _frames(record, stage, seat):
            out.print(item)
            if step and isinstance(item, Panel):
                sys.stdin.readline()
    out.print(plain(_ending(record)), style="bold")
    if len(records) > 1:
        out.print(f"The file holds {len(records):,} games: choose with --number.", style="dim")


def _choose(records: list[Record], file: Path, number: int, record_id: str | None) -> Record:
    if record_id is not None:
        by_id = {record.id: record for record in records}
        if record_id not in by_id:
            raise unknown("id", record_id, list(by_id)[:20])
        return by_id[record_id]
    if number > len(records):
        raise InputError(f"{file} has no game {number}. The last is --number {len(records)}.")
    return records[number - 1]


def _viewer(record: Record, asked: int | None) -> int | None:
    """The seat to keep to. A game that a person may still finish keeps its secrets."""
    if asked is not None and asked >= len(record.returns):
        raise InputError(f"This game has no seat {asked}. The last is {len(record.returns) - 1}.")
    if record.viewer is not None and asked not in (None, record.viewer):
        raise InputError(f"This record is closed-deck: it holds only --seat {record.viewer}.")
    if record.viewer is not None:
        return record.viewer
    if asked is None and record.unfinished and HUMAN in (record.agents or []):
        return (record.agents or []).index(HUMAN)
    return asked


def _completed(record: Record, stage: Stage) -> Record:
    """The record with the referee's players and observations, if it has every action."""
    if {len(record.returns), len(record.agents or record.returns)} != {stage.pack.players}:
        raise InputError(
            f"Game {record.id!r} does not fit {stage.pack.name}, whose number of players is"
            f" {stage.pack.players}."
        )
    if record.viewer is not None:
        return record
    try:
        positions = stage.referee.positions(record.actions)
    except IllegalActionError as error:
        raise InputError(f"Game {record.id!r} does not fit {stage.pack.name}. {error}.") from error
    steps = Record.of(record.id, record.game, record.actions, positions).steps
    return record.model_copy(update={"steps": steps})


def _frames(record: Record, stage: Stage | None, seat: int | None) -> Iterator[Text | Panel]:
    """Each action, with a board wherever a player decides and at the end."""
    secret = seat is not None and (stage is None or stage.pack.information == "imperfect")
    for index, step in enumerate(record.steps):
        unseen = step.action is None or (secret and step.player != seat)
        if step.player != CHANCE and not unseen:
            yield from _board(record, stage, index, (step.player or 0) if seat is None else seat)
        who = _name(record, step.player)
        action = ("unseen", "dim") if unseen else (plain(step.action), "bold")
        yield Text.assemble((f"{index + 1}. ", "dim"), plain(who), action)
    yield from _board(record, stage, len(record.steps), seat or 0)


def _board(record: Record, stage: Stage | None, index: int, seat: int) -> Iterator[Panel]:
    if stage and record.viewer is None:
        yield stage.board(record.actions[:index], seat)
        return
    last = index == len(record.steps)
    seen = (record.final_observations if last else record.steps[index].observations) or []
    if 0 <= seat < len(seen) and (observation := seen[seat]) is not None:
        drawing = spell_out(observation)
        if stage:
            with contextlib.suppress(ModelError):
                drawing = stage.referee.render(observation)
        yield board_panel(drawing, f"player {seat}'s view")


def _name(record: Record, player: int | None) -> str:
    if player is None:
        return ""
    if player == CHANCE:
        return "Chance: "
    agent = dict(enumerate(record.agents or [])).get(player)
    return f"Player {player} ({agent}): " if agent else f"Player {player}: "


def _ending(record: Record) -> str:
    if record.unfinished and not record.forfeit:
        problem = (record.model_extra or {}).get("problem")
        return f"Reported here: {problem}" if problem else "The game is unfinished."
    returns = ", ".join(f"player {seat} {value:g}" for seat, value in enumerate(record.returns))
    if record.forfeit:
        return (
            f"Player {record.forfeit.seat} forfeits ({record.forfeit.reason}). Returns: {returns}"
        )
    return f"Returns: {returns}"
