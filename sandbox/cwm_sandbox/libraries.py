"""Which files are the interpreter's libraries, the only ones that a worker may read.

Being on `sys.path` is not enough: an editable install puts a checkout there.
"""

import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

# Installed beside the libraries, but home to the answers that confined code is tested against.
_HIDDEN_PREFIXES = ("cwm", "open_spiel", "pyspiel")
_STANDARD_LIBRARY = Path(os.__file__).parent


def import_folders() -> list[str]:
    """The standard library and the folders of installed packages."""
    extensions = [entry for entry in sys.path if entry.endswith("lib-dynload")]
    return _existing([_STANDARD_LIBRARY, *extensions, *_package_folders()])


def hidden_paths() -> list[str]:
    """What lies inside the import folders, yet must not be read."""
    return [
        entry.path
        for folder in _existing([_STANDARD_LIBRARY / "site-packages", *_package_folders()])
        for entry in os.scandir(folder)
        if entry.name.startswith(_HIDDEN_PREFIXES)
    ]


def readable_paths() -> Iterator[str]:
    """On Linux, files and whole trees that cover the libraries and nothing hidden."""
    hidden = set(hidden_paths())
    holders = {str(folder) for path in hidden for folder in Path(path).parents}

    def cover(path: str) -> Iterator[str]:
        if path in holders:
            for entry in os.scandir(path):
                yield from cover(entry.path)
        elif path not in hidden:
            yield path

    for root in [*import_folders(), *_existing(_shared_libraries())]:
        yield from cover(root)


def _package_folders() -> list[str]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    # An environment may be layered over another, as by `uv run --with`.
    layered = [entry for entry in sys.path if entry.endswith("/site-packages")]
    return [*site.getsitepackages(), *user, *layered]


def _shared_libraries() -> Iterator[str | Path]:
    """What the dynamic loader needs when an extension module is imported."""
    yield "/etc/ld.so.cache"
    yield from Path(sys.base_prefix, "lib").glob("*.so*")
    for mapping in Path("/proc/self/maps").read_text().splitlines():
        library = mapping.rpartition(" ")[2]
        if "/libc.so" in library or "/libc-" in library or "/ld-musl-" in library:
            yield Path(library).parent


def _existing(paths: Iterable[str | Path]) -> list[str]:
    return sorted({os.path.realpath(path) for path in set(paths) if os.access(path, os.R_OK)})
