"""Fix the notation and the setup once, so that independent models can be compared."""

from dataclasses import replace

from pydantic import Field

from cwm.game.cache import digest
from cwm.llm.templates import fenced, render
from cwm.synthesis.asking.answers import NoAnswer, ask_for
from cwm.synthesis.rules.account import one_line
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.rules.setup import Setup
from cwm.synthesis.run import Run

HEADING = "## Notation for programs"


class _Answer(Setup):
    notation: str = Field(max_length=40_000, exclude=True)  # empty if the rules leave nothing open
    description: str = Field(default="", exclude=True)


def begun(run: Run, rules: str) -> bool:
    """Whether an earlier run has gone on with these very rules."""
    return any(fenced(rules, "markdown") in text for text in run.transcript.prompts("notation"))


def with_notation(run: Run, blueprint: Blueprint) -> Blueprint:
    """`blueprint` with a description, its setup, and what its rules lack of a notation."""
    rules = blueprint.rules
    if HEADING in rules:
        return blueprint
    run.say("notation: asking how moves are written, and which options the game has")
    # An exchange knows a waiting prompt by its text, which an earlier release worded otherwise.
    waiting = (p for p in run.transcript.unanswered("notation") if fenced(rules, "markdown") in p)
    prompt = next(waiting, None) or render("notation", rules=rules)
    answer = ask_for(run, _Answer, "notation", prompt, digest({"rules": rules}))
    if isinstance(answer, NoAnswer):
        return blueprint.doubting(f"That the rules fix the notation: {answer.reason}.")
    if section := answer.notation.encode(errors="replace").decode().strip():
        rules = f"{rules.rstrip()}\n\n{HEADING}\n\n{section}\n"
    description = blueprint.settings.get("description") or _one_line(answer.description)
    options = {
        name: option.model_copy(update={"description": _one_line(option.description or "")})
        for name, option in (answer.options or {}).items()
    }
    return replace(
        blueprint,
        rules=rules,
        settings={**blueprint.settings, "description": description},
        setup=Setup.model_validate(answer.model_dump() | {"options": options or None}),
    )


def _one_line(text: str) -> str | None:
    return one_line(text)[:120] or None
