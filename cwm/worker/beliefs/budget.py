"""What drawing worlds may cost for one move."""

import math
import time
from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")
# A computation that yields what it has just spent, so that it can be paused and taken up again.
# The unit is about one action applied and observed by the model.
Work = Generator[float, None, Result]

UNTIMED_WORK = 40_000
GRACE = 100  # always allowed, so that a busy machine does not cost a small game its exact worlds
OVERTIME = 2.5  # how far the time stretches while no world fits the view
_USUAL_SECONDS = 25e-6  # for one unit, until some have been timed


class Budget:
    """A time, or else a count of work, which makes seeded runs repeat."""

    def __init__(self, seconds: float = math.inf, work: float = UNTIMED_WORK) -> None:
        self.timed = seconds < math.inf
        self.spent = 0.0
        self.seconds = seconds
        self._work = math.inf if self.timed else work
        self._began = time.perf_counter()

    def left(self) -> float:
        """About how much more work fits in."""
        if not self.timed:
            return self._work - self.spent
        elapsed = time.perf_counter() - self._began
        pace = (elapsed + GRACE * _USUAL_SECONDS) / (self.spent + GRACE)
        return (self.seconds - elapsed) / pace

    def seconds_left(self, share: float) -> float:
        """Until this share of the time has gone."""
        return self._began + share * self.seconds - time.perf_counter()

    def over(self, stretch: float = 1.0) -> bool:
        if not self.timed:
            return self.spent >= self._work
        return time.perf_counter() - self._began >= stretch * self.seconds

    def run(self, work: Work[None], *, needed: bool = False) -> bool:
        """Go on with `work` while the budget lasts, or into overtime if `needed`. True if done."""
        grace, stretch = (self.spent + GRACE, OVERTIME) if needed else (0.0, 1.0)
        while self.spent < grace or not self.over(stretch):
            if (cost := next(work, None)) is None:
                return True
            self.spent += cost
        return False
