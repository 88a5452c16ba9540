"""Learn a model from the rules alone.

Three calls that cannot see each other's work write a model, a second model and scenarios.
Wherever they disagree, a fourth settles it by quoting the rules, and its verdict becomes a test.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import Code, Part
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.runtime.engine import SandboxedEngine, open_model
from cwm.synthesis.asking.refine import Candidate, Grade, Task, headline, refine
from cwm.synthesis.model import questions
from cwm.synthesis.model.crossplay import best_of
from cwm.synthesis.model.disputes import differences, settle
from cwm.synthesis.model.modeller import (
    Blueprint,
    Exam,
    Modeller,
    check_render,
    own_faults,
    planned_games,
)
from cwm.synthesis.model.scenarios import (
    Dispute,
    Scenario,
    as_record,
    contradiction,
    write_scenarios,
)
from cwm.synthesis.rules.notation import HEADING
from cwm.synthesis.run import Run, concurrently
from cwm.synthesis.summary import Agreement, Question
from cwm.validation.contract.coverage import unrun_lines
from cwm.validation.games import PlayError
from cwm.validation.wording import after

ROUNDS = 5  # of verdicts
CALLS = 5  # to bring the model in line with one round's verdicts
SECOND_CALLS = 3


class FromRules(Modeller):
    def __init__(self, run: Run, blueprint: Blueprint, inherited: Sequence[Scenario] = ()) -> None:
        super().__init__(run, blueprint)
        self._scenarios = list(inherited)  # open to dispute
        self._verdicts: list[Scenario] = []  # binding on both models
        self._crashes: list[list[str]] = []  # lines of play in which a model failed
        self._faults: dict[tuple[str, int], list[str]] = {}  # by code and number of those lines
        self._second: Candidate | None = None
        self._open: list[Dispute] = []
        self._asked = False  # for the second model and the scenarios
        self._rounds = self._overruled = 0
        self.facts["evidence"] = "rules"

    def write(self, start: str | None, complaints: Sequence[str] = ()) -> Candidate | None:
        model = self._write_all(start, complaints)
        while model and model.passes:
            try:
                self._play(self.blueprint.with_model(model.code), "comparison", planner=False)
                if not self._arbitrate(model.code):
                    break
            except PlayError as error:
                if error.failure.actions in self._crashes:
                    return Candidate(model.code, model.score, [str(error)])
                self._crashes.append(error.failure.actions)
            model = self._write_all(model.code)
        return model

    def examine(self, pack: Pack, attempt: int) -> Exam:
        code = pack.model
        try:
            self._play(pack, ("exam", attempt), planner=True)
            failures = self._grade(code).failures
            while not failures and self._arbitrate(code):
                if not (failures := self._grade(code).failures):
                    self._write_second()
            if not failures:
                check_render(pack, self.lines)
        except ModelError as error:
            self._crashes += [error.failure.actions] if isinstance(error, PlayError) else []
            failures = [str(error)]
        with suppress(ModelError):
            self._take_stock(pack)
        return Exam(failures=failures)

    def records(self, pack: Pack) -> list[Record]:
        records: list[Record] = []
        with open_model(pack) as model:
            for test in (*self._verdicts, *self._scenarios):
                with suppress(ModelError):
                    if not contradiction(model, test):
                        records.append(as_record(model, test, pack.name, len(records) + 1))
        return records

    def _write_all(self, start: str | None, complaints: Sequence[str] = ()) -> Candidate | None:
        """Write or mend both models side by side, and the first time the scenarios too."""
        count = self.run.options.samples if start is None else 1
        calls = CALLS if self._verdicts else None  # a wrong verdict may be impossible to satisfy
        tasks = [self._task("model", calls, sample, complaints) for sample in range(count)]
        jobs: list[Callable[[], Candidate | None]] = [
            partial(refine, self.run, task, start=start, complaints=complaints) for task in tasks
        ]
        # With few calls left, the model that will play has them.
        if self.run.transcript.remaining >= count + 2 or self._asked:
            jobs += [self._write_second] if self._asked else [self._write_second, self._add_tests]
        else:
            self.run.notes.update(dict.fromkeys(["second model", "scenarios"], self.run.spent))
        written = concurrently(*jobs)[:count]
        self._asked = True
        if count == 1:
            return written[0]
        best, self.facts["samples"] = best_of(self.run, self.blueprint, written)
        return best

    def _write_second(self) -> None:
        if self._asked and self._second is None:
            return
        task = self._task("second", SECOND_CALLS)
        best = refine(self.run, task, start=self._second.code if self._second else None)
        if best and not best.passes:
            self.run.notes["second model"] = f"it fails a test ({headline(best.failures[0])})"
        self._second = best if best and best.passes else None

    def _add_tests(self) -> None:
        written = write_scenarios(self.run, self.blueprint.rules)
        self._scenarios += [test for test in written if test not in self._scenarios]

    def _task(
        self, kind: str, calls: int | None, sample: int = 0, complaints: Sequence[str] = ()
    ) -> Task:
        label = f"model.py (sample {sample + 1})" if sample else "model.py"
        return Task(
            kind=kind,
            file="model.py",
            prompt=self.blueprint.prompt(),
            identity=digest(kind, self.blueprint.rules, self.run.options.seed, sample, complaints),
            grade=self._grade,
            calls=calls,
            label=label if kind == "model" else "second model",
        )

    def _grade(self, code: str) -> Grade:
        pack = self.blueprint.with_model(code)
        with open_model(pack) as model:
            # A verdict lapses if another one has ruled out a move that leads to its position.
            broken = [
                found
                for test in self._verdicts
                if (found := contradiction(model, test)) and found.actions == test.actions
            ]
        if (key := (code, len(self._crashes))) not in self._faults:
            self._faults[key] = own_faults(self.run, pack, self._crashes)
        failures = [*map(_explained, broken), *self._faults[key]]
        return Grade(1 - len(failures) / (len(failures) + len(self._verdicts) + 1), failures)

    def _play(self, pack: Pack, purpose: object, *, planner: bool) -> None:
        seed, transitions = self.run.seed(purpose), self.run.options.transitions
        with open_model(pack) as model:
            games = planned_games(
                self.run,
                model,
                pack,
                seed=seed,
                transitions=transitions if planner else transitions // 2,
                planner=planner,
            )
        self.lines = [game.actions for game in games]

    def _arbitrate(self, code: str) -> bool:
        """Hold one round of verdicts, and say whether it gave new tests."""
        with SandboxedEngine(Code({Part.MODEL: code})) as model:
            self._open = []
            for scenario in self._scenarios:
                try:
                    self._open += filter(None, [contradiction(model, scenario)])
                except ModelError as error:
                    raise PlayError(error, scenario.actions) from error
            self._open += self._differences(model)
            if not self._open or self._rounds >= ROUNDS:
                return False
            self._rounds += 1
            known = [question.question for question, _ in questions.marked(code)]
            settled = settle(self.run, self.blueprint.rules, model, self._open, known)
        # A later round's verdict on the same position corrects an earlier one.
        positions = [test.actions for _, test in settled]
        self._verdicts = [old for old in self._verdicts if old.actions not in positions]
        for dispute, test in settled:
            if test not in self._verdicts:
                self._verdicts.append(test)
            if dispute.scenario in self._scenarios and test.expect != dispute.theirs:
                self._scenarios.remove(dispute.scenario)
                self._overruled += 1
        if not settled:
            self._rounds = ROUNDS
        return bool(settled)

    def _differences(self, model: SandboxedEngine) -> list[Dispute]:
        if self._second is None:
            return []
        try:
            with SandboxedEngine(Code({Part.MODEL: self._second.code})) as second:
                return differences(model, second, self.lines, seed=self.run.seed("lockstep"))
        except ModelError as error:
            self.run.notes["second model"] = f"the comparison failed ({headline(str(error))})"
            self._second = None
            return []

    def _take_stock(self, pack: Pack) -> None:
        """Note what was and was not verified, and what the author should be asked."""
        tests = [record.actions for record in self.records(pack)]
        lines = [*tests, *self.lines]
        asked = questions.located(pack, lines)
        asked += [
            Question(question=test.question, reading=test.why, actions=test.actions)
            for test in self._verdicts
            if test.question
        ]
        agreed = self._second and all(dispute.scenario for dispute in self._open)
        if agreed and self._second:
            other = questions.located(pack.with_files({"model.py": self._second.code}), lines)
            asked += [question for question in other if question.actions is not None]
        with open_model(pack) as model:
            self.facts["questions"] = questions.merged(model, asked)
        self.facts["agreement"] = Agreement(
            scenarios=len(self._scenarios) - sum(bool(item.scenario) for item in self._open),
            scenarios_overruled=self._overruled,
            verdicts=len(self._verdicts),
            second_model_transitions=sum(map(len, self.lines)) if agreed else 0,
        )
        self.facts["not_verified"] = self._gaps(pack)
        self.facts["unrun_lines"] = unrun_lines(pack, lines)

    def _gaps(self, pack: Pack) -> list[str]:
        notes = self.run.notes
        gaps = [
            "Accuracy: with no referee or records, a misreading that all calls share is unseen."
        ]
        if pack.information == "imperfect":
            gaps.append("That each player observes just what the rules allow.")
        if "notation" in notes and HEADING not in pack.rules:
            gaps.append(f"That the rules fix the notation: {notes['notation']}.")
        if not self._scenarios and not self._overruled:
            gaps.append(f"Scenarios: {notes.get('scenarios', 'none was usable')}.")
        if self._second is None:
            reason = notes.get("second model", "it gave no usable reply").rstrip(".")
            gaps.append(f"Agreement with a second model: {reason}.")
        return gaps + [
            f"An unsettled dispute. {after(dispute.actions)} the model has {dispute.ours}, and"
            f" {'a scenario' if dispute.scenario else 'the second model'} has {dispute.theirs}."
            for dispute in self._open
        ]


def _explained(dispute: Dispute) -> str:
    """A verdict that a model breaks, for its repair prompt."""
    test = dispute.scenario
    assert test is not None
    lines = [
        f"{after(dispute.actions)} this must hold: {dispute.theirs}",
        f"But the model has: {dispute.ours}",
        '("legal" and "illegal" name some actions; "returns" are the rewards so far, summed.)',
        f"The rule: {test.rule}" if test.rule else "",
        f"The rules leave this open: {test.question} Use this reading." if test.question else "",
        test.why,
    ]
    return "\n".join(filter(None, lines))
