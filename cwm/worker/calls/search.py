"""What a search is asked for, and what it answers."""

from dataclasses import dataclass

from cwm.game.contract import Tier

DEFAULT_SIMULATIONS = 1000


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """A search stops at whichever budget runs out first. Only simulation counts repeat."""

    simulations: int | None = None
    seconds: float | None = None
    rollouts: int = 1
    threads: int = 1
    solver: bool = True  # back up exact values, and stop once the root has one
    reuse: bool = True  # keep the tree between the moves of a game
    exploration: float = 1.0  # in standard deviations of the simulations' returns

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

    @property
    def action(self) -> str:
        return self.moves[0][0]

    @property
    def value(self) -> float:
        return self.moves[0][2]
