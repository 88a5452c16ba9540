"""Hold features.py to its contract, in the states of a game and in their twins."""

import random
from collections import Counter
from typing import Any

import numpy as np
from numba import typeof, types

from cwm.game.code import Part
from cwm.game.contract import State
from cwm.game.limits import MAX_FEATURES
from cwm.worker import loader
from cwm.worker.calls.probes import (
    CompileFeatures,
    FeatureFault,
    FeatureTrial,
    LoadFeatures,
    TryFeatures,
)
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.kernel import Kernel, compiler_errors
from cwm.worker.compiler.machine_code import warm_up as warm_up
from cwm.worker.compiler.one_pass import in_one_pass
from cwm.worker.probes.twins import Moment, twins_of
from cwm.worker.probes.walk import walk
from cwm.worker.serve import answers

_SHOWN = 12  # indices or slots in a message
_STATE_TEXT = 3000


class _BreachError(Exception):
    """What a call of `features` did wrong, as the end of a sentence."""


class _Tester:
    def __init__(self, *, players: int, hidden: bool) -> None:
        self._model = loader.module(Part.MODEL)
        self._kernel = Kernel(loader.module(Part.KERNEL), hidden=hidden)
        self._features = Features(loader.module(Part.FEATURES), self._kernel)
        self._seats, self._hidden = range(players), hidden
        self._garbage = np.random.default_rng(0).integers(-(2**62), 2**62, self._kernel.scratch)
        self._states = self._twins = 0
        self._first: tuple[list[int], list[list[int]]] | None = None  # slots, features by seat
        self._moved = False
        self._constant_for = list(self._seats)

    def compile(self) -> None:
        array = typeof(np.zeros(1, np.int64))
        with compiler_errors(), in_one_pass():
            self._features.compiled.compile((array, types.int64, array))

    def play(self, call: TryFeatures) -> FeatureTrial:
        fault = self._first_fault(call)
        return FeatureTrial(self._states, self._twins, self._constant_for * self._moved, fault)

    def _first_fault(self, call: TryFeatures) -> FeatureFault | None:
        rng = random.Random(call.seed)
        game = walk(self._model, rng, call.cap, call.line)
        for at, (state, position) in enumerate(zip(game.states, game.positions, strict=True)):
            try:
                if not position.terminal:
                    self._try_state(state)
            except _BreachError as breach:
                return FeatureFault(str(breach), game.actions[:at], _text(state))
        pairs = twins_of(self._model, game, rng) if self._hidden else ()
        return next(filter(None, (self._compare(*pair) for pair in pairs)), None)

    def _try_state(self, state: State) -> None:
        slots = self._kernel.encode(state)
        found = [self._checked(slots, seat) for seat in self._seats]
        self._states += 1
        self._first = first_slots, first = self._first or (slots, found)
        self._moved |= slots != first_slots
        self._constant_for = [seat for seat in self._constant_for if found[seat] == first[seat]]

    def _compare(self, seat: int, first: Moment, second: Moment) -> FeatureFault | None:
        both = []
        for moment in (first, second):
            slots = self._kernel.encode(moment.state)
            try:
                both.append((slots, self._checked(slots, seat)))
            except _BreachError as breach:
                return FeatureFault(str(breach), moment.actions, _text(moment.state))
        (slots, active), (twin_slots, twin_active) = both
        self._twins += slots != twin_slots
        if active == twin_active:
            return None
        problem = (
            f"features(s, {seat}, out) {_difference(active, twin_active)}. The slots that differ:"
            f" {_slots(slots, twin_slots, 'or')}."
        )
        twin = second.actions, _text(second.state)
        return FeatureFault(problem, first.actions, _text(first.state), twin)

    def _checked(self, slots: list[int], seat: int) -> list[int]:
        """The sorted indices, which must not depend on what scratch slots and `out` held."""
        call = f"features(s, {seat}, out)"
        try:
            clean = self._active(slots, seat, dirty=False)
        except _BreachError as breach:
            raise _BreachError(f"{call} {breach}") from None
        try:
            if (dirty := self._active(slots, seat, dirty=True)) == clean:
                return clean
            problem = _difference(clean, dirty) + "."
        except _BreachError as breach:
            problem = f"then {breach}"
        raise _BreachError(
            f"{call} depends on what the scratch slots or `out` hold on entry, which is garbage in"
            f" a search. Called with zeros there and a second time with garbage, it {problem}"
            " Write each scratch slot before reading it, and each entry of `out` that is counted."
        )

    def _active(self, slots: list[int], seat: int, *, dirty: bool) -> list[int]:
        size, most = self._features.size, self._features.max_active
        s, out = self._array(slots, dirty), np.full(most, -7 * dirty, np.int64)
        try:
            count = self._features.compiled(s, seat, out)
        except Exception as error:
            raise _BreachError(self._why_it_raised(error, slots, seat, dirty)) from None
        if (after := s[: len(slots)].tolist()) != slots:
            raise _BreachError(f"must leave the state as it was: {_slots(after, slots, 'not')}.")
        if type(count) is not int or not 0 <= count <= most:
            raise _BreachError(
                f"returned {count!r}. It must return how many indices it wrote, as an integer"
                f" from 0 to MAX_ACTIVE, which is {most}."
            )
        active: list[int] = sorted(out[:count].tolist())
        if active and not 0 <= active[0] <= active[-1] < size:
            wrong = [index for index in active if not 0 <= index < size][:_SHOWN]
            raise _BreachError(
                f"gave {wrong}, but each index must be from 0 to FEATURES - 1, which is {size - 1}."
            )
        return active

    def _why_it_raised(self, error: Exception, slots: list[int], seat: int, dirty: bool) -> str:
        most, roomy = self._features.max_active, np.zeros(MAX_FEATURES, np.int64)
        try:
            count = self._features.compiled(self._array(slots, dirty), seat, roomy)
        except Exception:
            return f"raised {error!r} with s = {_text(slots)}."
        return (
            f"wrote past the end of `out`, which has MAX_ACTIVE = {most} entries. Given more room,"
            f" it returns {count}. Set MAX_ACTIVE to the most that any state needs."
        )

    def _array(self, slots: list[int], dirty: bool) -> Any:
        return np.concatenate((np.array(slots, np.int64), self._garbage * dirty))


def _difference(first: list[int], second: list[int]) -> str:
    a, b = Counter(first), Counter(second)
    only = [sorted(extra.elements())[:_SHOWN] for extra in (a - b, b - a)]
    return f"gives {only[0]} only in the first case, and {only[1]} only in the second"


def _slots(first: list[int], second: list[int], word: str) -> str:
    pairs = enumerate(zip(first, second, strict=True))
    return "; ".join([f"s[{i}] is {a}, {word} {b}" for i, (a, b) in pairs if a != b][:_SHOWN])


def _text(value: Any) -> str:
    return repr(value)[:_STATE_TEXT]


_tester: _Tester


@answers
def load(call: LoadFeatures) -> None:
    global _tester
    _tester = _Tester(players=call.players, hidden=call.hidden)


@answers
def compile_features(call: CompileFeatures) -> None:
    _tester.compile()


@answers
def try_features(call: TryFeatures) -> FeatureTrial:
    return _tester.play(call)
