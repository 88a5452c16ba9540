"""Hold a probe's reply to its type. The game's code shares the worker, and could forge any."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from cwm.errors import ModelError

Reply = TypeVar("Reply")

_adapter: Any = cache(TypeAdapter)


def checked(kind: type[Reply], reply: object) -> Reply:
    try:
        valid: Reply = _adapter(kind).validate_python(reply)
    except ValidationError as error:
        raise ModelError("The game's code garbled the worker's reply") from error
    return valid
