"""Tables on the workers of a Dask cluster."""

import contextlib
import logging
import re
import threading
import uuid
from concurrent.futures import Future
from typing import Any

from cwm.arena.tables.table import Batch, BatchResult, Errand, Table
from cwm.errors import CwmError, InputError

CONNECT_SECONDS = 10
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}")

logger = logging.getLogger("cwm")

# On a worker: its tables that are not in use, by the run that they belong to.
_idle: dict[str, list[Table]] = {}
_idle_lock = threading.Lock()


class ClusterPool:
    def __init__(self, address: str) -> None:
        if not _ADDRESS.fullmatch(address):
            raise InputError(f"A scheduler's address is tcp://HOST:PORT, not {address[:100]!r}.")
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                "A cluster needs Dask: install cwm with the extra 'cluster'."
            ) from error
        self._dask: Any = distributed
        self._address = address
        self._run = uuid.uuid4().hex
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address[:100]!r}. Start one with `dask scheduler`."
            ) from error

    def capacity(self) -> int:
        try:
            threads: int = sum(self._client.nthreads().values())
        except (OSError, RuntimeError) as error:
            raise self._lost() from error
        if not threads:
            logger.warning("Waiting for a worker. Start one with: dask worker %s", self._address)
        return max(1, 2 * threads)

    def submit(self, batch: Batch | Errand) -> Future[BatchResult]:
        future: Future[BatchResult] = Future()

        def settle(task: Any) -> None:
            try:
                future.set_result(task.result())
            except self._dask.KilledWorker:
                future.set_result(BatchResult(voids=["Several Dask workers died playing it."]))
            except BaseException as error:
                future.set_exception(self._lost() if task.cancelled() else error)

        self._client.submit(_play, self._run, batch, pure=False).add_done_callback(settle)
        return future

    def close(self) -> None:
        with contextlib.suppress(Exception):  # The scheduler may be gone.
            if self._client.status == "running":
                self._client.run(_release, self._run, on_error="ignore")
        self._client.close()

    def _lost(self) -> CwmError:
        return CwmError(f"Lost the Dask scheduler at {self._address}. The same command resumes.")


def _play(run: str, batch: Batch | Errand) -> BatchResult:
    with _idle_lock:
        tables = _idle.setdefault(run, [])
        table = tables.pop() if tables else None
        others = _idle.keys() - {run}
    if table is None:
        for other in others:  # A run that was killed could not release its own.
            _release(other)
        table = Table()
    try:
        return table.play(batch)
    finally:
        with _idle_lock:
            if wanted := run in _idle:
                _idle[run].append(table)
        if not wanted:
            table.close()


def _release(run: str) -> None:
    with _idle_lock:
        tables = _idle.pop(run, [])
    for table in tables:
        table.close()
