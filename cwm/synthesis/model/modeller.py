"""What writing a world model involves, whatever the evidence."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from cwm.game.code import ALLOWED_IMPORTS, Part
from cwm.game.limits import MAX_WORDS_LENGTH
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.llm.templates import render
from cwm.synthesis.asking.refine import Candidate
from cwm.synthesis.rules.account import Reading
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run
from cwm.synthesis.summary import Agreement, Question, Summary

OnPass = Callable[[str], None]  # takes a model as soon as it has passed, from any thread


@dataclass(frozen=True)
class Written:
    """The best model to be had."""

    best: Candidate | None
    stopped: str  # why there is none, if there is none
    samples: list[dict[str, Any]] | None = None  # how each did, if there were several

    @property
    def code(self) -> str | None:
        """The model, if it passes."""
        return self.best.code if self.best and self.best.passes else None


@dataclass(frozen=True, kw_only=True)
class Exam:
    """How a model did on games that no prompt has shown, and what is still in doubt."""

    failures: list[str] = field(default_factory=list)  # which are tests from now on
    faults: dict[Part, str] = field(default_factory=dict)  # of other parts, met by the planner
    transition: float | None = None  # None: there was nothing to compare it with
    transitions: int = 0
    round_trip: float | None = None  # closed deck only
    not_verified: list[str] = field(default_factory=list)
    agreement: Agreement | None = None
    questions: list[Question] = field(default_factory=list)
    unrun_lines: list[tuple[int, str]] = field(default_factory=list)
    reading: Reading | None = None  # with its rules tied to scenarios


class Modeller(ABC):
    """Has the model written and tested from one kind of evidence."""

    def __init__(self, run: Run, blueprint: Blueprint) -> None:
        self.run = run
        self.blueprint = blueprint
        self.lines: list[
            list[str]
        ] = []  # test games for the other parts; nothing in them is secret

    @property
    @abstractmethod
    def origin(self) -> Summary:
        """A summary that says only what the evidence is."""

    @abstractmethod
    def write(self, start: str | None, complaints: Sequence[str], on_pass: OnPass) -> Written:
        """Write the model from scratch, or by repairing `start`."""

    @abstractmethod
    def examine(self, pack: Pack, attempt: int) -> Exam:
        """Test on fresh games, some of them played by `pack`'s own planner."""

    @abstractmethod
    def records(self, pack: Pack) -> list[Record]:
        """The tests that are worth keeping in the pack."""

    def prompt(
        self,
        *,
        examples: str = "",
        observations_given: bool = False,
        closed_deck: bool = False,
        words: bool = True,
    ) -> str:
        blueprint = self.blueprint
        return render(
            "model",
            rules=blueprint.rules,
            setup=blueprint.setup,
            players=blueprint.setup.players or blueprint.settings.get("players"),
            information=blueprint.settings.get("information"),
            imports=ALLOWED_IMPORTS,
            examples=examples,
            observations_given=observations_given,
            closed_deck=closed_deck,
            words=MAX_WORDS_LENGTH if words else None,
        )
