"""Finding the code, the JSON or the move in an LLM's reply."""

import ast
import json
import re
import warnings
from collections.abc import Collection
from itertools import islice
from typing import Any

from markdown_it import MarkdownIt

from cwm.game.limits import MAX_ACTION_LENGTH
from cwm.llm.client import NoCodeError

MAX_JSON_STARTS = 500  # brackets in prose at which to look for JSON

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("inline")
_MOVE_LABEL = re.compile(r"(?<![^\W_])(?:move|answer)[*_]{0,3} ?:", re.IGNORECASE)
_DECORATION = " \t*_`\"'“”‘’$"  # noqa: RUF001


def extract_code(text: str) -> str:
    """The Python file in a reply: the last block of full size, so not a draft or a snippet."""
    text = _without_reasoning(text)
    if _is_program(text):  # a chat's copy button drops the fence
        return text.strip() + "\n"
    blocks = _blocks(text, {"python", "python3", "py"}) or _blocks(text, {""})
    if not blocks:
        raise NoCodeError("The reply has no code. It must hold one fenced Python block.")
    longest = max(map(len, blocks))
    return [block for block in blocks if 2 * len(block) >= longest][-1].rstrip() + "\n"


def extract_json(text: str) -> Any:
    """The last fenced JSON block of a reply, or else the longest JSON in its prose."""
    text = _without_reasoning(text)
    if blocks := _blocks(text, {"json"}):
        try:
            return json.loads(blocks[-1])
        except (ValueError, RecursionError) as error:
            raise NoCodeError(f"The reply's JSON is not valid: {error}.") from error
    found, longest, end = None, 0, 0
    for bracket in islice(re.finditer(r"[\[{]", text), MAX_JSON_STARTS):
        if bracket.start() < end:
            continue
        try:
            value, end = json.JSONDecoder().raw_decode(text, bracket.start())
        except json.JSONDecodeError as error:
            end = error.pos  # a part of broken JSON is not the answer
            continue
        except (ValueError, RecursionError):
            break
        if end - bracket.start() >= longest:
            found, longest = value, end - bracket.start()
    if found is None:
        raise NoCodeError("The reply has no JSON. It must hold one fenced JSON block.")
    return found


def extract_move(text: str, legal: Collection[str] | None = None) -> str | None:
    """The last stated answer, legal or not; None if the reply states none.

    `legal` only settles spelling: case, spaces, and what is decoration. It never picks a move.
    """
    text = _without_reasoning(text)
    labels = list(_MOVE_LABEL.finditer(text))
    stated = text[labels[-1].end() :] if labels else text
    lines = [line.strip() for line in stated.split("\n") if not re.match(r"\s*```\w*\s*$", line)]
    if labels and len(lines) > 1 and lines[0] == "**":  # the end of a bold label
        del lines[0]
    lines = [line for line in lines if line]
    if not lines or (not labels and len(lines) > 1) or len(lines[0]) > 2 * MAX_ACTION_LENGTH:
        return None
    bare = lines[0].lstrip(_DECORATION).rstrip(_DECORATION + ".")
    # Some notations use the very characters that decorate, as backgammon's "13/7*" does.
    quoted = re.fullmatch(r"[*_ ]*`+([^`]+)`+[*_. ]*", lines[0])
    bold = re.fullmatch(r"\*\*(\S.*)\*\*\.?|(.+)\*\*\.?", lines[0])
    answer = quoted[1] if quoted else bold[1] or bold[2] if bold else lines[0].removeprefix("** ")
    for spelling in (lines[0], answer, answer.removesuffix("."), bare):
        if legal and spelling in legal:
            return spelling
        alike = [action for action in legal or () if _fold(action) == _fold(spelling)]
        if len(alike) == 1:
            return alike[0]
    answer = answer.strip(" \"'").removesuffix(".").strip(" \"'")
    return answer if answer and (labels or " " not in answer or legal is None) else None


def _fold(action: str) -> str:
    """An action without its case, or the spaces that separate nothing."""
    return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(action.casefold().split()))


def _without_reasoning(text: str) -> str:
    """Open models served raw begin with their thoughts, in a tag."""
    if text.lstrip().startswith("<think>"):
        return text.partition("</think>")[2]
    return text


def _blocks(text: str, languages: set[str]) -> list[str]:
    return [
        token.content
        for token in _MARKDOWN.parse(text)
        if token.type == "fence"
        and re.split(r"\W", token.info.strip().lower())[0] in languages
        and token.content.strip()
    ]


def _is_program(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.strip())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(isinstance(node, ast.FunctionDef) for node in tree.body)
