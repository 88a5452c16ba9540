"""From the rules of a game to a tested pack."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cwm.errors import InputError
from cwm.game.files import parse, read_toml, user_path
from cwm.game.folders import is_reserved, user_games
from cwm.game.pack import RULES_FILE
from cwm.game.records import Record, read_records
from cwm.game.settings import Settings
from cwm.game.store import SETTINGS_FILE
from cwm.llm.client import LLM
from cwm.referees.source import find_referee
from cwm.synthesis.choices import Choices
from cwm.synthesis.draft import Synthesis
from cwm.synthesis.model.choose import choose_modeller
from cwm.synthesis.output import claim
from cwm.synthesis.parts.board import begun_with_boards
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.rules.notation import HEADING
from cwm.synthesis.rules.setup import Setup
from cwm.synthesis.rules.study import Author, study
from cwm.synthesis.run import OnProgress, Run, client
from cwm.synthesis.sources import Sources, default_name, from_text, read_sources, sources_from
from cwm.synthesis.stages import Stages


def synthesize(
    rules: str | Path,
    *more: str | Path,
    llm: str | LLM | None = None,
    out: str | Path | None = None,
    referee: str | None = None,
    records: str | Path | Sequence[Record] = (),
    name: str | None = None,
    description: str | None = None,
    encoding: str | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Synthesis:
    """Have an LLM write a game as code, test it, and save it as a pack.

    `rules` is their text, or a `Path`. `more` are further files, such as card lists and pictures.
    `options` are those of `Choices`, such as `max_calls`. Without `out` the pack goes to the
    user's data folder, and is playable by its name. A call with the same arguments resumes from
    the replies that are saved there.
    """
    given = read_given(rules, [user_path(path) for path in more], encoding)
    order = Order(out, referee, records, name, description, Choices(**options))
    return make_pack(given, order, llm, Author(), on_progress)


@dataclass(frozen=True)
class Given:
    sources: Sources
    paths: Sequence[Path] = ()  # the first holds the rules


@dataclass(frozen=True)
class Order:
    out: str | Path | None
    referee: str | None
    records: str | Path | Sequence[Record]
    name: str | None
    description: str | None
    choices: Choices


def read_given(rules: str | Path | bytes, more: Sequence[Path], encoding: str | None) -> Given:
    """`rules` is their text, their file, or what came on standard input."""
    if isinstance(rules, Path):
        return Given(read_sources([rules, *more], encoding=encoding), [rules, *more])
    if more:
        raise InputError("To add further files, give the rules as a file too.")
    if isinstance(rules, bytes):
        return Given(sources_from(rules, "Standard input", encoding=encoding))
    return Given(from_text(rules))


def make_pack(
    given: Given,
    order: Order,
    llm: str | LLM | None,
    author: Author,
    on_progress: OnProgress | None,
) -> Synthesis:
    text, path = given.sources.text, given.paths[0] if given.paths else None
    referee, records = order.referee, order.records
    inputs = [*given.paths, *(Path(x) for x in (referee, records) if isinstance(x, str | Path))]
    games = read_records(Path(records)) if isinstance(records, str | Path) else list(records)
    true_game = find_referee(referee) if referee else None
    name, folder = _destination(order.name, order.out, default_name(text, path))
    if path and len(given.paths) > 1 and path.resolve() == (folder / RULES_FILE).resolve():
        raise InputError(f"{path} would be replaced by all the files joined. Choose another --out.")
    settings = {"name": name, "description": order.description}
    parse(Settings, {"format": 1, "players": 1, "information": "perfect"} | settings, "The game")
    writer = client(llm)
    setup = _setup_beside(path) if path and HEADING in text and not true_game else Setup()
    modeller = choose_modeller(name, true_game, games, order.choices)
    with claim(folder, inputs) as output:
        run = Run.start(writer, output.transcript, order.choices, on_progress)
        begun_with_boards(run)
        asked = None if true_game or games else author
        blueprint = study(run, given.sources, Blueprint(text, settings, setup), folder, asked)
        return Stages(modeller(run, blueprint, ()), output).complete()


def _setup_beside(rules: Path) -> Setup:
    """A pack's rules have their notation, so none is asked for. The setup came with it."""
    path = rules.with_name(SETTINGS_FILE)
    if rules.name != RULES_FILE or not path.is_file():
        return Setup()
    return Setup.of(parse(Settings, read_toml(path), path))


def _destination(name: str | None, out: str | Path | None, fallback: str) -> tuple[str, Path]:
    """The game's name and folder, each from the other where only one is given."""
    if out is not None:
        folder = user_path(out)
        return name or folder.resolve().name, folder
    if name is None:
        name = f"my_{fallback}" if is_reserved(fallback) else fallback
    if name != Path(name).name or name.startswith(".") or not name.strip():
        raise InputError(f"The name {name[:80]!r} cannot be a folder's. Change it, or add --out.")
    if is_reserved(name):
        raise InputError(f"A bundled game is called {name!r}. Choose another --name.")
    return name, user_games() / name
