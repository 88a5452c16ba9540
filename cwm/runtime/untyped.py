"""Calls by name, for the callers that have no declarations yet."""

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from cwm.game.code import Code, Part
from cwm.runtime import program
from cwm.worker.calls import CALL_SECONDS as CALL_SECONDS
from cwm.worker.calls import COMPILE_SECONDS as COMPILE_SECONDS


class Program(program.Program):
    def __init__(
        self,
        files: dict[str, str],
        *,
        tools: Sequence[ModuleType | str] = (),
        trusted: bool = False,
    ) -> None:
        super().__init__(Code({p: files[p.file] for p in Part if p.file in files}, {}, trusted), [])
        self._modules = [tool if isinstance(tool, str) else tool.__name__ for tool in tools]

    def call(
        self, function: Callable[..., Any] | str, /, *, timeout: float = CALL_SECONDS, **args: Any
    ) -> Any:
        if not isinstance(function, str):
            function = f"{function.__module__}:{function.__name__}"
        request = {"target": function, "args": args}
        return self._exchange("cwm.worker.loader:invoke", request, timeout)
