"""Why a request is turned down. Any other `InputError` is a 400."""

import logging

from cwm.agents.protocol import VoidGameError
from cwm.errors import InputError, ModelError
from cwm.llm.client import LLMError

_FAILED = "The game’s code failed. The host’s terminal says more, and `cwm check` finds faults."
_NO_ANSWER = "An LLM’s service gave no answer. The host’s terminal says more. Reload to try again."
_OTHER = "Something failed on the host’s machine. The host’s terminal says more."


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
    if isinstance(error, ModelError):
        return InputError(_FAILED)
    return InputError(_NO_ANSWER if isinstance(error, VoidGameError | LLMError) else _OTHER)
