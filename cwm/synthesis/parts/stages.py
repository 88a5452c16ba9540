"""The stages that add optional parts. Each takes a draft and returns one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.synthesis.draft import Draft
from cwm.synthesis.parts.board import BOARD
from cwm.synthesis.parts.features import FEATURES, OUTDATED
from cwm.synthesis.parts.inference import INFERENCE
from cwm.synthesis.parts.kernel import KERNEL, speed_up
from cwm.synthesis.parts.recipe import Bench, Recipe, write_part
from cwm.synthesis.parts.value import VALUE, choose_value
from cwm.synthesis.run import concurrently
from cwm.validation.inference.check import check_inference

RECIPES = {recipe.part: recipe for recipe in (KERNEL, INFERENCE, FEATURES, VALUE, BOARD)}


def with_written(
    bench: Bench, draft: Draft, recipes: Sequence[Recipe], faults: Mapping[Part, str] | None = None
) -> Draft:
    """Write, or test and mend, parts that do not read each other, side by side.

    `faults` are known ones, which a part's own check may miss.
    """
    known = {part: [fault] for part, fault in (faults or {}).items()}
    jobs = [partial(write_part, bench, r, draft.pack, known.get(r.part, [])) for r in recipes]
    return draft.with_parts(*concurrently(*jobs))


def with_inference_score(bench: Bench, draft: Draft) -> Draft:
    if Part.INFERENCE not in draft.pack.parts:
        return draft
    with bench.run.step("inference.py: final test on fresh games"):
        report = check_inference(
            draft.pack,
            seed=bench.run.seed("inference exam"),
            spread=False,
            on_progress=bench.run.tell,
        )
    accuracy = draft.summary.accuracy.model_copy(update={"inference": report.inference})
    return draft.noting(accuracy=accuracy)


def with_faster_kernel(bench: Bench, draft: Draft) -> Draft:
    if draft.pack.tier != "compiled":
        return draft
    pack, rounds = speed_up(bench, draft.pack)
    return replace(draft, pack=pack).noting(kernel_speeds=rounds)


def with_features(bench: Bench, draft: Draft, old: Pack | None = None) -> Draft:
    """Write the features, from the `old` pack's if any. Networks stay only if nothing changed."""
    start = old.parts.get(Part.FEATURES) if old else None
    current = old is not None and plays_alike(old, draft.pack)
    pack = draft.pack.without(Part.FEATURES).with_part(Part.FEATURES, start)
    made = write_part(bench, FEATURES, pack, [] if current else [OUTDATED])
    kept = old.networks if old and current and start and made.code == start else {}
    return replace(draft, pack=replace(pack, networks=kept)).with_parts(made)


def with_value(bench: Bench, draft: Draft, count: int, old: Pack | None = None) -> Draft:
    """Try `count` value functions. The `old` pack's must win again if its game has changed."""
    inherited = old.parts.get(Part.VALUE) if old else None
    if not count and (old is None or inherited is None or plays_alike(old, draft.pack)):
        return replace(draft, pack=draft.pack.with_part(Part.VALUE, inherited))
    code, record = choose_value(bench, draft.pack, count, inherited)
    return replace(draft, pack=draft.pack.with_part(Part.VALUE, code)).noting(values=record)


def plays_alike(old: Pack, new: Pack) -> bool:
    """Whether both have the model and kernel that the `old` pack's other parts were made for."""
    return (old.settings.kernel_checked or old.kernel_digest) == new.kernel_digest
