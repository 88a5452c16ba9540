"""Learn a model from the rules alone.

Three calls that cannot see each other's work write a model, a second model and scenarios.
Wherever they disagree, a fourth settles it by quoting the rules, and its verdict becomes a test.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.runtime.engine import SandboxedEngine, open_model
from cwm.synthesis.asking.answers import NoAnswer
from cwm.synthesis.asking.refine import Candidate, Grade, Task, headline, refine
from cwm.synthesis.model import questions
from cwm.synthesis.model.crossplay import best_of
from cwm.synthesis.model.disputes import differences, settle
from cwm.synthesis.model.modeller import Exam, Modeller, OnPass, Written
from cwm.synthesis.model.own_play import Played, check_render, own_faults, planned_games
from cwm.synthesis.model.scenarios import (
    Dispute,
    Scenario,
    as_record,
    contradiction,
    write_scenarios,
)
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run, concurrently
from cwm.synthesis.summary import Agreement, Question, Summary
from cwm.validation.contract.coverage import unrun_lines
from cwm.validation.games import PlayError
from cwm.validation.wording import after

ROUNDS = 5  # of verdicts
CALLS = 5  # to bring the model in line with one round's verdicts
SECOND_CALLS = 3
NO_TRUTH = "Accuracy: with no referee or records, a misreading that all calls share is unseen."
DEFAULT_ONLY = "That other options follow the rules: only the default game is compared with them."


@dataclass(frozen=True)
class RulesSuite:
    """A model must obey the verdicts, and keep the contract."""

    blueprint: Blueprint
    seed: int
    verdicts: tuple[Scenario, ...] = ()
    crashes: tuple[list[str], ...] = ()  # lines of play in which a model failed
    # `own_faults` by code and number of crashes, which new verdicts do not change.
    _memo: dict[tuple[str, int], list[str]] = field(default_factory=dict, compare=False)

    def grade(self, code: str) -> tuple[Grade, Self]:
        pack = self.blueprint.with_model(code)
        with open_model(pack) as model:
            # A verdict lapses if another one has ruled out a move that leads to its position.
            broken = [
                found
                for test in self.verdicts
                if (found := contradiction(model, test)) and found.actions == test.actions
            ]
        if (key := (code, len(self.crashes))) not in self._memo:
            self._memo[key] = own_faults(pack, self.seed, self.crashes)
        failures = [*map(_explained, broken), *self._memo[key]]
        return Grade(1 - len(failures) / (len(failures) + len(self.verdicts) + 1), failures), self

    def with_crash(self, error: PlayError) -> Self:
        return replace(self, crashes=(*self.crashes, error.failure.actions))

    def with_verdicts(self, tests: Sequence[Scenario]) -> Self:
        """A later verdict on the same position corrects an earlier one."""
        positions = [test.actions for test in tests]
        kept = [old for old in self.verdicts if old.actions not in positions]
        new = [test for number, test in enumerate(tests) if test not in tests[:number]]
        return replace(self, verdicts=(*kept, *new))


class FromRules(Modeller):
    def __init__(
        self,
        run: Run,
        blueprint: Blueprint,
        *,
        inherited: Sequence[Scenario] = (),
        no_notation: NoAnswer | None = None,
    ) -> None:
        super().__init__(run, blueprint)
        self._suite = RulesSuite(blueprint, run.choices.seed)  # binding on both models
        self._scenarios = list(inherited)  # open to dispute
        self._no_notation = no_notation
        self._no_scenarios = NoAnswer("none was usable")
        self._second: str | NoAnswer = NoAnswer(run.spent)
        self._open: list[Dispute] = []
        self._asked = False  # for the second model and the scenarios
        self._rounds = self._overruled = 0

    @property
    def origin(self) -> Summary:
        return Summary(format=1, evidence="rules")

    def write(self, start: str | None, complaints: Sequence[str], on_pass: OnPass) -> Written:
        written = self._write_all(start, complaints, on_pass)
        samples = written.samples
        while (model := written.best) and model.passes:
            pack = self.blueprint.with_model(model.code)
            try:
                with self.run.step("model.py: playing games to compare"):
                    self._play(pack, "comparison", planner=False)
                if not self._arbitrate(pack):
                    break
            except PlayError as error:
                if error.failure.actions in self._suite.crashes:
                    return Written(Candidate(model.code, model.score, [str(error)]), "", samples)
                self._suite = self._suite.with_crash(error)
            written = self._write_all(model.code, (), on_pass)
        return replace(written, samples=samples)

    def examine(self, pack: Pack, attempt: int) -> Exam:
        faults: dict[Part, str] = {}
        try:
            faults = self._play(pack, ("exam", attempt), planner=True).faults
            failures = self._suite.grade(pack.model)[0].failures
            while not failures and self._arbitrate(pack):
                if not (failures := self._suite.grade(pack.model)[0].failures):
                    self._second = self._write_second()
            if not failures:
                check_render(pack, self.lines)
        except ModelError as error:
            if isinstance(error, PlayError):
                self._suite = self._suite.with_crash(error)
            failures = [str(error)]
        try:
            return replace(self._take_stock(pack), failures=failures, faults=faults)
        except ModelError:
            return Exam(failures=failures, faults=faults, not_verified=self._gaps(pack))

    def records(self, pack: Pack) -> list[Record]:
        records: list[Record] = []
        with open_model(pack) as model:
            for test in (*self._suite.verdicts, *self._scenarios):
                with suppress(ModelError):
                    if not contradiction(model, test):
                        records.append(as_record(model, test, pack.name, len(records) + 1))
        return records

    def _write_all(self, start: str | None, complaints: Sequence[str], on_pass: OnPass) -> Written:
        """Write or mend both models side by side, and the first time the scenarios too."""
        count = self.run.choices.samples if start is None else 1
        calls = CALLS if self._suite.verdicts else None  # a wrong verdict may be impossible to meet
        write = partial(refine, self.run, start=start, complaints=complaints, on_pass=on_pass)
        jobs: list[Callable[[], Any]] = [
            partial(write, self._task("model", calls, sample, complaints))
            for sample in range(count)
        ]
        if self._asked:
            jobs.append(self._write_second)
        elif self.run.transcript.remaining >= count + 2:
            jobs += [self._write_second, partial(write_scenarios, self.run, self.blueprint)]
        else:  # with few calls left, the model that will play has them
            self._no_scenarios = NoAnswer(self.run.spent)
        results = iter(concurrently(*jobs))
        attempts = [next(results) for _ in range(count)]
        self._second = next(results, self._second)
        tests: list[Scenario] | NoAnswer = next(results, [])
        if isinstance(tests, NoAnswer):
            self._no_scenarios = tests
        else:
            self._scenarios += [test for test in tests if test not in self._scenarios]
        self._asked = True
        return best_of(self.run, self.blueprint, attempts)

    def _write_second(self) -> str | NoAnswer:
        if self._asked and isinstance(self._second, NoAnswer):
            return self._second
        start = self._second if isinstance(self._second, str) else None
        attempt = refine(self.run, self._task("second", SECOND_CALLS), start=start)
        if attempt.best is None:
            return NoAnswer(attempt.stopped)
        return attempt.code or NoAnswer(f"it fails a test ({headline(attempt.shortfall)})")

    def _task(
        self, kind: str, calls: int | None, sample: int = 0, complaints: Sequence[str] = ()
    ) -> Task[RulesSuite]:
        label = f"model.py (sample {sample + 1})" if sample else "model.py"
        rules, setup = self.blueprint.rules, self.blueprint.setup
        return Task(
            part=Part.MODEL,
            kind=kind,
            label=label if kind == "model" else "second model",
            prompt=self.prompt(words=kind == "model"),
            identity=digest(kind, rules, self.run.choices.seed, sample, complaints, *setup.key),
            suite=self._suite,
            calls=calls,
        )

    def _play(self, pack: Pack, purpose: object, *, planner: bool) -> Played:
        seed, transitions = self.run.seed(purpose), self.run.choices.transitions
        with open_model(pack) as model:
            played = planned_games(
                self.run,
                model,
                pack,
                seed=seed,
                transitions=transitions if planner else transitions // 2,
                planner=planner,
            )
        self.lines = [game.actions for game in played.games]
        return played

    def _arbitrate(self, pack: Pack) -> bool:
        """Hold one round of verdicts, and say whether it gave new tests."""
        with open_model(pack) as model:
            self._open = []
            for scenario in self._scenarios:
                try:
                    self._open += filter(None, [contradiction(model, scenario)])
                except ModelError as error:
                    raise PlayError(error, scenario.actions) from error
            self._open += self._differences(pack, model)
            if not self._open or self._rounds >= ROUNDS:
                return False
            self._rounds += 1
            known = [question.question for question in questions.located(pack)]
            settled = settle(self.run, self.blueprint, model, self._open, known)
        self._suite = self._suite.with_verdicts([test for _, test in settled])
        for dispute, test in settled:
            if dispute.scenario in self._scenarios and test.expect != dispute.theirs:
                self._scenarios.remove(dispute.scenario)
                self._overruled += 1
        if not settled:
            self._rounds = ROUNDS
        return bool(settled)

    def _differences(self, pack: Pack, model: SandboxedEngine) -> list[Dispute]:
        if isinstance(self._second, NoAnswer):
            return []
        try:
            with (
                self.run.step("model.py: comparing it with the second model"),
                open_model(pack.with_part(Part.MODEL, self._second)) as second,
            ):
                seed, cap = self.run.seed("lockstep"), pack.settings.turn_cap
                return differences(model, second, self.lines, seed=seed, turn_cap=cap)
        except ModelError as error:
            self._second = NoAnswer(f"the comparison failed ({headline(str(error))})")
            return []

    def _take_stock(self, pack: Pack) -> Exam:
        """What was and was not verified, and what the author should be asked."""
        lines = [*(record.actions for record in self.records(pack)), *self.lines]
        asked = questions.located(pack, lines)
        asked += [
            Question(question=test.question, reading=test.why, actions=test.actions)
            for test in self._suite.verdicts
            if test.question
        ]
        compared = 0
        if isinstance(self._second, str) and all(dispute.scenario for dispute in self._open):
            compared = sum(map(len, self.lines))
            other = questions.located(pack.with_part(Part.MODEL, self._second), lines)
            asked += [question for question in other if question.actions is not None]
        with open_model(pack) as model:
            asked = questions.merged(model, asked)
        return Exam(
            questions=asked,
            agreement=Agreement(
                scenarios=len(self._scenarios) - sum(bool(item.scenario) for item in self._open),
                scenarios_overruled=self._overruled,
                verdicts=len(self._suite.verdicts),
                second_model_transitions=compared,
            ),
            not_verified=self._gaps(pack),
            unrun_lines=unrun_lines(pack, lines),
        )

    def _gaps(self, pack: Pack) -> list[str]:
        gaps = [NO_TRUTH]
        if pack.hidden:
            gaps.append("That each player observes just what the rules allow.")
        if pack.options:
            gaps.append(DEFAULT_ONLY)
        if self._no_notation:
            gaps.append(f"That the rules fix the notation: {self._no_notation.reason}.")
        if not self._scenarios and not self._overruled:
            gaps.append(f"Scenarios: {self._no_scenarios.reason}.")
        if isinstance(self._second, NoAnswer):
            gaps.append(f"Agreement with a second model: {self._second.reason.rstrip('.')}.")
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
