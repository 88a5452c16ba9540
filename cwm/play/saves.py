"""Saved games and problem reports."""

import contextlib
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cwm.errors import InputError
from cwm.game.calls import calls_file
from cwm.game.contract import Position
from cwm.game.files import file_stem, read_text, user_path, write_atomic
from cwm.game.folders import user_games
from cwm.game.limits import MAX_RECORDS_BYTES
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.records import Record, find_record, origin_of, variant_played
from cwm.play.loop import Game


@dataclass(frozen=True)
class Saved:
    path: Path
    record: Record
    pack: Pack  # with the options that the game was played with


def open_saved(path: Path, pack: Pack, *, forgiving: bool = False) -> Saved:
    """With `forgiving`, a game that was forfeited goes on from before the forfeit."""
    record, count = find_record(path)
    if count > 1:
        raise InputError(f"{path} holds {count:,} games, and a saved game is just one.")
    if record.game != pack.name:
        raise InputError(f"{path} is a game of {record.game[:100]}, not of {pack.name}.")
    if forgiving:
        record = record.model_copy(update={"forfeit": None})
    return Saved(path, record, variant_played(pack, record))


class Saves:
    """Writes one session's files, and never over a file that the session did not start from."""

    def __init__(self, game: Game, agents: list[str], resumed: Saved | None) -> None:
        self._game = game
        self._agents = agents
        self._stem = file_stem(game.pack.label)
        self._own = [resumed.path] if resumed else []
        self._steps: list[str] = []  # each action as JSON, written once
        self._reached: list[Position] = []  # the position after each of those
        self.autosave_path = user_games().with_name("saved") / f"{self._stem}.jsonl"
        self.begun = False  # an autosave has been tried
        self.kept: Path | None = None  # the autosave, while it alone holds an unfinished game
        self.failures = 0  # of autosaves
        self.failure: str | None = None  # why the autosave is behind the game, while it is

    def save(self, name: str = "") -> Path:
        path = user_path(name.strip("'\"")) if name else self._default()
        with _writing(path):
            if path.exists() and not any(path.resolve() == own.resolve() for own in self._own):
                raise InputError(f"{path} already exists. Give another name: save FILE")
            self._write(path)
        self._own.append(path)
        self.kept = self.failure = None
        return path

    def autosave(self) -> None:
        """Keep the latest game of each variant. A failure is counted, and the game goes on."""
        self.begun, self.kept = True, None
        try:
            with _writing(self.autosave_path):
                self._write(self.autosave_path)
        except InputError as error:
            self.failures, self.failure = self.failures + 1, str(error)
        else:
            self.kept, self.failure = None if self._game.line.over else self.autosave_path, None

    def report(self, problem: str) -> Path:
        """Note what is wrong in this position, for `cwm repair`."""
        game, pack = self._game, self._game.pack
        path = Path(f"{file_stem(pack.name)}-reports.jsonl")
        if pack.path and not pack.bundled:
            path = pack.path / "reports.jsonl"
        record = Record.of(
            f"play-{derive_seed(game.seed, game.line.actions):016x}",
            pack.name,
            game.line.actions,
            game.line.positions,
            agents=self._agents,
            seed=game.seed,
            problem=problem,
            **origin_of(pack),
        ).model_copy(update={"unfinished": True})
        with _writing(path):
            earlier = read_text(path, limit=MAX_RECORDS_BYTES).strip() if path.exists() else ""
            write_atomic(path, f"{earlier}\n{record.to_line()}".lstrip())
        return path

    def _write(self, path: Path) -> None:
        """The game, and beside it what LLM players were asked and said."""
        game_id = f"play-{derive_seed(self._game.seed, len(self._game.line.actions)):016x}"
        write_atomic(path, self._moves(game_id))
        if calls := [call.model_copy(update={"id": game_id}) for call in self._game.calls]:
            write_atomic(calls_file(path), "".join(f"{c.model_dump_json()}\n" for c in calls))

    def _moves(self, game_id: str) -> str:
        """The record of a saved game: its moves, seats and seed."""
        game, line = self._game, self._game.line
        usage = [spent.shown() for spent in game.spent]
        notable = any(u.fallbacks or u.mismatches or u.notes or u.bill for u in usage)
        record = Record(
            format=1,
            id=game_id,
            game=game.pack.name,
            returns=game.record().returns if game.forfeit else line.earned,
            steps=[],
            unfinished=None if game.over else True,
            forfeit=game.forfeit,
            capped=line.capped or None,
            agents=self._agents,
            seed=game.seed,
            usage=usage if notable else None,
            **origin_of(game.pack),
        )
        return record.to_line().replace('"steps":[]', f'"steps":[{self._steps_so_far()}]', 1)

    def _steps_so_far(self) -> str:
        """Only new actions are encoded, since this runs at every move of a game of any length."""
        line = self._game.line
        keep = line.shared_with(self._reached)
        del self._steps[max(0, keep - 1) :], self._reached[keep:]
        self._reached += line.positions[keep:]
        for index in range(len(self._steps), len(line.actions)):
            step = {"action": line.actions[index], "player": line.positions[index].player}
            self._steps.append(json.dumps(step, separators=(",", ":")))
        return ",".join(self._steps)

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
