"""What went wrong for an agent may quote its cards, so people at the table are told less."""

import contextlib
import logging
from collections.abc import Iterator

_INSTEAD = "An agent met a fault and plays on. `cwm check` shows faults in a game's code."


@contextlib.contextmanager
def warnings_without_secrets() -> Iterator[None]:
    """Warnings that are known to be harmless use a logger of their own, such as `cwm.llm`."""

    def conceal(warning: logging.LogRecord) -> bool:
        warning.msg, warning.args = _INSTEAD, ()
        return True

    log = logging.getLogger("cwm")
    log.addFilter(conceal)
    try:
        yield
    finally:
        log.removeFilter(conceal)
