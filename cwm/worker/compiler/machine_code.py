"""Compile a function once, and bring its machine code back in a later worker."""

import base64
import pickle
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from cwm.worker.compiler.bits import mix
from cwm.worker.compiler.intrinsics import OPTIONS
from cwm.worker.compiler.kernel import compiler_errors
from cwm.worker.compiler.one_pass import in_one_pass


def warm_up() -> None:
    """Make Numba import all that it needs, ahead of a confinement that lets no file be opened."""
    numba.njit(lambda s: mix(s[0], len(s)), **OPTIONS)(np.zeros(1, np.int64))


class Compiled:
    """`call` takes arguments of the types of `example`, and releases the interpreter's lock.

    `saved` is the `machine_code` of an earlier worker for the same code. `build` makes the
    function to compile, and is called only if that is missing or from another processor.
    `thorough` optimises at every level of calls, for code that is up to a tenth faster. It suits
    only small code, since it multiplies the time to compile.
    """

    def __init__(
        self,
        build: Callable[[], Callable[..., Any]],
        example: tuple[Any, ...],
        saved: str | None,
        *,
        thorough: bool = False,
    ) -> None:
        self.machine_code: str | None = None  # set if it is new, and can be kept
        self._result = _restore(saved) if saved else None  # owns the code behind `call`
        if self._result is None:
            signature = tuple(map(numba.typeof, example))
            dispatcher = numba.njit(build(), nogil=True, **OPTIONS)
            with compiler_errors(), nullcontext() if thorough else in_one_pass():
                dispatcher.compile(signature)
            self._result = dispatcher.overloads[signature]
            self.machine_code = _save(self._result)
        self.call: Callable[..., Any] = self._result.entry_point


def _processor() -> str:
    return f"{binding.get_host_cpu_name()} {binding.get_host_cpu_features().flatten()}"


def _save(result: Any) -> str | None:
    """The machine code, unless it holds addresses that only this process knows."""
    library = result.library
    if library.has_dynamic_globals or "numba.unresolved" in library.get_llvm_str():
        return None
    return base64.b64encode(pickle.dumps((_processor(), result._reduce()))).decode()


def _restore(saved: str) -> Any:
    """Only ever runs in a worker, on bytes from a worker that ran the same code."""
    try:
        processor, parts = pickle.loads(base64.b64decode(saved))
    except Exception:  # the game's code shares the worker that wrote them
        return None
    if processor != _processor():
        return None
    return CompileResult._rebuild(cpu_target.target_context, *parts)
