"""Saved games and problem reports."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from cwm.cli.console import file_stem
from cwm.cli.play.game import Game
from cwm.errors import InputError
from cwm.game.files import read_text, user_path, write_atomic
from cwm.game.folders import user_games
from cwm.game.limits import MAX_RECORDS_BYTES
from cwm.game.records import Record, Step, write_records


class Saves:
    """Writes one sitting's files, and never over a file that the sitting did not start from."""

    def __init__(self, game: Game, resumed: Path | None) -> None:
        self._game = game
        self._stem = file_stem(game.pack.name)
        self._own = [resumed] if resumed else []

    def save(self, name: str) -> Path:
        path = user_path(name.strip("'\"")) if name else self._default()
        with _writing(path):
            if path.exists() and not any(path.resolve() == own.resolve() for own in self._own):
                raise InputError(f"{path} already exists. Give another name: save FILE")
            write_records(path, [self._moves()])
        self._own.append(path)
        return path

    def autosave(self) -> Path | None:
        """Keep the latest game of each name, if the disk allows."""
        path = user_games().with_name("saved") / f"{self._stem}.jsonl"
        with contextlib.suppress(OSError):
            write_records(path, [self._moves()])
            return path
        return None

    def report(self, problem: str) -> Path:
        pack = self._game.pack
        path = Path(f"{self._stem}-reports.jsonl")
        if pack.path and not pack.bundled:
            path = pack.path / "reports.jsonl"
        record = self._game.record(problem=problem).model_copy(update={"unfinished": True})
        with _writing(path):
            earlier = read_text(path, limit=MAX_RECORDS_BYTES).strip() if path.exists() else ""
            write_atomic(path, f"{earlier}\n{record.to_line()}".lstrip())
        return path

    def _moves(self) -> Record:
        record = self._game.record()
        steps = [Step(action=step.action, player=step.player) for step in record.steps]
        return record.model_copy(update={"steps": steps, "final_observations": None})

    def _default(self) -> Path:
        if self._own:
            return self._own[-1]
        paths = (Path(f"{self._stem}-{n}.jsonl") for n in itertools.count(1))
        return next(path for path in paths if not path.exists())


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    """A file that cannot be written must not end the game."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
