"""What a seat sees, as an array; and which parts of it all seats see."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import TERMINAL, Observation
from cwm.game.limits import MAX_ACTIVE_FEATURES, MAX_FEATURES
from cwm.game.shared import shared_keys
from cwm.library.encoding import Encoding, Layout, layout_of
from cwm.library.stored import stored
from cwm.runtime.node import Node
from cwm.runtime.stepper import Stepper
from cwm.worker.calls.stepping import MeasureFeatures, SampleObservations

SAMPLES = 2000  # observations, of all seats together

Array = NDArray[np.float32]


class Arrays(Protocol):
    size: int
    low: float
    high: float

    def of(self, node: Node, seat: int) -> Array: ...


def arrays_of(stepper: Stepper, *, features: bool) -> Arrays:
    """By the pack's features, if they are wanted and there are any."""
    if features and {Part.KERNEL, Part.FEATURES} <= stepper.pack.parts.keys():
        return _Features(stepper)
    return _Encoded(stepper)


class _Features:
    """How often each feature is on. The contract defines none where the rules have ended a game."""

    def __init__(self, stepper: Stepper) -> None:
        self.size, most = stepper.ask(MeasureFeatures())
        if not (0 < self.size <= MAX_FEATURES and 0 < most <= MAX_ACTIVE_FEATURES):
            raise _broken(f"has FEATURES = {self.size} and MAX_ACTIVE = {most}")
        self.low, self.high = 0.0, float(most)

    def of(self, node: Node, seat: int) -> Array:
        over = node.player == TERMINAL and not node.capped
        active = [] if over else node.stepper.features(node)[seat]
        if active and not 0 <= min(active) <= max(active) < self.size:
            raise _broken(f"gave an index outside 0 to {self.size - 1}")
        return np.bincount(np.array(active, np.intp), minlength=self.size).astype(np.float32)


class _Encoded:
    """The observation, then a slot for each seat, and one for having the move."""

    low, high = -1.0, 1.0

    def __init__(self, stepper: Stepper) -> None:
        def find() -> Layout:
            return layout_of([seen for by_seat in _samples(stepper) for seen in by_seat])

        self._encoding = Encoding(stored(stepper.pack, Layout, find))
        self.size = self._encoding.size + stepper.pack.players + 1

    def of(self, node: Node, seat: int) -> Array:
        array = np.zeros(self.size, np.float32)
        entries = self._encoding.entries(node.observations()[seat])
        array[list(entries)] = list(entries.values())
        array[self._encoding.size + seat], array[-1] = 1, node.player == seat
        return array


@dataclass(frozen=True)
class _Public:
    keys: list[str]


def public_keys(stepper: Stepper) -> list[str]:
    """The keys whose values no sampled position gave differently to two seats."""

    def find() -> _Public:
        if stepper.pack.players == 1:  # nobody else sees anything
            return _Public([])
        return _Public(sorted(shared_keys(_samples(stepper))))

    return stored(stepper.pack, _Public, find).keys


def _samples(stepper: Stepper) -> list[list[Observation]]:
    pack = stepper.pack
    return stepper.ask(SampleObservations(pack.settings.turn_cap, SAMPLES // pack.players))


def _broken(problem: str) -> ModelError:
    file = Part.FEATURES.file
    return ModelError(f"{file} {problem}. Pass features=False to do without it.", file=file)
