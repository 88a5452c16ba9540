"""How a long check tells how far it has come."""

import time
from collections.abc import Callable

OnProgress = Callable[[str], None]  # takes one line for a person

_SECONDS = 3.0  # between two lines


def quiet(line: str) -> None:
    """Show no progress."""


class Meter:
    """Says `label` with a percentage, every few seconds."""

    def __init__(self, label: str, on_progress: OnProgress) -> None:
        self._label = label
        self._on_progress = on_progress
        self._said = time.monotonic()

    def at(self, share: float) -> None:
        if (now := time.monotonic()) - self._said >= _SECONDS:
            self._said = now
            self._on_progress(f"{self._label}: {min(share, 1):.0%}")
