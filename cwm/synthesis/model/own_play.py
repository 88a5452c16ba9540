"""Tests that a model must pass whatever the rules say, and the games that they are run on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.contract import Engine
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.records import Record
from cwm.runtime.engine import open_model
from cwm.runtime.program import Program
from cwm.synthesis.asking.refine import Grade
from cwm.synthesis.asking.variants import grade_variants
from cwm.synthesis.rules.blueprint import unread_options
from cwm.synthesis.rules.setup import Setup
from cwm.synthesis.run import Run
from cwm.validation.contract.properties import check_properties
from cwm.validation.contract.words import check_words
from cwm.validation.games import SearchError, endings_for, sample_games
from cwm.validation.report import Failure
from cwm.validation.variants import fewest_variants
from cwm.worker.calls.authoring import RenderAll
from cwm.worker.calls.probes import TryWords

OWN_GAMES = 12
OWN_TRANSITIONS = 500  # where games are long, the one that passes this is the last

Lines = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Played:
    games: list[Record]
    faults: dict[Part, str]  # of the optional parts that failed in a search


def planned_games(
    run: Run, engine: Engine, pack: Pack, *, seed: int, transitions: int, planner: bool = True
) -> Played:
    """`planned_lines`, each with all that `engine` shows along it."""
    lines, faults = planned_lines(
        run, engine, pack, seed=seed, transitions=transitions, planner=planner
    )
    games = [
        Record.of(f"{pack.name}-{seed}-{number}", pack.name, line, engine.positions(line))
        for number, line in enumerate(lines)
    ]
    return Played(games, faults)


def planned_lines(
    run: Run, engine: Engine, pack: Pack, *, seed: int, transitions: int, planner: bool = True
) -> tuple[list[list[str]], dict[Part, str]]:
    """Random and planner-played games, and the faults of parts. A rerun does not search again.

    Raises `PlayError` if the engine fails, or `SearchError` if the pack's model does in a search.
    """
    name, faults = pack.name, dict[str, str]()

    def on_failure(failure: Failure) -> None:
        if failure.kind not in set(Part):
            raise SearchError(failure)
        faults[failure.kind] = failure.message

    def play() -> list[list[str]]:
        games = sample_games(
            engine,
            name,
            seed=seed,
            transitions=transitions,
            endings=endings_for(transitions) if planner else 0,
            turn_cap=pack.settings.turn_cap,
            planner=pack if planner else None,
            on_failure=on_failure,
            on_progress=run.tell,
        )
        return [game.actions for game in games]

    setup = Setup.of(pack.settings)
    key = digest(pack.files, pack.settings.referee, pack.tier, seed, transitions, *setup.key)
    lines = run.measured(key, play)
    found = run.measured(digest("faults", key), lambda: faults)
    return lines, {Part(part): fault for part, fault in found.items()}


def own_faults(pack: Pack, seed: int, lines: Lines = (), *, brief: bool = False) -> list[str]:
    """Faults in a model's properties and its board, in the default game and in some variants.

    A `brief` test is for a model that is only compared with, and then discarded.
    """
    if unread := unread_options(pack):
        return [f"model.py never reads the options {', '.join(unread)}. Import and use each."]
    variants = fewest_variants(pack, seed=seed)
    check = partial(_plays if brief else _check, seed=seed)
    return check(pack, lines=lines).failures or grade_variants(variants, check).failures


def check_render(pack: Pack, lines: Lines) -> None:
    """Raise `ModelError` unless `render` and any `describe` work at every step of `lines`."""
    with Program(pack.code(Part.MODEL), [RenderAll, TryWords]) as program:
        for line in lines:
            program.ask(RenderAll(list(line)))
        if failures := check_words(program, pack, lines, twins=False):
            raise ModelError(failures[0].message)


def _check(pack: Pack, seed: int, lines: Lines = ()) -> Grade:
    seed, variant = derive_seed(seed, "properties"), bool(pack.changed)
    if failures := check_properties(pack, seed=seed, lines=lines, brief=variant):
        return Grade(0.0, [failure.message for failure in failures])
    check_render(pack, _own_games(pack, seed))
    return Grade(1.0)


def _plays(pack: Pack, seed: int, lines: Lines = ()) -> Grade:
    """Raises `ModelError` if it does not."""
    _own_games(pack, seed)
    return Grade(1.0)


def _own_games(pack: Pack, seed: int) -> Lines:
    with open_model(pack, observing=False) as engine:
        games = sample_games(
            engine,
            pack.name,
            seed=derive_seed(seed, "own games"),
            games=OWN_GAMES,
            transitions=OWN_TRANSITIONS,
            turn_cap=pack.settings.turn_cap,
        )
    return [game.actions for game in games]
