"""Learn a model from the rules and true games: a referee's, or recorded ones."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.runtime.engine import open_model
from cwm.synthesis.asking.refine import Grade, Task, refine
from cwm.synthesis.model.crossplay import best_of
from cwm.synthesis.model.evidence import Evidence, consulting, one_view_each, without_observations
from cwm.synthesis.model.examples import choose_samples, describe_samples
from cwm.synthesis.model.modeller import Exam, Modeller, OnPass, Written
from cwm.synthesis.model.own_play import Played, check_render, own_faults, planned_games
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run, concurrently
from cwm.synthesis.summary import Summary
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
# Hypothesis calls `ast.parse`, which can raise SystemError while another thread is in it.
_SHRINKING = threading.Lock()


@dataclass(frozen=True)
class GamesSuite:
    """A model must replay the true games, and keep the contract."""

    run: Run
    blueprint: Blueprint
    evidence: Evidence
    lessons: tuple[Record, ...] = ()  # fresh games that a model got wrong
    crashes: tuple[list[str], ...] = ()  # lines of its own play in which a model failed

    def grade(self, code: str) -> tuple[Grade, Self]:
        """Cheap tests first. Only a model that passes all else is worth playing games with."""
        pack, choices = self.blueprint.with_model(code), self.run.choices
        report = check_records(pack, [*self.lessons, *self.evidence.games])
        if not report.ok:
            # The property checks can tell where an endless loop is.
            hangs = hung(report.failures)
            first = own_faults(pack, choices.seed) if hangs else self._shrunk(pack, report.failures)
            return Grade(report.transition or 0.0, [*first, *_messages(report)]), self
        try:
            if failures := self._shrunk(pack) or own_faults(pack, choices.seed, self.crashes):
                return Grade(1.0, failures), self
            seed = self.run.seed("acceptance", len(self.lessons))
            games = self.visible(self.fresh(pack, seed, choices.transitions // 2).games)
            if games and not (report := check_records(pack, games)).ok:
                failures = [*self._shrunk(pack, report.failures), *_messages(report)]
                return Grade(1.0, failures), self.with_lessons(_failed(games, report))
            if not self.evidence.closed_deck:
                check_render(pack, [game.actions for game in games])
        except PlayError as error:
            return Grade(1.0, [str(error)]), self.with_crash(error)
        except ModelError as error:
            return Grade(1.0, [str(error)]), self
        return Grade(1.0), self

    def with_lessons(self, games: Sequence[Record]) -> Self:
        new = (game for game in games if game not in self.lessons)
        return replace(self, lessons=(*self.lessons, *new))

    def with_crash(self, error: PlayError) -> Self:
        return replace(self, crashes=(*self.crashes, error.failure.actions))

    def fresh(self, pack: Pack, seed: int, transitions: int) -> Played:
        """New games from the referee, with nothing hidden."""
        evidence = self.evidence
        if evidence.referee is None:
            return Played([], {})
        # A planner needs a view that its model can read.
        able = evidence.observations or pack.information == "perfect"
        with consulting(evidence.referee) as referee:
            played = planned_games(
                self.run, referee, pack, seed=seed, transitions=transitions, planner=able
            )
        if evidence.observations:
            return played
        return replace(played, games=list(map(without_observations, played.games)))

    def visible(self, games: list[Record]) -> list[Record]:
        return one_view_each(games) if self.evidence.closed_deck else games

    def _shrunk(self, pack: Pack, known: Sequence[Failure] = ()) -> list[str]:
        """The shortest difference from the referee that lockstep play finds."""
        evidence = self.evidence
        if evidence.referee is None or evidence.closed_deck:
            return []
        with _SHRINKING, consulting(evidence.referee) as referee, open_model(pack) as model:
            failure = find_difference(
                referee,
                model,
                seed=self.run.seed("lockstep"),
                lines=[failure.actions for failure in known],
                observations=evidence.observations,
                turn_cap=pack.settings.turn_cap,
            )
        return [failure.message] if failure else []


class FromGames(Modeller):
    def __init__(self, run: Run, blueprint: Blueprint, evidence: Evidence) -> None:
        if evidence.closed_deck:
            blueprint = replace(blueprint, parts={Part.INFERENCE: CLOSED_DECK_INFERENCE})
        super().__init__(run, blueprint)
        self._evidence = evidence
        self._suite = GamesSuite(run, blueprint, evidence)
        self._samples = choose_samples(evidence.games)
        self._held_out = evidence.held_out
        self._note_lines(evidence.games)

    @property
    def origin(self) -> Summary:
        referee = self._evidence.referee
        return Summary(
            format=1,
            evidence="referee" if referee else "records",
            referee=referee.spec if referee else None,
            closed_deck=self._evidence.closed_deck,
        )

    def write(self, start: str | None, complaints: Sequence[str], on_pass: OnPass) -> Written:
        # Each sample's suite grows alone, so that its prompts do not depend on the others' pace.
        count = self.run.choices.samples if start is None else 1
        write = partial(refine, self.run, start=start, complaints=complaints, on_pass=on_pass)
        attempts = concurrently(*(partial(write, self._task(n, complaints)) for n in range(count)))
        lessons = [game for attempt in attempts for game in attempt.suite.lessons]
        self._suite = attempts[0].suite.with_lessons(lessons)
        return best_of(self.run, self.blueprint, attempts)

    def examine(self, pack: Pack, attempt: int) -> Exam:
        try:
            return self._examine(pack, self.run.seed("exam", attempt))
        except PlayError as error:
            self._suite = self._suite.with_crash(error)
            gaps = [] if self._evidence.referee else [BEYOND_RECORDS]
            return Exam(failures=[str(error)], not_verified=gaps)

    def _examine(self, pack: Pack, seed: int) -> Exam:
        evidence, transitions = self._evidence, self.run.choices.transitions
        played = self._suite.fresh(pack, seed, transitions)
        games = played.games
        tests = self._suite.visible(games) if evidence.referee else self._held_out
        report = check_records(pack, tests, on_progress=self.run.tell)
        self._suite = self._suite.with_lessons(_failed(tests, report))
        self._note_lines(tests)
        failures, gaps = _messages(report), []
        if not evidence.referee:
            gaps = [BEYOND_RECORDS, *([] if tests else [NO_FRESH_GAMES])]
            if failures:  # the repair learns from them, so they are fresh no more
                self._suite, self._held_out = self._suite.with_lessons(tests), []
            else:  # its own planner takes the model, and then its kernel, where no record went
                with open_model(pack) as model:
                    played = planned_games(
                        self.run, model, pack, seed=seed, transitions=transitions // 2
                    )
                self._note_lines(played.games)
        # In a closed deck the whole games are only counted: what they show goes no further.
        counted = check_records(pack, games) if evidence.closed_deck and games else report
        return Exam(
            transition=counted.transition if games or not evidence.closed_deck else None,
            transitions=counted.transitions,
            round_trip=report.transition if evidence.closed_deck else None,
            failures=failures,
            faults=played.faults,
            not_verified=gaps,
        )

    def records(self, pack: Pack) -> list[Record]:
        """The samples and the lessons, thinned where they are long."""
        stored: list[Record] = []
        room = MAX_STORED_BYTES
        for game in (*self._samples, *self._suite.lessons):
            forms = [game] if game.viewer is not None else [game, _thinned(game)]
            if form := next((form for form in forms if len(form.to_line()) <= room), None):
                stored.append(form)
                room -= len(form.to_line())
        return stored

    def _task(self, sample: int, complaints: Sequence[str]) -> Task[GamesSuite]:
        blueprint, evidence = self.blueprint, self._evidence
        return Task(
            part=Part.MODEL,
            kind="model",
            label=f"model.py (sample {sample + 1})" if self.run.choices.samples > 1 else "model.py",
            prompt=self.prompt(
                examples=describe_samples(self._samples),
                observations_given=evidence.observations,
                closed_deck=evidence.closed_deck,
            ),
            identity=digest(
                "model",
                blueprint.rules,
                evidence.identity,
                sample,
                complaints,
                *blueprint.setup.key,
            ),
            suite=self._suite,
        )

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
