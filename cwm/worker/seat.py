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
from cwm.worker.beliefs.budget import Budget
from cwm.worker.beliefs.sampler import STOOD_IN, Drawn, OnKernel, Sampler
from cwm.worker.calls.search import (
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
SAMPLING_SHARE = 0.3  # of a time budget


class _Pending(NamedTuple):
    search: Search
    began: float
    began_on_processor: float
    deadline: float
    mismatch: str | None
    notes: dict[str, int]


class Seat:
    def __init__(self, backend: Backend, table: Table, on_kernel: OnKernel | None = None) -> None:
        self._on_kernel = on_kernel
        self._model = loader.module(Part.MODEL)
        self.table = table
        self.planner = Planner(backend, table)
        self._view: View = []
        self._sampler: Sampler | None = None
        self._earnings = Earnings(self._model, table.players)
        self._pending: _Pending

    def start(self, call: StartSearch) -> SearchResult | None:
        options, hidden = call.options, self.table.hidden
        self.planner.reserve(options)
        began, began_on_processor = time.perf_counter(), time.process_time()
        seconds = options.seconds or math.inf
        budget = Budget(SAMPLING_SHARE * seconds)
        sampler = self.sampler_after(call.news, same_game=call.same_game)
        count = min(options.worlds, max(8, options.simulation_limit // 4))
        if options.hurry and call.legal and len(call.legal) == 1:
            count = 1
        drawn = sampler.draw(count, random.Random(call.seed), budget, call.legal)
        worlds, moves, mismatch, notes = drawn.worlds, drawn.moves, drawn.mismatch, drawn.notes
        if not worlds:
            return SearchResult([], 0, 0.0, self.planner.backend.name, mismatch, notes=notes)
        if differ := _difference(drawn, call.legal):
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
            earned=None if mismatch else self.earned(),
            decisions_left=call.decisions_left,
        )
        deadline = began + seconds
        self._pending = _Pending(search, began, began_on_processor, deadline, mismatch, notes)
        return self.resume()

    def resume(self) -> SearchResult | None:
        search, began, began_on_processor, deadline, mismatch, notes = self._pending
        try:
            finished = search.run(min(deadline, time.perf_counter() + SLICE_SECONDS))
        except Exception:
            if STOOD_IN not in notes:
                raise
            # A made-up state may break sound code.
            return SearchResult([], 0, 0.0, self.planner.backend.name, mismatch, notes=notes)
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

    def earned(self) -> list[float] | None:
        """By each seat so far, where that is known."""
        return None if self.table.hidden else self._earnings.after(self._view)

    def sampler_after(self, news: News, *, same_game: bool) -> Sampler:
        """The player's sampler, once it has seen the view."""
        self._view[news.keep :] = map(tuple, news.steps)
        if news.keep < self._earnings.moves:
            self._earnings = Earnings(self._model, self.table.players)
        sampler = self._sampler
        if not (same_game and sampler and sampler.player == news.player):
            hidden, encode = self.table.hidden, self.planner.backend.encode
            inference = loader.optional_module(Part.INFERENCE) if hidden else None
            sampler = Sampler(
                self._model,
                inference,
                news.player,
                hidden=hidden,
                encode=encode,
                on_kernel=self._on_kernel,
            )
        self._sampler = sampler
        sampler.see(self._view, news.keep)
        return sampler


def _difference(drawn: Drawn, legal: list[str] | None) -> str | None:
    if drawn.worlds and drawn.fits and legal is not None and (odd := set(legal) ^ set(drawn.moves)):
        return f"The model and the referee differ on whether {min(odd)!r} is legal"
    return None


def mismatch_of(drawn: Drawn, legal: list[str] | None) -> str | None:
    return drawn.mismatch or _difference(drawn, legal)


_seat: Seat


def taken() -> Seat:
    return _seat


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
