"""Prompts, from the Jinja templates of `cwm.prompts`."""

import functools
import re
from importlib import resources
from typing import Any

import jinja2

from cwm.game.settings import spell


def fenced(text: object, language: str = "") -> str:
    """`text` as a Markdown code block that nothing in it can close."""
    body = str(text).strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}{language}\n{body}\n{fence}"


def render(name: str, /, **values: Any) -> str:
    """Fill in `prompts/NAME.md.j2`."""
    return _environment().get_template(f"{name}.md.j2").render(values).strip() + "\n"


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(str(resources.files("cwm.prompts"))),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["fenced"] = fenced
    environment.filters["spell"] = spell
    return environment
