"""An analysis's orders on the tournament's pool, with the clock that `--seconds` sets."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from cwm.analysis.games.archive import Archive
from cwm.analysis.games.host import Host
from cwm.analysis.games.orders import Assignment, Play, Survey, Train
from cwm.analysis.games.sample import Sample
from cwm.arena.tables.pools import Pool
from cwm.arena.tables.runner import BATCH_SECONDS, MAX_VOIDS_IN_A_ROW
from cwm.arena.tables.table import BatchResult, Errand
from cwm.errors import CwmError

BEAT_SECONDS = 1.0  # between two reports of progress

Beat = Callable[[], None]

logger = logging.getLogger("cwm")


class Tables:
    def __init__(self, pool: Pool, beat: Beat) -> None:
        self._pool = pool
        self._beat = beat
        self._voids = 0
        self._batch = 1
        self.deadline = math.inf

    def each(self, orders: Sequence[Play | Survey | Train]) -> list[list[str]]:
        """The lines that each order gives. They run side by side, off the clock."""
        results: dict[int, list[str]] = {}
        waiting = deque(range(len(orders)))
        running: dict[Future[BatchResult], int] = {}
        while waiting or running:
            while waiting and len(running) < self._pool.capacity():
                number = waiting.popleft()
                running[self._pool.submit(Errand(Host, orders[number]))] = number
            for future in self._finished(list(running)):
                number = running.pop(future)
                if self._void(future.result()):
                    waiting.append(number)
                results[number] = future.result().lines
        return [results[number] for number in range(len(orders))]

    def start(self, sample: Sample, seconds: float) -> None:
        """Get every table ready for the sample's game, and then start the clock."""
        ready = Play(sample.pack, sample.solution is not None, [], math.inf)
        if sample.pack.tier == "compiled":
            self.each([ready])  # so that the others find its machine code
        self.each([ready] * self._pool.capacity())
        self._batch, self.deadline = 1, time.monotonic() + seconds

    def play(self, sample: Sample, archive: Archive, wave: Sequence[Assignment]) -> None:
        """Add the wave's games to the archive, as far as the time allows."""
        waiting = deque(task for task in wave if task.id not in archive.games)
        running: dict[Future[BatchResult], list[Assignment]] = {}
        tables = self._pool.capacity()
        while True:
            while waiting and len(running) < tables and (left := self._left()) > 0:
                size = max(1, min(self._batch, len(waiting) // tables))
                tasks = [waiting.popleft() for _ in range(size)]
                order = Play(sample.pack, sample.solution is not None, tasks, left)
                running[self._pool.submit(Errand(Host, order))] = tasks
            if not running:
                return
            for future in self._finished(list(running)):
                tasks, result = running.pop(future), future.result()
                archive.add(result.lines)
                if self._void(result):
                    waiting.extendleft(tasks)
                fitting = int(BATCH_SECONDS * len(result.lines) / max(result.seconds, 1e-6))
                self._batch = max(1, min(fitting, 2 * self._batch))

    def _left(self) -> float:
        return self.deadline - time.monotonic()

    def _finished(self, futures: list[Future[BatchResult]]) -> list[Future[BatchResult]]:
        """Results first, so that an error beside them loses nothing."""
        done, _ = wait(futures, BEAT_SECONDS, FIRST_COMPLETED)
        self._beat()
        return sorted(done, key=lambda future: future.exception() is not None)

    def _void(self, result: BatchResult) -> bool:
        self._voids = self._voids + 1 if result.voids else 0
        if self._voids == MAX_VOIDS_IN_A_ROW:
            raise CwmError(f"{result.voids[0]} Finished games are saved, and the command resumes.")
        for reason in result.voids:
            logger.warning("%s Its work is done again.", reason)
        return bool(result.voids)
