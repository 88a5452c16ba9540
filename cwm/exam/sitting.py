"""One LLM writes one game's model, with one seed: a first version, and then repairs."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from cwm.errors import ModelError
from cwm.exam.folder import read_json, write_json
from cwm.exam.marking import DESK, Lines, Mark, Marker
from cwm.game.bill import Bill
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.files import write_atomic
from cwm.game.pack import Pack
from cwm.llm.client import LLM, Message, Picture, PicturesRefusedError
from cwm.llm.prices import repriced
from cwm.llm.purse import Purse
from cwm.llm.transcript import Transcript
from cwm.synthesis.asking.refine import Candidate, Grade, Task, refine
from cwm.synthesis.choices import Choices
from cwm.synthesis.model.evidence import gather
from cwm.synthesis.model.examples import choose_samples, describe_samples
from cwm.synthesis.model.from_games import FromGames
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run
from cwm.validation.wording import clip

RESULT_FILE = "result.json"
MAX_DIFFERENCE_LENGTH = 1_500
DIFFERENCE_LINES = 5


class Call(BaseModel):
    """What one call spent, and how the best model so far does on the fresh games."""

    bill: Bill
    accuracy: float
    exact: bool  # no fresh game differs anywhere
    difference: str | None  # the shortest, if one does


class Sitting(BaseModel):
    format: Literal[1]
    llm: str
    game: str
    seed: int
    max_calls: int
    passed: bool  # the practice games, so that it needed no further call
    calls: list[Call]
    transitions: int  # in the fresh games
    test_games: str  # their digest
    observations: bool  # they were compared too
    missed_pictures: bool  # the LLM takes none, and the rulebook has some

    @property
    def title(self) -> str:
        return _title(self.llm, self.game, self.seed)


def stored_sitting(folder: Path, max_calls: int, price: str | None) -> Sitting | None:
    """The result as it stood after `max_calls`, at today's price, unless it would have gone on."""
    if not (folder / RESULT_FILE).exists():
        return None
    sitting = read_json(Sitting, folder / RESULT_FILE)
    if sitting.max_calls < max_calls and not sitting.passed:
        return None
    for call in sitting.calls:
        call.bill = repriced(call.bill, price)
    passed = sitting.passed and len(sitting.calls) <= max_calls
    return sitting.model_copy(
        update={"calls": sitting.calls[:max_calls], "max_calls": max_calls, "passed": passed}
    )


class Illustrated(Transcript):
    """Sends the rulebook's pictures with each prompt, so that no call goes on reading them."""

    pictures: tuple[Picture, ...] = ()

    def ask(self, kind: str, prompt: str | Sequence[Message], *, key: str | None = None) -> str:
        assert isinstance(prompt, str)
        try:
            return super().ask(kind, [Message("user", prompt, self.pictures)], key=key)
        except PicturesRefusedError:
            self.pictures = ()
            return super().ask(kind, prompt, key=key)


@dataclass
class _Tests:
    """The practice games as a suite, which notes the call that gave each model."""

    run: Run
    marker: Marker
    blueprint: Blueprint
    shown: Lines
    observations: bool
    candidates: dict[int, Candidate] = field(default_factory=dict)

    def grade(self, code: str) -> tuple[Grade, Self]:
        def practice(pack: Pack) -> Mark:
            seed = self.run.seed("lockstep")
            return self.marker.practice(pack, self.shown, observations=self.observations, seed=seed)

        mark = self._mark("practice", code, practice)
        self.candidates[self.run.transcript.calls] = Candidate(code, mark.accuracy, mark.failures)
        return Grade(mark.accuracy, mark.failures), self

    def best(self, calls: int) -> Candidate | None:
        """As the repair loop would choose it: never by the fresh games."""
        known = [self.candidates[call] for call in self.candidates if call <= calls]
        return max(reversed(known), key=lambda candidate: candidate.merit, default=None)

    def fresh(self, candidate: Candidate | None) -> Mark:
        if candidate is None:
            return Mark(accuracy=0, failures=["No reply held a model."])
        return self._mark(
            "fresh",
            candidate.code,
            lambda pack: self.marker.fresh(pack, observations=self.observations),
        )

    def _mark(self, games: str, code: str, measure: Callable[[Pack], Mark]) -> Mark:
        def measured() -> object:
            try:
                mark = measure(self.blueprint.with_model(code))
            except ModelError as error:
                mark = Mark(accuracy=0, failures=[str(error)])
            if not threading.main_thread().is_alive():
                raise SystemExit  # which stopped the workers: no fault of the model's to keep
            return mark.model_dump()

        with DESK:
            if not self.marker.file.exists():
                with self.run.step(f"{self.marker.subject.name}: building the test games"):
                    _ = self.marker.games
            key = digest(games, code, self.marker.digest)
            return Mark.model_validate(self.run.measured(key, measured))


