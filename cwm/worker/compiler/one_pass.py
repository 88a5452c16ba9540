"""Optimise and assemble a compiled function once, together with all that it calls.

Numba does both for every function on the way up, so code that lies seven calls deep is compiled
eight times. A helper that Python cannot call needs no machine code of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

_WRAPPER = "_ZN7cpython"  # how the name of an entry point for Python begins
_LATE = "numba.unresolved"  # marks a mutual recursion, which is linked by address when it runs


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _is_helper(self) -> bool:
        module = self._final_module
        called = any(each.name.startswith(_WRAPPER) for each in module.functions)
        return not called and not any(_LATE in each.name for each in module.global_variables)

    def _optimize_final_module(self) -> None:
        if not self._is_helper():
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        if self._is_helper():
            self._finalize_dynamic_globals()
            self._finalized = True
        else:
            super()._finalize_final_module()


@contextmanager
def in_one_pass() -> Iterator[None]:
    codegen = cpu_target.target_context.codegen()
    set_environment = codegen.set_env

    def set_if_assembled(name: str, environment: Any) -> None:
        if codegen._engine.is_symbol_defined(name):
            set_environment(name, environment)

    codegen._library_class, codegen.set_env = _Library, set_if_assembled
    try:
        yield
    finally:
        del codegen._library_class, codegen.set_env
