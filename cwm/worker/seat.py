"""The worker's side of a `Searcher`: one seat's view, its beliefs and its planner."""

import gc
import math
import random
import time
from dataclasses import replace
from typing import Any, NamedTuple

from cwm.game.code import Part
from cwm.game.contract import View
from cwm.worker import loader
from cwm.worker.beliefs.sampler import Sampler
from cwm.worker.calls.search import (
    DrawHistories,
    Histories,
    Load,
    News,
    PreparePython,
    Reserve,
    ResumeSearch,
    SearchResult,
    StartSearch,
    Table,
)
from cwm.worker.earnings import Earnings
from cwm.worker.search.planner import Backend, Planner, Search
from cwm.worker.search.python_tier import PythonTier
from cwm.worker.serve import answers

SLICE_SECONDS = 3.0  # a long search reports this often, so that a hang can be told from it
MAX_WORLDS = 256
SAMPLING_SHARE = 0.3  # of a time budget


class _Drawn(NamedTuple):
    worlds: list[Any]  # encoded for the tier; none if the model has another player to move
    moves: list[str]  # that the model allows there
    mismatch: str | None
    notes: dict[str, int]


class _Pending(NamedTuple):
    search: Search
    began: float
    began_on_processor: float
    deadline: float
    mismatch: str | None
    notes: dict[str, int]


class Seat:
    def __init__(self, backend: Backend, table: Table) -> None:
        self._model = loader.module(Part.MODEL)
        self._table = table
        self.planner = Planner(backend, table)
        self._view: View = []
        self._samplers: dict[int, Sampler] = {}
        self._earnings = Earnings(self._model, table.players)
        self._pending: _Pending

    def start(self, call: StartSearch) -> SearchResult | None:
        options, hidden = call.options, self._table.hidden
        self.planner.reserve(options)
        began, began_on_processor = time.perf_counter(), time.process_time()
        seconds = options.seconds or math.inf
        if not call.same_game:
            self._samplers.clear()
        self._see(call.news)
        count = min(MAX_WORLDS, max(8, options.simulation_limit // 4))
        if options.hurry and call.legal and len(call.legal) == 1:
            count = 1
        worlds, moves, mismatch, notes = self._draw(call, count, began + SAMPLING_SHARE * seconds)
        if not worlds:
            return SearchResult([], 0, 0.0, self.planner.backend.name, mismatch, notes=notes)
        if call.legal is not None and (odd := set(call.legal) ^ set(moves)):
            differ = f"The model and the referee differ on whether {min(odd)!r} is legal"
            mismatch = mismatch or differ
            # A proof could rest on a forbidden move.
            options = replace(options, solver=False)
        if options.hurry and len(moves) == 1:
            seconds /= 10  # only a rough value is left to find
        search = self.planner.start(
            worlds,
            options,
            seed=call.seed,
            same_game=call.same_game and not hidden,
            earned=None if hidden or mismatch else self._earnings.after(self._view),
            decisions_left=call.decisions_left,
        )
        deadline = began + seconds
        self._pending = _Pending(search, began, began_on_processor, deadline, mismatch, notes)
        return self.resume()

    def resume(self) -> SearchResult | None:
        search, began, began_on_processor, deadline, mismatch, notes = self._pending
        finished = search.run(min(deadline, time.perf_counter() + SLICE_SECONDS))
        if not finished and time.perf_counter() < deadline:
            return None
        return SearchResult(
            search.moves(),
            search.simulations,
            time.perf_counter() - began,
            self.planner.backend.name,
            mismatch,
            time.process_time() - began_on_processor,
            notes,
        )

    def histories(self, call: DrawHistories) -> Histories:
        self._see(call.news)
        sampler = self._sampler(call.news.player)
        found = sampler.histories(self._view, call.count, random.Random(call.seed))
        return Histories(found, sampler.mismatch)

    def _see(self, news: News) -> None:
        self._view[news.keep :] = map(tuple, news.steps)
        if news.keep < self._earnings.moves:
            self._earnings = Earnings(self._model, self._table.players)

    def _sampler(self, player: int) -> Sampler:
        if player not in self._samplers:
            hidden = self._table.hidden
            inference = loader.optional_module(Part.INFERENCE) if hidden else None
            self._samplers[player] = Sampler(self._model, inference, player, hidden=hidden)
        return self._samplers[player]

    def _draw(self, call: StartSearch, count: int, deadline: float) -> _Drawn:
        """Up to `count` equally likely worlds that fit the view."""
        sampler = self._sampler(call.news.player)
        states = sampler.states(self._view, count, random.Random(call.seed), deadline)
        notes = {}
        if sampler.inference_failure:
            notes["inference.py failed, so the generic sampler takes over"] = 1
        if self._model.get_current_player(states[0]) != call.news.player:
            return _Drawn([], [], sampler.mismatch, notes)
        distinct = {id(state): state for state in states}
        encoded = {key: self.planner.backend.encode(state) for key, state in distinct.items()}
        worlds = [encoded[id(state)] for state in states]
        return _Drawn(worlds, self._model.get_legal_actions(states[0]), sampler.mismatch, notes)


_seat: Seat


def take(seat: Seat) -> None:
    """Make `seat` the one that this worker's calls are about."""
    global _seat
    _seat = seat
    gc.freeze()  # a full collection over the compiler's objects would outlast a short move


def value_with(function: str) -> Any:
    """The pack's value module, if it has one that offers `function`."""
    value = loader.optional_module(Part.VALUE)
    return value if hasattr(value, function) else None


@answers
def load(call: Load) -> None:
    for part in call.parts:
        loader.module(part)


@answers
def prepare(call: PreparePython) -> None:
    model = loader.module(Part.MODEL)
    take(Seat(PythonTier(model, value_with("value_function"), call.table), call.table))


@answers
def reserve(call: Reserve) -> None:
    _seat.planner.reserve(call.options)


@answers
def start(call: StartSearch) -> SearchResult | None:
    return _seat.start(call)


@answers
def resume(call: ResumeSearch) -> SearchResult | None:
    return _seat.resume()


@answers
def histories(call: DrawHistories) -> Histories:
    return _seat.histories(call)
