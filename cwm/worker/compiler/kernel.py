"""A pack's kernel: held to its contract, and handed to Numba function by function."""

import re
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.registry import CPUDispatcher

from cwm.errors import ModelError
from cwm.game.contract import State
from cwm.game.limits import MAX_LEGAL_ACTIONS
from cwm.worker.compiler.bits import signed
from cwm.worker.compiler.intrinsics import OPTIONS

CONTRACT = 1
MAX_SLOTS = 50_000
ENTRY_POINTS = (
    *("player", "legal", "chance", "apply", "observe", "random_action"),
    *("kernel_value", "features"),
)


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile a helper once for every constant that it is called with.
        return super().get_call_template([types.unliteral(arg) for arg in args], kws)


class Kernel:
    """`encode` and `action_name` stay plain Python; `compiled` has the rest, compiled on use."""

    def __init__(self, module: Any, value: Any = None, *, hidden: bool) -> None:
        if getattr(module, "CONTRACT", None) != CONTRACT:
            raise ModelError(
                f"kernel.py must follow this release's contract: CONTRACT = {CONTRACT}"
            )
        needed = ["encode", "action_name", "player", "legal", "apply", *["observe"] * hidden]
        if missing := [name for name in needed if not callable(getattr(module, name, None))]:
            raise ModelError(f"kernel.py must define the functions {', '.join(missing)}")
        self._module = module
        self.size = constant(module, "STATE_SIZE", 1, MAX_SLOTS)
        self.scratch = constant(module, "SCRATCH_SIZE", 0, MAX_SLOTS)
        self.max_actions = constant(module, "MAX_ACTIONS", 1, MAX_LEGAL_ACTIONS)
        self._twins: dict[int, Any] = {}
        self.compiled: Any = _compiled_twin(module, self._twins)
        self.value: Any = self.compile_beside(value).kernel_value if value else None

    def compile_beside(self, module: ModuleType) -> Any:
        """Another part with its functions compiled, and those that it imports from the kernel."""
        return _compiled_twin(module, self._twins)

    def encode(self, state: State) -> list[int]:
        given = list(self._module.encode(state))
        try:
            slots = array("q", given).tolist()
        except (OverflowError, TypeError):
            slots = [signed(slot) for slot in given]
        if len(slots) != self.size:
            raise ModelError(f"encode returned {len(slots)} numbers, but STATE_SIZE is {self.size}")
        return slots

    def action_name(self, slots: list[int], action: int) -> str:
        return str(self._module.action_name(slots + [0] * self.scratch, int(action)))


@contextmanager
def compiler_errors() -> Iterator[None]:
    """Report a failed compilation without Numba's advice and colours."""
    try:
        yield
    except (NumbaError, UnsupportedBytecodeError) as error:
        lines = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).splitlines()
        noise = ("Failed in nopython", "During: ", "Pass ")
        text = "\n".join(line for line in lines if line.strip() and not line.startswith(noise))
        raise ModelError(f"Numba cannot compile the code:\n{text[:3000]}") from error


def constant(module: ModuleType, name: str, lowest: int, highest: int) -> int:
    value = getattr(module, name, 0)
    if not isinstance(value, int | np.integer) or not lowest <= value <= highest:
        file = f"{module.__name__}.py"
        raise ModelError(
            f"{file} must set {name} to an int from {lowest} to {highest:,}", file=file
        )
    return int(value)


def _compiled_twin(module: ModuleType, twins: dict[int, Any]) -> Any:
    """A copy of `module` whose functions are compiled. `twins` maps originals to their copies."""
    twin = twins[id(module)] = ModuleType(module.__name__)
    for name, item in vars(module).items():
        if id(item) in twins:
            item = twins[id(item)]
        elif isinstance(item, FunctionType) and item.__globals__ is vars(module):
            function = FunctionType(
                item.__code__, vars(twin), item.__name__, item.__defaults__, item.__closure__
            )
            entry = name in ENTRY_POINTS
            options = OPTIONS | {
                "nopython": True,
                "boundscheck": True,
                "forceinline": entry,
                "no_cpython_wrapper": not entry,
                "no_cfunc_wrapper": True,
            }
            twins[id(item)] = item = _Dispatcher(function, targetoptions=options)
        elif type(item) is int and 1 << 63 <= item < 1 << 64:
            item = signed(item)  # Numba would make it a uint64, and its arithmetic floating point
        setattr(twin, name, item)
    return twin
