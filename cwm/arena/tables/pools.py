"""Tables on this machine: one in this process, or several in processes of their own."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from cwm.agents.child import Child, ChildError
from cwm.arena.tables.table import Batch, BatchResult, Errand, Table
from cwm.errors import InputError

MAX_JOBS = 256


class Pool(Protocol):
    def capacity(self) -> int:
        """How many batches to have under way at once."""

    def submit(self, batch: Batch | Errand) -> Future[BatchResult]: ...

    def close(self) -> None:
        """Abandon what is under way, and leave no process behind."""


class InlinePool:
    def __init__(self) -> None:
        self._table = Table()

    def capacity(self) -> int:
        return 1

    def submit(self, batch: Batch | Errand) -> Future[BatchResult]:
        future: Future[BatchResult] = Future()
        future.set_result(self._table.play(batch))
        return future

    def close(self) -> None:
        self._table.close()


class ProcessPool:
    """Unlike the standard library's, it outlives a dead worker and no worker outlives it."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._lock = threading.Lock()

    def capacity(self) -> int:
        return self._jobs

    def submit(self, batch: Batch | Errand) -> Future[BatchResult]:
        with self._lock:
            child = self._idle.pop() if self._idle else Child(Table)
            self._busy.add(child)
        return self._threads.submit(self._play, child, batch)

    def close(self) -> None:
        with self._lock:
            for child in self._busy:
                child.kill()
        self._threads.shutdown()
        for child in self._idle:
            child.close()

    def _play(self, child: Child, batch: Batch | Errand) -> BatchResult:
        try:
            result: BatchResult = child.call("play", batch)
        except ChildError as error:
            child.kill()
            result = BatchResult(voids=[f"A worker failed: {error}"])
        finally:
            with self._lock:
                self._busy.remove(child)
                if child.alive:
                    self._idle.append(child)
        return result


def local_pool(jobs: int) -> Pool:
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
    return InlinePool() if jobs == 1 else ProcessPool(jobs)
