"""What a tournament consists of, from a TOML file or from the same keys in a dict."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from cwm.agents.specs import AgentSpec, parse_spec
from cwm.arena.tables.schedule import (
    DEFAULT_GAMES,
    MAX_GAMES,
    Conditions,
    Entrant,
    Pairing,
    lineups,
)
from cwm.errors import InputError, unknown
from cwm.game.code import Part
from cwm.game.files import parse, read_toml
from cwm.game.pack import Pack
from cwm.game.store import known_games, load_pack, split_options

MAX_AGENTS = 64
MAX_PAIRINGS = 100_000


class Customs(BaseModel):
    """How a folder's games are played, beyond what its definition says. It keeps them for good."""

    model_config = ConfigDict(frozen=True)

    mixed_seating: bool  # otherwise seats only rotate
    networks: bool

    def pack(self, pack: Pack) -> Pack:
        return pack if self.networks else pack.without(Part.FEATURES)


class _Game(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    games: int | None = Field(default=None, ge=1, le=MAX_GAMES)
    agents: list[str] = []  # each replaces the tournament's agent of the same name


class _File(Conditions):
    format: Literal[1]
    title: str = Field(default="Tournament", max_length=200)
    games: int = Field(default=DEFAULT_GAMES, ge=1, le=MAX_GAMES)
    agents: list[str] = Field(min_length=1, max_length=MAX_AGENTS)
    game: list[Any] = Field(min_length=1)


@dataclass(frozen=True)
class Definition:
    title: str
    conditions: Conditions
    customs: Customs
    pairings: list[Pairing]


def read_definition(file: Path | None, settings: Mapping[str, Any], customs: Customs) -> Definition:
    """The tournament in `file`, with `settings` in place of its top-level keys."""
    source = file or "The tournament"
    data = parse(_File, {**(read_toml(file) if file else {"format": 1}), **settings}, source)
    conditions = Conditions(seed=data.seed, protocol=data.protocol, move_time=data.move_time)
    folder = file.parent if file else Path()
    common = _by_name(data.agents, folder)
    pairings: list[Pairing] = []
    for entry in data.game:
        game = parse(_Game, {"name": entry} if isinstance(entry, str) else entry, source)
        pack = customs.pack(load_pack(_beside(folder, game.name)))
        if any(pairing.pack.label == pack.label for pairing in pairings):
            raise InputError(
                f"Two games are named {pack.label!r}. To let another pack's model play it,"
                " enter an agent such as cwm:pack=FOLDER,name=other."
            )
        own = _by_name(game.agents, folder)
        for name in own.keys() - common.keys():
            problem = unknown("agent name", name, common)
            raise InputError(f"{source}, game {pack.label}: {problem} Set it with name=NAME.")
        entrants = [Entrant.of(spec, pack) for spec in (common | own).values()]
        entrants = [replace(entrant, pack=customs.pack(entrant.pack)) for entrant in entrants]
        if len(entrants) < min(2, len(pack.teams)):
            raise InputError(f"A tournament of {pack.label} needs at least two agents.")
        games = game.games or data.games
        for lineup in lineups(entrants, pack):
            pairings.append(Pairing(pack, lineup, games, conditions, customs.mixed_seating))
            if len(pairings) > MAX_PAIRINGS:
                raise InputError(f"That is over {MAX_PAIRINGS:,} pairings. Enter fewer agents.")
    return Definition(data.title, conditions, customs, pairings)


def _by_name(texts: Iterable[str], folder: Path) -> dict[str, AgentSpec]:
    specs: dict[str, AgentSpec] = {}
    for spec in map(parse_spec, texts):
        if spec.name in specs:
            raise InputError(f"Two agents are named {spec.name!r}. Give one the option name=OTHER.")
        specs[spec.name] = replace(spec, pack=spec.pack and _beside(folder, spec.pack))
    return specs


def _beside(folder: Path, game: str) -> str:
    """A path in a file is relative to that file, if a pack is there."""
    beside, name = folder / game, split_options(game)[0]
    if name not in known_games() and Path(split_options(beside)[0], "game.toml").is_file():
        return str(beside)
    return game
