"""Watch a pipe for a moment before sleeping on it, since waking costs more than a short call."""

import select
from time import perf_counter

WATCH_SECONDS = 200e-6
LONGEST_REST = 512  # waits


class Lookout:
    """Rests for longer after each watch in vain, as when the other side is slow or has no core."""

    def __init__(self, descriptor: int) -> None:
        self._resting = self._rest = 0
        self._ready = None
        if hasattr(select, "poll"):  # Windows has none
            poller = select.poll()
            poller.register(descriptor, select.POLLIN)
            self._ready = poller.poll

    def watch(self) -> None:
        """Return once there is something to read, or else soon."""
        if self._resting or not (ready := self._ready):
            self._resting -= 1
            return
        if ready(0):  # as it often is on a shared core, so this is no reason to rest less
            return
        deadline = perf_counter() + WATCH_SECONDS
        while not ready(0):
            if perf_counter() > deadline:
                self._resting = self._rest
                self._rest = min(2 * self._rest + 1, LONGEST_REST)
                return
        self._rest //= 2
