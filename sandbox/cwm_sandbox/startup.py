"""The first three calls that a worker answers: restrain, load, confine."""

import importlib
import os
import sys

from cwm_sandbox import canaries, restraints
from cwm_sandbox.errors import ConfinementError
from cwm_sandbox.process import ENVIRONMENT

if sys.platform == "linux":
    from cwm_sandbox import landlock, libraries, seccomp
elif sys.platform == "darwin":
    from cwm_sandbox import libraries, seatbelt

# The standard library imports these on first use: the first two to format a traceback.
_LAZY_IMPORTS = ("ast", "unicodedata", "encodings.ascii", "encodings.latin_1", "heapq", "copy")


def restrain(parent: int, memory_bytes: int) -> None:
    restraints.die_with(parent)
    restraints.limit_memory(memory_bytes)


def load(modules: list[str], without: list[str]) -> None:
    """Import the trusted code, and all that it will need if no file can be opened later."""
    loaded = [importlib.import_module(name) for name in modules]
    if sys.platform == "linux" and not _can_use_landlock(without):
        for name in _LAZY_IMPORTS:
            importlib.import_module(name)
        for module in loaded:
            if warm_up := getattr(module, "warm_up", None):
                warm_up()


def confine(canary: str, without: list[str]) -> str:
    """Confine this process for good, prove it, and name the mechanism."""
    sys.dont_write_bytecode = True
    if sys.platform not in ("linux", "darwin"):
        raise ConfinementError("There is no sandbox for this system. On Windows, use WSL.")
    for name in os.environ.keys() - ENVIRONMENT.keys():
        del os.environ[name]
    with canaries.loopback_listener() as address:
        mechanism = _lock_down(without)
        if escapes := canaries.escapes(canary, address):
            raise ConfinementError(f"With {mechanism}, a worker could still {', '.join(escapes)}.")
    return mechanism


if sys.platform == "linux":

    def _can_use_landlock(without: list[str]) -> bool:
        return "landlock" not in without and landlock.is_usable()

    def _lock_down(without: list[str]) -> str:
        mechanisms = []
        if files_guarded := _can_use_landlock(without):
            landlock.restrict(libraries.readable_paths(), listable=libraries.import_folders())
            mechanisms.append("Landlock")
        if "seccomp" not in without:
            seccomp.restrict(allow_reading=files_guarded)
            mechanisms.append("seccomp")
        return " + ".join(mechanisms) or "neither Landlock nor seccomp"

else:

    def _lock_down(without: list[str]) -> str:
        seatbelt.restrict(libraries.import_folders(), hidden=libraries.hidden_paths())
        return "Seatbelt"
