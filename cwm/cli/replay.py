"""`cwm replay`: show recorded games, move by move."""

import contextlib
import logging
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.panel import Panel
from rich.text import Text

from cwm.cli.board import board_panel, fault_lines, log_fault_lines, seat_panel
from cwm.cli.calls import call_lines
from cwm.cli.console import IdOption, NumberOption, RecordsArgument, out, plain
from cwm.errors import InputError, unknown
from cwm.game.bill import Bill
from cwm.game.calls import Call, adjourned_games, calls_by_step, calls_file
from cwm.game.contract import CHANCE
from cwm.game.engine import spell_out
from cwm.game.line import Line
from cwm.game.outcome import outcomes
from cwm.game.pack import Pack
from cwm.game.records import Record, find_record
from cwm.play.narrator import Narrator
from cwm.play.replays import NoPackError, find_stage, viewer_of
from cwm.play.stage import Stage
from cwm.report.bills import itemized
from cwm.report.text import counted, unnumbered


def command(
    file: RecordsArgument,
    number: NumberOption = 1,
    record_id: IdOption = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Show only what this seat saw.")
    ] = None,
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="The pack that draws it, if not by its name."),
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each board.")] = False,
    boards: Annotated[bool, typer.Option(help="Draw the boards between the moves.")] = True,
    replies: Annotated[bool, typer.Option(help="Show what LLM players reasoned and said.")] = True,
    prompts: Annotated[
        bool, typer.Option("--prompts", help="Also show what LLM players were asked.")
    ] = False,
) -> None:
    """Show a recorded game, move by move."""
    record, count = _find(file, number, record_id)
    seat = viewer_of(record, seat)
    calls = calls_by_step(file.resolve(), record) if replies or prompts else {}
    with contextlib.ExitStack() as stack:
        stage = _stage(record, game, stack)
        title = stage.pack.label if stage else record.game
        out.print(plain(f"{title}, game {record.id}"), style="bold")
        narrator = Narrator(stage) if stage else None
        for item in _frames(record, stage, narrator, seat, calls, boards=boards, prompts=prompts):
            out.print(item, soft_wrap=isinstance(item, Text))
            if step and isinstance(item, Panel):
                sys.stdin.readline()
    out.print(plain(_ending(record, stage.pack if stage else None)), style="bold")
    for index, usage in enumerate(record.usage or []):
        for line in fault_lines(_name(record, index).removesuffix(": "), usage):
            out.print(line)
    for bill in _bills(record):
        out.print(plain(bill), style="dim", soft_wrap=True)
    for line in log_fault_lines(narrator.faults if narrator else {}):
        out.print(line)
    if calls and not prompts:
        out.print("--prompts also shows what the LLM was asked.", style="dim")
    if prompts and not calls:
        absent = (
            f"There are no prompts to show: no LLM's calls for this game are in {calls_file(file)}."
        )
        out.print(plain(absent), style="yellow", soft_wrap=True)
    if count > 1:
        out.print(f"The file holds {count:,} games: choose with --number.", style="dim")


def _find(file: Path, number: int, id: str | None) -> tuple[Record, int]:
    """A match that stopped before any game ended has its games so far among its calls."""
    calls = calls_file(file.resolve()) if file.is_file() and not file.stat().st_size else None
    if not (calls and calls.is_file()):
        return find_record(file, number=number, id=id)
    stopped = f"The match in {file} stopped before any game ended. Its command goes on from there."
    if not (games := adjourned_games(file.resolve())):
        raise InputError(f"{stopped} The replies so far are in {calls}.")
    logging.getLogger("cwm").warning("%s", stopped)
    for place, game in enumerate(games, start=1):
        if game.id == id or (id is None and place == number):
            return game.model_copy(update={"unfinished": True}), len(games)
    if id is not None:
        raise unknown("id", id, [game.id for game in games])
    raise InputError(f"{file} has no game {number}. The last is --number {len(games)}.")


