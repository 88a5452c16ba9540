"""What a table is asked to do for an analysis. Each order holds its pack, so it can go anywhere."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from cwm.analysis.games.families import Family
from cwm.game.pack import Pack

RANDOM = 0  # the simulations of a player that does not search

Mode = Literal["barred", "always"]


@dataclass(frozen=True)
class Restriction:
    """These seats never take a move of the family, or always do, wherever they have the choice."""

    family: Family
    mode: Mode
    seats: tuple[int, ...]

    def allowed(self, seat: int, legal: list[str]) -> list[str]:
        wanted = self.mode == "always"
        kept = [move for move in legal if self.family.holds(move) == wanted]
        return kept if kept and seat in self.seats else legal


@dataclass(frozen=True)
class Assignment:
    """One game."""

    id: str
    seed: int
    levels: tuple[int, ...]  # each seat's simulations a move
    by_policy: bool = False  # follow the equilibrium, where the game is solved
    start: tuple[str, ...] = ()  # its first actions
    restriction: Restriction | None = None
    traced: bool = False


class Trace(BaseModel):
    """What a record of skilled or random play holds under `playtest`, for each decision."""

    menus: list[list[str]]  # each distinct list of legal moves
    offered: list[int]  # an index into `menus`
    expected: list[float | None]  # the return that the mover's team expected, if it searched
    shortfalls: list[list[float | None]]  # how far below the best it valued each legal move


@dataclass(frozen=True)
class Play:
    """Gives a record for each game that ends within `seconds`. With no games, it gets ready."""

    pack: Pack
    solved: bool
    games: list[Assignment]
    seconds: float


@dataclass(frozen=True)
class Survey:
    """Gives a `Pace`, unless a random game takes longer than `seconds`."""

    pack: Pack
    seconds: float


class Pace(BaseModel):
    seconds: float  # that the survey took
    game_seconds: float  # of a random game
    choices: int  # its decisions among several moves
    width: float  # the mean number of those moves
    speed: float  # simulations a second


@dataclass(frozen=True)
class Train:
    """Gives a `Lesson`. It starts from the network `start`, if that fits."""

    pack: Pack
    start: bytes | None
    work: float  # processor seconds
    threads: int
    seconds: float  # at most, on a busy machine


class Lesson(BaseModel):
    network: str | None = None  # in Base64
    problem: str | None = None
