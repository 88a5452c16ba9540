"""Finding the code or the JSON in an LLM's reply."""

import json
import re
import symtable
import threading
import warnings
from itertools import islice
from typing import Any

from markdown_it import MarkdownIt

from cwm.llm.client import NoCodeError

MAX_JSON_STARTS = 500  # brackets in prose at which to look for JSON

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("inline")
_WARNINGS = threading.Lock()  # their filters belong to the whole process


def extract_code(text: str) -> str:
    """The Python file in a reply: the last block of full size, so not a draft or a snippet."""
    text = without_reasoning(text)
    if _is_program(text):  # a chat's copy button drops the fence
        return text.strip() + "\n"
    blocks = _blocks(text, {"python", "python3", "py"}) or _blocks(text, {""})
    if not blocks:
        raise NoCodeError("The reply has no code. It must hold one fenced Python block.")
    longest = max(map(len, blocks))
    return [block for block in blocks if 2 * len(block) >= longest][-1].rstrip() + "\n"


def extract_json(text: str) -> Any:
    """The last fenced JSON block of a reply, or else the longest JSON in its prose."""
    text = without_reasoning(text)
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


def without_reasoning(text: str) -> str:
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
    # Not `ast.parse`, which can raise SystemError while another thread is in it.
    try:
        with _WARNINGS, warnings.catch_warnings(action="ignore"):
            names = symtable.symtable(text.strip(), "reply", "exec").get_identifiers()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(name in names for name in re.findall(r"^def (\w+)", text.strip(), re.MULTILINE))
