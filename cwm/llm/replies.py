"""Finding the code or the JSON in an LLM's reply."""

import json
import re
import symtable
import threading
import warnings
from itertools import islice
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from cwm.llm.client import NoCodeError

MAX_JSON_STARTS = 500  # brackets in prose at which to look for JSON
MAX_BLOCKS = 50

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("inline")
_THOUGHT = re.compile(r"\s*(?:<(?:think|thinking|thought|reasoning)>|\[THINK\])")
# Before a quotation mark, a tag is only mentioned.
_END_OF_THOUGHT = re.compile(
    r"(?:</(?:think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final<\|message\|>)"
    r"""(?!["']|`(?!``))"""
)
_LATE_FENCE = re.compile(r"(?<=[^`])```(?:python3?|py|json)\s*$|(?<=: )```\s*$", re.IGNORECASE)
_DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
_CALL = re.compile(r"\b(\w+)\(")
_WARNINGS = threading.Lock()  # their filters belong to the whole process


def extract_code(text: str) -> str:
    """The Python file in a reply: the last whole one, so not a draft, a snippet or an example."""
    text = without_reasoning(text)
    if _is_program(text):  # a chat's copy button drops the fence
        return text.strip() + "\n"
    blocks = _blocks(text, {"python", "python3", "py"}) or _blocks(text, {""})
    if not blocks:
        raise NoCodeError("The reply has no code. It must hold one fenced Python block.")
    return _whole_files(blocks)[-1].rstrip() + "\n"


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
    """Open models served raw begin with their thoughts. The opening tag may be in the prompt."""
    *thoughts, answer = _END_OF_THOUGHT.split(text)
    return "" if not thoughts and _THOUGHT.match(text) else answer


def _whole_files(blocks: list[str]) -> list[str]:
    """Those that are neither a snippet of another block nor an example of its use."""
    defined = {block: set(_DEFINITION.findall(block)) for block in blocks}
    called = {block: set(_CALL.findall(block)) for block in blocks}

    def uses(user: str, file: str) -> bool:
        return bool(called[user] & defined[file]) and not defined[user] & defined[file]

    files = [
        block
        for block in blocks
        if defined[block] and not any(uses(block, other) for other in defined)
    ] or blocks
    longest = max(files, key=len)
    names = defined[longest]
    return [
        block
        for block in files
        if (names and defined[block] >= names)
        or (2 * len(block) >= len(longest) and 2 * len(defined[block]) >= len(names))
    ]


def _blocks(text: str, languages: set[str]) -> list[str]:
    blocks = [
        _content(token)
        for token in _fences(text)
        if re.split(r"\W", token.info.strip().lower())[0] in languages
    ]
    return [block for block in blocks if block.strip()][-MAX_BLOCKS:]


def _fences(text: str) -> list[Token]:
    """Markdown's, and those that open at the end of a line of prose."""
    lines = re.split(r"\r\n?|\n", text)
    for _ in range(MAX_BLOCKS):
        fences = [token for token in _MARKDOWN.parse("\n".join(lines)) if token.type == "fence"]
        fenced = {number for token in fences for number in range(*token.map or (0, 0))}
        for number, line in enumerate(lines):
            if number not in fenced and (late := _LATE_FENCE.search(line)):
                lines[number : number + 1] = [line[: late.start()], late[0]]
                break
        else:
            break
    return fences


def _content(fence: Token) -> str:
    """Markdown misses a closing fence that shares its line with code or prose."""
    start, end = fence.map or (0, 0)
    closed = end - start > len(fence.content.removesuffix("\n").split("\n")) + 1
    return fence.content if closed else fence.content.partition(fence.markup)[0]


def _is_program(text: str) -> bool:
    # Not `ast.parse`, which can raise SystemError while another thread is in it.
    try:
        with _WARNINGS, warnings.catch_warnings(action="ignore"):
            names = symtable.symtable(text.strip(), "reply", "exec").get_identifiers()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(name in names for name in re.findall(r"^def (\w+)", text.strip(), re.MULTILINE))
