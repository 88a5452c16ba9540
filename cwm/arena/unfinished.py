"""A match with an `llm:` player goes on where it stopped, since its games were paid for.

A mark lies beside its records from the first call until the last game.
"""

from collections.abc import Callable
from pathlib import Path

from cwm.arena.tables.ledger import Ledger, setup_of
from cwm.arena.tables.schedule import Pairing
from cwm.game.backup import set_aside
from cwm.game.files import write_atomic
from cwm.game.records import read_records


def open_ledger(
    pairing: Pairing, records: Path | None, max_cost: float | None, make_way: Callable[[], None]
) -> tuple[Ledger, list[str]]:
    """The match's ledger, and the records that an unfinished run of it has left."""
    if records is None:
        return Ledger([pairing], None, max_cost), []
    mark, setup = _mark(records), setup_of(pairing)
    resumes = mark.is_file() and mark.read_bytes() == setup.encode() and records.is_file()

    def begin() -> None:
        make_way()
        write_atomic(mark, setup)

    ledger = Ledger([pairing], records, max_cost, resumes=resumes, on_first_call=begin)
    games = read_records(records) if ledger.calls and records.stat().st_size else []
    ids = {pairing.game_id(number) for number in range(pairing.games)} if games else set()
    return ledger, [game.to_line() for game in games if game.id in ids]


def clear(records: Path | None) -> None:
    """Make way for a new match, at its first call or its first game."""
    if records:
        set_aside(records)
        records.write_bytes(b"")
        finish(records)


def finish(records: Path | None) -> None:
    if records:
        _mark(records).unlink(missing_ok=True)


def _mark(records: Path) -> Path:
    return records.with_name(f".{records.name}.unfinished")
