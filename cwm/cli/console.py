"""The terminal, and the arguments that several commands share."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console, RenderableType
from rich.text import Text

from cwm.report.text import plain as plain

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="A name from `cwm games`, or the folder of a game pack. Options follow a colon:"
        " GAME:key=value,key=value.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object instead.")]
RecordsArgument = Annotated[Path, typer.Argument(metavar="FILE", help="Records, or a saved game.")]
NumberOption = Annotated[
    int, typer.Option("--number", "-n", metavar="N", min=1, help="Which game of the file.")
]
IdOption = Annotated[
    str | None, typer.Option("--id", metavar="ID", help="Choose the game by its id instead.")
]
MaxCostOption = Annotated[
    float | None,
    typer.Option(metavar="DOLLARS", help="Stop once LLM calls have cost this, to resume later."),
]
RefereeOption = Annotated[
    str | None,
    typer.Option(
        "--referee", metavar="R", help="openspiel:NAME or a Python file. Default: the pack's own."
    ),
]
SeedOption = Annotated[int, typer.Option("--seed", help="The same seed repeats the run.")]


def share(value: float) -> str:
    """Rounded down, so that only a perfect score reads as 1."""
    return f"{math.floor(value * 10_000 + 1e-9) / 10_000:.4f}"


def print_trimmed(layout: RenderableType) -> None:
    """Print a table or a page without the spaces that fill its lines."""
    for segments in out.render_lines(layout, pad=False):
        line = Text.assemble(*((part.text, part.style or "") for part in segments))
        line.rstrip()
        out.print(line, soft_wrap=True)


def print_json(data: object) -> None:
    out.file.write(json.dumps(data, indent=2) + "\n")
    out.file.flush()
