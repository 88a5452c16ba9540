"""What an agent is given and what it answers."""

from dataclasses import dataclass, field
from typing import Protocol

from cwm.errors import CwmError
from cwm.game.calls import Call
from cwm.game.contract import Observation, Tier, View


@dataclass(frozen=True, kw_only=True)
class Turn:
    """All that an agent may know when it has to move."""

    player: int
    view: View
    legal_actions: list[str] | None  # None under the paper's protocol
    seed: int  # for this move; unrelated to the seed that deals
    game_id: str = ""  # the same for every turn of one game
    decisions_left: int | None = None  # by all players, this one included, if the game has a cap

    @property
    def observation(self) -> Observation:
        return self.view[-1][0]


@dataclass(frozen=True)
class Decision:
    """A move, with what the agent can say about it."""

    action: str
    value: float | None = None  # the rewards that it expects from here on
    simulations: int = 0
    seconds: float = 0.0  # spent searching
    tokens: int = 0
    tier: Tier | None = None
    mismatch: str | None = None  # how the agent's model disagreed with what it saw
    fallback: str | None = None  # why the move is random or a stand-in's, if something failed
    notes: tuple[str, ...] = ()  # what else went wrong on the way, each a short fixed sentence
    calls: tuple[Call, ...] = field(default=(), compare=False, repr=False)  # of an `llm:` player


class Agent(Protocol):
    """A player. It may also have `prepare()`, called off the clock, and `close()`."""

    def act(self, turn: Turn) -> str | Decision: ...


class ForfeitError(CwmError):
    """The agent gives up the game."""

    calls: tuple[Call, ...] = ()

    def __init__(self, reason: str, tokens: int = 0) -> None:
        super().__init__(reason)
        self.tokens = tokens


class VoidGameError(CwmError):
    """Something outside the game failed, such as an LLM's provider. It counts for nobody."""

    calls: tuple[Call, ...] = ()
