"""Who plays which game, in which seat, on which deal."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from cwm.agents.protocol import Agent
from cwm.agents.specs import AgentSpec, pack_for
from cwm.arena.tables.seating import seating, sides_of
from cwm.game import cache
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed

Protocol = Literal["standard", "paper"]
DEFAULT_GAMES = 10
DEFAULT_MOVE_TIME = 60.0
MAX_GAMES = 10_000_000
MAX_MOVE_TIME = 1_000_000


class Conditions(BaseModel):
    """The settings that all games of a match or a tournament share."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    seed: int = 0
    protocol: Protocol = "standard"
    move_time: float = Field(default=DEFAULT_MOVE_TIME, gt=0, le=MAX_MOVE_TIME)


@dataclass(frozen=True)
class Entrant:
    """An agent as entered for one game."""

    name: str
    source: AgentSpec | Agent  # an object can only play in this process
    pack: Pack  # what it thinks with

    @classmethod
    def of(cls, spec: AgentSpec, game: Pack) -> Self:
        return cls(spec.name, spec, pack_for(spec, game))


@dataclass(frozen=True)
class Pairing:
    """A series of games between the same entrants. Each deal is played once from every seat."""

    pack: Pack
    entrants: tuple[Entrant, ...]  # by seat, in the first game
    games: int
    conditions: Conditions
    mixed: bool = True  # the order round the table changes from deal to deal

    @cached_property
    def id(self) -> str:
        return f"{self.pack.label}-{cache.digest([entrant.name for entrant in self.entrants])[:12]}"

    def game_id(self, number: int) -> str:
        return f"{self.id}-{number + 1}"

    def deal_seed(self, number: int) -> int:
        """The same for every pairing and variant, so that all are measured on the same deals."""
        return derive_seed(self.conditions.seed, self.pack.name, number // self.pack.players)

    def seating(self, number: int) -> list[int]:
        """For each seat, the index of the entrant who takes it."""
        return seating(sides_of(self.pack.teams), number, mixed=self.mixed)


class Played:
    """Which game ids have a result, at a byte a game."""

    def __init__(self) -> None:
        self._flags: dict[str, bytearray] = {}

    def add(self, game_id: str) -> bool:
        """Note the game, and say whether it is new. Raises `ValueError` for a foreign id."""
        pairing, number = split_id(game_id)
        flags = self._flags.setdefault(pairing, bytearray())
        flags.extend(bytes(max(0, number + 1 - len(flags))))
        new, flags[number] = not flags[number], True
        return new

    def has(self, pairing: Pairing, number: int) -> bool:
        flags = self._flags.get(pairing.id, b"")
        return number < len(flags) and bool(flags[number])

    def missing(self, pairing: Pairing) -> int:
        return pairing.games - self._flags.get(pairing.id, b"").count(1, 0, pairing.games)


def split_id(game_id: str) -> tuple[str, int]:
    """The pairing's id and the game's number."""
    pairing, _, count = game_id.rpartition("-")
    if not 1 <= int(count) <= MAX_GAMES:
        raise ValueError(game_id)
    return pairing, int(count) - 1


def label_in(game_id: str) -> str:
    """The game and variant that an id belongs to."""
    return game_id.rsplit("-", 2)[0]


def lineups(entrants: Sequence[Entrant], pack: Pack) -> Iterator[tuple[Entrant, ...]]:
    """Every table of a round robin, by seat.

    Where equal teams meet, one entrant plays all of a team's seats, so that no result is a
    partner's. With more places than entrants, some take several.
    """
    sides = sides_of(pack.teams)
    places = [(seat,) for seat in range(pack.players)] if len(sides) == 1 else sides
    place_of = {seat: index for index, seats in enumerate(places) for seat in seats}
    ordered, count = sorted(entrants, key=lambda entrant: entrant.name), len(places)
    tables: Iterable[Sequence[Entrant]] = itertools.combinations(ordered, count)
    if len(ordered) < count:
        firsts = range(len(ordered) if count % len(ordered) else 1)
        tables = ([ordered[(first + n) % len(ordered)] for n in range(count)] for first in firsts)
    for table in tables:
        yield tuple(table[place_of[seat]] for seat in range(pack.players))
