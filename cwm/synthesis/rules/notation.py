"""Fix the move notation once, so that independent models and scenarios can be compared."""

from pydantic import BaseModel, Field

from cwm.synthesis.asking.answers import ask_for
from cwm.synthesis.model.modeller import Blueprint
from cwm.synthesis.run import Run

HEADING = "## Notation for programs"


class _Answer(BaseModel):
    notation: str = Field(max_length=20_000)  # empty if the rules leave nothing open
    description: str = ""


def with_notation(run: Run, blueprint: Blueprint) -> Blueprint:
    """`blueprint` with what its rules lack of a notation added to them, and with a description."""
    if HEADING in blueprint.rules:
        return blueprint
    run.say("notation: asking how moves are written")
    if (answer := ask_for(run, _Answer, "notation", rules=blueprint.rules)) is None:
        return blueprint
    rules = blueprint.rules
    if section := answer.notation.encode(errors="replace").decode().strip():
        rules = f"{rules.rstrip()}\n\n{HEADING}\n\n{section}\n"
    suggested = " ".join("".join(filter(str.isprintable, answer.description)).split())[:120]
    description = blueprint.settings.get("description") or suggested or None
    return Blueprint(
        blueprint.settings | {"description": description}, blueprint.files | {"rules.md": rules}
    )
