"""One run at a time in a folder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from cwm.errors import InputError


@contextlib.contextmanager
def locked(folder: Path, run: str) -> Iterator[None]:
    """The system releases this lock when its process dies, so none is ever stale."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. The {run} is written to a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout as error:
        raise InputError(
            f"Another {run} is running in {folder}. Wait for it, or choose another --out."
        ) from error
    with held:
        yield
