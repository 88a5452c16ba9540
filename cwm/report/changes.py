"""Observations in plain words, for a game that has none of its own."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Container

from cwm.game.contract import Observation

_MAX_CHARACTERS = 160
_TURN = re.compile("(?<![a-z])(current|turn|to_move|to_act|phase|leader)")  # the board shows these


def changes(before: Observation, after: Observation) -> str:
    """What a player saw change, in a line."""
    line = "; ".join(
        _change(_name(key), before.get(key), new)
        for key, new in after.items()
        if new != before.get(key) and not _TURN.search(key)
    )
    return line if len(line) <= _MAX_CHARACTERS else ""


def facts(observation: Observation, by_seat: Container[str] = ()) -> str:
    """A line for each key. The lists of the keys `by_seat` are split among the players."""
    lines, seats = [], defaultdict[int, list[str]](list)
    for key, value in observation.items():
        if key in by_seat and isinstance(value, list):
            for seat, own in enumerate(value):
                seats[seat].append(f"  {_name(key)}: {_brief(own)}")
        else:
            lines.append(f"{_name(key)}: {_brief(value)}")
    blocks = [[f"Player {seat}", *own] for seat, own in seats.items()]
    return "\n\n".join("\n".join(block) for block in [*blocks, lines] if block)


def gained(old: object, new: object) -> list[str]:
    """The entries that `new` has and `old` has not, where a text is one entry."""
    if not isinstance(new, list):
        return [new] if isinstance(new, str) and new != old else []
    return list((Counter(_entries(new)) - Counter(_entries(old))).elements())


def _change(name: str, old: object, new: object) -> str:
    """What a list has gained or lost, if it has only done one of these, and else the new value."""
    if isinstance(old, list) and isinstance(new, list):
        was, now = Counter(_entries(old)), Counter(_entries(new))
        if was < now:
            return f"{name} + {' '.join((now - was).elements())}"
        if now and now < was:
            return f"{name} − {' '.join((was - now).elements())}"
    return f"{name}: {_brief(new)}"


def _entries(value: object) -> list[str]:
    if isinstance(value, list):
        return [entry for inner in value for entry in _entries(inner)]
    return [_brief(value)]


def _name(key: str) -> str:
    return key.replace("_", " ")


def _brief(value: object) -> str:
    if isinstance(value, list):
        nested = any(isinstance(inner, list | dict) for inner in value)
        return (" / " if nested else " ").join(map(_brief, value)) or "none"
    if isinstance(value, dict):
        given = {key: inner for key, inner in value.items() if inner is not None}
        return ", ".join(f"{_name(key)} {_brief(inner)}" for key, inner in given.items()) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or isinstance(value, str):
        return value or "none"
    return json.dumps(value, ensure_ascii=False)
