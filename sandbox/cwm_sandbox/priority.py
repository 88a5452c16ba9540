"""Let a worker have only the processor time that others leave."""

import contextlib
import os
import time
from pathlib import Path

_NICEST = 19


def lower(pid: int) -> None:
    """Windows has no such call, and a worker that has died needs none."""
    with contextlib.suppress(OSError, AttributeError):
        os.setpriority(os.PRIO_PROCESS, pid, _NICEST)
        # Linux weighs whole sessions first, and a worker has its own. It takes ten calls a second.
        for _ in range(20):
            with contextlib.suppress(BlockingIOError):
                Path(f"/proc/{pid}/autogroup").write_text(str(_NICEST))
                return
            time.sleep(0.1)
