"""`cwm repair`: correct a game from edited rules, reports or true games."""

from pathlib import Path
from typing import Annotated

import typer

from cwm.cli.console import GameArgument, JsonOption, MaxCostOption, RefereeOption, SeedOption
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
from cwm.synthesis.repair import repair


def command(
    game: GameArgument,
    llm: LlmOption = None,
    problem: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORDS", help="What is wrong, or an answer to a question. Repeatable."
        ),
    ] = None,
    records: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="True games, a match log, or reports from cwm play."),
    ] = None,
    referee: RefereeOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a repaired copy here instead.")
    ] = None,
    max_calls: MaxCallsOption = Choices.max_calls,
    max_cost: MaxCostOption = None,
    faster: FasterOption = 0,
    values: ValuesOption = 0,
    conversation: ConversationOption = False,
    url: UrlOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Correct a game after you edit its rules.md, or from reports and true games.

    Problems that you reported inside `cwm play` are picked up too. The pack is replaced only by
    one that passes its tests.
    """
    load_pack(game)  # refuse an unknown game before a missing key
    with live_progress(max_calls, as_json=as_json) as on_progress:
        result = repair(
            game,
            llm=open_llm(llm, url=url),
            problems=problem or (),
            records=records,
            referee=referee,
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
