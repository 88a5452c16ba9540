"""`features.py`: a state of the kernel as the input of a network."""

from cwm.game.code import Part
from cwm.game.limits import MAX_ACTIVE_FEATURES
from cwm.game.pack import Pack
from cwm.llm.templates import render
from cwm.synthesis.asking.refine import Grade
from cwm.synthesis.parts.recipe import Bench, Recipe
from cwm.validation.features import check_features

OUTDATED = (
    "The model or the kernel has changed since this file was written, so the slots that it reads"
    " and the rules that it reflects may have too. Bring every feature in line with the code above."
)


def _prompt(pack: Pack) -> str:
    return render(
        "features",
        rules=pack.rules,
        model=pack.model,
        kernel=pack.parts[Part.KERNEL],
        players=pack.players,
        most_active=MAX_ACTIVE_FEATURES,
        hidden=pack.hidden,
        options=[
            f"`{name}` ({option.choices})" for name, option in (pack.settings.options or {}).items()
        ],
    )


def _check(bench: Bench, pack: Pack) -> Grade:
    report = check_features(pack, seed=bench.run.seed("features"), lines=bench.lines)
    return Grade(float(report.ok), [failure.message for failure in report.failures])


FEATURES = Recipe(
    part=Part.FEATURES,
    prompt=_prompt,
    check=_check,
    basis=lambda pack: pack.kernel_digest,
    calls=4,
    obstacle=lambda pack: None if pack.tier == "compiled" else "there is no kernel for it to read",
)
