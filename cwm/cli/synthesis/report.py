"""The closing report of a run."""

import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from cwm.cli.console import err, out, plain, print_json, share
from cwm.cli.train.display import describe, training_json
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.settings import spell
from cwm.game.store import known_games
from cwm.report.bills import dollars, token_counts
from cwm.synthesis.asking.refine import headline
from cwm.synthesis.draft import Synthesis
from cwm.synthesis.extend import Extended
from cwm.synthesis.parts.value import troubles
from cwm.synthesis.rules.account import Rule
from cwm.synthesis.rules.questionnaire import QUESTIONS_FILE
from cwm.synthesis.summary import Summary
from cwm.training.train import Training

FAILURES_SHOWN = 3
UNRUN_LINES_SHOWN = 10
RULE_WIDTH = 86
ACTIONS_SHOWN = 20
CONSEQUENCES = {
    "kernel.py": "No kernel passed, so the game plays on the slower Python tier",
    "inference.py": "No inference.py passed, so the game plays from the generic sampler",
    "features.py": "No features.py passed, so the game cannot be trained yet",
    "board.py": "There is no board.py, so a browser shows the text board",
}


def report(
    result: Synthesis, *, max_calls: int, as_json: bool, training: Training | None = None
) -> None:
    """Say what was made and what was not, and exit with 1 if the model fell short."""
    summary, pack = result.summary, result.pack
    handle = shlex.quote(_handle(pack))
    play = f"cwm play {handle}"
    if as_json:
        trained = {"training": training_json(training)} if training else {}
        print_json(result.model_dump() | {"play": play} | trained)
    facts = list(_facts(pack, summary))
    if training:
        facts += describe(training)
    elif Part.FEATURES in pack.parts and not pack.network:
        facts.append("  Features    features.py is there, so `cwm train` can learn the game")
    if isinstance(result, Extended):
        lines, calls = [*facts, *_changes(result), ""], result.calls
    else:
        lines, calls = [*facts, *_caveats(pack, summary), ""], summary.calls
    if calls >= max_calls:
        lines.append("Every call is spent. The same command with a higher --max-calls goes on.")
    if result.retired_networks:
        lines.append(f"The trained network no longer fits. For a new one: cwm train {handle}")
    if result.backup:
        lines.append(f"The pack that this one replaces is kept in {result.backup}.")
    if result.installed:
        lines.append(f"Saved in {pack.path}. To play{'' if summary.ok else ' it as it is'}:")
    else:
        lines.append("The earlier pack stays as it was. To try this attempt:")
    console = err if as_json else out
    console.print(plain("\n".join(["", *lines])), soft_wrap=True)
    console.print(f"  {plain(play)}", style="bold", soft_wrap=True)
    if not result.ok:
        raise typer.Exit(1)


def _facts(pack: Pack, summary: Summary) -> Iterator[str]:
    players = f"{pack.players} player{'s' * (pack.players > 1)}"
    yield f"{pack.name}: {players}, {pack.information} information, {pack.tier} tier"
    if pack.options:
        options = ", ".join(f"{name}={spell(value)}" for name, value in pack.options.items())
        yield f"  Options     {options}"
    if pack.settings.teams:
        yield f"  Teams       {'all together' if pack.cooperative else pack.teams}"
    if pack.settings.turn_cap:
        yield f"  Turn cap    {pack.settings.turn_cap:,} decisions"
    kinds = ", ".join(f"{count} {kind}" for kind, count in summary.calls_by_kind.items())
    yield f"  LLM calls   {summary.calls}" + (f" ({kinds})" if kinds else "")
    if summary.bill.tokens:
        yield f"  Tokens      {token_counts(summary.bill)}"
        yield f"  Cost        {'unknown' if summary.cost is None else dollars(summary.cost)}"
    if (accuracy := summary.accuracy.transition) is not None:
        yield f"  Accuracy    {share(accuracy)} on {summary.transitions:,} fresh transitions"
    if found := summary.agreement:
        yield f"  Scenarios   {found.scenarios} passed, {found.scenarios_overruled} overruled"
        yield f"  Verdicts    {found.verdicts}, each now a test"
        if count := found.second_model_transitions:
            games = f", {len(found.variants)} variants included" * bool(found.variants)
            yield f"  Agreement   with an independent model on {count:,} fresh transitions{games}"
    if rules := _rules(summary):
        tested = sum(bool(rule.scenarios) for rule in rules)
        yield f"  Rules       {tested} of {len(rules)} are tested by a scenario"
    if (accuracy := summary.accuracy.inference) is not None:
        yield f"  Inference   {share(accuracy)}"
    if kept := [row for row in summary.kernel_speeds or () if row["kept"]]:
        yield f"  Speed       {kept[-1]['simulations_per_second']:,} simulations a second"
    if summary.values:
        yield f"  Heuristic   {_heuristic(summary.values)}"


