"""The arrays that the compiled walk works in."""

from typing import Any, NamedTuple

import numpy as np

from cwm.worker.compiler.kernel import Kernel

MOST_WORLDS = 256
MOST_LEADS = 48  # from one survey
ACTION_SLOTS = 1021  # an action's slot is its id modulo this prime
KEY_SLOTS = 2048
TRIES, WINS = 0, 1
SOUGHT, SETTLED = 1, 2  # aims: an action names something that is wrong, or that is right already


class History(NamedTuple):
    """Step `t` leads from `states[t]` by `actions[t]` to `states[t + 1]`."""

    states: Any  # [steps + 1, slots]
    actions: Any  # [steps]
    odds: Any  # [steps] by the rules, or for a player who moves at random


class Arrays(NamedTuple):
    current: History
    trial: History
    keys: Any  # [steps] what the seat saw after each step
    own: Any  # [steps] whether the seat moved
    step_records: Any  # [steps, 2] changes tried at a step, and those that gave another world
    action_records: Any  # [ACTION_SLOTS, 2] the same for an action
    aims: Any  # [ACTION_SLOTS] in a survey; otherwise 0
    surveyed: Any  # [KEY_SLOTS] the keys that a survey has met
    listed: Any  # [actions]
    worlds: Any  # [MOST_WORLDS, slots]
    leads: Any  # [MOST_LEADS, steps] a survey's histories, each with its next step
    rng: Any


def allocate(kernel: Kernel, steps: int) -> Arrays:
    def whole(*shape: int) -> Any:
        return np.zeros(shape, np.int64)

    def history() -> History:
        return History(whole(steps + 1, kernel.size), whole(steps), np.ones(steps))

    return Arrays(
        history(),
        history(),
        keys=whole(steps),
        own=np.zeros(steps, np.bool_),
        step_records=np.zeros((steps, 2)),
        action_records=np.zeros((ACTION_SLOTS, 2)),
        aims=whole(ACTION_SLOTS),
        surveyed=whole(KEY_SLOTS),
        listed=whole(kernel.max_actions),
        worlds=whole(MOST_WORLDS, kernel.size),
        leads=whole(MOST_LEADS, steps),
        rng=whole(1),
    )


def doubled(arrays: Arrays, kernel: Kernel) -> Arrays:
    """The same contents, with room for twice the steps."""
    longer = allocate(kernel, 2 * len(arrays.keys))
    for old, new in zip(arrays.current, longer.current, strict=True):
        new[: len(old)] = old
    for field in ("keys", "own", "step_records", "action_records", "rng"):
        old = getattr(arrays, field)
        getattr(longer, field)[: len(old)] = old
    return longer
