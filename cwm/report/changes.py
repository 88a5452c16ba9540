"""Observations in plain words, for a game that has none of its own."""

import json
import re

from cwm.game.contract import Observation

_MAX_CHARACTERS = 160


def changes(before: Observation, after: Observation) -> str:
    """What a player saw change, in a line."""
    parts = []
    for key, new in after.items():
        old = before.get(key)
        if isinstance(old, list) and isinstance(new, list) and new[: len(old)] == old != new:
            parts.append(f"{key} + {_brief(new[len(old) :])}")
        elif new != old and not re.search("current|turn|to_move|to_act", key):
            parts.append(f"{key}: {_brief(new)}")
    line = "; ".join(parts)
    return line if len(line) <= _MAX_CHARACTERS else ""


def facts(observation: Observation) -> str:
    return "\n".join(f"{key}: {_brief(value)}" for key, value in observation.items())


def _brief(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(_brief, value)) or "none"
    if value is None or isinstance(value, str):
        return value or "none"
    return json.dumps(value, ensure_ascii=False)
