"""Worlds from a pack's own inference.py, each checked against the view."""

import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from cwm.game.contract import View
from cwm.worker.beliefs.budget import Budget
from cwm.worker.beliefs.worlds import Trail, Witness, World

TOLERATED_FAILURES = 3
REPLAYED_STEPS = 4000  # for checking one decision's histories
WRONG_WORLD = "inference.py gave a world that does not fit the view"


class Inference:
    """Counts every call that fails or gives a wrong world."""

    def __init__(self, module: Any, witness: Witness, trail: Trail) -> None:
        self._module = module
        self._witness = witness
        self._trail = trail
        self._errors: dict[type, str] = {}
        self._faults: Counter[str] = Counter()

    def take_faults(self) -> Counter[str]:
        """What has gone wrong since this was last asked, and how often."""
        faults, self._faults = self._faults, Counter()
        return faults

    def states(self, view: View, count: int, rng: random.Random, budget: Budget) -> list[World]:
        """Worlds by the quicker of the two functions. They may lack their histories."""
        if hasattr(self._module, "resample_state"):
            return self._draw(self._state, view, count, rng, budget)
        count = min(count, max(8, REPLAYED_STEPS // len(view)))
        return self._draw(self._history, view, count, rng, budget)

    def _draw(
        self,
        propose: Callable[[View, random.Random], World | None],
        view: View,
        count: int,
        rng: random.Random,
        budget: Budget,
    ) -> list[World]:
        """The proposals that fit the view. Too many that do not end the attempt."""
        worlds: list[World] = []
        failures = 0
        while len(worlds) < count and failures <= TOLERATED_FAILURES + len(worlds):
            try:
                world = propose(view, rng)
                if world and self._witness.to_move(world.state):
                    worlds.append(world)
                else:
                    failures += 1
                    self._faults[WRONG_WORLD] += 1
            except Exception as error:
                failures += 1
                # One wording for each kind of error, or every call could make a note of its own.
                text = self._errors.setdefault(type(error), repr(error)[:120])
                self._faults[f"inference.py raised {text}"] += 1
            if budget.timed and budget.over():
                break
        return worlds

    def _state(self, view: View, rng: random.Random) -> World | None:
        state = self._module.resample_state(view, self._witness.player, rng)
        return World(state) if self._witness.sees(state, view[-1][0]) else None

    def _history(self, view: View, rng: random.Random) -> World | None:
        history = self._module.resample_history(view, self._witness.player, rng)
        return self._witness.replay(history, self._trail.sightings)
