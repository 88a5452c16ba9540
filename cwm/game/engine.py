"""Engines that remember the last line of play."""

import contextlib
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence

from cwm.errors import ModelError
from cwm.game.contract import Model, Observation, Position, State, shared_prefix
from cwm.game.position import describe


class IllegalActionError(ModelError):
    """A move list holds an action that the game does not allow at that point."""

    def __init__(self, index: int, action: str) -> None:
        super().__init__(index, action)
        self.index = index
        self.action = action

    def __str__(self) -> str:
        return f"Action {self.index + 1}, {self.action!r}, is not legal"


def spell_out(observation: Observation) -> str:
    """The board of a game that draws none: a line for each key."""
    lines = (f"{key}: {json.dumps(item, ensure_ascii=False)}" for key, item in observation.items())
    return "\n".join(lines)


class LineEngine(ABC):
    """An `Engine` that keeps the positions of one line and extends it on demand."""

    def __init__(self) -> None:
        self._actions: list[str] = []
        self._positions: list[Position] = []

    def position(self, actions: Sequence[str]) -> Position:
        self._reach(actions)
        return self._positions[len(actions)]

    def positions(self, actions: Sequence[str]) -> list[Position]:
        self._reach(actions)
        return self._positions[: len(actions) + 1]

    def step(self, before: Position, actions: Sequence[str]) -> Position:
        keep = len(actions) - 1
        # Each position is made once, so holding this very object shows that the line is the same.
        if keep >= len(self._positions) or self._positions[keep] is not before:
            return self.position(actions)
        if self._actions[keep : keep + 1] != [actions[keep]]:
            self._branch(keep, [actions[keep]])
        return self._positions[keep + 1]

    def _reach(self, actions: Sequence[str]) -> None:
        keep = shared_prefix(self._actions, actions)
        if keep < len(actions) or not self._positions:
            self._branch(keep, list(actions[keep:]))

    def _branch(self, keep: int, more: list[str]) -> None:
        """Make the line its first `keep` actions, and then `more`."""
        del self._actions[keep:], self._positions[keep + 1 :]
        self._extend(more)
        if (reached := len(self._actions)) < keep + len(more):
            raise IllegalActionError(reached, more[reached - keep])

    @abstractmethod
    def _extend(self, more: list[str]) -> None:
        """Add `more` to the line, up to their end or their first illegal one."""


class LocalEngine(LineEngine):
    """An engine over a model in this process: an OpenSpiel game, or a pack's code in a worker."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self._states: list[State] = []

    def state(self, actions: Sequence[str]) -> State:
        """The model's own state after `actions`."""
        self._reach(actions)
        return self._states[len(actions)]

    def steps(self, start: int, stop: int) -> list[tuple[State, str]]:
        """Some actions of the last line, each with the state that it was taken in."""
        return list(zip(self._states[start:stop], self._actions[start:stop], strict=True))

    def follow(self, keep: int, more: list[str], first: int) -> tuple[list[Position], State]:
        """Play the legal start of `more` after `keep` actions of the last line.

        Gives the positions from number `first` on, and the last one's state.
        """
        with contextlib.suppress(IllegalActionError):
            self._branch(keep, more)
        return self._positions[first:], self._states[-1]

    def render(self, observation: Observation) -> str:
        if render := getattr(self.model, "render", None):
            return str(render(observation))
        return spell_out(observation)

    def close(self) -> None:
        """Nothing is held but memory."""

    def _extend(self, more: list[str]) -> None:
        del self._states[len(self._positions) :]
        if not self._positions:
            self._push(self.model.get_initial_state())
        for action in more:
            if action not in self._positions[-1].legal_actions:
                return
            self._push(self.model.apply_action(self._states[-1], action))
            self._actions.append(action)

    def _push(self, state: State) -> None:
        self._positions.append(describe(self.model, state))
        self._states.append(state)
