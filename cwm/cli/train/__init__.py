"""`cwm train`: learn a game by self-play."""

from pathlib import Path
from typing import Annotated

import typer

from cwm.cli.console import GameArgument, JsonOption, err, out, plain, print_json
from cwm.cli.synthesis.flags import UrlOption
from cwm.cli.synthesis.progress import live_progress
from cwm.cli.train.display import describe, live_training, training_json
from cwm.errors import InputError, ModelError
from cwm.game.files import user_path
from cwm.game.network import training_digest
from cwm.game.pack import Pack
from cwm.game.store import SETTINGS_FILE, load_pack, split_options
from cwm.llm.providers import open_llm
from cwm.runtime.cores import MAX_THREADS
from cwm.synthesis.asking.refine import headline
from cwm.synthesis.choices import Choices
from cwm.synthesis.extend import prepare_for_training
from cwm.synthesis.output import folder_for
from cwm.training.train import DEFAULT_SECONDS, check_seconds, lacking_parts, train


def command(
    game: GameArgument,
    seconds: Annotated[
        float,
        typer.Option(metavar="N", help="The time for learning. A test match then adds up to 25%."),
    ] = DEFAULT_SECONDS,
    folder: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Train a copy here. A bundled game needs it."),
    ] = None,
    llm: Annotated[
        str | None,
        typer.Option(
            "--llm",
            metavar="LLM",
            help="Who writes the kernel and the features, if they are missing.",
        ),
    ] = None,
    url: UrlOption = None,
    threads: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_THREADS, help="Default: one for each core."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="S", help="For the first weights and the games.")
    ] = 0,
    as_json: JsonOption = False,
) -> None:
    """Learn a game by self-play, and keep the network if it makes the player stronger.

    A run goes on from the pack's network, or from where an interrupted one stopped.
    """
    check_seconds(seconds, "--seconds")
    chosen = load_pack(game).changed
    pack = _trainable(split_options(game)[0], folder, llm, url, seed).with_options(chosen)
    with live_training(seconds) as on_progress:
        result = train(pack, seconds=seconds, seed=seed, threads=threads, on_progress=on_progress)
    if as_json:
        print_json(training_json(result))
    lines = [pack.label, *describe(result)]
    if not result.kept:
        lines += ["", "The player stays as it was. The same command trains this network further."]
    (err if as_json else out).print(plain("\n".join(lines)), soft_wrap=True)


def _trainable(
    game: str | Path, folder: Path | None, llm: str | None, url: str | None, seed: int
) -> Pack:
    """The pack in the folder where it will be trained, with a kernel and features."""
    pack = load_pack(game)
    folder_for(game, pack, folder, "train")
    if folder and (user_path(folder) / SETTINGS_FILE).is_file():
        copy = load_pack(folder)
        if not lacking_parts(copy) and _same_code(copy, pack):
            return copy  # made by an earlier run, whose training goes on
    if lacking := lacking_parts(pack):
        if llm is None:
            files = " and ".join(part.file for part in lacking)
            raise InputError(f"Training needs {files}. Add --llm LLM to have that written.")
    elif folder is None:
        return pack
    with live_progress(Choices.max_calls, as_json=False) as on_progress:
        writer = open_llm(llm, url=url) if lacking else None
        result = prepare_for_training(
            game, llm=writer, out=folder, on_progress=on_progress, seed=seed
        )
    for part, reason in result.missed.items():
        if part in lacking:
            raise ModelError(f"No {part.file} passed, so there is no training: {headline(reason)}")
    return result.pack


def _same_code(copy: Pack, source: Pack) -> bool:
    added = lacking_parts(source)
    return training_digest(copy.without(*added)) == training_digest(source)
