"""Compact, exact phrases for failure messages."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from cwm.game.contract import CHANCE, TERMINAL, View

_MAX_FIELDS = 8


def clip(text: str, limit: int) -> str:
    """`text`, without its middle if it is longer than `limit`."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 3]} [...] {text[-(limit * 2 // 3) :]}"


def show(value: Any, limit: int = 1500) -> str:
    return clip(json.dumps(value, ensure_ascii=False), limit)


def after(actions: Sequence[str]) -> str:
    if not actions:
        return "In the initial state"
    count = "action" if len(actions) == 1 else f"{len(actions)} actions"
    return f"After the {count} {show(list(actions), 6000)}"


def mover(player: int) -> str:
    return {CHANCE: "-1 (chance)", TERMINAL: "-4 (game over)"}.get(player, str(player))


def show_view(view: View, limit: int = 6000) -> str:
    """A view, an entry a line, with only the fields that changed after the first."""
    lines = []
    previous: dict[str, Any] = {}
    for index, (observation, action) in enumerate(view):
        changed = {k: v for k, v in observation.items() if k not in previous or previous[k] != v}
        played = "" if action is None else f", then plays {show(action)}"
        lines.append(f"  {index}: {show(changed)}{played}")
        previous = observation
    return "The view (each entry shows the fields that changed):\n" + clip("\n".join(lines), limit)


def differing_fields(path: str, expected: Any, got: Any, names: tuple[str, str]) -> list[str]:
    """A line for each of the first few places where two JSON values differ."""
    lines = list(islice(_walk(path, expected, got, names), _MAX_FIELDS + 1))
    return [*lines[:_MAX_FIELDS], "and more fields"] if len(lines) > _MAX_FIELDS else lines


def _walk(path: str, expected: Any, got: Any, names: tuple[str, str]) -> Iterator[str]:
    if expected == got:
        return
    if isinstance(expected, dict) and isinstance(got, dict):
        for key in expected | got:
            place = f"{path}[{show(key)}]"
            if key in expected and key in got:
                yield from _walk(place, expected[key], got[key], names)
            else:
                first, second = (
                    show(side[key], 600) if key in side else "no such key"
                    for side in (expected, got)
                )
                yield f"{place}: {names[0]} {first}, {names[1]} {second}"
    elif _long_lists_alike(expected, got):
        for index, (first, second) in enumerate(zip(expected, got, strict=True)):
            yield from _walk(f"{path}[{index}]", first, second, names)
    else:
        yield f"{path}: {names[0]} {show(expected)}, {names[1]} {show(got)}"


def _long_lists_alike(first: Any, second: Any) -> bool:
    lists = isinstance(first, list) and isinstance(second, list)
    return lists and len(first) == len(second) and len(show(first)) > 100
