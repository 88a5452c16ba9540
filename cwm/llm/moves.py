"""Finding the move that an LLM's reply states."""

import re
from collections.abc import Collection, Iterator

from cwm.game.limits import MAX_ACTION_LENGTH
from cwm.llm.replies import without_reasoning

# A label opens a line or a sentence, or says "final". "Their best move: 3" is only reasoning.
_LABEL = re.compile(
    r"(?:^[ \t>#-]{0,8}|(?<=[.!?] )|(?<!\w)(?=\**(?:my )?final ))"
    r"(?P<opening>\*{0,2})(?:my )?(?:final )?(?:move|answer)"
    r"(?P<closing>\*{1,2} ?:| ?:\*{1,2}(?!\S))?(?(closing)|(?: is)? ?:)",
    re.IGNORECASE | re.MULTILINE,
)
_FENCE = re.compile(r"```\w*")
_WRAPPED = re.compile(r"(\*\*|[*_`\"'])(.+)\1|“(.+)”")
_SENTENCE = re.compile(r"[A-Z][a-z'’,]* [a-z].*|.* .*[.!?:]")


def extract_move(text: str, legal: Collection[str] | None = None) -> str | None:
    """The last stated answer, legal or not; None if the reply states none.

    `legal` only settles spelling: case, spaces, and what is decoration. It never picks a move.
    """
    text = without_reasoning(text).strip()
    if legal and text in legal:
        return text
    label = ([None, *_LABEL.finditer(text)])[-1]
    lines = [line.strip() for line in text[label.end() if label else 0 :].split("\n")]
    lines = [line for line in lines if line and not _FENCE.fullmatch(line)]
    if not lines:
        return None
    line = lines[0] if label else lines[-1]
    if len(line) > 2 * MAX_ACTION_LENGTH:
        return None
    if label and label["opening"] and not label["closing"]:  # all of "**Move: 3**" is bold
        line = line.removesuffix(".").removesuffix(label["opening"])
    spellings = list(_undecorated(line))
    for spelling in spellings:
        if legal and spelling in legal:
            return spelling
        alike = {action for action in legal or () if _fold(action) == _fold(spelling)}
        if len(alike) == 1:
            return alike.pop()
    if label or (len(lines) == 1 and not _SENTENCE.fullmatch(line)):
        return spellings[-1] or None
    return None


def _undecorated(line: str) -> Iterator[str]:
    """`line`, then less of it a layer at a time: some notations end in a star or a stop."""
    yield line
    while True:
        if wrapped := _WRAPPED.fullmatch(line):
            line = (wrapped[2] or wrapped[3]).strip()
        elif line.endswith("."):
            line = line[:-1].strip()
        else:
            return
        yield line


def _fold(action: str) -> str:
    """An action without its case, or the spaces that separate nothing."""
    return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(action.casefold().split()))
