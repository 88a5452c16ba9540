"""How many threads a worker should use when it may have the whole machine."""

import os

MAX_THREADS = 64


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MAX_THREADS)
