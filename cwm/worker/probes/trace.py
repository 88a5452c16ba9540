"""Record which lines of the model run."""

import sys
from types import FrameType, ModuleType
from typing import Any

from cwm.game.engine import LocalEngine
from cwm.worker.calls.probes import LinesRun
from cwm.worker.loader import module
from cwm.worker.serve import answers
from cwm.worker.words import has_words


@answers
def lines_run(call: LinesRun) -> list[int]:
    ran: set[int] = set()

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != "model.py":
            return None
        ran.add(frame.f_lineno)
        return trace

    # A second copy of the model, so that the code that builds its tables is seen to run.
    model: Any = ModuleType("model")
    vars(model).update(vars(module("model")))
    sys.settrace(trace)
    try:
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
    finally:
        sys.settrace(None)
    return sorted(ran)
