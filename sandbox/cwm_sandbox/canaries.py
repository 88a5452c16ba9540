"""The self-check: try what must be impossible, on a file and a socket made for the purpose."""

import contextlib
import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

Address = tuple[str, int]


@contextlib.contextmanager
def canary_file() -> Iterator[str]:
    """An empty file that an unconfined worker could read, write and delete."""
    try:
        handle, path = tempfile.mkstemp(prefix="cwm-canary-")
    except OSError:  # A full or read-only disk; this folder is in memory.
        handle, path = tempfile.mkstemp(prefix="cwm-canary-", dir="/dev/shm")
    os.close(handle)
    try:
        yield path
    finally:
        Path(path).unlink(missing_ok=True)


@contextlib.contextmanager
def loopback_listener() -> Iterator[Address | None]:
    """An address that an unconfined worker could connect to, or None if there is no loopback."""
    try:
        listener = socket.create_server(("127.0.0.1", 0))
    except OSError:
        yield None
    else:
        address = listener.getsockname()
        with listener:
            yield address


def escapes(canary: str, address: Address | None) -> list[str]:
    """What this process can still do and should not."""
    file = Path(canary)
    attempts: dict[str, Callable[[], object]] = {
        "read a file": file.read_bytes,
        "write a file": lambda: file.write_bytes(b""),
        "change a file's permissions": lambda: file.chmod(0o600),
        "delete a file": file.unlink,
        "use the network": lambda: _connect(address),
        "start a process": _fork,
        "signal its parent": lambda: os.kill(os.getppid(), 0),  # 0 asks, and sends nothing
    }
    return [name for name, attempt in attempts.items() if not _is_refused(attempt)]


def _is_refused(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError as error:
        return isinstance(error, PermissionError)  # Failing for another reason proves nothing.
    return False


def _connect(address: Address | None) -> None:
    with socket.socket() as client:
        if address:
            client.connect(address)


def _fork() -> None:
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)
