"""Guess from names what a new observation is about. Guesses only decide what is tried first."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from cwm.game.contract import Observation

WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=1 << 14)
def words(text: str) -> frozenset[str]:
    return frozenset(WORD.findall(text))


def words_in(value: object) -> list[str]:
    return WORD.findall(str(value))


def shared_words(actions: Iterable[str]) -> frozenset[str]:
    """The words that all the actions have, such as `deal`."""
    each = [words(action) for action in actions]
    return frozenset.intersection(*each) if each else frozenset()


def new_words(before: Observation, after: Observation) -> frozenset[str]:
    """Words that just appeared, such as a card's name: the action behind them likely has one."""
    return frozenset(word for word, _ in _gains(before, after))


def distance(seen: Observation, wanted: Observation) -> int:
    """How many words of `wanted` are not in their place in `seen`."""
    return sum(count for _, count in _gains(seen, wanted))


def likeliest_first(actions: Iterable[str], clues: frozenset[str]) -> list[str]:
    return sorted(actions, key=lambda action: -len(clues & words(action)))


def differences(first: Any, second: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Where two JSON values differ: a path, and what each holds there."""
    if first == second:
        return
    if isinstance(first, dict) and isinstance(second, dict):
        for key in first | second:
            yield from differences(first.get(key), second.get(key), f"{path}[{key!r}]")
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        for index, pair in enumerate(zip(first, second, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    else:
        yield path, first, second


def _gains(old: Any, new: Any) -> Iterator[tuple[str, int]]:
    """The words that each part of `new` has more of. A flat list is one part, in any order."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            if key not in old:
                yield from Counter(words_in(key)).items()
            yield from _gains(old.get(key), value)
    elif _nested(old) and _nested(new) and len(old) == len(new):
        for pair in zip(old, new, strict=True):
            yield from _gains(*pair)
    elif isinstance(old, list) and isinstance(new, list) and new[: len(old)] == old:
        yield from Counter(words_in(new[len(old) :])).items()
    else:
        yield from (Counter(words_in(new)) - Counter(words_in(old))).items()


def _nested(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | dict)
