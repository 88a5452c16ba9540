"""The worker's front door: find the function that answers a call, and report its failure."""

import dataclasses
import gc
import typing
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any, TypeVar

from cwm.worker import loader
from cwm.worker.calls import Call

gc.set_threshold(50_000)  # states and views are many small objects, and form no cycles

Handler = TypeVar("Handler", bound=Callable[[Any], Any])

_handlers: dict[str, tuple[type[Call[Any]], Callable[[Any], Any]]] = {}


def answers(handler: Handler) -> Handler:
    """Serve the call that `handler`'s one parameter is annotated with."""
    hints = typing.get_type_hints(handler)
    del hints["return"]
    (kind,) = hints.values()
    _handlers[f"{kind.__module__}.{kind.__name__}"] = kind, handler
    return handler


def invoke(name: str, request: dict[str, Any]) -> dict[str, Any]:
    """Answer one call. A failure comes back as text that shows only the game's own frames."""
    kind, handler = _handlers[name]
    try:
        return {"result": _plain(handler(_built(kind, request)))}
    except MemoryError:
        raise  # the sandbox reports it, and replaces the worker
    except BaseException as error:
        return {"error": loader.explain(error), "file": loader.blame(error)}


def _built(kind: Any, fields: dict[str, Any]) -> Any:
    nested = {
        name: fields[name] and _built(inner, fields[name]) for name, inner in _nested(kind).items()
    }
    return kind(**fields | nested)


@cache
def _nested(kind: Any) -> dict[str, Any]:
    """The fields that hold a dataclass, or perhaps None."""
    return {
        field.name: inner
        for field in dataclasses.fields(kind)
        for inner in (field.type.__args__ if isinstance(field.type, UnionType) else [field.type])
        if dataclasses.is_dataclass(inner)
    }


def _plain(reply: Any) -> Any:
    """Dataclasses as dicts: a reply, its fields, and the items of a list of them."""
    if dataclasses.is_dataclass(reply):
        return {f.name: _plain(getattr(reply, f.name)) for f in dataclasses.fields(reply)}
    if isinstance(reply, list) and reply and dataclasses.is_dataclass(reply[0]):
        return [_plain(item) for item in reply]
    return reply
