"""`cwm record`: sample games, as `cwm new --records` reads them."""

import contextlib
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track

from cwm.cli import console
from cwm.cli.console import JsonOption, SeedOption, err, plain, print_json
from cwm.errors import InputError
from cwm.game.backup import set_aside
from cwm.game.contract import Engine
from cwm.game.files import write_atomic
from cwm.game.limits import MAX_RECORDS_BYTES
from cwm.game.pack import OPENSPIEL_PREFIX, Pack
from cwm.game.playout import derive_seed, playout
from cwm.game.records import Record, origin_of, records_destination
from cwm.game.store import load_pack
from cwm.referees.source import Referee, find_referee, true_game

MAX_GAMES = 1_000_000


def command(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A game's name or folder, openspiel:NAME, or a referee's .py file."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write, a game a line.")],
    games: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_GAMES, help="How many games.")
    ] = 10,
    seed: SeedOption = 0,
    viewer: Annotated[
        int | None,
        typer.Option(metavar="SEAT", min=0, help="Closed deck: keep only what this seat saw."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write randomly played games with every position in full.

    They come from the game's referee, or from its model if it has none.
    """
    name, referee, pack = _source(game)
    file, capped = records_destination(out), 0
    with contextlib.closing(referee.open()) as engine:
        players = len(engine.position([]).observations)
        if viewer is not None and viewer >= players:
            seats = ", ".join(map(str, range(players)))
            raise InputError(f"{name} has no seat {viewer}. Choose from: {seats}.")
        lines = []
        for record in _records(engine, name, pack, games=games, seed=seed, viewer=viewer):
            lines.append(record.to_line())
            capped += bool(record.capped)
        set_aside(file)
        write_atomic(file, "".join(lines))
    if as_json:
        print_json({"game": name, "games": games, "capped": capped, "out": str(out)})
        return
    count = "1 game" if games == 1 else f"{games:,} games"
    cut = f" {capped:,} ended at the turn cap." if capped else ""
    label = pack.label if pack else name
    console.out.print(plain(f"Wrote {count} of {label} to {out}.{cut}"), soft_wrap=True)


def _source(game: str) -> tuple[str, Referee, Pack | None]:
    if game.lower().startswith(OPENSPIEL_PREFIX):
        referee = find_referee(game)
        return referee.spec.removeprefix(OPENSPIEL_PREFIX), referee, None
    if (path := Path(game)).suffix.lower() == ".py":
        generic = path.stem in ("referee", "model")
        return path.resolve().parent.name if generic else path.stem, find_referee(game), None
    pack = load_pack(game)
    return pack.name, true_game(pack), pack


def _records(
    engine: Engine, name: str, pack: Pack | None, *, games: int, seed: int, viewer: int | None
) -> Iterator[Record]:
    turn_cap, origin = (pack.settings.turn_cap, origin_of(pack)) if pack else (None, {})
    size = 0
    numbers = range(1, games + 1)
    for number in track(
        numbers, "Playing", console=err, transient=True, disable=not err.is_terminal
    ):
        rng = random.Random(derive_seed(seed, "record", number))
        actions, positions = playout(engine, rng, turn_cap=turn_cap)
        more = origin | {"capped": None if positions[-1].terminal else True}
        record = Record.of(f"{name}-{seed}-{number}", name, actions, positions, **more)
        record = record if viewer is None else record.closed(viewer)
        size += len(record.to_line())
        if size / max(number, 20) * games > MAX_RECORDS_BYTES:
            raise InputError(
                f"{games:,} games would pass the limit of {MAX_RECORDS_BYTES:,} bytes for a file."
                f" About {MAX_RECORDS_BYTES * number // size:,} fit."
            )
        yield record
