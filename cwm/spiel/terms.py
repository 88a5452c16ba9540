"""What OpenSpiel is told about a game and a search. Plain data, so that it can be sent."""

from dataclasses import dataclass

from cwm.game.limits import MAX_GAME_LENGTH, MAX_LEGAL_ACTIONS

FEWEST_SIMULATIONS = 2  # the first one only expands the root
UNLIMITED = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class Outline:
    """What OpenSpiel has to know of a game in advance."""

    name: str
    players: int
    perfect: bool
    min_return: float
    max_return: float
    zero_sum: bool = False
    chance: bool = True
    max_length: int = MAX_GAME_LENGTH
    max_actions: int = MAX_LEGAL_ACTIONS
    turn_cap: int | None = None  # the players' decisions after which the game ends


@dataclass(frozen=True, kw_only=True)
class Budget:
    """`seconds`, if given, replaces `simulations`."""

    simulations: int = 1000
    seconds: float | None = None
    rollouts: int = 1
    solver: bool = True
    repeatable: bool = True  # the same seed and `simulations` must give the same move

    @property
    def limit(self) -> int:
        return UNLIMITED if self.seconds else max(self.simulations, FEWEST_SIMULATIONS)
