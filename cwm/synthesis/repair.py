"""Mend an existing pack from edited rules, an author's words or true games."""

import difflib
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.game.engine import IllegalActionError
from cwm.game.pack import OPENSPIEL_PREFIX, RULES_FILE, Pack
from cwm.game.records import Record, read_records
from cwm.game.store import load_pack
from cwm.llm.client import LLM
from cwm.referees.source import REFEREE_FILE, Referee, find_referee, referee_of
from cwm.synthesis.choices import Choices
from cwm.synthesis.draft import Synthesis
from cwm.synthesis.model.choose import choose_modeller
from cwm.synthesis.model.evidence import consulting
from cwm.synthesis.model.scenarios import Scenario, scenario_in
from cwm.synthesis.output import PACK_FILES, RECORDS_FILE, Output, claim, folder_for
from cwm.synthesis.rules.account import Reading
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.rules.questionnaire import load_questionnaire
from cwm.synthesis.rules.revision import revise
from cwm.synthesis.rules.setup import Setup
from cwm.synthesis.run import OnProgress, Run, client
from cwm.synthesis.stages import Stages
from cwm.synthesis.summary import Summary, read_summary
from cwm.validation.wording import after

REPORTS_FILE = "reports.jsonl"
HEADING = "## Clarifications from the author"
MAX_GAMES = 300  # of a long log; those with a mismatch come first
MAX_PROBLEM_LENGTH = 5_000


