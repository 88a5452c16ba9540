"""Worker side of the value function's check."""

import math
import random
from typing import Any

import numpy as np
from numba import typeof

from cwm.errors import ModelError
from cwm.game.engine import LocalEngine
from cwm.game.playout import playout
from cwm.worker import loader
from cwm.worker.compiler.kernel import Kernel, compiler_errors
from cwm.worker.search.compiled_tier import warm_up as warm_up

STATES = 1500
_kernel: Kernel | None = None


def load() -> None:
    if not callable(getattr(loader.module("value"), "value_function", None)):
        raise ModelError("value.py must define value_function(state, player)")


def compile_value(hidden: bool) -> None:
    global _kernel
    if not callable(getattr(loader.module("value"), "kernel_value", None)):
        raise ModelError("value.py must define kernel_value(s, out)")
    _kernel = Kernel(loader.module("kernel"), loader.module("value"), hidden=hidden)
    with compiler_errors():
        _kernel.value.compile((typeof(np.zeros(1, np.int64)), typeof(np.zeros(1))))


def try_value(players: int) -> None:
    """Both forms of the function must give finite numbers, and the same ones."""
    engine, rng, seen = LocalEngine(loader.module("model")), random.Random(0), 0
    while seen < STATES:
        actions, _ = playout(engine, rng)
        seen += len(actions) + 1
        for length in range(len(actions)):
            _try_state(engine.state(actions[:length]), players)


def _try_state(state: Any, players: int) -> None:
    before = repr(state)
    values = [loader.module("value").value_function(state, seat) for seat in range(players)]
    if repr(state) != before:
        raise ModelError(f"value_function changed its argument, {before}")
    if not all(isinstance(value, int | float) and math.isfinite(value) for value in values):
        raise ModelError(f"value_function must give finite numbers, not {values}, for {before}")
    if _kernel:
        slots, out = _kernel.encode(state), np.zeros(players)
        s = np.array(slots + [0] * _kernel.scratch, np.int64)
        _kernel.value(s, out)
        if s[: _kernel.size].tolist() != slots:
            raise ModelError(f"kernel_value changed the state {before}")
        if not np.allclose(out, values, rtol=1e-3, atol=1e-3):
            raise ModelError(f"kernel_value gives {out}, but value_function {values}, for {before}")
