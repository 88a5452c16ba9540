"""Any observation as an array of fixed size, with a layout learned from samples."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cwm.game.contract import Observation

MAX_FACTS = 2048
MAX_NUMBERS = 512
SHARED_SLOTS = 32  # for the facts without a slot of their own
HALF_WAY = 10.0  # the number that is shown as 0.5


@dataclass(frozen=True)
class Layout:
    facts: list[str]
    numbers: list[str]


def layout_of(samples: list[Observation]) -> Layout:
    """A slot for each of the commonest facts, and for each place that holds a number."""
    facts, numbers = Counter[str](), Counter[str]()
    for sample in samples:
        for text, number in _read(sample, ""):
            (facts if number is None else numbers)[text] += 1
    return Layout(_commonest(facts, MAX_FACTS), _commonest(numbers, MAX_NUMBERS))


class Encoding:
    def __init__(self, layout: Layout) -> None:
        self._slots = {text: slot for slot, text in enumerate(layout.facts + layout.numbers)}
        self.size = len(self._slots) + SHARED_SLOTS

    def entries(self, observation: Observation) -> dict[int, float]:
        """The slots that are not zero. Every value is from -1 to 1."""
        entries = {}
        for text, number in _read(observation, ""):
            slot = self._slots.get(text)
            if slot is None:
                entries[len(self._slots) + zlib.crc32(text.encode()) % SHARED_SLOTS] = 1.0
            else:
                entries[slot] = 1.0 if number is None else number / (abs(number) + HALF_WAY)
        return entries


def _read(value: Any, place: str) -> Iterator[tuple[str, float | None]]:
    """The facts of a JSON value, and its numbers by place.

    A string is read letter by letter, since it may be a row of a board. A list is read by position
    and also as a bag, since it may be a hand of cards.
    """
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _read(item, f"{place}/{key}")
    elif isinstance(value, list):
        yield f"{place} has {len(value)}", None
        for index, item in enumerate(value):
            yield from _read(item, f"{place}/{index}")
        bag = Counter(item for item in value if type(item) in (str, int))
        for item, count in bag.items():
            yield from ((f"{place} holds {item!r} {n}", None) for n in range(count))
    elif isinstance(value, str) and value:
        for index, letter in enumerate(value):
            yield f"{place}:{index}={letter}", None
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield f"{place}#", max(-1e9, min(value, 1e9))
        if value == int(value):
            yield f"{place}={int(value)}", None
    else:
        yield f"{place}={json.dumps(value)}", None


def _commonest(counts: Counter[str], most: int) -> list[str]:
    return sorted(sorted(counts, key=lambda text: (-counts[text], text))[:most])
