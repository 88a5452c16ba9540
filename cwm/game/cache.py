"""Bytes kept between runs. The main process stores them and never interprets a worker's."""

import contextlib
import hashlib
import json

from cwm.game.files import write_atomic
from cwm.game.folders import cache_folder


def digest(*parts: object) -> str:
    """A fingerprint of JSON-compatible content."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def recall(kind: str, key: str) -> bytes | None:
    try:
        return (cache_folder() / kind / key).read_bytes()
    except OSError:
        return None


def remember(kind: str, key: str, content: bytes) -> None:
    """Keep `content` if the disk allows: losing it only costs time."""
    with contextlib.suppress(OSError):
        write_atomic(cache_folder() / kind / key, content)
