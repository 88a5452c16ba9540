"""What holds for every worker, confined or not: it dies with its parent, and has bounded memory."""

import os
import sys
import threading
import time
from collections.abc import Callable

from cwm_sandbox.wire import OUT_OF_MEMORY

if sys.platform == "linux":
    import resource
    import signal

    from cwm_sandbox import libc

    def die_with(parent: int) -> None:
        libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:  # It died first.
            os._exit(1)

    def limit_memory(limit: int) -> None:
        inherited, _ = resource.getrlimit(resource.RLIMIT_AS)
        if inherited != resource.RLIM_INFINITY:
            limit = min(limit, inherited)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

elif sys.platform == "win32":
    import _winapi

    def die_with(parent: int) -> None:
        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _exit_when(lambda: _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_OBJECT_0, 1)

    def limit_memory(limit: int) -> None:
        """Windows runs only trusted code, with no limit."""

else:
    import resource

    def die_with(parent: int) -> None:
        _exit_when(lambda: os.getppid() != parent, 1)

    def limit_memory(limit: int) -> None:
        """macOS does not enforce a limit on address space, so watch the peak, given in bytes."""
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _exit_when(
            lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > limit, OUT_OF_MEMORY
        )


def _exit_when(condition: Callable[[], bool], status: int) -> None:
    def watch() -> None:
        while not condition():
            time.sleep(0.1)
        os._exit(status)

    threading.Thread(target=watch, daemon=True).start()
