"""The parent's side: start a confined process and call functions in it."""

import os
import signal
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from cwm_sandbox import priority, wire
from cwm_sandbox.canaries import canary_file
from cwm_sandbox.errors import ConfinementError, RemoteError, WorkerError, WorkerTimeoutError
from cwm_sandbox.process import Process

# For tests: "landlock" or "seccomp" or both, as on a kernel that lacks them.
# The self-check still runs, so this cannot let untrusted code out.
_WITHOUT = "CWM_TEST_SANDBOX_WITHOUT"


class Limits(NamedTuple):
    """What a worker may use. Each call brings its own time limit."""

    memory_bytes: int = 4 << 30
    reply_bytes: int = 64 << 20
    startup_seconds: float = 120.0


class Worker:
    """A fresh process that imports `modules`, confines itself, and then answers calls.

    The modules are trusted, and must import all of the project's code that they will need.
    Where confinement leaves no file readable, each module's `warm_up()`, if it has one, runs
    first, to set off lazy imports. `mechanism` names the confinement that was proven. It is None
    only if `require_confinement` is false and the proof failed. A `background` worker yields the
    processor to all others.
    """

    def __init__(
        self,
        modules: Sequence[str],
        *,
        limits: Limits = Limits(),  # noqa: B008
        require_confinement: bool = True,
        background: bool = False,
    ) -> None:
        self.mechanism: str | None = None
        self._limits = limits
        self._calls = 0
        self._lock = threading.Lock()
        self._process = Process()
        self._stop = weakref.finalize(self, self._process.stop)
        try:
            if background:
                priority.lower(self.pid)
            self._start(modules, require_confinement)
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.alive

    def call(self, function: str, args: Mapping[str, Any], *, timeout: float) -> Any:
        """Run "package.module:function" on keyword arguments, and give its result.

        Arguments that are not JSON raise TypeError or ValueError, and nothing is sent.
        """
        with self._lock:
            if not self._stop.alive:
                raise WorkerError("The worker has been stopped.")
            self._calls += 1
            request = wire.encode([self._calls, function, args])
            try:
                outcome = self._exchange(request, timeout)
            except BaseException:  # Ctrl-C too: the late reply would answer the next call.
                self.close()
                raise
        if isinstance(outcome, RemoteError):
            raise outcome
        return outcome

    def short_call(self, line: bytes, timeout: float) -> bytes:
        """Send a line of under 4 kB that does not begin with "[", and give the reply's, unread.

        For very many small calls, where JSON would cost more than the work.
        """
        with self._lock:
            try:
                reply = self._process.exchange_short(line, timeout, self._limits.reply_bytes)
                if not reply.endswith(b"\n"):
                    self._require_whole(reply, timeout)
            except BaseException:
                self.close()
                raise
        return reply

    def close(self) -> None:
        """Kill the process. Safe to call twice, and from any thread."""
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start(self, modules: Sequence[str], require_confinement: bool) -> None:
        def step(name: str, **args: object) -> Any:
            timeout = self._limits.startup_seconds
            return self.call(f"cwm_sandbox.startup:{name}", args, timeout=timeout)

        without = os.environ.get(_WITHOUT, "").split(",")
        try:
            step("restrain", parent=os.getpid(), memory_bytes=self._limits.memory_bytes)
            step("load", modules=list(modules), without=without)
        except RemoteError as error:
            raise WorkerError(f"The worker could not start: {error}") from error
        try:
            with canary_file() as canary:
                self.mechanism = step("confine", canary=canary, without=without)
        except (RemoteError, OSError) as error:
            if require_confinement:
                if isinstance(error, RemoteError) and error.kind == ConfinementError.__name__:
                    raise ConfinementError(error.message) from None
                raise ConfinementError(f"The self-check could not run: {error}.") from error

    def _exchange(self, request: bytes, timeout: float) -> Any:
        """The call's result, or its RemoteError."""
        line = self._process.exchange(request, timeout=timeout, limit=self._limits.reply_bytes)
        self._require_whole(line, timeout)
        try:
            reply = wire.decode(line)
        except ValueError:
            reply = None
        match reply:
            case [self._calls, "result", result]:
                return result
            case [self._calls, "error", str(kind), str(message), str(traceback)]:
                return RemoteError(kind, message, traceback)
        raise WorkerError("The worker sent garbage in place of a reply.")

    def _require_whole(self, line: bytes, timeout: float) -> None:
        if self._process.timed_out:
            raise WorkerTimeoutError(f"The worker timed out: no answer within {timeout:g} seconds.")
        if not line.endswith(b"\n"):
            if len(line) == (limit := self._limits.reply_bytes):
                raise WorkerError(f"The worker's reply is too large: over {_size(limit)}.")
            raise WorkerError(self._cause_of_death())

    def _cause_of_death(self) -> str:
        status = self._process.exit_status()
        if not self._stop.alive:
            return "The worker has been stopped."
        if status is None:
            return "The worker closed its pipe without a reply."
        if status == wire.OUT_OF_MEMORY:
            limit = _size(self._limits.memory_bytes)
            return f"The worker ran out of memory: it needed over {limit}."
        if status < 0:
            return f"The worker crashed: signal {-status} ({signal.strsignal(-status)})."
        return f"The worker crashed: exit status {status}."


def confinement() -> str:
    """The name of the mechanism that a worker proves on this machine, else ConfinementError."""
    with Worker([]) as worker:
        assert worker.mechanism
        return worker.mechanism


def _size(count: int) -> str:
    return f"{count / 2**30:.3g} GB" if count >= 2**30 else f"{count / 2**20:.4g} MB"