def _bills(record: Record) -> Iterator[str]:
    paid = {
        _name(record, seat): usage.bill
        for seat, usage in enumerate(record.usage or [])
        if usage.bill
    }
    if len(paid) > 1:
        paid["In all: "] = sum(paid.values(), Bill())
    for name, bill in paid.items():
        yield f"{name}{counted(bill.calls, 'call')}, {itemized(bill)}"


def _stage(record: Record, game: str | None, stack: contextlib.ExitStack) -> Stage | None:
    try:
        return stack.enter_context(find_stage(record, game))
    except NoPackError as error:
        logging.getLogger("cwm").warning(
            "%s To draw its boards, give its folder with --game.", error
        )
        return None


def _frames(
    record: Record,
    stage: Stage | None,
    narrator: Narrator | None,
    seat: int | None,
    calls: dict[int, list[Call]],
    *,
    boards: bool,
    prompts: bool,
) -> Iterator[Text | Panel]:
    """Each action and its words, with a board wherever a player decides and at the end."""
    secret = seat is not None and (stage is None or stage.pack.hidden)
    line = Line(stage.referee) if stage and record.viewer is None else None

    def board(index: int, seat: int) -> Iterable[Panel]:
        if not boards:
            return []
        if stage and line:
            return [seat_panel(stage.pack, stage.board(line, seat), seat)]
        return _recorded_board(record, stage, index, seat)

    def said(index: int, player: int | None) -> Iterator[Text]:
        for call in calls.get(index, ()):
            if call.seat == player and (seat == player or not secret):
                yield from call_lines(call, prompt=prompts)

    for index, step in enumerate(record.steps):
        player = line.position.player if line else step.player
        unseen = step.action is None or (secret and player != seat)
        if player != CHANCE and not unseen:
            yield from board(index, (player or 0) if seat is None else seat)
        yield from said(index, player)
        told = None
        if narrator and line and step.action is not None:
            line.push(step.action)
            told = narrator.latest(line, seat)
        number = (f"{index + 1}. ", "dim")
        if unseen and told is not None:
            yield from (Text.assemble(number, plain(words)) for words in told)
            continue
        action = ("unseen", "dim") if unseen else (plain(step.action), "bold")
        yield Text.assemble(number, plain(_name(record, player)), action)
        for words, seats in (told or {}).items():
            to_all = seat is not None or len(seats) == len(record.returns)
            hearers = "" if to_all else f"To {', '.join(map(str, seats))}: "
            yield Text.assemble("    ", (hearers, "dim"), plain(words))
    yield from board(len(record.steps), seat or 0)
    if record.forfeit:
        yield from said(len(record.steps), record.forfeit.seat)


def _recorded_board(record: Record, stage: Stage | None, index: int, seat: int) -> Iterator[Panel]:
    last = index == len(record.steps)
    seen = (record.final_observations if last else record.steps[index].observations) or []
    if 0 <= seat < len(seen) and (observation := seen[seat]) is not None:
        drawing = stage.draw(observation) if stage else spell_out(observation)
        yield board_panel(drawing, f"player {seat}'s view")


def _name(record: Record, player: int | None) -> str:
    if player is None:
        return ""
    if player == CHANCE:
        return "Chance: "
    agent = dict(enumerate(record.agents or [])).get(player)
    return f"Player {player} ({unnumbered(agent)}): " if agent else f"Player {player}: "


def _ending(record: Record, pack: Pack | None) -> str:
    if record.unfinished and not record.forfeit:
        problem = (record.model_extra or {}).get("problem")
        return f"Reported here: {problem}" if problem else "The game is unfinished."
    returns = ", ".join(f"player {seat} {value:g}" for seat, value in enumerate(record.returns))
    if record.forfeit:
        return (
            f"Player {record.forfeit.seat} forfeits ({record.forfeit.reason}). Returns: {returns}"
        )
    ending = "Stopped at the turn cap. " if record.capped else ""
    ending += f"Returns: {returns}"
    if pack and (pack.cooperative or len(pack.teams) < pack.players):
        results = outcomes(pack, record.returns)
        teams = (f"{'+'.join(map(str, team))}: {results[team[0]]}" for team in pack.teams)
        ending += f". Team {', team '.join(teams)}"
    return ending
