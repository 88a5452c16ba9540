"""Changes to a long text, which an LLM gives without writing all of it out again."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from cwm.llm.client import NoCodeError
from cwm.llm.replies import without_reasoning

_BLOCK = re.compile(
    r"^<{7} OLD[ \t]*\n(.*?)^={7}[ \t]*\n(.*?)^>{7} NEW[ \t]*$", re.MULTILINE | re.DOTALL
)
_OPENING = re.compile(r"^<{7} OLD", re.MULTILINE)


class Edit(BaseModel):
    old: str = Field(min_length=1)
    new: str


class EditError(NoCodeError):
    """An edit is malformed, or does not say where it goes."""


def edits_in(reply: str) -> list[Edit]:
    text = without_reasoning(reply)
    blocks = _BLOCK.findall(text)
    if len(blocks) != len(_OPENING.findall(text)) or not all(old for old, _ in blocks):
        raise EditError("An edit in the reply lacks its old lines, or one of its three markers.")
    return [Edit(old=old, new=new) for old, new in blocks]


def edited(text: str, edits: Sequence[Edit]) -> str:
    """`text` after each edit in turn. The old part of each must be there just once."""
    for edit in edits:
        # Whole lines match only from the start of a line.
        start = r"(?m)^" if edit.old.endswith("\n") else ""
        found = list(re.finditer(start + re.escape(edit.old), text))
        if len(found) != 1:
            first = edit.old.strip().partition("\n")[0][:80]
            raise EditError(f"The edit of {first!r} fits {len(found)} places, and must fit one.")
        text = text[: found[0].start()] + edit.new + text[found[0].end() :]
    return text
