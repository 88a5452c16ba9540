"""Machine code kept between runs. The main process stores it unread, for a later worker."""

import functools
import json
import sys
from collections.abc import Iterator
from importlib import metadata, resources
from importlib.resources.abc import Traversable

from cwm.game import cache

_KIND = "compiled"


class MachineCode:
    """A worker's compiled functions by name, for code that `depends_on` just these things."""

    def __init__(self, *depends_on: object) -> None:
        self._key = cache.digest(harness_version(), *depends_on)
        self.saved: dict[str, str] = json.loads(cache.recall(_KIND, self._key) or "{}")

    def keep(self, made: dict[str, str]) -> None:
        if made:
            cache.remember(_KIND, self._key, json.dumps(self.saved | made).encode())


@functools.cache
def harness_version() -> str:
    packages = map(resources.files, ("cwm.worker", "cwm.game"))  # the second for its constants
    sources = sorted(source for package in packages for source in _sources(package))
    return cache.digest(sources, sys.version, [metadata.version(p) for p in ("numba", "numpy")])


def _sources(folder: Traversable) -> Iterator[str]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _sources(entry)
        elif entry.name.endswith(".py"):
            yield entry.read_text("utf-8")
