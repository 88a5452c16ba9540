"""Let a worker yield the processor to others."""

import contextlib
import os
import time
from pathlib import Path

_NICENESS = 10  # a ninth of the usual share: with less, a busy machine would time its calls out


def lower(pid: int) -> None:
    """Windows has no such call, and a worker that has died needs none."""
    with contextlib.suppress(OSError, AttributeError):
        os.setpriority(os.PRIO_PROCESS, pid, max(os.nice(0), _NICENESS))
        # Linux weighs whole sessions first, and a worker has its own. It takes ten calls a second.
        for _ in range(20):
            with contextlib.suppress(BlockingIOError):
                Path(f"/proc/{pid}/autogroup").write_text(str(_NICENESS))
                return
            time.sleep(0.1)
