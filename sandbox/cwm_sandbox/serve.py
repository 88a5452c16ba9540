"""The worker's side: read a request, run the function, write the reply."""

import importlib
import os
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO

from cwm_sandbox import wire
from cwm_sandbox.lookout import Lookout

_MAX_TEXT = 20_000

_answer_short: Callable[[bytes], bytes]


def answer_short_calls(answer: Callable[[bytes], bytes]) -> None:
    """Have `answer` turn each line from `Worker.short_call` into one line. It must not raise."""
    global _answer_short
    _answer_short = answer


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Windows sends Ctrl-C to workers too.
    requests, replies = _take_pipes()
    lookout = Lookout(requests.fileno())
    try:
        for line in requests:
            whole = line.startswith(b"[")
            replies.write(_answer(*wire.decode(line)) if whole else _answer_short(line))
            replies.flush()
            if not whole:
                lookout.watch()
    except MemoryError:
        os._exit(wire.OUT_OF_MEMORY)
    os._exit(0)  # without waiting for threads that a call left running


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes off the standard streams, so that `print` and `input` cannot touch them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    os.close(null)
    return pipes


def _answer(number: int, function: str, args: dict[str, Any]) -> bytes:
    try:
        name, _, attribute = function.partition(":")
        module = sys.modules.get(name) or importlib.import_module(name)
        return wire.encode([number, "result", getattr(module, attribute)(**args)])
    except MemoryError:
        raise
    except BaseException as error:  # `sys.exit()` too
        report = traceback.TracebackException.from_exception(error)
        texts = type(error).__name__, str(report), "".join(report.format())
        return wire.encode([number, "error", *map(_shorten, texts)])


def _shorten(text: str) -> str:
    if len(text) > _MAX_TEXT:
        text = f"{text[: _MAX_TEXT // 2]}\n...\n{text[-_MAX_TEXT // 2 :]}"
    return text.encode(errors="replace").decode()
