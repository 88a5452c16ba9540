"""`cwm games`: the bundled games and the user's own."""

import logging

from rich.table import Table

from cwm.cli.console import JsonOption, out, plain, print_json
from cwm.errors import InputError
from cwm.game.pack import Pack, known_games, load_pack


def command(as_json: JsonOption = False) -> None:
    """List the games that you can play: the bundled ones, then those that you made."""
    packs = sorted(_readable_packs().items(), key=lambda item: (not item[1].bundled, item[0]))
    if as_json:
        print_json({"games": [_facts(name, pack) for name, pack in packs]})
        return
    table = Table("Game", "Players", "Information", "Tier", "Source", box=None, pad_edge=False)
    table.columns[0].overflow = "fold"
    for name, pack in packs:
        source = "bundled" if pack.bundled else "yours"
        table.add_row(plain(name), str(pack.players), pack.information, pack.tier, source)
    out.print(table)
    out.print("\nPlay one with `cwm play GAME`, or make one with `cwm new RULES`.", style="dim")


def _readable_packs() -> dict[str, Pack]:
    packs = {}
    for name, folder in known_games().items():
        try:
            packs[name] = load_pack(folder)
        except InputError as error:
            logging.getLogger("cwm").warning("Left out %s. %s", name, error)
    return packs


def _facts(name: str, pack: Pack) -> dict[str, object]:
    return {
        "name": name,
        "players": pack.players,
        "information": pack.information,
        "tier": pack.tier,
        "description": pack.settings.description,
        "bundled": pack.bundled,
        "path": str(pack.path),
    }
