"""`cwm new`: make a playable game from its rules."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from cwm.cli.console import JsonOption, SeedOption, err, plain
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
from cwm.cli.train.display import live_training
from cwm.errors import CwmError
from cwm.game.files import user_path
from cwm.game.network import network_problem
from cwm.game.pack import Pack
from cwm.llm.providers import open_llm
from cwm.synthesis.choices import Choices
from cwm.synthesis.new import synthesize
from cwm.synthesis.sources import MAX_FILE_BYTES, read_sources, sources_from
from cwm.training.train import Training, check_seconds, lacking_parts, train

TRAINING_SECONDS = 60.0


def command(
    rules: Annotated[
        str,
        typer.Argument(
            metavar="RULES", help="A Markdown, text or PDF file, or - for standard input."
        ),
    ],
    llm: LlmOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The pack's folder. Default: among your own games."),
    ] = None,
    referee: Annotated[
        str | None,
        typer.Option(metavar="R", help="The true game: openspiel:NAME or a Python file."),
    ] = None,
    records: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Recorded games to learn from.")
    ] = None,
    closed_deck: Annotated[
        bool, typer.Option("--closed-deck", help="Learn from one player's view of each game.")
    ] = False,
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Default: from the folder or the rules.")
    ] = None,
    description: Annotated[
        str | None, typer.Option(metavar="TEXT", help="One line for `cwm games`.")
    ] = None,
    max_calls: MaxCallsOption = Choices.max_calls,
    samples: Annotated[
        int, typer.Option(metavar="N", help="Write N models, and drop bad ones by cross-play.")
    ] = Choices.samples,
    faster: FasterOption = Choices.faster,
    values: ValuesOption = Choices.values,
    seconds: Annotated[
        float,
        typer.Option("--train", metavar="SECONDS", help="Self-play at the end. 0 skips it."),
    ] = TRAINING_SECONDS,
    conversation: ConversationOption = False,
    url: UrlOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Make a playable game from its rules.

    An LLM writes the game as code, and repairs it until its tests pass. Every reply is saved, so
    the same command resumes an interrupted run without paying again.
    """
    if seconds:
        check_seconds(seconds, "--train")
    source: str | Path
    if rules == "-":
        source = sources_from(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input").text
    else:
        source = user_path(rules)
        read_sources([source])  # refuse unusable rules before a missing key
    with live_progress(max_calls, as_json=as_json) as on_progress:
        result = synthesize(
            source,
            llm=open_llm(llm, url=url),
            out=out,
            referee=referee,
            records=records or (),
            name=name,
            description=description,
            on_progress=on_progress,
            closed_deck=closed_deck,
            max_calls=max_calls,
            samples=samples,
            faster=faster,
            values=values,
            conversation=conversation,
            seed=seed,
        )
    trainable = seconds and result.ok and result.installed and not lacking_parts(result.pack)
    training = _train(result.pack, seconds, seed) if trainable else None
    report(result, max_calls=max_calls, as_json=as_json, training=training)


def _train(pack: Pack, seconds: float, seed: int) -> Training | None:
    """The pack is playable already, so neither Ctrl-C nor a failure here loses it."""
    if pack.network and not network_problem(pack):
        return None  # an earlier run of this command has trained it
    saved = f"The game is playable, in {pack.path}. Training follows, and Ctrl-C skips it."
    err.print(plain(saved), soft_wrap=True)
    try:
        with live_training(seconds) as say:
            return train(pack, seconds=seconds, seed=seed, against_rollouts=True, on_progress=say)
    except (KeyboardInterrupt, CwmError, OSError) as error:
        logging.getLogger("cwm").warning("The game is not trained. %s", error)
        return None
