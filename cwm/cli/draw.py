"""`cwm draw`: a picture of a game's board in the middle of a random game."""

import random
from pathlib import Path
from typing import Annotated

import typer

from cwm.cli.console import GameArgument, SeedOption, out, plain
from cwm.errors import InputError
from cwm.game.code import Part
from cwm.game.files import destination, file_stem, user_path, write_atomic
from cwm.game.playout import playout
from cwm.game.scene import changed
from cwm.game.store import load_pack
from cwm.report.drawing import svg
from cwm.report.drawing.picture import png
from cwm.runtime.board import Board
from cwm.runtime.engine import open_model

_STARTS = {".png": b"\x89PNG", ".svg": b"<svg"}


def command(
    game: GameArgument,
    file: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="A .png or .svg file. Default: GAME.png."),
    ] = None,
    after: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Moves to play first. Default: half of the game."),
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Whose view. Default: the one to move.")
    ] = None,
    seed: SeedOption = 0,
) -> None:
    """Draw a game's board after some random moves, as a browser shows it."""
    pack = load_pack(game)
    if Part.BOARD not in pack.parts:
        raise InputError(f"{pack.name} has no board.py. `cwm extend --part board` writes one.")
    if seat is not None and seat >= pack.players:
        raise InputError(f"--seat must be from 0 to {pack.players - 1}, not {seat}.")
    path = user_path(file or f"{file_stem(pack.label)}.png")
    if not (start := _STARTS.get(path.suffix.lower())):
        raise InputError(f"--out takes a .png or an .svg file, not {path.name!r}.")
    target = destination(
        path, holding="a picture", is_ours=lambda old: old.read_bytes().startswith(start)
    )
    with open_model(pack) as model:
        _, positions = playout(model, random.Random(seed), turn_cap=pack.settings.turn_cap)
    stops = [p for p in positions[:-1] if p.player >= 0] + positions[-1:]
    moves = min((len(stops) - 1) // 2 if after is None else after, len(stops) - 1)
    before, now = stops[max(moves - 1, 0)], stops[moves]
    seat = max(now.player, 0) if seat is None else seat
    with Board(pack) as board:
        scene = board.scene(now.observations[seat], seat, now.legal_actions * (now.player == seat))
        marked = changed(board.scene(before.observations[seat], seat), scene)
    write_atomic(target, png(scene, marked) if start == _STARTS[".png"] else svg(scene, marked))
    out.print(plain(f"Seat {seat}'s view after {moves} moves is in {path}."), soft_wrap=True)
