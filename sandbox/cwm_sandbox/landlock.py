"""Landlock (Linux 5.13 and later): the kernel lets a process read only the paths that it lists."""

import os
import struct
from collections.abc import Iterable
from pathlib import Path

from cwm_sandbox import libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # on every architecture
_ASK_VERSION = 1
_PATH_BENEATH = 1
_READ_FILE, _READ_DIR = 1 << 2, 1 << 3
_ALL_RIGHTS = (1 << 13) - 1  # of the first version; seccomp refuses what later ones added


def is_usable() -> bool:
    """Whether the kernel has Landlock, and this is the only thread: it binds no other."""
    try:
        libc.syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
        return len(list(Path("/proc/self/task").iterdir())) == 1
    except OSError:
        return False


def restrict(readable: Iterable[str], *, listable: Iterable[str]) -> None:
    """Allow reading beneath `readable`, listing names beneath `listable`, and nothing else."""
    attributes = struct.pack("=Q", _ALL_RIGHTS)
    ruleset = libc.syscall(_CREATE_RULESET, attributes, len(attributes), 0)
    try:
        for path in readable:
            _allow(ruleset, path, _READ_FILE)
        for path in listable:
            _allow(ruleset, path, _READ_DIR)
        libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
        libc.syscall(_RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        # A link is not followed: it may lead out of the libraries, to a checkout.
        handle = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except OSError:  # Missing, or closed to this user anyway.
        return
    try:
        libc.syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
    finally:
        os.close(handle)
