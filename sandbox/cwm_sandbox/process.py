"""A worker's process as its parent sees it: started bare, timed, and never left behind."""

import contextlib
import io
import os
import queue
import subprocess
import sys
import threading
import time

from cwm_sandbox.errors import WorkerError
from cwm_sandbox.lookout import Lookout

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # the same order of sets in every run
    "PYTHONUTF8": "1",
    "PYTHONCOERCECLOCALE": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",  # each arena takes 64 MB of the address space
}
# Some interpreters cannot start without these. The worker drops them before it confines itself.
STARTUP_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUSERBASE", "SYSTEMROOT")

_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from cwm_sandbox.serve import main; main()"
_TICK = 0.1


class Process:
    """A Python process that serves requests, and a thread that keeps it.

    Linux kills the process when the thread that started it ends, so the keeper starts it and
    outlives it. The keeper also kills it at a deadline, which lets callers block on the pipes.
    """

    def __init__(self) -> None:
        self.timed_out = False
        self._owner = os.getpid()
        self._clock = 0.0
        self._deadline: float | None = None
        # Not an Event: the garbage collector may call `stop` in the middle of the keeper's wait.
        self._stops: queue.SimpleQueue[None] = queue.SimpleQueue()
        started: queue.SimpleQueue[subprocess.Popen[bytes] | OSError] = queue.SimpleQueue()
        keeper = threading.Thread(target=self._keep, args=(started,), name="keeper", daemon=True)
        try:
            keeper.start()
            popen = started.get()
        except BaseException:
            self._stops.put(None)
            raise
        if isinstance(popen, OSError):
            raise WorkerError(f"The worker could not start: {popen}.")
        self._popen = popen
        self.pid = popen.pid
        assert isinstance(popen.stdin, io.BufferedWriter) and popen.stdout
        self._write_at_once, self._readline = popen.stdin.raw.write, popen.stdout.readline
        self._watch = Lookout(popen.stdout.fileno()).watch

    @property
    def alive(self) -> bool:
        return self._popen.poll() is None

    def exchange(self, request: bytes, *, timeout: float, limit: int) -> bytes:
        """Send a line and read one, of at most `limit` bytes. A death cuts the line short."""
        requests, replies = self._popen.stdin, self._popen.stdout
        assert requests and replies
        self._deadline = self._clock + timeout + _TICK
        try:
            requests.write(request)
            requests.flush()
            return replies.readline(limit)
        except (OSError, ValueError):  # It died, or another thread closed it.
            return b""
        finally:
            self._deadline = None

    def exchange_short(self, request: bytes, timeout: float, limit: int) -> bytes:
        """As `exchange`, for a request that fits in the pipe and is answered in microseconds."""
        self._deadline = self._clock + timeout + _TICK
        try:
            self._write_at_once(request)
            self._watch()
            return self._readline(limit)
        except (OSError, ValueError):
            return b""
        finally:
            self._deadline = None

    def exit_status(self) -> int | None:
        """How a process that closed its pipe ended, or None if it runs on."""
        try:
            return self._popen.wait(timeout=5)
        except subprocess.TimeoutExpired:
            return None

    def stop(self) -> None:
        if os.getpid() == self._owner:  # A fork of the parent must leave it alone.
            self._stops.put(None)
            _end(self._popen)

    def _keep(self, started: "queue.SimpleQueue[subprocess.Popen[bytes] | OSError]") -> None:
        try:
            popen = _spawn()
        except OSError as error:
            started.put(error)
            return
        started.put(popen)
        before = time.monotonic()
        while not self._asked_to_stop():
            now = time.monotonic()
            self._clock += min(now - before, 1.0)  # Time spent suspended (Ctrl-Z) is not charged.
            before = now
            if (deadline := self._deadline) is not None and self._clock > deadline:
                self.timed_out = True
                break
        _end(popen)

    def _asked_to_stop(self) -> bool:
        try:
            self._stops.get(timeout=_TICK)
        except queue.Empty:
            return False
        return True


def _spawn() -> "subprocess.Popen[bytes]":
    inherited = {name: os.environ[name] for name in STARTUP_VARIABLES if name in os.environ}
    search_path = [os.path.realpath(entry) for entry in sys.path if entry]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT, *search_path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=ENVIRONMENT | inherited,
        cwd=os.sep,
        start_new_session=True,  # no terminal, and so no Ctrl-C: the parent decides
    )


def _end(popen: "subprocess.Popen[bytes]") -> None:
    popen.kill()
    popen.wait()
    for pipe in (popen.stdin, popen.stdout):
        assert pipe
        with contextlib.suppress(OSError, ValueError):
            pipe.close()
