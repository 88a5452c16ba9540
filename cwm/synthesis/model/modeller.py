"""What writing a world model involves, whatever the evidence: the prompt and the basic tests."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import Code, Part
from cwm.game.contract import Engine, Information
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.game.settings import Settings
from cwm.llm.templates import render
from cwm.runtime.engine import SandboxedEngine, open_model
from cwm.runtime.untyped import Program
from cwm.synthesis import probes
from cwm.synthesis.asking.refine import Candidate
from cwm.synthesis.run import Run
from cwm.validation.contract.properties import check_properties
from cwm.validation.games import sample_games
from cwm.worker.loader import ALLOWED_IMPORTS

OWN_GAMES = 12


@dataclass(frozen=True)
class Blueprint:
    """A pack that still lacks its model."""

    settings: dict[str, Any]  # the keys of game.toml that are known in advance
    files: dict[str, str]

    @property
    def rules(self) -> str:
        return self.files["rules.md"]

    def with_model(self, code: str) -> Pack:
        """The pack, with the model telling what is not known. Raises `ModelError` if it can't."""
        settings = dict(self.settings)
        settings.setdefault("players", _players(code))
        if "information" not in settings:
            settings["information"] = _declared_information(code)
        return Pack(Settings(format=1, **settings), self.rules, {Part.MODEL: code}).with_files(
            self.files
        )

    def prompt(
        self, *, examples: str = "", observations_given: bool = False, closed_deck: bool = False
    ) -> str:
        return render(
            "model",
            rules=self.rules,
            players=self.settings.get("players"),
            information=self.settings.get("information"),
            imports=ALLOWED_IMPORTS,
            examples=examples,
            observations_given=observations_given,
            closed_deck=closed_deck,
        )


@dataclass(frozen=True, kw_only=True)
class Exam:
    """How a model did on games that no prompt has shown."""

    transition: float | None = None  # None: there was nothing to compare it with
    transitions: int = 0
    round_trip: float | None = None  # closed deck only
    failures: list[str] = field(default_factory=list)  # which are tests from now on


class Modeller(ABC):
    """Has the model written and tested from one kind of evidence."""

    def __init__(self, run: Run, blueprint: Blueprint) -> None:
        self.run = run
        self.blueprint = blueprint
        self.lines: list[list[str]] = []  # test games for the kernel; nothing in them is secret
        self.facts: dict[str, Any] = {}  # for synthesis.json

    @abstractmethod
    def write(self, start: str | None, complaints: Sequence[str] = ()) -> Candidate | None:
        """The best model to be had, from scratch or by repairing `start`."""

    @abstractmethod
    def examine(self, pack: Pack, attempt: int) -> Exam:
        """Test on fresh games, some of them played by `pack`'s own planner."""

    @abstractmethod
    def records(self, pack: Pack) -> list[Record]:
        """The tests that are worth keeping in the pack."""


def planned_games(
    run: Run, engine: Engine, pack: Pack, *, seed: int, transitions: int, planner: bool = True
) -> list[Record]:
    """Random and planner-played games. They are kept, so that a rerun need not search again."""
    name = pack.name

    def play() -> list[list[str]]:
        player = pack if planner else None
        games = sample_games(engine, name, seed=seed, transitions=transitions, planner=player)
        return [game.actions for game in games]

    key = digest(pack.files, pack.settings.referee, pack.tier, seed, transitions)
    return [
        Record.of(f"{name}-{seed}-{number}", name, line, engine.positions(line))
        for number, line in enumerate(run.measured(key, play))
    ]


def own_faults(run: Run, pack: Pack, lines: Sequence[list[str]] = ()) -> list[str]:
    """What is wrong with a model whatever the rules say: its properties and its board."""
    if failures := check_properties(pack, seed=run.seed("properties"), lines=lines):
        return [failure.message for failure in failures]
    with open_model(pack) as engine:
        games = sample_games(engine, pack.name, seed=run.seed("own games"), games=OWN_GAMES)
    check_render(pack, [game.actions for game in games])
    return []


def check_render(pack: Pack, lines: Sequence[list[str]]) -> None:
    """Raise `ModelError` unless `render` draws every observation along `lines`."""
    with Program(pack.files, tools=[probes]) as program:
        for line in lines:
            program.call(probes.render_all, line=line)


@lru_cache(maxsize=32)  # each asking costs a worker, and a model is packed at every stage
def _players(code: str) -> int:
    with SandboxedEngine(Code({Part.MODEL: code})) as engine:
        return len(engine.position([]).observations)


def _declared_information(code: str) -> Information:
    """The model's own `INFORMATION` constant, which the property checks test by playing."""
    for node in ast.parse(code).body:
        match node:
            case (
                ast.Assign(targets=[ast.Name("INFORMATION")], value=ast.Constant(value))
                | ast.AnnAssign(target=ast.Name("INFORMATION"), value=ast.Constant(value))
            ) if value in ("perfect", "imperfect"):
                return "perfect" if value == "perfect" else "imperfect"
    raise ModelError('model.py must set INFORMATION = "perfect" or INFORMATION = "imperfect".')
