"""Who plays which game, in which seat, on which deal."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from cwm.agents.protocol import Agent
from cwm.agents.specs import AgentSpec, pack_for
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

    @cached_property
    def id(self) -> str:
        return f"{self.pack.name}-{cache.digest([entrant.name for entrant in self.entrants])[:12]}"

    def game_id(self, number: int) -> str:
        return f"{self.id}-{number + 1}"

    def deal_seed(self, number: int) -> int:
        """The same for every pairing, so that all agents are measured on the same deals."""
        return derive_seed(self.conditions.seed, self.pack.name, number // self.pack.players)

    def seating(self, number: int) -> list[int]:
        """For each seat, the index of the entrant who takes it."""
        players = self.pack.players
        return [(seat - number) % players for seat in range(players)]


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


def lineups(entrants: Sequence[Entrant], players: int) -> Iterator[tuple[Entrant, ...]]:
    """Every table of a round robin. With more seats than entrants, some take several seats."""
    ordered = sorted(entrants, key=lambda entrant: entrant.name)
    if len(ordered) >= players:
        yield from itertools.combinations(ordered, players)
        return
    for first in range(len(ordered) if players % len(ordered) else 1):
        yield tuple(ordered[(first + seat) % len(ordered)] for seat in range(players))
