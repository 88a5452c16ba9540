"""Have the LLM write a sampler of the hidden history."""

from collections.abc import Sequence

from cwm.game.cache import digest
from cwm.game.pack import Pack
from cwm.llm.templates import render
from cwm.synthesis.asking.refine import Grade, Task, refine, shortfall
from cwm.synthesis.run import Run
from cwm.validation.inference.check import check_inference
from cwm.worker.loader import ALLOWED_IMPORTS

CALLS = 4


def add_inference(run: Run, pack: Pack, lines: Sequence[Sequence[str]]) -> tuple[Pack, str | None]:
    """`pack` with an `inference.py` that passes, or with none and the reason."""

    def grade(code: str) -> Grade:
        candidate = pack.with_files({"inference.py": code})
        report = check_inference(candidate, seed=run.seed("inference"), lines=lines)
        return Grade(report.inference or 0.0, [failure.message for failure in report.failures])

    model = pack.model
    task = Task(
        kind="inference",
        file="inference.py",
        prompt=render("inference", rules=pack.rules, model=model, imports=sorted(ALLOWED_IMPORTS)),
        identity=digest("inference", model),
        grade=grade,
        calls=CALLS,
    )
    best = refine(run, task, start=pack.files.get("inference.py"))
    if best and best.passes:
        return pack.with_files({"inference.py": best.code}), None
    return pack.with_files({"inference.py": None}), shortfall(run, task, best)
