"""Bytes kept between runs. The main process stores them and never interprets a worker's."""

import contextlib
import hashlib
import json

from cwm.game.files import write_atomic
from cwm.game.folders import cache_folder

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def digest(*parts: object) -> str:
    """A fingerprint of JSON-compatible content."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def recall(kind: str, key: str) -> bytes | None:
    """What was remembered, unless it is gone or damaged."""
    try:
        stored = (cache_folder() / kind / key).read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None


def remember(kind: str, key: str, content: bytes) -> None:
    """Keep `content` if the disk allows: losing it only costs time."""
    with contextlib.suppress(OSError):
        write_atomic(cache_folder() / kind / key, hashlib.sha256(content).digest() + content)
