"""`tournament.json`: what the games in a folder were played with, so that none are mixed in."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from cwm.agents import python
from cwm.agents.specs import AgentSpec, parse_spec
from cwm.arena.scoring.tally import Tally
from cwm.arena.tables.schedule import Conditions, Entrant
from cwm.arena.tournament.definition import Customs, Definition
from cwm.errors import InputError
from cwm.game.code import Options
from cwm.game.files import parse, read_text
from cwm.game.pack import Pack
from cwm.game.settings import Settings, Teams
from cwm.referees.source import referee_caveats

MAX_MANIFEST_BYTES = 50_000_000
CUSTOMS = Customs(mixed_seating=True, networks=True)  # of a new folder


class AgentEntry(BaseModel):
    spec: str
    pack: str  # the digest of the pack that it thinks with
    source: str | None = None  # the digest of a `py:` agent's module


class GameEntry(BaseModel):
    """With all that scoring needs, since a game's results outlast its place in the definition."""

    pack: str
    options: Options = {}
    teams: Teams | None = None  # if the game states any
    win_above: float | None = None
    caveats: list[str] = []
    agents: dict[str, AgentEntry] = {}


class Manifest(BaseModel):
    format: Literal[1]
    title: str
    conditions: Conditions
    customs: Customs = Customs(mixed_seating=False, networks=False)  # of a folder that states none
    games: dict[str, GameEntry] = {}  # by label

    def scoring(self, label: str, players: int) -> Pack:
        """A pack with no code, which tells how the game is won."""
        entry = self.games.get(label) or GameEntry(pack="")
        settings = Settings(
            format=1,
            name="scoring",
            players=players,
            information="perfect",
            teams=entry.teams,
            win_above=entry.win_above,
        )
        return Pack(settings, rules="", parts={})


def read_manifest(path: Path) -> Manifest:
    try:
        data = json.loads(read_text(path, limit=MAX_MANIFEST_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    return parse(Manifest, data, path)


def manifest_of(definition: Definition) -> Manifest:
    manifest = Manifest(
        format=1,
        title=definition.title,
        conditions=definition.conditions,
        customs=definition.customs,
    )
    for pairing in definition.pairings:
        if (pack := pairing.pack).label not in manifest.games:
            manifest.games[pack.label] = GameEntry(
                pack=pack.digest,
                options=pack.options,
                teams=pack.teams if pack.cooperative or len(pack.teams) < pack.players else None,
                win_above=pack.settings.win_above,
                caveats=referee_caveats(pack),
            )
        agents = manifest.games[pack.label].agents
        agents |= {e.name: _entry(e) for e in pairing.entrants if e.name not in agents}
    return manifest


def merge(old: Manifest, new: Manifest, tally: Tally, folder: Path) -> Manifest:
    """`new`, with all of `old` that has results. Refuses a change to any of that."""

    def refuse(change: str, remedy: str = "Undo the change") -> InputError:
        return InputError(
            f"{folder} holds games that cannot be mixed with these: {change}."
            f" {remedy}, or choose another --out."
        )

    if tally.by_game:
        for key, before in old.conditions:
            if (now := getattr(new.conditions, key)) != before:
                raise refuse(f"{key} was {before} and is now {now}")
    merged = new.model_copy(deep=True)
    for game, played in old.games.items():
        if game not in tally.by_game:
            continue
        entry = merged.games.setdefault(game, played)
        if entry.pack != played.pack:
            raise refuse(f"the pack of {game} has changed")
        for name, agent in played.agents.items():
            if name in tally.by_game[game].seats and (
                change := _change(agent, entry.agents.setdefault(name, agent))
            ):
                raise refuse(f"in {game}, agent {name!r} {change}", "Give it a new name=")
    return merged


def _entry(entrant: Entrant) -> AgentEntry:
    spec = entrant.source
    assert isinstance(spec, AgentSpec)
    source = python.source_digest(spec.options) if spec.kind == "py" else None
    return AgentEntry(spec=spec.text, pack=entrant.pack.digest, source=source)


def _change(old: AgentEntry, new: AgentEntry) -> str | None:
    before, now = parse_spec(old.spec), parse_spec(new.spec)
    if (before.kind, before.options) != (now.kind, now.options):
        return f"was {old.spec} and is now {new.spec}"
    if old.pack != new.pack:
        return "has a changed pack"
    return "has changed code" if old.source != new.source else None
