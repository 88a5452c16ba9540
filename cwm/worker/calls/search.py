"""What a search is asked for, and what it answers."""

from dataclasses import dataclass, field
from typing import Any

from cwm.game.contract import Tier
from cwm.game.weights import Weights
from cwm.worker.calls import COMPILE_SECONDS, Call, Reply

DEFAULT_SIMULATIONS = 1000


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """A search stops at whichever budget runs out first. Only simulation counts repeat."""

    simulations: int | None = None
    seconds: float | None = None
    rollouts: int = 1
    worlds: int = 256  # the most that are drawn for a move, where something is hidden
    threads: int = 1
    solver: bool = True  # back up exact values, and stop once the root has one
    reuse: bool = True  # keep the tree between the moves of a game
    exploration: float = 1.0  # in standard deviations of the simulations' returns
    hurry: bool = True  # stop early where there is only one move worth playing

    @property
    def simulation_limit(self) -> int:
        return self.simulations or (2**31 - 1 if self.seconds else DEFAULT_SIMULATIONS)


@dataclass(frozen=True)
class SearchResult:
    moves: list[tuple[str, int, float]]  # action, visits, rewards expected from here; best first
    simulations: int
    seconds: float
    tier: Tier
    mismatch: str | None = None
    processor_seconds: float = 0.0  # unlike `seconds`, not stretched by a busy machine
    notes: dict[str, int] = field(default_factory=dict)  # what went wrong on the way, how often
    fallback: str | None = None  # why the one move is random, if it is

    @property
    def action(self) -> str:
        return self.moves[0][0]

    @property
    def value(self) -> float:
        return self.moves[0][2]


@dataclass(frozen=True)
class Table:
    """What a worker must know of a game, beyond its code."""

    teams: list[list[int]]  # every seat is in one
    hidden: bool
    min_return: float | None = None
    max_return: float | None = None

    @property
    def players(self) -> int:
        return sum(map(len, self.teams))


@dataclass(frozen=True)
class News:
    """A seat's view: the first `keep` steps that the worker has, then `steps`."""

    player: int
    keep: int
    steps: list[Any]


class _SeatCall(Call[Reply]):
    served_by = "cwm.worker.seat"


@dataclass(frozen=True)
class Load(_SeatCall[None]):
    """Run the top levels of these parts, under a shorter time limit than compiling gets."""

    parts: list[str]


@dataclass(frozen=True)
class PreparePython(_SeatCall[None]):
    table: Table


@dataclass(frozen=True)
class PrepareCompiled(Call[dict[str, str]]):
    """Gives new machine code by name, to be handed to a later worker in `saved`."""

    served_by = "cwm.worker.compiled_seat"  # apart, since Numba is slow to load
    time_limit = COMPILE_SECONDS

    table: Table
    weights: Weights | None  # of the network that guides the search, if one does
    saved: dict[str, str]


@dataclass(frozen=True)
class Reserve(_SeatCall[None]):
    """Make room for searches with these options."""

    options: SearchOptions


@dataclass(frozen=True, kw_only=True)
class StartSearch(_SeatCall[SearchResult | None]):
    """None means that the search goes on, through `ResumeSearch`."""

    news: News
    options: SearchOptions
    seed: int
    legal: list[str] | None  # the referee's moves, if it shows them
    same_game: bool
    decisions_left: int | None


@dataclass(frozen=True)
class ResumeSearch(_SeatCall[SearchResult | None]):
    pass
