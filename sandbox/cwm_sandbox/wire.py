"""What crosses the pipe: one line of strict JSON for each message."""

import json
import math
import re
from itertools import accumulate
from typing import Any

MAX_DEPTH = 128
OUT_OF_MEMORY = 86  # a worker's exit status; it may have no memory left to say more

_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # +1 and -1 as signed bytes
_NOT_MARKS = bytes(set(range(256)) - set(b'[{]}"'))
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD]")


def encode(message: object) -> bytes:
    """The line for `message`. Raises TypeError or ValueError unless it is strict JSON."""
    try:
        line = _ENCODER.encode(message).encode() + b"\n"
    except RecursionError:
        raise _too_deep() from None
    _check_depth(line)
    return line


def decode(line: bytes) -> Any:
    """The message in `line`, which may be hostile. Raises ValueError unless it is strict JSON."""
    _check_depth(line)
    message = _DECODER.decode(line.decode())
    if _SURROGATE_ESCAPE.search(line):
        encode(message)  # Half a surrogate pair could be neither printed nor saved.
    return message


def _check_depth(line: bytes) -> None:
    if line.count(b"[") + line.count(b"{") <= MAX_DEPTH:
        return
    marks = line.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_STEPS, _NOT_MARKS)
    # Two quotes side by side change nothing, and nearly all are so once their text is gone.
    steps = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    if max(accumulate(memoryview(steps).cast("b")), default=0) > MAX_DEPTH:
        raise _too_deep()


def _too_deep() -> ValueError:
    return ValueError(f"The value is nested more than {MAX_DEPTH} levels deep")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError("NaN and infinity are not JSON")
    return number


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)
