"""`cwm extend`: write the optional parts that a game lacks."""

from pathlib import Path
from typing import Annotated

import typer

from cwm.cli.console import GameArgument, JsonOption, MaxCostOption, SeedOption
from cwm.cli.synthesis.flags import (
    ConversationOption,
    FasterOption,
    LlmOption,
    MaxCallsOption,
    UrlOption,
    ValuesOption,
)
from cwm.cli.synthesis.progress import live_progress
from cwm.cli.synthesis.report import report
from cwm.game.store import load_pack
from cwm.llm.providers import open_llm
from cwm.synthesis.choices import Choices
from cwm.synthesis.extend import extend


def command(
    game: GameArgument,
    llm: LlmOption = None,
    part: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Write this anew: kernel, inference, features, value or board. Repeatable.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an extended copy here instead.")
    ] = None,
    max_calls: MaxCallsOption = Choices.max_calls,
    max_cost: MaxCostOption = None,
    faster: FasterOption = 0,
    values: ValuesOption = Choices.values,
    conversation: ConversationOption = False,
    url: UrlOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Have an LLM write the optional parts that a game lacks, or the named ones anew.

    The model and the rules stay as they are, and a part gives way only to one that passes its
    tests. The same command resumes an interrupted run without paying again.
    """
    load_pack(game)  # refuse an unknown game before a missing key
    with live_progress(max_calls, as_json=as_json) as on_progress:
        result = extend(
            game,
            llm=open_llm(llm, url=url),
            parts=part or (),
            out=out,
            on_progress=on_progress,
            max_calls=max_calls,
            max_cost=max_cost,
            faster=faster,
            values=values,
            conversation=conversation,
            seed=seed,
        )
    report(result, max_calls=max_calls, as_json=as_json)
