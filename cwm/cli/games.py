"""`cwm games`: the bundled games and the user's own."""

import logging
from collections import defaultdict

from rich.table import Column, Table

from cwm.cli.console import JsonOption, out, plain, print_json, print_trimmed
from cwm.errors import InputError
from cwm.game.pack import Pack
from cwm.game.store import known_games, load_pack


def command(as_json: JsonOption = False) -> None:
    """List the games that you can play: the bundled ones, then those that you made."""
    packs = sorted(_readable_packs().items(), key=lambda item: (not item[1].bundled, item[0]))
    if as_json:
        print_json({"games": [_facts(name, pack) for name, pack in packs]})
        return
    groups = defaultdict(list)
    for name, pack in packs:
        groups[_heading(pack)].append((f"  {plain(name)}", plain(pack.settings.description or "")))
    width = max((len(name) for rows in groups.values() for name, _ in rows), default=0)
    for heading, rows in groups.items():
        names = Column(width=min(width, out.width // 2), overflow="fold", style="cyan")
        table = Table.grid(names, Column(overflow="fold"), padding=(0, 2))
        for row in rows:
            table.add_row(*row)
        out.print(heading, style="bold")
        print_trimmed(table)
        out.print()
    out.print("Play one with `cwm play GAME`, or make one with `cwm new RULES`.", style="dim")


def _heading(pack: Pack) -> str:
    players = f"{pack.players} player{'s' * (pack.players > 1)}"
    source = "Bundled" if pack.bundled else "Yours"
    return f"{source}: {players}, {pack.information} information, {pack.tier} tier"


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
