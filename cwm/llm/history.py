"""A player's view, told briefly enough for a prompt."""

import json
from itertools import accumulate, pairwise

from cwm.game.contract import Information, Observation, View

MAX_HISTORY_CHARACTERS = 40_000


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def history_of(view: View, information: Information) -> str:
    """One numbered line an action. Where that is too long, the oldest lines are left out.

    With perfect information the actions tell everything. Otherwise each line adds what changed in
    the player's observation.
    """
    lines = []
    if information == "imperfect" and len(view) > 1:
        lines.append(f"0. at the start: {compact(view[0][0])}")
    for number, ((before, action), (after, _)) in enumerate(pairwise(view), start=1):
        if information == "perfect":
            lines.append(f"{number}. {action}")
        else:
            event = "another's action" if action is None else f"you played {compact(action)}"
            lines.append(f"{number}. {event}: {_changes(before, after) or 'no change'}")
    sizes = accumulate(len(line) + 1 for line in reversed(lines))
    left_out = sum(size > MAX_HISTORY_CHARACTERS for size in sizes)
    if left_out:
        lines[:left_out] = [f"({left_out} earlier lines are left out)"]
    return "\n".join(lines)


def _changes(before: Observation, after: Observation) -> str:
    changes = [f"{key} is gone" for key in before if key not in after]
    for key, new in after.items():
        old = before.get(key)
        if key in before and old == new:
            continue
        ways = [f"{key}={compact(new)}"]
        if isinstance(old, list | str) and type(new) is type(old) and new[: len(old)] == old:
            ways.append(f"{key}+={compact(new[len(old) :])}")
        elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            items = [(index, item) for index, item in enumerate(new) if item != old[index]]
            ways.append("; ".join(f"{key}[{index}]={compact(item)}" for index, item in items))
        changes.append(min(ways, key=len))
    return "; ".join(changes)
