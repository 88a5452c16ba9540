"""A subject's test games, and how a model does on them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from cwm.errors import ModelError
from cwm.exam.folder import read_json, write_json
from cwm.exam.subjects import Subject
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.records import Record
from cwm.game.settings import Settings
from cwm.runtime.engine import open_model
from cwm.synthesis.model.evidence import consulting
from cwm.validation.contract.shape import measure_shape
from cwm.validation.games import endings_for, sample_games
from cwm.validation.report import hung
from cwm.validation.transitions.difference import find_difference
from cwm.validation.transitions.records import check_records

FRESH_TRANSITIONS = 10_000
PRACTICE_SHARE = 4  # one game in this many is for practice, and the others stay fresh

Lines = list[list[str]]

# One piece of work at a time, however many calls are open: test games take much memory, and
# neither Hypothesis nor OpenSpiel's loading is safe in two threads.
DESK = threading.Lock()


class TestGames(BaseModel):
    """The same for every LLM and seed."""

    format: Literal[1] = 1
    practice: Lines  # a failure in these goes back to the LLM
    fresh: Lines  # no prompt shows these


class Mark(BaseModel):
    accuracy: float  # the share of transitions that match the referee's
    failures: list[str]


@dataclass
class Marker:
    subject: Subject
    file: Path  # keeps the test games

    @cached_property
    def games(self) -> TestGames:
        if not self.file.exists():
            write_json(self.file, _deal(self.subject))
        return read_json(TestGames, self.file)

    @cached_property
    def digest(self) -> str:
        return digest(self.games.practice, self.games.fresh)

    def practice(self, pack: Pack, shown: Lines, *, observations: bool, seed: int) -> Mark:
        """On the sample games and those for practice, with the shortest difference first."""
        records = self._records([*shown, *self.games.practice])
        report = check_records(pack, records, observations=observations)
        failures = list(report.failures)
        if failures and not hung(failures):
            lines = [failure.actions for failure in failures]
            with consulting(self.subject.referee) as referee, open_model(pack) as model:
                short = find_difference(
                    referee, model, seed=seed, lines=lines, observations=observations
                )
            failures[:0] = [short] if short else []
        return Mark(accuracy=report.transition or 0, failures=[f.message for f in failures])

    def fresh(self, pack: Pack, *, observations: bool) -> Mark:
        report = check_records(pack, self._records(self.games.fresh), observations=observations)
        return Mark(accuracy=report.transition or 0, failures=[f.message for f in report.failures])

    def _records(self, lines: Sequence[list[str]]) -> list[Record]:
        name = self.subject.name
        with consulting(self.subject.referee) as referee:
            return [Record.of(name, name, line, referee.positions(line)) for line in lines]


def _deal(subject: Subject) -> TestGames:
    """Random games, and a planner's, since random play misses the rules of a game's end."""
    transitions = FRESH_TRANSITIONS * PRACTICE_SHARE // (PRACTICE_SHARE - 1)
    failures: list[str] = []
    with consulting(subject.referee) as referee:
        games = sample_games(
            referee,
            subject.name,
            seed=derive_seed("exam", subject.name),
            transitions=transitions,
            endings=endings_for(transitions),
            planner=_player(subject),
            on_failure=lambda failure: failures.append(failure.message),
        )
    if failures:
        raise ModelError(f"The test games of {subject.name} could not be played. {failures[0]}")
    lines = [game.actions for game in games]
    practice = lines[PRACTICE_SHARE - 1 :: PRACTICE_SHARE]
    del lines[PRACTICE_SHARE - 1 :: PRACTICE_SHARE]
    return TestGames(practice=practice, fresh=lines)


def _player(subject: Subject) -> Pack | None:
    """A referee file is a model too. OpenSpiel's games are not, and get random play alone."""
    referee = subject.referee
    if subject.pack or referee.source is None:
        return subject.pack
    with consulting(referee) as engine:
        players = len(engine.position([]).rewards)
    information = measure_shape(referee.code, seed=0).information
    settings = Settings(format=1, name=subject.name, players=players, information=information)
    return Pack(settings, "", {Part.MODEL: referee.source}, bundled=referee.trusted)
