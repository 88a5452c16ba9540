"""Runs inside a worker: looks at a model's code along lines of play."""

import sys
from types import FrameType
from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import State
from cwm.game.position import describe
from cwm.worker.loader import explain, module

MAX_BOARD_WIDTH = 120


def render_all(line: list[str]) -> None:
    """Draw every player's observation at every position, and raise at the first fault."""
    model = module("model")
    if not callable(getattr(model, "render", None)):
        raise ModelError("model.py must define render(observation).")
    for state in _states(line):
        for observation in model.get_observations(state):
            try:
                board = model.render(observation)
            except Exception as error:
                raise ModelError(f"render({observation}) fails:\n{explain(error)}") from error
            if not isinstance(board, str) or not board.strip():
                raise ModelError(f"render({observation}) must return text, not {board!r}.")
            if "\x1b" in board or max(map(len, board.splitlines())) > MAX_BOARD_WIDTH:
                raise ModelError(f"render must fit 80 columns, without escape codes:\n{board}")


def first_runs(line: list[str], numbers: list[int]) -> list[int | None]:
    """For each line number of model.py, after how many actions of `line` it has first run."""
    model = module("model")
    first: dict[int, int] = {}
    played = 0

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code.co_filename != "model.py":
            return None
        first.setdefault(frame.f_lineno, played)
        return trace

    sys.settrace(trace)
    try:
        state = model.get_initial_state()
        for action in line:
            describe(model, state)
            played += 1
            state = model.apply_action(state, action)
        describe(model, state)
    finally:
        sys.settrace(None)
    return [first.get(number) for number in numbers]


def _states(line: list[str]) -> list[State]:
    model = module("model")
    states = [model.get_initial_state()]
    for action in line:
        states.append(model.apply_action(states[-1], action))
    return states
