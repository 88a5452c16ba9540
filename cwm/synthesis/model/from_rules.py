"""Learn a model from the rules alone.

Three calls that cannot see each other's work write a model, a second model and scenarios.
Wherever they disagree, a fourth settles it by quoting the rules, and its verdict becomes a test.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.runtime.engine import open_model
from cwm.synthesis.asking.answers import NoAnswer
from cwm.synthesis.asking.refine import Candidate, Task, headline, refine
from cwm.synthesis.model import questions
from cwm.synthesis.model.comparison import Comparison
from cwm.synthesis.model.crossplay import best_of
from cwm.synthesis.model.disputes import settle
from cwm.synthesis.model.modeller import Exam, Modeller, OnPass, Written
from cwm.synthesis.model.own_play import check_render, planned_lines
from cwm.synthesis.model.rules_suite import CrashError, RulesSuite, crashes_of
from cwm.synthesis.model.scenarios import (
    Dispute,
    Scenario,
    as_record,
    contradiction,
    place,
    scenario_in,
    write_scenarios,
)
from cwm.synthesis.model.variant_models import VariantModels
from cwm.synthesis.rules.account import Reading
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run, concurrently
from cwm.synthesis.summary import Agreement, Question, Summary
from cwm.validation.contract.coverage import unrun_lines
from cwm.validation.games import PlayError

ROUNDS = 6  # of verdicts
CALLS = 5  # to bring the model in line with one round's verdicts
SECOND_CALLS = 3
NO_TRUTH = "Accuracy: with no referee or records, a misreading that all calls share is unseen."


class FromRules(Modeller):
    def __init__(
        self, run: Run, blueprint: Blueprint, *, inherited: Sequence[Scenario] = ()
    ) -> None:
        super().__init__(run, blueprint)
        self._suite = RulesSuite(blueprint, run.choices.seed)  # binding on both models
        self._scenarios = list(inherited)  # open to dispute
        self._comparison = Comparison(run)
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
            except CrashError as error:
                if error.line in self._suite.crashes:
                    return Written(Candidate(model.code, model.score, [str(error)]), "", samples)
                self._suite = self._suite.with_crash(error)
            written = self._write_all(model.code, (), on_pass)
        return replace(written, samples=samples)

    def examine(self, pack: Pack, attempt: int) -> Exam:
        faults: dict[Part, str] = {}
        try:
            faults = self._play(pack, ("exam", attempt), planner=True)
            failures = self._suite.grade(pack.model)[0].failures
            while not failures and self._arbitrate(pack):
                if not (failures := self._suite.grade(pack.model)[0].failures):
                    self._second = self._write_second()
            if not failures:
                check_render(pack, self.lines)
        except ModelError as error:
            if isinstance(error, CrashError):
                self._suite = self._suite.with_crash(error)
            failures = [str(error)]
        try:
            return replace(self._take_stock(pack), failures=failures, faults=faults)
        except ModelError:
            return Exam(failures=failures, faults=faults, not_verified=self._gaps(pack))

    def records(self, pack: Pack) -> list[Record]:
        records: list[Record] = []
        with VariantModels(pack) as models:
            for test in (*self._suite.verdicts, *self._scenarios):
                with suppress(ModelError):
                    if not contradiction(model := models.of(test.options), test):
                        records.append(as_record(model, test, pack, len(records) + 1))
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
            suite=replace(self._suite, brief=kind == "second"),
            calls=calls,
        )

    def _play(self, pack: Pack, purpose: object, *, planner: bool) -> dict[Part, str]:
        """Play new test games, and give the faults of the parts that failed in them."""
        seed, transitions = self.run.seed(purpose), self.run.choices.transitions
        with crashes_of(pack), open_model(pack, observing=planner) as model:
            self.lines, faults = planned_lines(
                self.run,
                model,
                pack,
                seed=seed,
                transitions=transitions if planner else transitions // 2,
                planner=planner,
            )
        return faults

    def _arbitrate(self, pack: Pack) -> bool:
        """Hold one round of verdicts, and say whether it gave new tests."""
        with VariantModels(pack) as models:
            self._open = []
            for scenario in self._scenarios:
                try:
                    found = contradiction(models.of(scenario.options), scenario)
                except ModelError as error:
                    crash = PlayError(error, scenario.actions)
                    raise CrashError(crash, scenario.actions, scenario.options) from error
                self._open += filter(None, [found])
            self._open += self._differences(pack)
            if not self._open or self._rounds >= ROUNDS:
                return False
            self._rounds += 1
            known = [question.question for question in questions.located(pack)]
            settled = settle(self.run, self.blueprint, models, self._open, known)
        self._suite = self._suite.with_verdicts([test for _, test in settled])
        for dispute, test in settled:
            if dispute.scenario in self._scenarios and test.expect != dispute.theirs:
                self._scenarios.remove(dispute.scenario)
                self._overruled += 1
        if not settled:
            self._rounds = ROUNDS
        return bool(settled)

    def _differences(self, pack: Pack) -> list[Dispute]:
        if isinstance(self._second, NoAnswer):
            return []
        try:
            return self._comparison.differences(pack, self._second, self.lines)
        except CrashError:
            raise
        except ModelError as error:
            self._second = NoAnswer(f"the comparison failed ({headline(str(error))})")
            return []

    def _take_stock(self, pack: Pack) -> Exam:
        """What was and was not verified, and what the author should be asked."""
        records = self.records(pack)
        lines = [*(record.actions for record in records if not record.options), *self.lines]
        others = [(pack.with_options(r.options), [r.actions]) for r in records if r.options]
        others += self._comparison.played(pack)
        agreed = isinstance(self._second, str) and all(dispute.scenario for dispute in self._open)
        models = [pack, *([pack.with_part(Part.MODEL, str(self._second))] if agreed else [])]
        jobs: list[Callable[[], Any]] = [partial(_unrun, pack, lines, others)]
        jobs += [partial(questions.located, each, lines) for each in models]
        with self.run.step("model.py: finding what the tests never reached"):
            unrun, asked, *second_asked = concurrently(*jobs)
        asked += [
            Question(
                question=test.question,
                reading=test.why,
                actions=None if test.options else test.actions,
            )
            for test in self._suite.verdicts
            if test.question
        ]
        compared, variants = 0, list[str]()
        if agreed:
            played = self._comparison.played(pack)
            compared = sum(map(len, chain(self.lines, *(games for _, games in played))))
            variants = [variant.variant for variant, _ in played]
            asked += [question for question in second_asked[0] if question.actions is not None]
        with open_model(pack) as model:
            asked = questions.merged(model, asked)
        return Exam(
            questions=asked,
            agreement=Agreement(
                scenarios=len(self._scenarios) - sum(bool(item.scenario) for item in self._open),
                scenarios_overruled=self._overruled,
                verdicts=len(self._suite.verdicts),
                second_model_transitions=compared,
                variants=variants,
            ),
            not_verified=self._gaps(pack),
            unrun_lines=unrun,
            reading=_tied(self.blueprint.reading, records),
        )

    def _gaps(self, pack: Pack) -> list[str]:
        gaps = [NO_TRUTH]
        if pack.hidden:
            gaps.append("That each player observes just what the rules allow.")
        if not self._scenarios and not self._overruled:
            gaps.append(f"Scenarios: {self._no_scenarios.reason}.")
        if isinstance(self._second, NoAnswer):
            gaps.append(f"Agreement with a second model: {self._second.reason.rstrip('.')}.")
        return gaps + [
            f"An unsettled dispute. {place(dispute.actions, dispute.options)} the model has"
            f" {dispute.ours}, and"
            f" {'a scenario' if dispute.scenario else 'the second model'} has {dispute.theirs}."
            for dispute in self._open
        ]


def _unrun(
    pack: Pack, lines: list[list[str]], others: Sequence[tuple[Pack, list[list[str]]]]
) -> list[tuple[int, str]]:
    """The lines of the model that neither the default game's test games ran, nor a variant's."""
    unrun = None
    for variant, games in [*others, (pack, lines)]:  # the short games first, to narrow the search
        unrun = unrun_lines(variant, games, among=None if unrun is None else dict(unrun))
    return unrun or []


def _tied(reading: Reading | None, records: Sequence[Record]) -> Reading | None:
    """With each rule naming the passing scenarios that test it."""
    if reading is None:
        return None
    covers = {record.id: test.covers for record in records if (test := scenario_in(record))}
    rules = [
        rule.model_copy(update={"scenarios": [id for id in covers if rule.rule in covers[id]]})
        for rule in reading.rules
    ]
    return reading.but(rules=rules)
