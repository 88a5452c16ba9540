"""A pack's features for single states. They are compiled, since plain Python would not wrap."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import State
from cwm.worker import loader
from cwm.worker.calls.stepping import PrepareFeatures, ReadFeatures
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.compiler.machine_code import Compiled
from cwm.worker.compiler.machine_code import warm_up as warm_up
from cwm.worker.serve import answers
from cwm.worker.stepping.states import states_along


class _Reader:
    def __init__(self, call: PrepareFeatures) -> None:
        self._kernel = Kernel(loader.module(Part.KERNEL), hidden=call.hidden)
        features = Features(loader.module(Part.FEATURES), self._kernel)
        self._slots = np.zeros(self._kernel.size + self._kernel.scratch, np.int64)
        self._out = np.zeros(features.max_active, np.int64)

        def build() -> Callable[..., Any]:
            compiled = features.compiled
            return lambda s, seat, out: compiled(s, seat, out)

        self.compiled = Compiled(build, (self._slots, 0, self._out), call.saved.get("features"))

    def read(self, state: State, players: int) -> list[list[int]]:
        self._slots[: self._kernel.size] = self._kernel.encode(state)
        try:
            return [
                self._out[: self.compiled.call(self._slots, seat, self._out)].tolist()
                for seat in range(players)
            ]
        except Exception as error:  # compiled code leaves no traceback to blame
            file = Part.FEATURES.file
            raise ModelError(f"{file} raised {error!r}", file=file) from error


_reader: _Reader | None = None


@answers
def prepare(call: PrepareFeatures) -> dict[str, str]:
    global _reader
    _reader = _Reader(call)
    return {"features": code} if (code := _reader.compiled.machine_code) else {}


@answers
def read(call: ReadFeatures) -> list[list[int]] | None:
    states = states_along(call.route)
    return states and (_reader.read(states[-1], call.players) if _reader else [])
