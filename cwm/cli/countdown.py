"""A countdown on one line of the terminal, below whatever else is live there."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rich.live import Live
from rich.text import Text

from cwm.cli.console import err, plain
from cwm.report.countdown import countdown


class _Line(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.live: Live | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if not (message := record.getMessage()):
            self.erase()
            return
        line = Text(plain(message), style="yellow")
        if self.live is None:
            self.live = Live(line, console=err, transient=True, auto_refresh=False)
            self.live.start()
        self.live.update(line, refresh=True)

    def erase(self) -> None:
        if self.live:
            self.live.stop()
        self.live = None


@contextmanager
def countdowns_shown() -> Iterator[None]:
    line = _Line()
    if err.is_terminal:
        countdown.addHandler(line)
    try:
        yield
    finally:
        countdown.removeHandler(line)
        line.erase()
