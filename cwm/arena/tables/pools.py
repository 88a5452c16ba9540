"""Tables on this machine: one in this process, or several in processes of their own."""

import threading
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from cwm.agents.child import Child, ChildError
from cwm.agents.specs import AgentSpec
from cwm.arena.tables.table import Batch, BatchResult, Errand, Table
from cwm.errors import InputError
from cwm.runtime.cores import cores

MAX_JOBS = 256
PATIENCE_SECONDS = 0.5  # that games wait for a table before another is started
WATCH_SECONDS = 0.1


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
    """Starts a table only when games have had to wait for one, up to `jobs`.

    Unlike the standard library's pool, it outlives a dead worker and no worker outlives it.
    """

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._waiting: deque[tuple[Batch | Errand, Future[BatchResult]]] = deque()
        self._idle: list[Child] = []
        self._busy: dict[Child, Batch | Errand] = {}
        self._starting: set[Child] = set()  # those of the busy that cannot play yet
        self._calm = 0.0  # when a table last became ready, or games last began to wait
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def capacity(self) -> int:
        return self._jobs

    def submit(self, batch: Batch | Errand) -> Future[BatchResult]:
        future: Future[BatchResult] = Future()
        with self._lock:
            if not self._waiting and self._idle:
                self._calm = time.monotonic()
            self._waiting.append((batch, future))
            self._hand_out()
        return future

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._waiting.clear()
            for child in self._busy:
                child.kill()
        self._threads.shutdown()
        for child in self._idle:
            child.close()

    def _watch(self) -> None:
        while not self._closed.wait(WATCH_SECONDS):
            with self._lock:
                self._hand_out()

    def _hand_out(self) -> None:
        while self._waiting and self._has_a_table(self._waiting[0][0]):
            batch, future = self._waiting.popleft()
            try:
                if not self._idle:
                    self._idle.append(child := Child(Table))
                    if isinstance(batch, Batch):
                        self._starting.add(child)
            except OSError as error:
                future.set_exception(error)
                return
            self._busy[child := self._idle.pop()] = batch
            self._threads.submit(self._play, child, batch, future)

    def _has_a_table(self, batch: Batch | Errand) -> bool:
        if isinstance(batch, Errand):  # whoever sends those chooses how many run side by side
            return len(self._busy) < self._jobs
        if _only_computes(batch) and sum(map(_only_computes, self._busy.values())) >= cores():
            return False
        return bool(self._idle) or self._may_grow()

    def _may_grow(self) -> bool:
        """The tables double at most, so the first one compiles for all, and play begins at once."""
        ready = len(self._busy) - len(self._starting)
        return not self._busy or (
            len(self._busy) < self._jobs
            and len(self._starting) < min(ready, cores())
            and time.monotonic() - self._calm >= PATIENCE_SECONDS
        )

    def _play(self, child: Child, batch: Batch | Errand, future: Future[BatchResult]) -> None:
        try:
            result = self._result(child, batch)
        except BaseException as error:
            self._release(child)
            future.set_exception(error)
        else:
            self._release(child)
            future.set_result(result)

    def _result(self, child: Child, batch: Batch | Errand) -> BatchResult:
        try:
            if isinstance(batch, Batch) and child in self._starting:
                child.call("prepare", batch.pairing)
                with self._lock:
                    self._starting.remove(child)
                    self._calm = time.monotonic()
            result: BatchResult = child.call("play", batch)
        except ChildError as error:
            child.kill()
            result = BatchResult(voids=[f"A worker failed: {error}"])
        return result

    def _release(self, child: Child) -> None:
        with self._lock:
            del self._busy[child]
            self._starting.discard(child)
            if child.alive:
                self._idle.append(child)
            self._hand_out()


def _only_computes(batch: Batch | Errand) -> bool:
    """Such games gain nothing from more tables than cores. Other agents may wait for a server."""
    return isinstance(batch, Batch) and all(
        isinstance(entrant.source, AgentSpec) and entrant.source.kind not in ("llm", "py")
        for entrant in batch.pairing.entrants
    )


def local_pool(jobs: int) -> Pool:
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
    return InlinePool() if jobs == 1 else ProcessPool(jobs)
