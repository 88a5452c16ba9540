"""Give a pack the optional parts that it lacks, or write some of them anew."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cwm.errors import InputError, ModelError, unknown
from cwm.game.code import Part
from cwm.game.contract import Engine
from cwm.game.engine import IllegalActionError
from cwm.game.pack import Pack
from cwm.game.records import read_records
from cwm.game.store import load_pack
from cwm.llm.client import LLM
from cwm.runtime.engine import open_model
from cwm.synthesis.choices import Choices
from cwm.synthesis.draft import Draft, Synthesis
from cwm.synthesis.model.own_play import planned_lines
from cwm.synthesis.output import RECORDS_FILE, claim, folder_for
from cwm.synthesis.parts.recipe import Bench
from cwm.synthesis.parts.stages import (
    RECIPES,
    with_faster_kernel,
    with_features,
    with_inference_score,
    with_value,
    with_written,
)
from cwm.synthesis.run import OnProgress, Run, client
from cwm.synthesis.summary import Extension, Summary, read_summary
from cwm.validation.contract.properties import check_properties

NOT_OURS = "That the model follows the rules: it was not written by `cwm new`."
NO_BETTER = "none clearly beat random rollouts"
TEST_SHARE = 4  # the test games have a final test's transitions over this


@dataclass(frozen=True)
class Extended(Synthesis):
    written: list[Part]
    missed: dict[Part, str]  # why each other part that was asked for is absent, or as it was
    required: list[Part]  # the parts that had to be written
    calls: int  # this run's, replayed ones included

    @property
    def ok(self) -> bool:
        if self.required:
            return not self.missed.keys() & self.required
        return bool(self.written) or set(self.missed.values()) <= {NO_BETTER}


def extend(
    game: str | Path,
    *,
    llm: str | LLM | None = None,
    parts: Sequence[str] = (),
    out: str | Path | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Extended:
    """Write the named `parts` anew, or else those that the pack lacks, in place or into `out`.

    A part that exists gives way only to one that passes. `options` are those of `Choices`.
    """
    pack = load_pack(game)
    folder = folder_for(game, pack, out, "extend")
    named = [_part(pack, name) for name in parts]
    choices = replace(Choices(faster=0), **options)
    unwanted = {Part.VALUE: not choices.values, Part.BOARD: not choices.board}
    wanted = named or _lacking(pack, [part for part in RECIPES if not unwanted.get(part)])
    if Part.VALUE in named and not choices.values:
        raise InputError("--part value needs --values 1 or more.")
    return _extended(pack, folder, wanted, named, llm, choices, on_progress)


def prepare_for_training(
    game: str | Path,
    *,
    llm: str | LLM | None = None,
    out: str | Path | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Extended:
    """Write whichever of the kernel and the features the pack lacks. With both, it needs no LLM."""
    pack = load_pack(game)
    folder = folder_for(game, pack, out, "train")
    wanted = _lacking(pack, [Part.KERNEL, Part.FEATURES])
    choices = replace(Choices(faster=0), **options)
    return _extended(pack, folder, wanted, wanted, llm, choices, on_progress)


def _part(pack: Pack, name: str) -> Part:
    if (stem := name.lower().removesuffix(".py")) == Part.MODEL:
        raise InputError("The model is no optional part. To correct it, use cwm repair.")
    if stem not in RECIPES:
        raise unknown("part", name, map(str, RECIPES))
    if stem == Part.INFERENCE and not pack.hidden:
        raise InputError(f"{pack.name} hides nothing, so it has no use for inference.py.")
    return Part(stem)


def _lacking(pack: Pack, parts: Collection[Part]) -> list[Part]:
    return [p for p in parts if p not in pack.parts and (p != Part.INFERENCE or pack.hidden)]


def _extended(
    pack: Pack,
    folder: Path,
    wanted: Collection[Part],
    required: list[Part],
    llm: str | LLM | None,
    choices: Choices,
    on_progress: OnProgress | None,
) -> Extended:
    assert pack.path is not None
    stored = read_summary(pack.path)
    if stored and not (stored.ok and stored.finished):
        advice = "Run cwm repair" if stored.finished else "Run the same cwm new again"
        raise InputError(
            f"The making of {pack.name} has not ended in a model that passes. {advice}."
        )
    old = Draft(pack, stored or Summary(format=1, ok=True, finished=True, not_verified=[NOT_OURS]))
    in_place = folder.resolve() == pack.path.resolve()
    if in_place and not wanted:
        return Extended(pack, old.summary.but(tier=pack.tier), True, None, False, [], {}, [], 0)
    writer = client(llm) if wanted else None
    with claim(folder, source=pack.path) as output:
        draft, calls = old, 0
        missed: dict[Part, str] = {}
        if writer:
            run = Run.start(writer, output.transcript, choices, on_progress)
            draft, missed = _write(_bench(run, old, wanted), old, wanted)
        changed = [part for part, code in draft.pack.parts.items() if code != pack.parts.get(part)]
        written = [p for p in RECIPES if p in changed or (p in wanted and p not in missed)]
        summary = draft.summary.but(tier=draft.pack.tier)
        if writer:
            summary, calls = _counted(summary, run, written), run.transcript.calls
        saved = output.save(draft.pack, summary, None)
    backup, retired = output.backup, output.retired_networks
    return Extended(saved, summary, True, backup, retired, written, missed, required, calls)


def _bench(run: Run, old: Draft, wanted: Collection[Part]) -> Bench:
    """Test games of the model, which must be sound before any call is paid for."""
    pack = old.pack
    try:
        with run.step("model.py: playing test games"), open_model(pack) as model:
            if failures := check_properties(pack, seed=run.seed("properties")):
                raise ModelError(failures[0].message)
            transitions = run.choices.transitions // TEST_SHARE
            # A board needs no search to be compiled, if the pack has kept its test games.
            lines = _stored_lines(pack, model) if set(wanted) == {Part.BOARD} else []
            if not lines:
                lines, _ = planned_lines(
                    run,
                    model,
                    pack.without(Part.FEATURES, Part.BOARD),
                    seed=run.seed("extend"),
                    transitions=transitions,
                )
    except ModelError as error:
        raise ModelError(f"{pack.name} fails a test, so repair it first. {error}") from error
    extended = [file for extension in old.summary.extensions for file in extension.written]
    return Bench(run, lines, extended)


def _stored_lines(pack: Pack, model: Engine) -> list[list[str]]:
    """The pack's records of the default game, if the model can follow them."""
    assert pack.path is not None
    path, lines = pack.path / RECORDS_FILE, []
    for record in read_records(path) if path.is_file() and path.stat().st_size else []:
        if record.viewer is None and not record.options:
            with suppress(IllegalActionError):
                model.position(record.actions)
                lines.append(record.actions)
    return lines


