"""Why a request is turned down. Any other `InputError` is a 400."""

import logging

from cwm.errors import InputError

_FAILED = "The game’s code failed. The host’s terminal says more, and `cwm check` finds faults."


class RefusalError(InputError):
    status = 400


class ForbiddenError(RefusalError):
    status = 403


class NotFoundError(RefusalError):
    status = 404


class StaleError(RefusalError):
    status = 409


class BusyError(RefusalError):
    status = 429


def concealed(error: Exception) -> InputError:
    """What a page may be told of `error`. A failure in a game's code could quote hidden cards."""
    if isinstance(error, InputError):
        return error
    logging.getLogger("cwm.web").warning("%s: %s", type(error).__name__, error)
    return InputError(_FAILED)
