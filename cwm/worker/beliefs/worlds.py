"""Possible worlds, and the steps of a view that they must agree with."""

import json
import math
import random
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from cwm.game.contract import (
    CHANCE,
    TERMINAL,
    Model,
    Observation,
    State,
    View,
    chance_probabilities,
)
from cwm.worker.beliefs.clues import new_words

Item = TypeVar("Item")


@dataclass(slots=True, eq=False, repr=False)
class World:
    """A state, linked to the worlds that it came through."""

    state: State
    parent: "World | None" = None
    action: str = ""
    odds: float = 1.0  # of that action
    weight: float = 1.0

    def line(self, steps: float = math.inf) -> list["World"]:
        """The worlds from the first, or from `steps` actions ago, to this one."""
        line = [self]
        while (parent := line[-1].parent) and len(line) <= steps:
            line.append(parent)
        return line[::-1]

    @property
    def history(self) -> tuple[str, ...]:
        return tuple(world.action for world in self.line()[1:])


class Sighting(NamedTuple):
    """One step of a view: the action if the player knows it, and what the player saw next."""

    action: str | None
    observation: Observation


class Trail:
    """The sightings of one player's view, which grows from move to move."""

    def __init__(self) -> None:
        self.start: Observation = {}
        self.sightings: list[Sighting] = []

    def see(self, view: View, keep: int = 0) -> bool:
        """Take in a view whose first `keep` steps are unchanged. True if it extends the last."""
        same = max(0, min(keep - 1, len(self.sightings)))
        news = sightings_of(view[same:])
        extends = news[: len(self.sightings) - same] == self.sightings[same:]
        self.start = view[0][0]
        self.sightings[same:] = news
        return extends

    def clues(self, step: int) -> frozenset[str]:
        before = self.sightings[step - 1].observation if step else self.start
        return new_words(before, self.sightings[step].observation)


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
        if mover == CHANCE and hasattr(self.model, "get_chance_probabilities"):
            return {a: p for a, p in chance_probabilities(self.model, state).items() if p > 0}
        legal = self.model.get_legal_actions(state)
        return dict.fromkeys(legal, 1 / len(legal)) if legal else {}

    def observe(self, state: State) -> Observation:
        """The observation as it would arrive in a view, through JSON."""
        seen: Observation = json.loads(json.dumps(self.model.get_observations(state)[self.player]))
        return seen

    def sees(self, state: State, observation: Observation) -> bool:
        seen = self.model.get_observations(state)[self.player]
        return seen == observation or bool(json.loads(json.dumps(seen)) == observation)

    def to_move(self, state: State) -> bool:
        return self.model.get_current_player(state) == self.player

    def after(self, world: World, action: str, odds: float, sighting: Sighting) -> World | None:
        """The world that `action` leads to, if it looks as the sighting does."""
        state = self.model.apply_action(world.state, action)
        return World(state, world, action, odds) if self.sees(state, sighting.observation) else None

    def replay(self, history: Sequence[str], sightings: Sequence[Sighting]) -> World | None:
        """The world after `history`, or None unless it gives exactly these sightings."""
        if len(history) != len(sightings):
            return None
        world = World(self.model.get_initial_state())
        for action, sighting in zip(history, sightings, strict=True):
            odds = self.options(world.state, sighting.action).get(action)
            if not odds or not (following := self.after(world, action, odds, sighting)):
                return None
            world = following
        return world


def listing_cost(options: Sized) -> float:
    return 0.5 + len(options) / 40


def sightings_of(view: Sequence[Sequence[Any]]) -> list[Sighting]:
    return [Sighting(view[i][1], view[i + 1][0]) for i in range(len(view) - 1)]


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
