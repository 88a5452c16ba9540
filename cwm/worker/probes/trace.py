"""Record which lines of the model run."""

import sys
from types import FrameType, ModuleType
from typing import Any

from cwm.game.engine import LocalEngine
from cwm.worker.calls.probes import LinesRun
from cwm.worker.loader import module
from cwm.worker.serve import answers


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
        engine = LocalEngine(model)
        for line in call.lines:
            for count in range(len(line) + 1):
                position = engine.position(line[:count])
                for observation in position.observations:
                    engine.render(observation)
                if count < len(line) and line[count] not in position.legal_actions:
                    break
    finally:
        sys.settrace(None)
    return sorted(ran)
