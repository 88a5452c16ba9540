"""Waiting out a failure that may pass, in plain sight."""

import logging
import math
import random
import time
from collections.abc import Callable

from cwm.llm.failures import Failure
from cwm.llm.interrupts import POLL_SECONDS
from cwm.report.countdown import countdown

PAUSES = (1, 2, 4, 8, 10, 15, 20, 30)  # seconds, and the last from then on
SECOND = 1.0
# A server that has never been reached is more likely misnamed, or not started, than down.
FIRST_CONTACT_SECONDS = 30.0
# A request that fails after this long may have been charged for, so few of them are made.
LONG_REQUEST_SECONDS = 60.0
MAX_LONG_FAILURES = 4

logger = logging.getLogger("cwm.llm")


class Patience:
    """That of one call. `check` raises at a Ctrl-C."""

    def __init__(
        self, name: str, seconds: float, attempts: int | None, check: Callable[[], None]
    ) -> None:
        self.tries = 0
        self._name = name
        self._seconds = seconds
        self._attempts = attempts
        self._check = check
        self._waited = 0.0
        self._long_failures = 0

    def wait(self, failure: Failure, lasted: float, *, reached_before: bool) -> bool:
        """Pause before the next try. False if there should be none."""
        self.tries += 1
        self._long_failures += lasted >= LONG_REQUEST_SECONDS
        limit = self._seconds
        if failure.unreachable and not reached_before:
            limit = min(limit, FIRST_CONTACT_SECONDS)
        left, asked = limit - self._waited, failure.retry_after or 0.0
        if left <= asked or self.tries == self._attempts:
            return False
        if self._long_failures == MAX_LONG_FAILURES:
            return False
        # Spread out, so that parallel games do not all come back at once.
        usual = PAUSES[min(self.tries, len(PAUSES)) - 1] * random.uniform(0.8, 1.0)
        pause = min(left, max(asked, usual))
        logger.warning(
            "%s: %s. Waiting %s to try again, and up to %s in all.",
            self._name,
            failure.said.rstrip("."),
            duration(pause),
            duration(left),
        )
        self._count_down(pause, left)
        self._waited += pause
        return True

    @property
    def account(self) -> str:
        return f" in {self.tries} tries over {duration(self._waited)}" * (self.tries > 1)

    def _count_down(self, pause: float, left: float) -> None:
        start, shown = time.monotonic(), None
        try:
            while (gone := (time.monotonic() - start) / SECOND) < pause:
                self._check()
                if shown != (shown := duration(pause - gone)):
                    line = "Waiting for %s: next try in %s, giving up in %s."
                    countdown.warning(line, self._name, shown, duration(left - gone))
                time.sleep(POLL_SECONDS * SECOND)
        finally:
            countdown.warning("")


def duration(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return " ".join(
        [f"{minutes:,} min"] * bool(minutes) + [f"{rest} s"] * bool(rest or not minutes)
    )