def _heuristic(tournament: dict[str, Any]) -> str:
    screening, final = tournament["candidates"], tournament.get("confirmation", {})
    if tournament["chosen"]:
        gain = f"{final['advantage']:+.3f} ± {final['standard_error']:.3f}"
        return f"value.py beat random rollouts by {gain} a game{troubles(final)}"
    if any("advantage" in row for row in screening):
        return f"none clearly beat random rollouts{troubles(*screening, final)}"
    return "none was usable"


def _changes(result: Extended) -> Iterator[str]:
    files = ", ".join(part.file for part in result.written)
    yield f"  Written     {files or 'nothing'}, with {result.calls} of those calls"
    for part, reason in result.missed.items():
        stays = ", so the earlier one stays" * (part in result.pack.parts)
        yield f"\nThere is no new {part.file}{stays}: {headline(reason)}"


def _caveats(pack: Pack, summary: Summary) -> Iterator[str]:
    if summary.revised:
        yield "\nChanged in rules.md, to agree with the correction:"
        for edit in summary.revised:
            yield f"  - {headline(edit.old)}\n    is now: {headline(edit.new) or '(nothing)'}"
    yield from _coverage(_rules(summary))
    for file, reason in summary.shortfalls.items():
        yield f"\n{CONSEQUENCES[file]}: {headline(reason)}"
    if summary.not_verified:
        yield "\nNot verified:"
        yield from (f"  - {item}" for item in summary.not_verified)
    if summary.unrun_lines:
        yield "\nLines of model.py that no test game ran:"
        yield from (f"  {n:4}  {text}" for n, text in summary.unrun_lines[:UNRUN_LINES_SHOWN])
        if (more := len(summary.unrun_lines) - UNRUN_LINES_SHOWN) > 0:
            yield f"  and {more} more, listed in synthesis.json"
    yield from _questions(pack, summary)
    if summary.failures:
        yield "\nThe model falls short:"
        for failure in list(dict.fromkeys(summary.failures))[:FAILURES_SHOWN]:
            yield "\n" + textwrap.indent(failure, "  ")


def _rules(summary: Summary) -> list[Rule]:
    """The rules of the reading, if the model was tested by scenarios."""
    return summary.reading.rules if summary.reading and summary.agreement else []


def _coverage(rules: list[Rule]) -> Iterator[str]:
    if tested := [rule for rule in rules if rule.scenarios]:
        yield "\nRules, and the scenarios in records.jsonl that test them:"
        for rule in tested:
            numbers = ", ".join(name.removeprefix("scenario-") for name in rule.scenarios[:3])
            yield f"  {numbers:>10}  {textwrap.shorten(rule.rule, RULE_WIDTH, placeholder='…')}"
    if untested := [rule for rule in rules if not rule.scenarios]:
        yield "\nRules that no scenario tests:"
        for rule in untested:
            yield f"  - {headline(rule.rule)}" + f" ({rule.where})" * bool(rule.where)


def _questions(pack: Pack, summary: Summary) -> Iterator[str]:
    if not summary.questions:
        return
    yield "\nThe rules do not settle these, so the game goes as guessed:"
    for number, item in enumerate(summary.questions, start=1):
        yield f"\n  {number}. {item.question}\n     Reading chosen: {item.reading}"
        if item.actions is not None:
            last = ["…"] * (len(item.actions) > ACTIONS_SHOWN) + item.actions[-ACTIONS_SHOWN:]
            yield f"     For example after: {', '.join(last) or 'no moves'}"
            yield textwrap.indent(item.board or "", "       ")
    repair = f"cwm repair {shlex.quote(_handle(pack))}"
    yield f"\nTo answer, fill in the pack's {QUESTIONS_FILE} and run `{repair}`."


def _handle(pack: Pack) -> str:
    """The shortest thing to type for the pack: its name if that finds it, else its path."""
    folder = (pack.path or Path()).resolve()
    known = known_games()
    if folder.name in known and known[folder.name].resolve() == folder:
        return folder.name
    path = str(pack.path)
    return f"./{path}" if path in known or path.startswith("-") else path