def open_transcript(
    llm: LLM, folder: Path, max_calls: int, purse: Purse, price: str | None
) -> Illustrated:
    transcript = Illustrated(llm, folder / "transcript", max_calls=max_calls, purse=purse)
    transcript.charge_saved(price)
    return transcript


def sit(
    name: str, transcript: Illustrated, marker: Marker, seed: int, say: Callable[[str], None]
) -> Sitting:
    """Calls and marks that an earlier run left in the sitting's folder are replayed."""
    subject, folder = marker.subject, transcript.folder.parent
    choices = Choices(max_calls=transcript.max_calls, seed=seed)
    transcript.pictures = subject.sources.pictures
    run = Run(transcript, choices, lambda step: say(step.message) if step.message else None)
    title = _title(name, subject.name, seed)
    with DESK, run.step(f"{title}: playing the sample games"):
        task = _task(run, marker, title)
    tests, passed = task.suite, refine(run, task).code is not None
    calls = []
    for number, call in enumerate(transcript.answered, start=1):
        with run.step(f"{title}: marking call {number} on the fresh games"):
            mark = tests.fresh(tests.best(number))
        calls.append(
            Call(
                bill=call.bill,
                accuracy=mark.accuracy,
                exact=not mark.failures,
                difference=_brief(mark.failures[0]) if mark.failures else None,
            )
        )
    with DESK:
        games, fingerprint = marker.games, marker.digest
    sitting = Sitting(
        format=1,
        llm=name,
        game=subject.name,
        seed=choices.seed,
        max_calls=choices.max_calls,
        passed=passed,
        calls=calls,
        transitions=sum(map(len, games.fresh)),
        test_games=fingerprint,
        observations=tests.observations,
        missed_pictures=transcript.pictures != subject.sources.pictures,
    )
    if best := tests.best(len(calls)):
        write_atomic(folder / Part.MODEL.file, best.code)
    write_json(folder / RESULT_FILE, sitting, indent=2)
    return sitting


def _title(llm: str, game: str, seed: int) -> str:
    return f"{llm}, {game}, seed {seed}"


def _task(run: Run, marker: Marker, title: str) -> Task[_Tests]:
    """With the prompt of `cwm new --referee`, less the words for people, which go untested."""
    subject = marker.subject
    evidence = gather(subject.name, subject.referee, (), run.choices)
    blueprint = Blueprint(
        subject.sources.text, evidence.settings, referee_source=subject.referee.source
    )
    samples = choose_samples(evidence.games)
    prompt = FromGames(run, blueprint, evidence).prompt(
        examples=describe_samples(samples), observations_given=evidence.observations, words=False
    )
    shown = [game.actions for game in samples]
    return Task(
        part=Part.MODEL,
        kind="model",
        label=title,
        prompt=prompt,
        identity=digest(subject.digest, run.choices.seed),
        suite=_Tests(run, marker, blueprint, shown, evidence.observations),
        calls=run.choices.max_calls,
    )


def _brief(difference: str) -> str:
    """Each line is cut by itself, so that a long game cannot crowd out what differs."""
    lines = difference.splitlines()[:DIFFERENCE_LINES]
    return "\n".join(clip(line, MAX_DIFFERENCE_LENGTH // DIFFERENCE_LINES) for line in lines)
