"""`cwm games`: the bundled games and the user's own."""

import logging
import shlex
from collections import defaultdict
from typing import Annotated

import typer
from rich.table import Column, Table

from cwm.cli.console import JsonOption, out, plain, print_json, print_trimmed
from cwm.errors import InputError, ModelError
from cwm.game.pack import Pack
from cwm.game.settings import spell
from cwm.game.store import known_games, load_pack, split_options


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Show this game's options and teams.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the games that you can play: the bundled ones, then those that you made."""
    if game is not None:
        pack = load_pack(game)
        if as_json:
            print_json({"games": [_facts(pack.name, pack)]})
        else:
            _describe(pack, str(split_options(game)[0]))
        return
    packs = sorted(_readable_packs().items(), key=lambda item: (not item[1].bundled, item[0]))
    if as_json:
        print_json({"games": [_facts(name, pack) for name, pack in packs]})
        return
    groups: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name, pack in packs:
        rows = groups[_heading(pack)]
        rows.append((f"  {plain(name)}", plain(pack.settings.description or "")))
        if pack.options:
            rows.append(("", f"Options: {', '.join(pack.options)}"))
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
    if any(pack.options for _, pack in packs):
        out.print("`cwm games GAME` explains a game's options.", style="dim")


def _describe(pack: Pack, address: str) -> None:
    settings = pack.settings
    out.print(plain(f"{pack.label}: {settings.description or ''}".removesuffix(": ")), style="bold")
    out.print(_heading(pack))
    if pack.cooperative:
        out.print(f"Co-operative: won with a return above {settings.win_above or 0:g}")
    elif len(pack.teams) < pack.players:
        out.print(f"Teams: {' against '.join('+'.join(map(str, team)) for team in pack.teams)}")
    if settings.turn_cap:
        out.print(f"Turn cap: {settings.turn_cap:,} moves, by all players together")
    out.print(plain(f"Network: {_network(pack)}"), soft_wrap=True)
    if not settings.options:
        out.print("It has no options.")
        return
    table = Table("option", "value", "can be", "meaning", box=None, pad_edge=False)
    for name, option in settings.options.items():
        table.add_row(
            name, spell(pack.options[name]), option.choices, plain(option.description or "")
        )
    out.print()
    print_trimmed(table)
    name, value = next(iter(pack.options.items()))
    example = shlex.quote(f"{address}:{name}={spell(value)}")
    out.print(plain(f"\nSet them after a colon: cwm play {example}"), style="dim", soft_wrap=True)


def _network(pack: Pack) -> str:
    from cwm.game.network import network_of  # it loads NumPy, which the plain list does without

    try:
        network = network_of(pack)
    except ModelError as error:
        return str(error)
    if network is None:
        return "none. `cwm train` makes one."
    schooling = network.schooling
    return f"from {schooling.games:,} games of self-play, in {schooling.seconds:,.0f} s"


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
    from cwm.game.network import network_problem

    return {
        "name": name,
        "players": pack.players,
        "information": pack.information,
        "tier": pack.tier,
        "description": pack.settings.description,
        "bundled": pack.bundled,
        "path": str(pack.path),
        "options": {
            key: option.model_dump(exclude_none=True) | {"value": pack.options[key]}
            for key, option in (pack.settings.options or {}).items()
        },
        "teams": pack.teams,
        "cooperative": pack.cooperative,
        "turn_cap": pack.settings.turn_cap,
        "network": bool(pack.network) and not network_problem(pack),
    }
