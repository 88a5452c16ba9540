"""After a correction, take out of the rules and their tests whatever still says otherwise."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from cwm.game.cache import digest
from cwm.llm.templates import render
from cwm.synthesis.asking.answers import NoAnswer, ask_for
from cwm.synthesis.asking.edits import Edit, EditError, edited
from cwm.synthesis.model.scenarios import Scenario
from cwm.synthesis.rules.account import Gap, Line, Reading, Rule
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run

_ACTIONS_SHOWN = 12  # of a scenario, from its end


class _Answer(BaseModel):
    edits: list[Edit] = Field(max_length=50)
    stale_rules: list[int] = []
    new_rules: list[Line] = Field(default=[], max_length=50)
    stale_scenarios: list[int] = []
    settled_guesses: list[int] = []


@dataclass(frozen=True)
class Revised:
    blueprint: Blueprint
    scenarios: list[Scenario]


def revise(
    run: Run,
    blueprint: Blueprint,
    scenarios: Sequence[Scenario],
    corrections: str,
    sacred: Sequence[str],
) -> Revised:
    """`blueprint`'s rules hold the `corrections` already, perhaps beside what they overrule.

    No edit may touch the `sacred` passages, which are the author's new words.
    """
    run.say("revision: asking which rules and scenarios the correction overrules")
    reading = blueprint.reading or Reading()
    gaps = [gap for gap in reading.gaps if f"{gap.question} {gap.answer}" not in sacred]
    facts = {
        "rules": blueprint.rules,
        "corrections": corrections,
        "listed": [rule.rule for rule in reading.rules],
        "guesses": [gap.as_rule.rule for gap in gaps],
        "scenarios": list(map(_brief, scenarios)),
    }
    answer = ask_for(run, _Answer, "revision", render("revision", **facts), digest(facts))
    if isinstance(answer, NoAnswer):
        doubt = f"That no older rule contradicts the correction: {answer.reason}."
        return Revised(blueprint.doubting(doubt), list(scenarios))
    for edit in answer.edits:
        change = f"{edit.old.strip()[:200]!r} to {edit.new.strip()[:200]!r}"
        try:
            rules = _edited(blueprint.rules, edit, sacred)
        except EditError:
            blueprint = blueprint.doubting(f"A stale rule, which could not be changed: {change}.")
        else:
            blueprint = replace(blueprint, rules=rules, revised=(*blueprint.revised, edit))
            run.say(f"rules.md: changed {change}")
    if blueprint.reading:
        settled = [gap for n, gap in enumerate(gaps, start=1) if n in answer.settled_guesses]
        reading = _revised(reading, answer, settled)
        blueprint = replace(blueprint, reading=reading, overruled=tuple(settled))
        blueprint = blueprint.without_guesses(settled)
    kept = [test for n, test in enumerate(scenarios, start=1) if n not in answer.stale_scenarios]
    return Revised(blueprint, kept)


def _edited(rules: str, edit: Edit, sacred: Sequence[str]) -> str:
    changed = edited(rules, [edit])
    if any(text in rules and text not in changed for text in sacred):
        raise EditError("The edit changes the correction itself.")
    return changed


def _revised(reading: Reading, answer: _Answer, settled: Sequence[Gap]) -> Reading:
    rules = [rule for n, rule in enumerate(reading.rules, start=1) if n not in answer.stale_rules]
    rules += [Rule(rule=text, where="the author's correction") for text in answer.new_rules]
    return reading.but(rules=rules, gaps=[gap for gap in reading.gaps if gap not in settled])


def _brief(test: Scenario) -> str:
    last = json.dumps(test.actions[-_ACTIONS_SHOWN:], ensure_ascii=False)
    return " ".join(f"{test.rule} {test.why} After ... {last}: {test.expect}".split())
