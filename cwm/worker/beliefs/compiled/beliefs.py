"""Worlds drawn on the kernel, within a budget."""

import random
import time

from cwm.worker.beliefs.budget import Budget, Work
from cwm.worker.beliefs.compiled.arrays import MOST_WORLDS
from cwm.worker.beliefs.compiled.line import Line
from cwm.worker.beliefs.compiled.walker import Walker
from cwm.worker.beliefs.stand_ins import StandIns
from cwm.worker.beliefs.worlds import Trail, Witness, World

PICKS_PER_WORLD = 60  # changes to try, if the time allows
FEWEST_PICKS = 2000  # likewise
REPLAYED_STEPS = 20_000
BATCHES = 8  # between looks at the clock. The first only leads away from the line
WALK_UNTIL = 0.8  # of a timed budget
LEAST_WALK = 0.1  # of it, however long following the view has taken
ENOUGH_SECONDS = 0.005  # past these, only that least share is taken from the search


class CompiledBeliefs:
    """One seat's worlds through one game, against opponents who move uniformly at random."""

    def __init__(self, walker: Walker, witness: Witness, trail: Trail) -> None:
        self._walker = walker
        self._rng = random.Random(0)
        self._line = Line(walker, witness, trail, self._rng)
        self._stand_ins = StandIns(witness, trail, self._rng)
        self._work: Work[None] | None = None

    def draw(self, count: int, rng: random.Random, budget: Budget) -> list[list[int]]:
        """Up to `count` encoded worlds, or none if the budget ends first: the next draw goes on."""
        self._rng.seed(rng.getrandbits(64))
        self._walker.new_move(rng.getrandbits(62))
        work, self._work = self._work or self._line.follow(), None
        if not budget.run(work, needed=True):
            self._work = work
            return []
        return self._walk(min(count, MOST_WORLDS), budget)

    def in_model(self, count: int, rng: random.Random, budget: Budget) -> list[World]:
        """As `draw`, but the model replays each history, so a long game gives fewer."""
        if not self.draw(1, rng, budget):
            return []
        worlds = []
        for _ in range(min(count, max(32, REPLAYED_STEPS // (self._line.steps + 1)))):
            self._walker.sample(FEWEST_PICKS // 4, 0)
            worlds.append(self._line.wandered())
        return worlds

    def moves(self, world: list[int]) -> list[str]:
        return self._walker.moves(world)

    def stand_ins(self, budget: Budget) -> list[World]:
        return self._stand_ins.of([self._line.last], self._line.steps, budget, True)

    def _walk(self, count: int, budget: Budget) -> list[list[int]]:
        most = max(PICKS_PER_WORLD * count, FEWEST_PICKS) // BATCHES
        picks, walked = min(most, 100) if budget.timed else most, 0
        seconds, began = _seconds_to_walk(budget), time.perf_counter()
        worlds = self._walker.sample(picks, 0)
        for batch in range(BATCHES):
            walked += picks
            if budget.timed:
                spent = max(time.perf_counter() - began, 1e-6)
                affordable = walked * (seconds - spent) / spent / (BATCHES - batch)
                picks = int(max(1, min(affordable, most)))
            due = count * batch // (BATCHES - 1) - len(worlds)
            worlds += self._walker.sample(picks, min(due, picks))
        return worlds


def _seconds_to_walk(budget: Budget) -> float:
    return max(min(budget.seconds_left(WALK_UNTIL), ENOUGH_SECONDS), LEAST_WALK * budget.seconds)