def _write(bench: Bench, old: Draft, wanted: Collection[Part]) -> tuple[Draft, dict[Part, str]]:
    """The pack with the `wanted` parts and those that a new kernel outdates; what was missed."""
    draft = old
    missed: dict[Part, str] = {}

    def lacking(part: Part) -> Draft:
        return replace(draft, pack=draft.pack.without(part)).with_shortfall(part, None)

    def settled(part: Part, attempt: Draft, *, outdated: bool = False) -> Draft:
        """The `attempt`, unless it failed and there is an old part that still fits."""
        if part in attempt.pack.parts:
            return attempt
        missed[part] = attempt.summary.shortfalls.get(part.file) or _why_no_value(attempt.summary)
        return attempt if outdated or part not in draft.pack.parts else draft

    for part in (Part.KERNEL, Part.INFERENCE):
        if part in wanted:
            draft = settled(part, with_written(bench, lacking(part), [RECIPES[part]]))
    if Part.INFERENCE in wanted and Part.INFERENCE not in missed:
        draft = with_inference_score(bench, draft)
    if Part.KERNEL in wanted and Part.KERNEL not in missed:
        draft = with_faster_kernel(bench, draft)
    elif Part.KERNEL in draft.pack.parts and draft.pack.tier == "python":
        draft = _with_checked_kernel(bench, draft)

    outdated = draft.pack.kernel_digest != old.pack.kernel_digest
    due = {*wanted, *(old.pack.parts if outdated else ())}
    if Part.FEATURES in due:
        start = None if Part.FEATURES in wanted else old.pack
        attempt = with_features(bench, lacking(Part.FEATURES), start)
        draft = settled(Part.FEATURES, attempt, outdated=outdated)
    if Part.VALUE in due:
        count = bench.run.choices.values if Part.VALUE in wanted else 0
        attempt = with_value(bench, lacking(Part.VALUE), count, old.pack if outdated else None)
        draft = settled(Part.VALUE, attempt, outdated=outdated)
    if Part.BOARD in wanted:
        draft = settled(Part.BOARD, with_written(bench, lacking(Part.BOARD), [RECIPES[Part.BOARD]]))
    return draft, missed


def _why_no_value(summary: Summary) -> str:
    failures = [entry.get("failure") for entry in (summary.values or {}).get("candidates", [])]
    return str(failures[0]) if failures and all(failures) else NO_BETTER


def _with_checked_kernel(bench: Bench, draft: Draft) -> Draft:
    """A kernel that nobody has checked is trusted if it passes as it is."""
    checked = with_written(bench, draft, [replace(RECIPES[Part.KERNEL], calls=0)])
    return checked if Part.KERNEL in checked.pack.parts else draft


def _counted(summary: Summary, run: Run, written: Sequence[Part]) -> Summary:
    """With this run's calls added, but for replays of those that an earlier one has counted."""
    counted = {call for extension in summary.extensions for call in extension.calls}
    calls = [call for call in run.transcript.answered if not (call.replayed and call.id in counted)]
    llm = run.transcript.llm.name
    entry = Extension(llm=llm, written=[p.file for p in written], calls=[c.id for c in calls])
    extensions = summary.extensions + [entry] * bool(calls or written)
    return summary.counting(calls).but(llm=summary.llm or llm, extensions=extensions)
