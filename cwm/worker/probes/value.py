"""Worker side of the value function's check."""

import math
import random
from typing import Any

import numpy as np
from numba import typeof

from cwm.errors import ModelError
from cwm.worker import loader
from cwm.worker.calls.probes import CompileValue, LoadValue, TryValue
from cwm.worker.compiler.kernel import Kernel, compiler_errors
from cwm.worker.compiler.machine_code import warm_up as warm_up
from cwm.worker.probes.lockstep import GARBAGE
from cwm.worker.probes.walk import walk
from cwm.worker.serve import answers

_kernel: Kernel | None = None


@answers
def load(call: LoadValue) -> None:
    if not callable(getattr(loader.module("value"), "value_function", None)):
        raise ModelError("value.py must define value_function(state, player)")


@answers
def compile_value(call: CompileValue) -> None:
    global _kernel
    if not callable(getattr(loader.module("value"), "kernel_value", None)):
        raise ModelError("value.py must define kernel_value(s, out)")
    _kernel = Kernel(loader.module("kernel"), loader.module("value"), hidden=call.hidden)
    with compiler_errors():
        _kernel.value.compile((typeof(np.zeros(1, np.int64)), typeof(np.zeros(1))))


@answers
def try_value(call: TryValue) -> int:
    game = walk(loader.module("model"), random.Random(call.seed), call.cap, call.line)
    for state, position in zip(game.states, game.positions, strict=True):
        if not position.terminal:
            _try_state(state, call.players)
    return len(game.states)


def _try_state(state: Any, players: int) -> None:
    """Both forms of the function must give finite numbers, and the same ones."""
    before = repr(state)
    values = [loader.module("value").value_function(state, seat) for seat in range(players)]
    if repr(state) != before:
        raise ModelError(f"value_function changed its argument, {before}")
    if not all(isinstance(value, int | float) and math.isfinite(value) for value in values):
        raise ModelError(f"value_function must give finite numbers, not {values}, for {before}")
    if _kernel:
        slots, out = _kernel.encode(state), np.zeros(players)
        s = np.array(slots + [GARBAGE] * _kernel.scratch, np.int64)
        try:
            _kernel.value(s, out)
        except Exception as error:
            raise ModelError(f"kernel_value raised {error!r} for {before}") from error
        if s[: _kernel.size].tolist() != slots:
            raise ModelError(f"kernel_value changed the state {before}")
        if not np.allclose(out, values, rtol=1e-3, atol=1e-3):
            raise ModelError(f"kernel_value gives {out}, but value_function {values}, for {before}")
