"""A pack's code running in a confined worker."""

import dataclasses
import os
import typing
from collections.abc import Sequence
from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from cwm.errors import InputError, ModelError
from cwm.game.code import Code
from cwm.worker.calls import CALL_SECONDS, Call, Reply
from cwm_sandbox import ConfinementError, SandboxError, Worker, WorkerTimeoutError

ALLOW_UNCONFINED = "CWM_ALLOW_UNCONFINED"
GARBLED = "The game's code garbled the worker's reply"
_LOADER, _SERVE = "cwm.worker.loader", "cwm.worker.serve"


class Program:
    """Answers `calls`, and any others that the same modules serve, in a worker of its own.

    The worker starts with the first call, and again after a crash. Only trusted code, which is
    the bundled games', may run where the machine offers no confinement.
    """

    people_first = False  # set by a server: workers that are not `urgent` yield the processor

    def __init__(
        self, code: Code, calls: Sequence[type[Call[Any]]], *, urgent: bool = False
    ) -> None:
        self._code = code
        self._background = self.people_first and not urgent
        self._modules = list(dict.fromkeys(call.served_by for call in calls))
        self._worker: Worker | None = None
        self._owner = 0  # the process that started the worker

    @property
    def running(self) -> bool:
        """False if the next call will meet a fresh worker, which remembers nothing."""
        return self._worker is not None and self._worker.alive

    def ask(self, call: Call[Reply], *, timeout: float | None = None) -> Reply:
        """The worker's answer. A failure there, or an answer of another type, is a `ModelError`."""
        kind: Any = type(call)
        request = {"name": f"{kind.__module__}.{kind.__name__}", "request": _fields(call)}
        answer = self._exchange(f"{_SERVE}:invoke", request, timeout or call.time_limit)
        try:
            # The game's code shares the worker, and could forge any reply.
            reply: Reply = _reply_type(kind).validate_python(answer)
        except ValidationError as error:
            raise ModelError(GARBLED) from error
        return reply

    def ask_short(self, line: bytes) -> bytes | None:
        """The unchecked answer to a short call. None if the worker is gone, or is the parent's."""
        if self._worker is None or self._owner != os.getpid():
            return None
        try:
            return self._worker.short_call(line, CALL_SECONDS)
        except WorkerTimeoutError as error:
            raise ModelError(f"The game's code failed: {error}") from error
        except SandboxError:
            return None

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _exchange(self, function: str, request: dict[str, Any], timeout: float) -> Any:
        try:
            reply = self._started().call(function, request, timeout=timeout)
        except ConfinementError as error:
            raise InputError(
                f"This game's code cannot be confined on this machine: {error} Only bundled"
                " games run here, unless you trust the code and pass --allow-unconfined."
            ) from error
        except SandboxError as error:
            raise ModelError(f"The game's code failed: {error}") from error
        match reply:
            case {"result": result}:
                return result
            case {"error": str(message), "file": str() | None as file}:
                raise ModelError(message, file=file)
        self.close()
        raise ModelError(GARBLED)

    def _started(self) -> Worker:
        if self._worker is None or not self._worker.alive:
            self.close()
            code = self._code
            optional = code.trusted or os.environ.get(ALLOW_UNCONFINED) == "1"
            modules = [_LOADER, _SERVE, *self._modules]
            self._worker = Worker(
                modules, require_confinement=not optional, background=self._background
            )
            self._owner = os.getpid()
            files = {
                "sources": code.sources,
                "options": code.options,
                "model_name": code.model_name,
            }
            self._worker.call(f"{_LOADER}:install", files, timeout=CALL_SECONDS)
        return self._worker


def _fields(request: Any) -> dict[str, Any]:
    return {
        name: _fields(value) if dataclasses.is_dataclass(value) else value
        for name, value in vars(request).items()
    }


@cache
def _reply_type(kind: Any) -> TypeAdapter[Any]:
    (reply,) = typing.get_args(kind.__orig_bases__[0])
    return TypeAdapter(reply)
