"""The worker's side of a coach: one decision, searched a move at a time."""

import json
import random
import time
from collections.abc import Sequence
from typing import Any

from cwm.game.code import Part
from cwm.game.contract import TERMINAL, Observation, State
from cwm.worker import loader, seat
from cwm.worker.beliefs.budget import Budget
from cwm.worker.calls.search import SearchOptions
from cwm.worker.calls.study import (
    Advance,
    BeginStudy,
    Drawing,
    DrawWorlds,
    Examine,
    Finding,
    Imagine,
    KeepExamining,
)
from cwm.worker.search.planner import Search
from cwm.worker.serve import answers


class Study:
    def __init__(self, own: seat.Seat, call: BeginStudy) -> None:
        self._seat = own
        self._call = call
        self._model = loader.module(Part.MODEL)
        # Beliefs that had followed earlier decisions would give other worlds for the same view.
        self._sampler = own.sampler_after(call.news, same_game=not own.table.hidden)
        self._left = call.decisions_left
        self._worlds: Sequence[Any] = []
        self._earned: Sequence[float] | None = None
        self._fits = False
        self._mismatch: str | None = None
        self._imagined: State = None
        self._search: Search

    def draw(self, call: DrawWorlds) -> Drawing:
        legal = self._call.legal
        drawn = self._sampler.draw(call.count, random.Random(call.seed), Budget(), legal)
        mismatch = self._mismatch = self._mismatch or seat.mismatch_of(drawn, legal)
        self._worlds, self._fits = drawn.worlds, drawn.fits
        self._earned = None if mismatch else self._seat.earned()
        return Drawing(drawn.moves, drawn.fits, mismatch, drawn.notes)

    def examine(self, call: Examine) -> Finding | None:
        options = SearchOptions(
            simulations=self._call.room,
            solver=not self._mismatch,
            exploration=call.exploration,
            hurry=False,
        )
        self._search = self._seat.planner.start(
            self._worlds,
            options,
            seed=call.seed,
            same_game=call.keep and not self._seat.table.hidden,
            earned=self._earned,
            decisions_left=self._left,
            simulations=call.simulations,
        )
        return self.go_on(call.only)

    def go_on(self, only: str | None = None) -> Finding | None:
        try:
            if only is not None and not self._search.narrow(only):
                return Finding([], False)
            finished = self._search.run(time.perf_counter() + seat.SLICE_SECONDS)
        except Exception:
            if self._fits:
                raise
            return Finding([], False)  # a made-up state may break sound code
        return Finding(self._search.moves(), self._search.solved) if finished else None

    def imagine(self, call: Imagine) -> list[list[Observation]]:
        states = self._sampler.states(call.count, random.Random(call.seed), Budget())
        if not states:
            return []
        self._imagined = states[0]
        worlds = json.loads(json.dumps([self._model.get_observations(each) for each in states]))
        own = worlds[0][self._sampler.player]
        keys = {
            key
            for world in worlds
            for seen in world
            for key, value in seen.items()
            if key not in own or own[key] != value
        }
        return [[{k: v for k, v in seen.items() if k in keys} for seen in each] for each in worlds]

    def advance(self, call: Advance) -> int:
        state = self._imagined = self._model.apply_action(self._imagined, call.action)
        if self._earned:
            rewards = self._model.get_rewards(state)
            self._earned = [sum(pair) for pair in zip(self._earned, rewards, strict=True)]
        self._left = self._left and self._left - 1
        mover = TERMINAL if self._left == 0 else self._model.get_current_player(state)
        if mover >= 0:
            self._worlds = [self._seat.planner.backend.encode(state)]
        return mover


_study: Study


@answers
def begin(call: BeginStudy) -> None:
    global _study
    _study = Study(seat.taken(), call)


@answers
def draw(call: DrawWorlds) -> Drawing:
    return _study.draw(call)


@answers
def examine(call: Examine) -> Finding | None:
    return _study.examine(call)


@answers
def keep_examining(call: KeepExamining) -> Finding | None:
    return _study.go_on()


@answers
def imagine(call: Imagine) -> list[list[Observation]]:
    return _study.imagine(call)


@answers
def advance(call: Advance) -> int:
    return _study.advance(call)
