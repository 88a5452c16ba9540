"""`records.jsonl`: a tournament's append-only log, from which all else is derived."""

import codecs
import logging
import os
from pathlib import Path

from pydantic import ValidationError

from cwm.arena.scoring.tally import Scored, Tally
from cwm.arena.tables.schedule import Played
from cwm.errors import InputError
from cwm.game.records import Record, parse_record

logger = logging.getLogger("cwm")


class Log:
    """Reads what is there, one line at a time, and keeps only the totals."""

    def __init__(self, path: Path, tally: Tally) -> None:
        self.path = path
        self.played = Played()
        self.tally = tally
        self._size = 0  # up to the end of the last whole line
        if path.exists():
            self._read()

    def append(self, lines: list[str]) -> None:
        """Put the lines on the disk, all or none, in place of a torn last line."""
        data = "".join(lines).encode()
        try:
            with self.path.open("ab") as file:
                file.truncate(self._size)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            if self.path.is_file():
                os.truncate(self.path, self._size)
            raise InputError(
                f"Cannot write {self.path}: {error.strerror}. The games so far are safe,"
                " and the same command resumes."
            ) from error
        self._size += len(data)
        for line in lines:
            self._count(Scored.model_validate_json(line))

    def _read(self) -> None:
        with self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if not line.endswith(b"\n"):
                    logger.warning("The last line of %s is torn, and does not count.", self.path)
                    return
                self._size += len(line)
                if text := line.removeprefix(codecs.BOM_UTF8).strip():
                    self._read_line(text, number)

    def _read_line(self, line: bytes, number: int) -> None:
        remedy = "Delete that line to have its game played again."
        try:
            try:
                record: Record = Scored.model_validate_json(line)
            except ValidationError:  # The slower reader words the mistake.
                record = parse_record(line, f"{self.path}, line {number}")
            self._count(record)
        except InputError as error:
            raise InputError(f"{error} {remedy}") from error
        except (ValueError, IndexError, OverflowError) as error:
            raise InputError(f"{self.path}, line {number}: no tournament game. {remedy}") from error

    def _count(self, record: Record) -> None:
        if self.played.add(record.id):
            self.tally.add(record)
