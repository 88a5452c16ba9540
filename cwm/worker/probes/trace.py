"""Record which lines of the model run."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, ModuleType
from typing import Any

from cwm.game.engine import LocalEngine
from cwm.worker.calls.probes import LinesRun
from cwm.worker.loader import module
from cwm.worker.serve import answers
from cwm.worker.words import has_words


@contextmanager
def watching(numbers: Iterable[int], found: Callable[[int], None]) -> Iterator[set[int]]:
    """Report each of these lines of the model when it first runs. Gives those that have not.

    Tracing is slow, so it leaves out the functions that hold none of them.
    """
    waiting = set(numbers)
    lines_of: dict[CodeType, set[int | None]] = {}

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_lineno in waiting:
            waiting.remove(frame.f_lineno)
            found(frame.f_lineno)
        return on_line

    def on_call(frame: FrameType, event: str, argument: object) -> Any:
        if (code := frame.f_code).co_filename != "model.py":
            return None
        if code not in lines_of:
            lines_of[code] = {number for *_, number in code.co_lines()}
        return None if waiting.isdisjoint(lines_of[code]) else on_line(frame, event, argument)

    sys.settrace(on_call)
    try:
        yield waiting
    finally:
        sys.settrace(None)


@answers
def lines_run(call: LinesRun) -> list[int]:
    ran: list[int] = []
    # A second copy of the model, so that the code that builds its tables is seen to run.
    model: Any = ModuleType("model")
    vars(model).update(vars(module("model")))
    with watching(call.numbers, ran.append):
        exec(compile(call.source, "model.py", "exec", dont_inherit=True), vars(model))
        engine, speaks = LocalEngine(model), has_words(model)
        for line in call.lines:
            for count in range(len(line) + 1):
                position = engine.position(line[:count])
                for seat, observation in enumerate(position.observations):
                    engine.render(observation)
                    if speaks and count:
                        model.describe(*engine.steps(count - 1, count)[0], seat)
                if count < len(line) and line[count] not in position.legal_actions:
                    break
    return ran
