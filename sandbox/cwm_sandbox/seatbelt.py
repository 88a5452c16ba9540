"""Seatbelt, the sandbox of macOS. Untried on a real Mac: the self-check decides."""

import ctypes
import json
import os
import sys
from collections.abc import Iterable

from cwm_sandbox.errors import ConfinementError

_SYSTEM_LIBRARIES = ("/usr/lib", "/System/Library")


def profile(readable: Iterable[str], *, hidden: Iterable[str]) -> str:
    """A profile that denies all but reading libraries. Of two rules, the later one wins."""
    rules = [
        "(version 1)",
        "(deny default)",
        # Not covered by the default: other processes' arguments and environment could be read.
        "(deny process-info*)",
        "(allow process-info* (target self))",
        "(allow signal (target self))",
        "(allow file-read-metadata)",
        '(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu."))',
        '(allow sysctl-read (sysctl-name-prefix "kern.os") (sysctl-name "kern.version"))',
        '(allow sysctl-read (sysctl-name "kern.hostname") (sysctl-name "kern.usrstack64"))',
        *(f"(allow file-read* file-map-executable {_beneath(path)})" for path in readable),
        *(f"(deny file-read* {_beneath(path)})" for path in hidden),
    ]
    return "\n".join(rules)


def restrict(readable: Iterable[str], *, hidden: Iterable[str]) -> None:
    own_libraries = os.path.realpath(f"{sys.base_prefix}/lib")
    text = profile([*readable, own_libraries, *_SYSTEM_LIBRARIES], hidden=hidden)
    problem = ctypes.c_char_p()
    if ctypes.CDLL(None).sandbox_init(text.encode(), ctypes.c_uint64(0), ctypes.byref(problem)):
        reason = (problem.value or b"no reason given").decode(errors="replace")
        raise ConfinementError(f"macOS refused the sandbox profile: {reason}.")


def _beneath(path: str) -> str:
    return f"(subpath {json.dumps(path, ensure_ascii=False)})"
