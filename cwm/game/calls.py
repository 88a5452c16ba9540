"""What `llm:` players were asked and what they said, in a file beside the records."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from cwm.game.bill import Bill
from cwm.game.files import parse
from cwm.game.records import CALLS_SUFFIX, Record


class Call(BaseModel):
    """One try at a move."""

    format: Literal[1] = 1
    id: str = ""  # of the game
    step: int = 0  # indexes the record's steps
    seat: int = 0
    llm: str
    prompt: str  # for a further try, only what was added
    reasoning: str = ""
    reply: str
    problem: str | None = None  # why no move came of it
    bill: Bill


class Adjourned(BaseModel):
    """A game that stopped for want of money or of a provider, to go on from there."""

    format: Literal[1] = 1
    setup: str  # a digest of the game, the players and the conditions
    adjourned: Record


def calls_file(records: Path) -> Path:
    return records.with_name(records.name.removesuffix(".jsonl") + CALLS_SUFFIX)


def read_entries(path: Path) -> Iterator[Call | Adjourned]:
    if not path.is_file():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            source = f"{path}, line {number}"
            try:
                data = dict(json.loads(line)) if line.strip() else None
            except (ValueError, TypeError, RecursionError):
                logging.getLogger("cwm").warning("%s is damaged, and is left out.", source)
                continue
            if data:
                yield (
                    parse(Adjourned, data, source)
                    if "adjourned" in data
                    else parse(Call, data, source)
                )


def adjourned_games(records: Path) -> list[Record]:
    """Each game that was stopped, as it stood the last time."""
    entries = read_entries(calls_file(records))
    return list({e.adjourned.id: e.adjourned for e in entries if isinstance(e, Adjourned)}.values())


def calls_by_step(records: Path, record: Record) -> dict[int, list[Call]]:
    """The calls behind one game. Of a game that was begun again, those of its last playing."""
    calls: list[Call] = []
    for entry in read_entries(calls_file(records)):
        if isinstance(entry, Call) and entry.id == record.id:
            while calls and (calls[-1].step, calls[-1].problem is None) > (entry.step, False):
                calls.pop()
            calls.append(entry)
    steps: dict[int, list[Call]] = {}
    for call in calls:
        steps.setdefault(call.step, []).append(call)
    return steps
