"""Possible worlds, and the steps of a view that they must agree with."""

import json
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from cwm.game.contract import CHANCE, TERMINAL, Model, Observation, State, chance_probabilities

Item = TypeVar("Item")


class World(NamedTuple):
    state: State
    history: tuple[str, ...]
    weight: float


class Sighting(NamedTuple):
    """One step of a view: the action if the player knows it, and what the player saw next."""

    action: str | None
    observation: Observation


class Witness:
    """A model as one player experiences it. Others are assumed to move uniformly at random."""

    def __init__(self, model: Model, player: int, *, hidden: bool = True) -> None:
        self.model = model
        self.player = player
        self.hidden = hidden

    def options(self, state: State, action: str | None) -> dict[str, float]:
        """The odds of each action that can follow `state`, given the one that the player knows."""
        mover = self.model.get_current_player(state)
        if mover == TERMINAL or (self.hidden and (mover == self.player) != (action is not None)):
            return {}
        if action is not None:
            return {action: 1.0} if action in self.model.get_legal_actions(state) else {}
        if mover == CHANCE:
            return {a: p for a, p in chance_probabilities(self.model, state).items() if p > 0}
        legal = self.model.get_legal_actions(state)
        return {a: 1 / len(legal) for a in legal}

    def observe(self, state: State) -> Observation:
        """The observation as it would arrive in a view, through JSON."""
        seen: Observation = json.loads(json.dumps(self.model.get_observations(state)[self.player]))
        return seen

    def sees(self, state: State, observation: Observation) -> bool:
        seen = self.model.get_observations(state)[self.player]
        return seen == observation or bool(json.loads(json.dumps(seen)) == observation)

    def replay(self, history: Sequence[str], sightings: Sequence[Sighting]) -> State | None:
        """The state after `history`, or None unless it gives exactly these sightings."""
        if len(history) != len(sightings):
            return None
        state = self.model.get_initial_state()
        for action, sighting in zip(history, sightings, strict=True):
            if action not in self.options(state, sighting.action):
                return None
            state = self.model.apply_action(state, action)
            if not self.sees(state, sighting.observation):
                return None
        return state


def sightings_of(view: Sequence[Sequence[Any]]) -> list[Sighting]:
    return [Sighting(view[i][1], view[i + 1][0]) for i in range(len(view) - 1)]


def differences(first: Any, second: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Where two JSON values differ: a path, and what each holds there."""
    if isinstance(first, dict) and isinstance(second, dict):
        for key in first | second:
            yield from differences(first.get(key), second.get(key), f"{path}[{key!r}]")
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        for index, pair in enumerate(zip(first, second, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif first != second:
        yield path, first, second


def draw_evenly(
    items: Sequence[Item], weights: Sequence[float], count: int, rng: random.Random
) -> list[Item]:
    """`count` draws by weight, as close to the expected numbers as whole numbers allow."""
    stride = sum(weights) / count
    drawn: list[Item] = []
    reach = rng.random() * stride
    order = rng.sample(range(len(items)), len(items))
    for index in order:
        reach -= weights[index]
        while reach < 0 and len(drawn) < count:
            drawn.append(items[index])
            reach += stride
    rng.shuffle(drawn)
    return drawn