def repair(
    game: str | Path,
    *,
    llm: str | LLM | None = None,
    problems: Sequence[str] = (),
    records: str | Path | None = None,
    referee: str | None = None,
    out: str | Path | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Synthesis:
    """Repair a pack in place, or into `out`. It is replaced only by one that passes its tests."""
    pack = load_pack(game)
    assert pack.path is not None
    if pack.bundled and out is None:
        raise InputError(f"{pack.name} is a bundled game. Add --out DIR to repair a copy.")
    folder = folder_for(game, pack, out, "repair")
    in_place = folder.resolve() == pack.path.resolve()
    old = read_summary(pack.path) or Summary(format=1)
    choices = replace(Choices(faster=0, values=0, closed_deck=old.closed_deck), **options)
    given = _of_this_game(pack, read_records(Path(records))) if records else []
    problems = _problems(pack, problems, [*given, *_optional(pack.path / REPORTS_FILE)])
    reading = old.reading
    if answered := load_questionnaire(pack.path).news_to(reading or Reading()):
        reading = (reading or Reading()).answering(answered)
        problems += [f"{gap.question} {gap.answer}" for gap in answered]
    true_game = find_referee(referee) if referee else _referee(pack, old)

    # With no referee, what the author says is part of the rules from now on.
    rules = pack.rules if true_game else _clarified(pack.rules, problems)
    edited = old.rules_digest != digest(pack.rules)
    changed = edited or rules != pack.rules
    stored = _optional(pack.path / RECORDS_FILE)
    games = _still_true([record for record in stored if not scenario_in(record)], true_game)
    games += _of_default_game(pack, [record for record in given if not _problem_in(record)])
    kept = {"name", "description"}
    if not (changed or true_game):
        kept |= {"players", "information", "min_return", "max_return", "max_length"}
    settings, setup = pack.settings.model_dump(include=kept), Setup.of(pack.settings)
    blueprint = Blueprint(rules, settings, setup, reading=reading)
    blueprint = blueprint.doubting(*() if edited else old.rules_doubts)
    asked = {gap.key for gap in answered}
    guesses = old.reading.guesses if old.reading else []
    blueprint = blueprint.without_guesses([gap for gap in guesses if gap.key in asked])

    writer = client(llm)
    modeller = choose_modeller(pack.name, true_game, games, choices, repairing=True)
    inputs = [folder / RULES_FILE] * in_place + [Path(path) for path in (records, referee) if path]
    with claim(folder, inputs, source=pack.path) as output:
        complaints = [f"The game's author reports a problem. {problem}" for problem in problems]
        # A pack that does not say which rules it came from is left to its tests, if it has any.
        if edited and (old.rules_digest or not (true_game or games or problems)):
            complaints.insert(0, _edit(output, old, pack.rules))
        run = Run.start(writer, output.transcript, choices, on_progress)
        scenarios = _scenarios(stored, blueprint, changed)
        if complaints and changed and not true_game:
            revised = revise(run, blueprint, scenarios, "\n\n".join(complaints), problems)
            blueprint = revised.blueprint
            scenarios = [test for test in revised.scenarios if test.still_applies(blueprint.rules)]
        calls = old.earlier_calls + old.calls
        stages = Stages(modeller(run, blueprint, scenarios), output, earlier_calls=calls)
        result = stages.complete(pack, ["\n\n".join(complaints)] if complaints else [])
        if result.installed and in_place and (folder / REPORTS_FILE).exists():
            (folder / REPORTS_FILE).replace(
                output.transcript / f"reports-{digest(problems)[:8]}.jsonl"
            )
    return result


def _scenarios(stored: Sequence[Record], blueprint: Blueprint, changed: bool) -> list[Scenario]:
    """The stored ones, but for those whose rule or whose options are gone."""
    kept = []
    for test in filter(None, map(scenario_in, stored)):
        with suppress(InputError):
            if not changed or test.still_applies(blueprint.rules):
                options = blueprint.setup.changed(test.options)
                kept.append(test.model_copy(update={"options": options}))
    return kept


def _optional(path: Path) -> list[Record]:
    return read_records(path) if path.is_file() and path.stat().st_size else []


def _of_this_game(pack: Pack, records: list[Record]) -> list[Record]:
    """A tournament's log holds other games too."""
    own = [record for record in records if record.game == pack.name]
    if not own and len(names := sorted({record.game for record in records})) > 1:
        raise InputError(f"The records are of {', '.join(names[:10])}, and none of {pack.name}.")
    return sorted(own or records, key=lambda r: "first_mismatch" not in (r.model_extra or {}))


def _of_default_game(pack: Pack, records: list[Record]) -> list[Record]:
    """The model is compared with true games under the default options only."""
    kept = [record for record in records if not _variant_words(pack, record)]
    if left_out := len(records) - len(kept):
        logging.getLogger("cwm").warning(
            "%d of the records are of variants. Only the default game's are used.", left_out
        )
    return kept[:MAX_GAMES]


def _variant_words(pack: Pack, record: Record) -> str:
    variant = pack.with_options(record.options or {}).variant
    return f"With {variant}. " if variant else ""


def _problem_in(record: Record) -> str | None:
    problem = (record.model_extra or {}).get("problem")
    return problem if isinstance(problem, str) else None


def _problems(pack: Pack, typed: Sequence[str], records: Sequence[Record]) -> list[str]:
    """What the author said, on the command line and from inside a game."""
    if any(not text.strip() or len(text) > MAX_PROBLEM_LENGTH for text in typed):
        raise InputError(f"--problem takes from 1 to {MAX_PROBLEM_LENGTH:,} characters.")
    reports = [
        f"{_variant_words(pack, record)}{after(record.actions)}: {problem[:MAX_PROBLEM_LENGTH]}"
        for record in records
        if (problem := _problem_in(record))
    ]
    cleaned = (
        " ".join(text.encode(errors="replace").decode().split()) for text in (*typed, *reports)
    )
    return list(dict.fromkeys(cleaned))


def _referee(pack: Pack, old: Summary) -> Referee | None:
    """The pack's own, or the OpenSpiel game that it was learnt from but does not play in."""
    if not pack.settings.referee and old.referee and old.referee.startswith(OPENSPIEL_PREFIX):
        return find_referee(old.referee)
    referee = referee_of(pack)
    if referee and referee.source is not None:
        # The name is written under the output folder: it must neither leave it nor clash there.
        name = referee.spec
        if name != Path(name).name or name in PACK_FILES:
            return replace(referee, spec=REFEREE_FILE)
    return referee


def _clarified(rules: str, problems: Sequence[str]) -> str:
    if not (new := [f"- {problem}\n" for problem in problems if f"- {problem}\n" not in rules]):
        return rules
    opening = (
        "" if HEADING in rules else f"\n{HEADING}\n\nThese take precedence over the above.\n\n"
    )
    return f"{rules.rstrip()}\n{opening}{''.join(new)}"


def _still_true(records: list[Record], referee: Referee | None) -> list[Record]:
    """Without the games that an edited referee no longer allows."""
    if referee is None:
        return records
    kept = []
    with consulting(referee) as engine:
        for record in records:
            with suppress(IllegalActionError):
                if record.viewer is None:
                    engine.position(record.actions)
                    kept.append(record)
    return kept


def _edit(output: Output, old: Summary, rules: str) -> str:
    """The complaint that the rules have changed, with the changes if they are known."""
    complaint = (
        "The rules were edited after this file was written. Make it follow them as they are."
    )
    if (before := output.earlier_rules(old.rules_digest)) is None:
        return complaint
    changes = difflib.unified_diff(before.splitlines(), rules.splitlines(), lineterm="", n=1)
    return "\n".join([f"{complaint} The changes:", *list(changes)[2:]])
