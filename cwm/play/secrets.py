"""What went wrong for an agent may quote its cards, so people at the table are told less."""

import contextlib
import logging
from collections.abc import Iterator

from cwm.runtime.searcher import secret_log

_INSTEAD = "An agent met a fault and plays on. `cwm check` shows faults in a game's code."


@contextlib.contextmanager
def warnings_without_secrets() -> Iterator[None]:
    def conceal(warning: logging.LogRecord) -> bool:
        warning.msg, warning.args = _INSTEAD, ()
        return True

    secret_log.addFilter(conceal)
    try:
        yield
    finally:
        secret_log.removeFilter(conceal)
