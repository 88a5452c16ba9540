"""Worlds to search: from a pack's own inference if that works, else from the generic beliefs."""

import random
import time
from typing import Any

from cwm.game.contract import Model, State, View
from cwm.worker.beliefs.filter import Beliefs
from cwm.worker.beliefs.worlds import Witness, World, draw_evenly, sightings_of

TOLERATED_FAILURES = 3
REPLAYED_STEPS = 4000  # a decision's budget for checking histories


class Sampler:
    def __init__(self, model: Model, inference: Any, player: int, *, hidden: bool) -> None:
        self._witness = Witness(model, player, hidden=hidden)
        self._inference = inference
        self._beliefs = Beliefs(model, player, hidden=hidden)
        self.mismatch: str | None = None
        self.inference_failure: str | None = None

    def states(self, view: View, count: int, rng: random.Random, deadline: float) -> list[State]:
        """Up to `count` equally likely states, and at least one."""
        if hasattr(self._inference, "resample_state"):
            worlds = self._proposed(self._state, view, count, rng, deadline)
        else:
            affordable = min(count, max(8, REPLAYED_STEPS // len(view)))
            worlds = self._proposed(self._history, view, affordable, rng, deadline)
        return [world.state for world in worlds or self._generic(view, count, rng)]

    def histories(self, view: View, count: int, rng: random.Random) -> list[list[str]]:
        worlds = self._proposed(self._history, view, count, rng, float("inf"))
        worlds = worlds or self._generic(view, count, rng)
        return [list(worlds[i % len(worlds)].history) for i in range(count)]

    def _generic(self, view: View, count: int, rng: random.Random) -> list[World]:
        self._beliefs.update(view, rng)
        self.mismatch = self._beliefs.mismatch
        worlds = self._beliefs.worlds
        if len(worlds) == 1:
            return worlds
        return draw_evenly(worlds, [world.weight for world in worlds], count, rng)

    def _proposed(
        self, propose: Any, view: View, count: int, rng: random.Random, deadline: float
    ) -> list[World]:
        """The proposals that fit the view. Too many that do not end the attempt."""
        self.mismatch = self.inference_failure = None
        worlds: list[World] = []
        failures = 0
        model, player = self._witness.model, self._witness.player
        while self._inference and len(worlds) < count:
            problem = "its world does not fit the view"
            try:
                world = propose(view, rng)
                fits = world is not None and model.get_current_player(world.state) == player
            except Exception as error:
                fits, problem = False, repr(error)[:200]
            if fits:
                worlds.append(world)
            elif (failures := failures + 1) > TOLERATED_FAILURES + len(worlds):
                self.inference_failure = None if worlds else problem
                break
            if worlds and time.perf_counter() > deadline:
                break
        return worlds

    def _state(self, view: View, rng: random.Random) -> World | None:
        state = self._inference.resample_state(view, self._witness.player, rng)
        return World(state, (), 1.0) if self._witness.sees(state, view[-1][0]) else None

    def _history(self, view: View, rng: random.Random) -> World | None:
        history = self._inference.resample_history(view, self._witness.player, rng)
        state = self._witness.replay(history, sightings_of(view))
        return None if state is None else World(state, tuple(history), 1.0)
