"""The order of the work, for `cwm new` and `cwm repair`. The pack is saved after each stage."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.synthesis.asking.refine import headline
from cwm.synthesis.draft import Draft, Synthesis, SynthesisError
from cwm.synthesis.model.modeller import Exam, Modeller, Written
from cwm.synthesis.output import Output
from cwm.synthesis.parts.board import write_board
from cwm.synthesis.parts.inference import INFERENCE
from cwm.synthesis.parts.kernel import KERNEL
from cwm.synthesis.parts.recipe import Bench
from cwm.synthesis.parts.stages import (
    with_faster_kernel,
    with_features,
    with_inference_score,
    with_value,
    with_written,
)
from cwm.synthesis.rules.questionnaire import list_questions
from cwm.synthesis.run import concurrently
from cwm.synthesis.summary import Accuracy, Question, Summary

AMPLE_CALLS = 10  # for a board, a faster kernel and features, with a few repairs


@dataclass(frozen=True)
class Stages:
    modeller: Modeller
    output: Output
    earlier_calls: int = 0

    def complete(self, old: Pack | None = None, complaints: Sequence[str] = ()) -> Synthesis:
        """Make a pack, or mend the `old` one."""
        draft = self._tested(old, complaints)
        if draft.summary.ok:
            draft = self._with_last_parts(draft, old)
        draft = draft.noting(finished=True)
        pack = self._save(draft, self.modeller.records(draft.pack))
        installed = pack.path == self.output.folder
        summary = self._account(draft)
        if installed:
            list_questions(self.output.folder, summary, self.modeller.blueprint.overruled)
        backup, retired = self.output.backup, self.output.retired_networks
        return Synthesis(pack, summary, installed, backup, retired)

    def _with_last_parts(self, draft: Draft, old: Pack | None) -> Draft:
        """The board is written beside the others, unless it could take calls that they need."""
        bench = self._bench
        if not (Part.BOARD in old.parts if old else bench.run.choices.board):
            return self._stronger(draft, old)
        jobs: list[Callable[[], Any]] = [
            partial(self._stronger, draft, old),
            partial(write_board, bench, draft.pack, old),
        ]
        ample = bench.run.transcript.remaining >= AMPLE_CALLS
        results = concurrently(*jobs) if ample else [job() for job in jobs]
        stronger: Draft = results[0]
        return stronger.with_parts(results[1])

    def _stronger(self, draft: Draft, old: Pack | None) -> Draft:
        bench = self._bench
        draft = self._saved(with_faster_kernel(bench, draft))
        if Part.FEATURES in old.parts if old else draft.pack.tier == "compiled":
            draft = self._saved(with_features(bench, draft, old))
        choices = bench.run.choices
        learns = choices.training_follows and Part.FEATURES in draft.pack.parts
        return with_value(bench, draft, 0 if learns else choices.values, old)

    def _tested(self, earlier: Pack | None, complaints: Sequence[str]) -> Draft:
        """A model with its kernel and inference, after a fresh test that ended in no repair.

        The test follows the kernel because only the compiled planner plays well enough to reach
        a long game's last rules. What it finds goes back to the model, and then to the kernel.
        """
        modeller, run = self.modeller, self.modeller.run
        written = modeller.write(earlier.model if earlier else None, complaints, self._keep)
        samples, attempt = written.samples, 0
        while True:
            draft = self._saved(self._drafted(written).noting(samples=samples))
            if not draft.summary.failures:
                draft = self._saved(self._equipped(draft, earlier))
            pack = earlier = draft.pack
            with run.step(f"model.py: final test on fresh games, with the {pack.tier} planner"):
                exam = modeller.examine(pack, attempt)
            draft = _examined(draft, exam)
            if draft.summary.failures or not exam.failures:
                break
            run.say(f"model.py: {headline(exam.failures[0])}")
            written = modeller.write(pack.model, (), self._keep)
            if written.code == pack.model:  # only a search meets the fault, and no test repeats it
                written = modeller.write(pack.model, exam.failures, self._keep)
            if written.code in (None, pack.model):
                draft = draft.noting(failures=exam.failures)
                break
            attempt += 1
        if not draft.summary.failures:  # once more, along the planner's games
            present = [r for r in (KERNEL, INFERENCE) if r.part in self._written_parts(pack)]
            draft = with_written(self._bench, draft, present, exam.faults)
        if exam.round_trip is None:
            draft = with_inference_score(self._bench, draft)
        return self._saved(draft.noting(ok=not draft.summary.failures))

    def _equipped(self, draft: Draft, earlier: Pack | None) -> Draft:
        """With a kernel and inference, mended from those that an `earlier` model had."""
        pack, recipes = draft.pack, [KERNEL]
        if pack.hidden and Part.INFERENCE not in pack.parts:
            recipes.append(INFERENCE)
        for recipe in recipes:
            pack = pack.with_part(recipe.part, earlier.parts.get(recipe.part) if earlier else None)
        return with_written(self._bench, replace(draft, pack=pack), recipes)

    def _written_parts(self, pack: Pack) -> set[Part]:
        return pack.parts.keys() - self.modeller.blueprint.parts.keys()

    def _drafted(self, written: Written) -> Draft:
        if written.best is None:
            raise self._no_pack(f"The LLM wrote no model: {written.stopped.rstrip('.')}.")
        try:
            pack = self.modeller.blueprint.with_model(written.best.code)
        except ModelError as error:
            raise self._no_pack(f"No model runs. The best one fails so:\n{error}") from error
        return Draft(pack, self.modeller.origin.but(failures=written.best.failures))

    def _no_pack(self, problem: str) -> SynthesisError:
        summary = self._counted(self.modeller.origin.but(failures=[problem]))
        advice = f"The prompts and replies are in {self.output.transcript}."
        return SynthesisError(f"{problem}\n{advice}", summary)

    @property
    def _bench(self) -> Bench:
        return Bench(self.modeller.run, self.modeller.lines)

    def _counted(self, summary: Summary) -> Summary:
        run = self.modeller.run
        return summary.counting(list(run.transcript.answered)).but(
            llm=run.transcript.llm.name, seed=run.choices.seed, earlier_calls=self.earlier_calls
        )

    def _account(self, draft: Draft) -> Summary:
        pack = draft.pack
        summary, blueprint = self._counted(draft.summary), self.modeller.blueprint
        guesses = blueprint.reading.guesses if blueprint.reading else []
        guessed = [Question(question=gap.question, reading=gap.guess) for gap in guesses]
        return summary.but(
            tier=pack.tier,
            rules_digest=digest(pack.rules),
            reading=summary.reading or blueprint.reading,
            rules_doubts=list(blueprint.doubts),
            revised=list(blueprint.revised),
            questions=[*guessed, *summary.questions],
            not_verified=[*summary.not_verified, *blueprint.doubts],
        )

    def _keep(self, code: str) -> None:
        """Save a model the moment that it passes, while other calls and tests go on."""
        self._save(Draft(self.modeller.blueprint.with_model(code), self.modeller.origin), [])

    def _saved(self, draft: Draft) -> Draft:
        self._save(draft, self.modeller.records(draft.pack))
        return draft

    def _save(self, draft: Draft, records: Sequence[Record]) -> Pack:
        return self.output.save(draft.pack, self._account(draft), records)


def _examined(draft: Draft, exam: Exam) -> Draft:
    return draft.noting(
        accuracy=Accuracy(transition=exam.transition, inference=exam.round_trip),
        transitions=exam.transitions,
        not_verified=exam.not_verified,
        agreement=exam.agreement,
        questions=exam.questions,
        unrun_lines=exam.unrun_lines,
        reading=exam.reading,
    )
