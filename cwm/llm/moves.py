"""Finding the move that an LLM's reply states."""

import re
from collections.abc import Collection, Iterator

from cwm.game.limits import MAX_ACTION_LENGTH
from cwm.game.spelling import respelt
from cwm.llm.replies import without_reasoning

# A label opens a line or a clause, after nothing but words like these, or else says "final".
# "Their best move: 3" is only reasoning.
_ASIDE = (
    "actually|wait|no|sorry|oops|hmm|so|ok|okay|but|instead|rather|therefore|thus|hence|finally"
    "|correction|edit|update|i mean|i meant|make that|scratch that"
    "|on (?:second thoughts?|reflection)"
)
_OWN = (
    "final|corrected|correct|revised|updated|amended|improved|changed|new|actual|real|better"
    "|chosen|selected|intended"
)
_LABEL = re.compile(
    r"(?:^[ \t>#-]{0,8}|(?<=[.!?…] )|(?P<clause>(?<=[,;–—-] )|(?<=—))|(?<!\w)(?=\**(?:my )?final ))"
    rf"(?:\**(?:{_ASIDE})[,:!*]{{0,3}} ){{0,4}}"
    rf"(?P<opening>\*{{0,2}})(?:(?:my |the )?(?:(?:{_OWN}) ){{1,2}}|my )?(?:move|answer)"
    rf"(?: \((?:{_OWN})\)| instead)?"
    r"(?P<closing>\*{1,2} ?:| ?:\*{1,2}(?!\S))?(?(closing)|(?: is)? ?:)",
    re.IGNORECASE | re.MULTILINE,
)
# A sentence that begins so is about what might happen, whatever its later clauses say.
_SUPPOSING = re.compile(
    r"(?:^|[.!?] )\W*(?:if|should|suppose|when|next|then|later|otherwise|alternatively|their)\b"
    r"[^.!?]*\Z",
    re.IGNORECASE,
)
_FENCE = re.compile(r"```\w*")
_WRAPPED = re.compile(r"(\*\*|[*_`\"'$])(.+)\1|“(.+)”|\\(?:boxed|text)\{(.+)\}|<(.+)>")
_SENTENCE = re.compile(r"[A-Z][a-z'’,]* [a-z].*|.* .*[.!?:]")


def extract_move(text: str, legal: Collection[str] | None = None) -> str | None:
    """The last stated answer, legal or not; None if the reply states none.

    `legal` only settles spelling: case, spaces, marks and decoration. It never picks a move.
    """
    text = without_reasoning(text).strip()
    if legal and text in legal:
        return text
    label = _last_label(text)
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
    exact = [spelling for spelling in spellings if spelling in (legal or ())]
    for spelling in exact or spellings:
        if move := respelt(spelling, legal or ()):
            return move
    if label or (len(lines) == 1 and not _SENTENCE.fullmatch(line)):
        return spellings[-1] or None
    return None


def _last_label(text: str) -> re.Match[str] | None:
    for label in reversed(list(_LABEL.finditer(text))):
        before = text[max(0, label.start() - 500) : label.start()].rpartition("\n")[2]
        if label["clause"] is None or not _SUPPOSING.search(before):
            return label
    return None


def _undecorated(line: str) -> Iterator[str]:
    """`line`, then less of it a layer at a time: some notations end in a star or a stop."""
    yield line
    while True:
        if wrapped := _WRAPPED.fullmatch(line):
            line = next(filter(None, wrapped.groups()[1:])).strip()
        elif line.endswith("."):
            line = line[:-1].strip()
        else:
            return
        yield line
