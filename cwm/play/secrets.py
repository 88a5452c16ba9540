"""What went wrong for an agent may quote its cards, so people at the table are told less."""

import contextlib
import logging
from collections.abc import Iterator

_INSTEAD = "An agent met a fault and plays on. `cwm check` shows faults in a game's code."


@contextlib.contextmanager
def warnings_without_secrets() -> Iterator[None]:
    def conceal(warning: logging.LogRecord) -> bool:
        warning.msg, warning.args = _INSTEAD, ()
        return True

    log = logging.getLogger("cwm")
    log.addFilter(conceal)
    try:
        yield
    finally:
        log.removeFilter(conceal)
