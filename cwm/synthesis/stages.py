"""The order of the work: model, kernel and inference, the final test, faster kernels, values."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cwm.errors import CwmError, ModelError
from cwm.game.cache import digest
from cwm.game.pack import Pack
from cwm.synthesis.asking.refine import Candidate, headline
from cwm.synthesis.model.modeller import Modeller
from cwm.synthesis.output import Output
from cwm.synthesis.parts.inference import add_inference
from cwm.synthesis.parts.kernel import add_kernel, speed_up
from cwm.synthesis.parts.value import add_value
from cwm.synthesis.run import concurrently
from cwm.synthesis.summary import Accuracy, Summary
from cwm.validation.inference.check import check_inference


class SynthesisError(CwmError):
    """No reply gave a model that runs, so there is no pack."""

    def __init__(self, message: str, summary: Summary) -> None:
        super().__init__(message)
        self.summary = summary


@dataclass(frozen=True)
class Synthesis:
    """What a synthesis or a repair gave."""

    pack: Pack
    summary: Summary
    installed: bool  # False if the folder's earlier pack was better, and so stays
    backup: Path | None  # a copy of the pack that this one replaced

    @property
    def ok(self) -> bool:
        return self.summary.ok


class Stages:
    """Takes one game through all stages, and saves the pack after each."""

    def __init__(self, modeller: Modeller, output: Output, *, earlier_calls: int = 0) -> None:
        self._modeller = modeller
        self._run = modeller.run
        self._output = output
        self._summary = Summary(format=1, seed=self._run.options.seed, earlier_calls=earlier_calls)

    def complete(self, old: Pack | None = None, complaints: Sequence[str] = ()) -> Synthesis:
        """Make a pack, or mend the `old` one."""
        options, summary = self._run.options, self._summary
        pack = self._tested(old, complaints)
        if not summary.failures and pack.tier == "compiled":
            pack, summary.kernel_speeds = speed_up(self._run, pack, self._modeller.lines)
            self._save(pack)
        inherited = old.files.get("value.py") if old else None
        if old and old.kernel_digest == pack.kernel_digest and not options.values:
            pack = pack.with_files({"value.py": inherited})
        elif not summary.failures and (options.values or inherited):
            pack, summary.values = add_value(self._run, pack, inherited)
        summary.finished = True
        pack = self._save(pack)
        return Synthesis(pack, summary, pack.path == self._output.folder, self._output.backup)

    def _tested(self, pack: Pack | None, complaints: Sequence[str]) -> Pack:
        """A model with its kernel and inference, after a fresh test that ended in no repair.

        The test follows the kernel because only the compiled planner plays well enough to reach
        a long game's last rules. What it finds goes back to the model, and then to the kernel.
        """
        run, summary = self._run, self._summary
        model = self._modeller.write(pack.model if pack else None, complaints)
        attempt = 0
        while True:
            pack = self._packed(model, pack)
            if not summary.failures:
                pack = self._equipped(pack)
            run.say(f"model.py: final test on fresh games, with the {pack.tier} planner")
            exam = self._modeller.examine(pack, attempt)
            summary.accuracy = Accuracy(transition=exam.transition, inference=exam.round_trip)
            summary.transitions = exam.transitions
            if summary.failures or not exam.failures:
                break
            run.say(f"model.py: {headline(exam.failures[0])}")
            code = pack.model
            model = self._modeller.write(code)
            if model is None or not model.passes or model.code == code:
                summary.failures = exam.failures
                break
            attempt += 1
        if not summary.failures:  # once more, along the planner's games
            if pack.tier == "compiled":
                pack = self._with_kernel(pack)
            if "inference.py" in pack.files.keys() - self._modeller.blueprint.files.keys():
                pack = self._with_inference(pack)
        if "inference.py" in pack.files and exam.round_trip is None:
            report = check_inference(pack, seed=run.seed("inference exam"))
            summary.accuracy.inference = report.inference
        summary.ok = not summary.failures
        return self._save(pack)

    def _packed(self, model: Candidate | None, earlier: Pack | None) -> Pack:
        """A saved pack of `model`, with the code that was written for an `earlier` one."""
        if model is None:
            reasons = (why for label, why in self._run.notes.items() if label.startswith("model"))
            raise self._no_pack(f"The LLM wrote no model: {next(reasons, '').rstrip('.')}.")
        try:
            pack = self._modeller.blueprint.with_model(model.code)
        except ModelError as error:
            raise self._no_pack(f"No model runs. The best one fails so:\n{error}") from error
        self._summary.failures = model.failures
        self._save(pack)
        if earlier is None or not model.passes:
            return pack
        carried = {"kernel.py", "inference.py"} - pack.files.keys()
        return pack.with_files({name: earlier.files.get(name) for name in sorted(carried)})

    def _no_pack(self, problem: str) -> SynthesisError:
        self._count_calls()
        self._summary.failures = [problem]
        advice = f"The prompts and replies are in {self._output.transcript}."
        return SynthesisError(f"{problem}\n{advice}", self._summary)

    def _equipped(self, pack: Pack) -> Pack:
        jobs = [lambda: self._with_kernel(pack)]
        if pack.information == "imperfect" and "inference.py" not in self._modeller.blueprint.files:
            jobs.append(lambda: self._with_inference(pack))
        packs = concurrently(*jobs)
        return self._save(
            packs[0].with_files({"inference.py": packs[-1].files.get("inference.py")})
        )

    def _with_kernel(self, pack: Pack) -> Pack:
        pack, failure = add_kernel(self._run, pack, self._modeller.lines)
        self._note("kernel.py", failure)
        return pack

    def _with_inference(self, pack: Pack) -> Pack:
        pack, failure = add_inference(self._run, pack, self._modeller.lines)
        self._note("inference.py", failure)
        return pack

    def _note(self, file: str, failure: str | None) -> None:
        self._summary.shortfalls.pop(file, None)
        if failure:
            self._summary.shortfalls[file] = failure

    def _count_calls(self) -> None:
        summary, transcript = self._summary, self._run.transcript
        summary.llm, summary.calls = transcript.llm.name, transcript.calls
        summary.calls_by_kind = dict(sorted(transcript.calls_by_kind.items()))
        summary.input_tokens = transcript.input_tokens
        summary.output_tokens = transcript.output_tokens

    def _save(self, pack: Pack) -> Pack:
        self._count_calls()
        summary = self._summary
        summary.tier, summary.rules_digest = pack.tier, digest(pack.rules)
        for key, value in self._modeller.facts.items():
            setattr(summary, key, value)
        return self._output.save(pack, summary, self._modeller.records(pack))
