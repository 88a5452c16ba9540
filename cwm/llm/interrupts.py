"""Lets Ctrl-C end every thread that waits for an LLM. Python delivers it only to the main one."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from types import FrameType
from typing import TypeVar

POLL_SECONDS = 0.05

Result = TypeVar("Result")


@dataclass
class _Counter:
    """A signal handler that counts, then does what the handler before it did."""

    previous: Callable[[int, FrameType | None], object]
    count: int = 0

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self.count += 1
        self.previous(number, frame)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


class Interrupts:
    """Watches for a Ctrl-C from now on. Make it in the main thread, which owns the signals."""

    def __init__(self) -> None:
        handler = signal.getsignal(signal.SIGINT)
        if callable(handler) and not isinstance(handler, _Counter) and _in_main_thread():
            handler = _Counter(handler)
            signal.signal(signal.SIGINT, handler)
        self._counter = handler if isinstance(handler, _Counter) else None
        self._seen = self._counter.count if self._counter else 0

    def check(self) -> None:
        """Raise in a side thread what the main thread has had already."""
        if self._counter and self._counter.count > self._seen and not _in_main_thread():
            raise KeyboardInterrupt

    def run(self, call: Callable[[], Result]) -> Result:
        """The result of a blocking call, which is abandoned at a Ctrl-C."""
        future: Future[Result] = Future()

        def work() -> None:
            try:
                future.set_result(call())
            except BaseException as error:
                future.set_exception(error)

        self.check()
        threading.Thread(target=work, daemon=True).start()
        while not wait([future], timeout=POLL_SECONDS).done:
            self.check()
        return future.result()
