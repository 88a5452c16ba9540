"""An object in a process of its own, which can be timed out and never outlives its parent.

Both ends run trusted code, so they exchange pickles. A game's code goes to the sandbox instead.
"""

import contextlib
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from cwm.errors import CwmError
from cwm.report.countdown import countdown

CLOSE_SECONDS = 5.0
_ENTRY = "from cwm.agents.child import serve; serve()"

logger = logging.getLogger("cwm")


class ChildError(CwmError):
    """The process died, or its object raised an error that is not one of ours."""


class ChildTimeoutError(ChildError):
    """The process did not answer in time, and was killed."""


class Child:
    """Holds `factory()` in a new process. Its `CwmError`s and its warnings arrive here."""

    def __init__(self, factory: Callable[[], object]) -> None:
        # Nothing is written to this pipe. It closes when we die, however that happens.
        watched, self._lifeline = os.pipe()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _ENTRY, str(watched)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[watched] if os.name == "posix" else [],
            start_new_session=True,
        )
        os.close(watched)
        self.alive = True
        self._killing = threading.Lock()
        self._replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        self._send(sys.path)
        self._send(factory)

    def call(self, method: str, *args: object, timeout: float | None = None) -> Any:
        try:
            self._send((method, args))
            kind, value = self._replies.get(timeout=timeout)
        except queue.Empty:
            self.kill()
            raise ChildTimeoutError(f"no answer within {timeout:g} s") from None
        except BaseException:
            self.kill()
            raise
        if kind == "ended":
            self.kill()
            raise ChildError(f"its process ended with status {self._process.returncode}")
        if kind == "raised":
            raise value
        return value

    def close(self) -> None:
        """Let the object `close()` itself, then end the process."""
        if self.alive:
            with contextlib.suppress(CwmError):
                self.call("close", timeout=CLOSE_SECONDS)
        self.kill()

    def kill(self) -> None:
        """End the process and any that it started. Any thread may call this."""
        with self._killing:
            if not self.alive:
                return
            self.alive = False
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            os.close(self._lifeline)
            assert self._process.stdin
            with contextlib.suppress(OSError):
                self._process.stdin.close()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        data = pickle.dumps(message)
        with contextlib.suppress(OSError, ValueError):  # the listener reports a dead process
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream, contextlib.suppress(Exception):
            while True:
                kind, value = pickle.load(stream)
                if kind == "warning":
                    logging.getLogger(value[0]).warning("%s", value[1])
                else:
                    self._replies.put((kind, value))
        self._replies.put(("ended", None))


class _Replies(logging.Handler):
    """The child's end of the pipe, for results and warnings alike."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(logging.WARNING)
        self._stream = stream

    def send(self, kind: str, value: object) -> None:
        self._stream.write(pickle.dumps((kind, value)))
        self._stream.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send("warning", (record.name, record.getMessage()))


def serve() -> None:
    """The child's main loop."""
    _die_with_parent(int(sys.argv.pop()))
    requests, replies = os.fdopen(os.dup(0), "rb"), _Replies(os.fdopen(os.dup(1), "wb"))
    # A stray `print` or `input` must not touch the pipes, or the output of `--json`.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    logger.addHandler(replies)
    countdown.addHandler(replies)
    logger.propagate = False
    with contextlib.suppress(EOFError, BrokenPipeError):
        sys.path += [entry for entry in pickle.load(requests) if entry not in sys.path]
        served = pickle.load(requests)()
        while True:
            method, args = pickle.load(requests)
            try:
                replies.send("returned", getattr(served, method)(*args))
            except CwmError as error:
                replies.send("raised", error)
            except Exception as error:
                replies.send("raised", ChildError(_describe(error)))


def _describe(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


def _die_with_parent(lifeline: int) -> None:
    if sys.platform == "win32":
        return  # There the end of the requests is the only sign.
    if sys.platform == "linux":
        import fcntl

        # The kernel does the killing, so it works even while compiled code holds the interpreter.
        with contextlib.suppress(OSError):
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
