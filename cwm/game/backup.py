"""Games that were paid for are copied before their file is written anew."""

import itertools
import logging
import re
import shutil
from pathlib import Path

from cwm.game.calls import calls_file

_TOKENS_SPENT = re.compile(rb'"seconds": ?[^,]+, ?"tokens": ?[1-9]')


def set_aside(records: Path) -> None:
    """Make way for new games in `records`, so that no calls of the old ones stay beside it."""
    calls = calls_file(records)
    if (calls.is_file() and calls.stat().st_size) or _spent_tokens(records):
        stem = records.name.removesuffix(".jsonl")
        names = (records.with_name(f"{stem}.backup-{n}.jsonl") for n in itertools.count(1))
        backup = next(name for name in names if not (name.exists() or calls_file(name).exists()))
        if records.is_file():
            shutil.copyfile(records, backup)  # the new match may have it open already
        if calls.is_file():
            calls.replace(calls_file(backup))
        logging.getLogger("cwm").warning(
            "%s is begun afresh. Its earlier games called an LLM, so they are kept as %s.",
            *(records, backup.name),
        )


def _spent_tokens(records: Path) -> bool:
    if not records.is_file():
        return False
    with records.open("rb") as file:
        return any(map(_TOKENS_SPENT.search, file))
