"""Learn a model from the rules and true games: a referee's, or recorded ones."""

from collections.abc import Sequence
from functools import partial

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.runtime.engine import open_model
from cwm.synthesis.asking.refine import Candidate, Grade, Task, refine
from cwm.synthesis.model.crossplay import best_of
from cwm.synthesis.model.evidence import Evidence, consulting, one_view_each, without_observations
from cwm.synthesis.model.examples import choose_samples, describe_samples
from cwm.synthesis.model.modeller import (
    Blueprint,
    Exam,
    Modeller,
    check_render,
    own_faults,
    planned_games,
)
from cwm.synthesis.run import Run, concurrently
from cwm.validation.games import PlayError
from cwm.validation.report import Failure, Report, hung
from cwm.validation.transitions.difference import find_difference
from cwm.validation.transitions.records import check_records

CLOSED_DECK_INFERENCE = '''"""The model was learnt from views, and infers its own history."""

from model import resample_history

__all__ = ["resample_history"]
'''
NO_FRESH_GAMES = "Accuracy on fresh games: no records are held out of the tests."
BEYOND_RECORDS = "Play beyond the recorded games: there is no referee."
MAX_STORED_BYTES = 100_000
MAX_LINES = 200


class FromGames(Modeller):
    def __init__(self, run: Run, blueprint: Blueprint, evidence: Evidence) -> None:
        if evidence.closed_deck:
            files = blueprint.files | {"inference.py": CLOSED_DECK_INFERENCE}
            blueprint = Blueprint(blueprint.settings, files)
        super().__init__(run, blueprint)
        self._evidence = evidence
        self._samples = choose_samples(evidence.games)
        self._lessons: list[Record] = []  # fresh games that a model got wrong
        self._held_out = evidence.held_out
        self._crashes: list[list[str]] = []  # lines of its own play in which a model failed
        self._note_lines(evidence.games)
        self.facts["evidence"] = "referee" if evidence.referee else "records"
        self.facts["referee"] = evidence.referee and evidence.referee.spec
        self.facts["closed_deck"] = evidence.closed_deck

    def write(self, start: str | None, complaints: Sequence[str] = ()) -> Candidate | None:
        if start is not None or self.run.options.samples == 1:
            task = self._task(0, self._lessons, complaints)
            return refine(self.run, task, start=start, complaints=complaints)
        # Each sample has tests of its own, so that its prompts do not depend on the others' pace.
        lessons: list[list[Record]] = [[] for _ in range(self.run.options.samples)]
        tasks = [self._task(number, own) for number, own in enumerate(lessons)]
        written = concurrently(*(partial(refine, self.run, task) for task in tasks))
        self._lessons += [game for own in lessons for game in own]
        best, self.facts["samples"] = best_of(self.run, self.blueprint, written)
        return best

    def examine(self, pack: Pack, attempt: int) -> Exam:
        evidence = self._evidence
        seed = self.run.seed("exam", attempt)
        games = self._fresh(pack, seed, self.run.options.transitions)
        tests = self._visible(games) if evidence.referee else self._held_out
        report = check_records(pack, tests)
        self._lessons += _failed(tests, report)
        self._note_lines(tests)
        failures = _messages(report)
        if not evidence.referee:
            self.facts["not_verified"] = [BEYOND_RECORDS, *([] if tests else [NO_FRESH_GAMES])]
            if failures:  # the repair learns from them, so they are fresh no more
                self._lessons += [game for game in tests if game not in self._lessons]
                self._held_out = []
            failures = failures or self._own_play(pack, seed)
        # In a closed deck the whole games are only counted: what they show goes no further.
        counted = check_records(pack, games) if evidence.closed_deck and games else report
        return Exam(
            transition=counted.transition if games or not evidence.closed_deck else None,
            transitions=counted.transitions,
            round_trip=report.transition if evidence.closed_deck else None,
            failures=failures,
        )

    def records(self, pack: Pack) -> list[Record]:
        """The samples and the lessons, thinned where they are long."""
        stored: list[Record] = []
        room = MAX_STORED_BYTES
        for game in (*self._samples, *self._lessons):
            forms = [game] if game.viewer is not None else [game, _thinned(game)]
            if form := next((form for form in forms if len(form.to_line()) <= room), None):
                stored.append(form)
                room -= len(form.to_line())
        return stored

    def _task(self, sample: int, lessons: list[Record], complaints: Sequence[str] = ()) -> Task:
        examples = describe_samples(self._samples)
        return Task(
            kind="model",
            file="model.py",
            prompt=self.blueprint.prompt(
                examples=examples,
                observations_given=self._evidence.observations,
                closed_deck=self._evidence.closed_deck,
            ),
            identity=digest(
                "model", self.blueprint.rules, self._evidence.identity, sample, complaints
            ),
            grade=partial(self._grade, lessons),
            label=f"model.py (sample {sample + 1})" if self.run.options.samples > 1 else None,
        )

    def _grade(self, lessons: list[Record], code: str) -> Grade:
        """Cheap tests first. Only a model that passes all else is worth playing games with."""
        pack = self.blueprint.with_model(code)
        report = check_records(pack, [*lessons, *self._evidence.games])
        if not report.ok:
            # The property checks can tell where an endless loop is.
            hangs = hung(report.failures)
            first = own_faults(self.run, pack) if hangs else self._shrunk(pack, report.failures)
            return Grade(report.transition or 0.0, [*first, *_messages(report)])
        try:
            if failures := self._shrunk(pack) or own_faults(self.run, pack, self._crashes):
                return Grade(1.0, failures)
            seed = self.run.seed("acceptance", len(lessons))
            games = self._visible(self._fresh(pack, seed, self.run.options.transitions // 2))
            if games and not (report := check_records(pack, games)).ok:
                lessons += _failed(games, report)
                return Grade(1.0, [*self._shrunk(pack, report.failures), *_messages(report)])
            if not self._evidence.closed_deck:
                check_render(pack, [game.actions for game in games])
        except ModelError as error:
            return Grade(1.0, [str(error)])
        return Grade(1.0)

    def _shrunk(self, pack: Pack, known: Sequence[Failure] = ()) -> list[str]:
        """The shortest difference from the referee that lockstep play finds."""
        evidence = self._evidence
        if evidence.referee is None or evidence.closed_deck:
            return []
        with consulting(evidence.referee) as referee, open_model(pack) as model:
            failure = find_difference(
                referee,
                model,
                seed=self.run.seed("lockstep"),
                lines=[failure.actions for failure in known],
                observations=evidence.observations,
            )
        return [failure.message] if failure else []

    def _fresh(self, pack: Pack, seed: int, transitions: int) -> list[Record]:
        """New games from the referee, with nothing hidden."""
        evidence = self._evidence
        if evidence.referee is None:
            return []
        # A planner needs a view that its model can read.
        able = evidence.observations or pack.information == "perfect"
        with consulting(evidence.referee) as referee:
            games = planned_games(
                self.run, referee, pack, seed=seed, transitions=transitions, planner=able
            )
        return games if evidence.observations else list(map(without_observations, games))

    def _own_play(self, pack: Pack, seed: int) -> list[str]:
        """Planner games on the model itself take it, and then its kernel, where no record went."""
        transitions = self.run.options.transitions // 2
        try:
            with open_model(pack) as model:
                games = planned_games(self.run, model, pack, seed=seed, transitions=transitions)
        except PlayError as error:
            self._crashes.append(error.failure.actions)
            return [str(error)]
        self._note_lines(games)
        return []

    def _visible(self, games: list[Record]) -> list[Record]:
        return one_view_each(games) if self._evidence.closed_deck else games

    def _note_lines(self, games: Sequence[Record]) -> None:
        whole = [game.actions for game in games if game.viewer is None]
        self.lines = sorted([*self.lines, *whole], key=digest)[:MAX_LINES]


def _messages(report: Report) -> list[str]:
    return [failure.message for failure in report.failures]


def _failed(games: list[Record], report: Report) -> list[Record]:
    """The games in which `report` found its failures, or all if it does not say."""
    if report.ok:
        return []
    lines = [list(failure.actions) for failure in report.failures if failure.actions]
    return [
        game
        for game in games
        if any([step.action for step in game.steps[: len(line)]] == line for line in lines)
    ] or games


def _thinned(game: Record) -> Record:
    """Only who did what, and what it paid."""
    blank = {"legal_actions": None, "chance_probabilities": None}
    steps = [step.model_copy(update=blank) for step in game.steps]
    return without_observations(game.model_copy(update={"steps": steps}))
