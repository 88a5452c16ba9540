"""A pack's code running in a confined worker."""

import os
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, Self

from cwm.errors import InputError, ModelError
from cwm.runtime import loader
from cwm_sandbox import ConfinementError, SandboxError, Worker

CALL_SECONDS = 20.0
COMPILE_SECONDS = 180.0
ALLOW_UNCONFINED = "CWM_ALLOW_UNCONFINED"


class Program:
    """Runs functions of the `tools` modules beside a pack's files, in a worker of its own.

    The worker starts with the first call, and again after a crash. Only `trusted` code, which is
    the bundled games', may run where the machine offers no confinement.
    """

    def __init__(
        self,
        files: dict[str, str],
        *,
        tools: Sequence[ModuleType | str] = (),
        trusted: bool = False,
    ) -> None:
        self._files = {name: text for name, text in files.items() if name in loader.CODE_FILES}
        self._tools = [tool if isinstance(tool, str) else tool.__name__ for tool in tools]
        self._trusted = trusted
        self._worker: Worker | None = None

    @property
    def running(self) -> bool:
        """False if the next call will meet a fresh worker, which remembers nothing."""
        return self._worker is not None and self._worker.alive

    def call(
        self, function: Callable[..., Any] | str, /, *, timeout: float = CALL_SECONDS, **args: Any
    ) -> Any:
        """What `function(**args)` returns in the worker. Any failure there is a `ModelError`.

        Give the function as "module:name" if its module is too heavy to import here.
        """
        if not isinstance(function, str):
            function = f"{function.__module__}:{function.__name__}"
        request = {"target": function, "args": args}
        try:
            reply = self._started().call(f"{loader.__name__}:invoke", request, timeout=timeout)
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
            case {"error": str(message)}:
                raise ModelError(message)
        self.close()
        raise ModelError("The game's code garbled the worker's reply")

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _started(self) -> Worker:
        if self._worker is None or not self._worker.alive:
            self.close()
            optional = self._trusted or os.environ.get(ALLOW_UNCONFINED) == "1"
            self._worker = Worker([loader.__name__, *self._tools], require_confinement=not optional)
            self._worker.call(
                f"{loader.__name__}:install", {"files": self._files}, timeout=CALL_SECONDS
            )
        return self._worker
