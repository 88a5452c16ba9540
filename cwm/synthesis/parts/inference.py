"""`inference.py`: a sampler of the hidden history."""

from cwm.game.code import ALLOWED_IMPORTS, Part
from cwm.game.pack import Pack
from cwm.llm.templates import render
from cwm.synthesis.asking.refine import Grade
from cwm.synthesis.parts.recipe import Bench, Recipe
from cwm.synthesis.rules.setup import Setup
from cwm.validation.inference.check import check_inference


def _prompt(pack: Pack) -> str:
    return render(
        "inference",
        rules=pack.rules,
        model=pack.model,
        setup=Setup.of(pack.settings),
        imports=sorted(ALLOWED_IMPORTS),
    )


def _check(bench: Bench, pack: Pack) -> Grade:
    run = bench.run
    seed, spread = run.seed("inference"), not pack.changed
    report = check_inference(
        pack, seed=seed, lines=bench.lines, spread=spread, on_progress=run.tell
    )
    return Grade(report.inference or 0.0, [failure.message for failure in report.failures])


INFERENCE = Recipe(
    part=Part.INFERENCE,
    prompt=_prompt,
    check=_check,
    basis=lambda pack: pack.model,
    calls=4,
    obstacle=lambda pack: None if pack.hidden else "the game hides nothing",
)
