"""Worker side of `Searcher`: one seat's view, its beliefs and its planner."""

import gc
import math
import random
import time
from dataclasses import replace
from typing import Any, NamedTuple

from cwm.game.contract import View
from cwm.worker import loader
from cwm.worker.beliefs.sampler import Sampler
from cwm.worker.calls.search import SearchOptions
from cwm.worker.search.planner import Backend, Planner, Search
from cwm.worker.search.python_tier import PythonTier

SLICE_SECONDS = 3.0  # a long search reports this often, so that a hang can be told from it
MAX_WORLDS = 256
SAMPLING_SHARE = 0.3  # of a time budget


class _Pending(NamedTuple):
    search: Search
    began: float
    began_on_processor: float
    deadline: float
    notes: dict[str, str | None]


class _Seat:
    def __init__(self, backend: Backend, *, hidden: bool, max_return: float | None) -> None:
        self.model = loader.module("model")
        self.planner = Planner(backend)
        self.hidden = hidden
        self.max_return = max_return
        self.view: View = []
        self.samplers: dict[int, Sampler] = {}
        self.pending: _Pending

    def see(self, keep: int, steps: list[Any], player: int) -> Sampler:
        self.view[keep:] = map(tuple, steps)
        if player not in self.samplers:
            inference = loader.optional_module("inference") if self.hidden else None
            self.samplers[player] = Sampler(self.model, inference, player, hidden=self.hidden)
        return self.samplers[player]


_seat: _Seat


def load(compiled: bool) -> None:
    """Run the files' top levels, under a shorter time limit than compiling gets."""
    for name in ("model", "value", *["kernel"] * compiled):
        loader.optional_module(name)


def prepare(
    compiled: bool, players: int, hidden: bool, max_return: float | None, saved: str | None
) -> dict[str, str | None]:
    """Build the planner. Gives new machine code for the main process to keep, if there is any."""
    global _seat
    value = loader.optional_module("value")
    backend: Backend
    code = None
    if compiled:
        # Imported by the worker beforehand, and only for this tier: Numba is slow to load.
        from cwm.worker.compiler.kernel import Kernel
        from cwm.worker.search.compiled_tier import CompiledTier

        value = value if hasattr(value, "kernel_value") else None
        kernel = Kernel(loader.module("kernel"), value, hidden=hidden)
        backend = CompiledTier(kernel, players=players, hidden=hidden, saved=saved)
        code = backend.compiled.machine_code
    else:
        value = value if hasattr(value, "value_function") else None
        backend = PythonTier(loader.module("model"), value, players=players, hidden=hidden)
    _seat = _Seat(backend, hidden=hidden, max_return=max_return)
    gc.freeze()  # a full collection over the compiler's objects would outlast a short move
    return {"machine_code": code}


def reserve(options: dict[str, Any]) -> None:
    _seat.planner.reserve(SearchOptions(**options))


def search(
    keep: int,
    steps: list[Any],
    player: int,
    seed: int,
    options: dict[str, Any],
    legal: list[str] | None,
    same_game: bool,
) -> dict[str, Any] | None:
    """Start a search. None means that it goes on, through `resume`."""
    budget = SearchOptions(**options)
    _seat.planner.reserve(budget)
    began, began_on_processor = time.perf_counter(), time.process_time()
    seconds = budget.seconds or math.inf
    if not same_game:
        _seat.samplers.clear()
    sampler = _seat.see(keep, steps, player)
    count = min(MAX_WORLDS, max(8, budget.simulation_limit // 4))
    states = sampler.states(
        _seat.view, count, random.Random(seed), began + SAMPLING_SHARE * seconds
    )
    model, backend = _seat.model, _seat.planner.backend
    if model.get_current_player(states[0]) != player:
        return {"mismatch": sampler.mismatch}
    moves = model.get_legal_actions(states[0])
    if budget.seconds and len(moves) == 1:
        seconds /= 10  # only the estimate is left to find
    mismatch, solver = sampler.mismatch, budget.solver
    if legal is not None and (odd := set(legal) ^ set(moves)):
        mismatch = mismatch or f"The model and the referee differ on whether {min(odd)!r} is legal"
        solver = False  # a proof could rest on a forbidden move

    encoded: dict[int, Any] = {}
    for state in states:
        if id(state) not in encoded:
            encoded[id(state)] = backend.encode(state)
    running = _seat.planner.start(
        [encoded[id(state)] for state in states],
        replace(budget, solver=solver),
        seed=seed,
        same_game=same_game and not _seat.hidden,
        best_return=math.inf if _seat.max_return is None else _seat.max_return,
    )
    notes = {"mismatch": mismatch, "inference_failure": sampler.inference_failure}
    _seat.pending = _Pending(running, began, began_on_processor, began + seconds, notes)
    return resume()


def resume() -> dict[str, Any] | None:
    running, began, began_on_processor, deadline, notes = _seat.pending
    finished = running.run(min(deadline, time.perf_counter() + SLICE_SECONDS))
    if not finished and time.perf_counter() < deadline:
        return None
    return {
        "moves": running.moves(),
        "simulations": running.simulations,
        "seconds": time.perf_counter() - began,
        "processor_seconds": time.process_time() - began_on_processor,
        **notes,
    }


def histories(keep: int, steps: list[Any], player: int, count: int, seed: int) -> dict[str, Any]:
    sampler = _seat.see(keep, steps, player)
    found = sampler.histories(_seat.view, count, random.Random(seed))
    return {"histories": found, "mismatch": sampler.mismatch}
