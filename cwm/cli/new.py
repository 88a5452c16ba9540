"""`cwm new`: make a playable game from its rules."""

import logging
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cwm.cli.console import JsonOption, MaxCostOption, SeedOption, err, plain
from cwm.cli.synthesis.author import ask_author, at_terminal, show_reading
from cwm.cli.synthesis.flags import (
    ConversationOption,
    FasterOption,
    LlmOption,
    MaxCallsOption,
    UrlOption,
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
from cwm.synthesis.new import Order, make_pack, read_given
from cwm.synthesis.rules.study import Author
from cwm.synthesis.sources import MAX_FILE_BYTES
from cwm.training.train import Training, check_seconds, lacking_parts, train

TRAINING_SECONDS = 60.0


def command(
    rules: Annotated[
        str,
        typer.Argument(
            metavar="RULES",
            help="A Markdown, text, PDF, DOCX, HTML or RTF file, or - for standard input.",
        ),
    ],
    more: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[MORE]...", help="Further files: errata, CSV or XLSX card lists, pictures."
        ),
    ] = None,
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
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of the text files, such as koi8-r.")
    ] = None,
    unattended: Annotated[
        bool, typer.Option("--unattended", help="Ask nothing, and put the questions in a file.")
    ] = False,
    guess: Annotated[
        bool, typer.Option("--guess", help="Go on with made-up data where the files lack some.")
    ] = False,
    max_calls: MaxCallsOption = Choices.max_calls,
    max_cost: MaxCostOption = None,
    samples: Annotated[
        int, typer.Option(metavar="N", help="Write N models, and drop bad ones by cross-play.")
    ] = Choices.samples,
    faster: FasterOption = Choices.faster,
    values: Annotated[
        int | None,
        typer.Option(metavar="N", help="Value functions to try. Default: 3, or none if it trains."),
    ] = None,
    seconds: Annotated[
        float,
        typer.Option("--train", metavar="SECONDS", help="Self-play at the end. 0 skips it."),
    ] = TRAINING_SECONDS,
    board: Annotated[
        bool, typer.Option("--board/--no-board", help="Write a board for the browser.")
    ] = True,
    conversation: ConversationOption = False,
    url: UrlOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Make a playable game from its rules.

    An LLM reads the files and asks about what they lack. It then writes the game as code, and
    repairs it until its tests pass. Every reply is saved, so the same command resumes an
    interrupted run without paying again.
    """
    if seconds:
        check_seconds(seconds, "--train")
    source = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if rules == "-" else user_path(rules)
    given = read_given(source, [user_path(path) for path in more or ()], encoding)
    choices = Choices(
        closed_deck=closed_deck,
        max_calls=max_calls,
        max_cost=max_cost,
        samples=samples,
        faster=faster,
        values=Choices.values if values is None else values,
        training_follows=bool(seconds) and values is None,
        board=board,
        conversation=conversation,
        guess=guess,
        seed=seed,
    )
    order = Order(out, referee, records or (), name, description, choices)
    with live_progress(max_calls, as_json=as_json) as progress:
        attended = not (unattended or as_json or rules == "-") and at_terminal()
        author = Author(show_reading, partial(ask_author, progress) if attended else None)
        result = make_pack(given, order, open_llm(llm, url=url), author, progress)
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
