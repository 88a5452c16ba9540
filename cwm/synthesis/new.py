"""From the rules of a game to a tested pack."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from cwm.errors import InputError
from cwm.game.files import parse, user_path
from cwm.game.folders import bundled_games, user_games
from cwm.game.records import Record, read_records
from cwm.game.settings import Settings
from cwm.llm.client import LLM
from cwm.llm.providers import open_llm
from cwm.llm.transcript import Transcript
from cwm.referees.source import Referee, find_referee
from cwm.synthesis.choices import Options
from cwm.synthesis.model.evidence import gather
from cwm.synthesis.model.from_games import FromGames
from cwm.synthesis.model.from_rules import FromRules
from cwm.synthesis.model.modeller import Blueprint, Modeller
from cwm.synthesis.model.scenarios import Scenario
from cwm.synthesis.output import Output, claim
from cwm.synthesis.rules.notation import with_notation
from cwm.synthesis.rules.rulebook import default_name, parse_rules, read_rules
from cwm.synthesis.run import Progress, Run
from cwm.synthesis.stages import Stages, Synthesis


def synthesize(
    rules: str | Path,
    *,
    llm: str | LLM | None = None,
    out: str | Path | None = None,
    referee: str | None = None,
    records: str | Path | Sequence[Record] = (),
    name: str | None = None,
    description: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    **options: Any,
) -> Synthesis:
    """Have an LLM write a game as code, test it, and save it as a pack.

    `rules` is their text, or a `Path`. `options` are those of `Options`, such as `max_calls`.
    Without `out` the pack goes to the user's data folder, and is playable by its name. A call
    with the same arguments resumes from the replies that are saved there.
    """
    chosen = Options(**options)
    path = rules if isinstance(rules, Path) else None
    text = read_rules(path) if path else parse_rules(str(rules).encode(), "The rules text")
    inputs = [Path(given) for given in (path, referee, records) if isinstance(given, str | Path)]
    games = read_records(Path(records)) if isinstance(records, str | Path) else list(records)
    true_game = find_referee(referee) if referee else None
    name, folder = _destination(name, out, default_name(text, path))
    settings = {"name": name, "description": description}
    parse(Settings, {"format": 1, "players": 1, "information": "perfect"} | settings, "The game")
    client = open_llm(llm) if isinstance(llm, str | None) else llm
    prepare = plan(Blueprint(settings, {"rules.md": text}), true_game, games, chosen)
    with claim(folder, inputs) as output:
        return Stages(prepare(start(client, output, chosen, on_progress)), output).complete()


def plan(
    blueprint: Blueprint,
    referee: Referee | None,
    records: Sequence[Record],
    options: Options,
    *,
    inherited: Sequence[Scenario] | None = None,
) -> Callable[[Run], Modeller]:
    """Choose how to learn the model. Unusable evidence is refused here, before any writing.

    A repair passes the scenarios that it has `inherited`.
    """
    new = inherited is None
    if not (referee or records):
        if options.closed_deck:
            raise InputError("--closed-deck needs games to learn from: add --referee or --records.")
        return lambda run: FromRules(
            run, with_notation(run, blueprint) if new else blueprint, inherited or ()
        )
    evidence = gather(blueprint.settings["name"], referee, records, options, hold_out=new)
    files = blueprint.files | ({referee.spec: referee.source} if referee and referee.source else {})
    informed = Blueprint(blueprint.settings | evidence.settings, files)
    return lambda run: FromGames(run, informed, evidence)


def start(
    llm: LLM, output: Output, options: Options, on_progress: Callable[[Progress], None] | None
) -> Run:
    def say(message: str | None) -> None:
        if on_progress:
            tokens = transcript.input_tokens + transcript.output_tokens
            on_progress(Progress(message, transcript.calls, transcript.replayed, tokens))

    transcript = Transcript(
        llm, output.transcript, max_calls=options.max_calls, on_progress=lambda _: say(None)
    )
    return Run(transcript, options, say)


def _destination(name: str | None, out: str | Path | None, fallback: str) -> tuple[str, Path]:
    """The game's name and folder, each from the other where only one is given."""
    if out is not None:
        folder = user_path(out)
        return name or folder.resolve().name, folder
    if name is None:
        taken = (bundled_games() / fallback / "game.toml").exists()
        name = f"my_{fallback}" if taken else fallback
    if name != Path(name).name or name.startswith(".") or not name.strip():
        raise InputError(f"The name {name[:80]!r} cannot be a folder's. Change it, or add --out.")
    if (bundled_games() / name / "game.toml").exists():
        raise InputError(f"A bundled game is called {name!r}. Choose another --name.")
    return name, user_games() / name
