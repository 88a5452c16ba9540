"""What every game offers, whether a world model, a referee or OpenSpiel behind its adapter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

CHANCE = -1
TERMINAL = -4

State = Any
Observation = dict[str, Any]
# One pair per state so far: what I saw, and the action that followed if I know it.
View = list[tuple[Observation, str | None]]
Information = Literal["perfect", "imperfect"]
Tier = Literal["compiled", "python"]

REQUIRED_FUNCTIONS = (
    "get_initial_state",
    "get_current_player",
    "get_legal_actions",
    "apply_action",
    "get_rewards",
    "get_observations",
)


class Model(Protocol):
    """What a `model.py` must have. It may add `get_chance_probabilities`, `render`, `describe`."""

    def get_initial_state(self) -> State: ...
    def get_current_player(self, state: State) -> int: ...
    def get_legal_actions(self, state: State) -> list[str]: ...
    def apply_action(self, state: State, action: str) -> State: ...
    def get_rewards(self, state: State) -> list[float]: ...
    def get_observations(self, state: State) -> list[Observation]: ...


def chance_probabilities(model: Model, state: State) -> dict[str, float]:
    """The odds at a chance node: the model's own, or uniform if it states none."""
    if stated := getattr(model, "get_chance_probabilities", None):
        odds: dict[str, float] = stated(state)
        return odds
    outcomes = model.get_legal_actions(state)
    return {outcome: 1 / len(outcomes) for outcome in outcomes}


@dataclass(frozen=True, slots=True)
class Position:
    """All that the contract says about one state. Treat its contents as read-only."""

    player: int
    legal_actions: list[str]  # sorted
    chance_probabilities: dict[str, float] | None  # None unless chance moves
    observations: list[Observation]
    rewards: list[float]  # earned by the action that led here

    @property
    def terminal(self) -> bool:
        return self.player == TERMINAL


class Engine(Protocol):
    """A game addressed by move lists, so that states stay with the code that made them.

    Asking for a list that shares a prefix with the previous one costs only the new moves.
    A fault in the game's code raises `ModelError`, and an illegal move `IllegalActionError`.
    """

    def position(self, actions: Sequence[str]) -> Position:
        """The position after `actions`."""

    def positions(self, actions: Sequence[str]) -> list[Position]:
        """The first position and the one after each action."""

    def step(self, before: Position, actions: Sequence[str]) -> Position:
        """As `position`, but told the position before the last action, so it reads no others."""

    def render(self, observation: Observation) -> str:
        """A board for people. The text is untrusted."""

    def close(self) -> None: ...


def view_of(
    positions: Sequence[Position], actions: Sequence[str], player: int, information: Information
) -> View:
    """What `player` knows after `actions`, given the `len(actions) + 1` positions they pass."""
    view: View = [
        (
            position.observations[player],
            action if information == "perfect" or position.player == player else None,
        )
        for position, action in zip(positions, actions, strict=False)
    ]
    view.append((positions[len(actions)].observations[player], None))
    return view


def shared_prefix(first: Sequence[object], second: Sequence[object]) -> int:
    """How many leading items two sequences have in common."""
    length = min(len(first), len(second))
    if length and first[: length - 1] == second[: length - 1]:  # a view's last pair often changes
        return length - (first[length - 1] != second[length - 1])
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), length)
