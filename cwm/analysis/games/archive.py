"""The file that keeps an analysis's games, for `cwm replay` and for a run that goes on."""

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import filelock
import numpy as np
from pydantic import ValidationError

from cwm.analysis.games.orders import Trace
from cwm.errors import InputError
from cwm.game import cache
from cwm.game.contract import CHANCE
from cwm.game.files import file_stem
from cwm.game.pack import Pack
from cwm.game.records import Record, Usage

FORMAT = 2  # of the ids and the traces, and of how the games are played


class Move(NamedTuple):
    step: int  # among all the game's actions
    seat: int
    name: str
    menu: tuple[str, ...]  # the legal moves
    expected: float | None
    shortfalls: np.ndarray  # below the best move's value, by the menu: NaN if it is not known

    @property
    def stakes(self) -> float | None:
        """How far apart the search valued the best move and the worst."""
        return float(np.fmax.reduce(self.shortfalls)) if self.shortfalls.size else None


@dataclass(frozen=True, eq=False)
class Played:
    """What an analysis needs of a game. Only a traced one has actions and moves."""

    id: str
    seed: int
    returns: list[float]
    capped: bool
    usage: list[Usage]
    first_fallback: str | None
    actions: tuple[str, ...]
    moves: list[Move]
    halfway: list[float]  # what each seat had earned by then

    @property
    def opening(self) -> Move | None:
        """The game's first choice."""
        return next((move for move in self.moves if len(move.menu) > 1), None)


class Shelf:
    """The files of one variant, player and seed in a folder: one for each strength of search."""

    def __init__(self, folder: Path, pack: Pack, seed: int) -> None:
        key = cache.digest(FORMAT, pack.digest, str(pack.path and pack.path.resolve()), seed)
        self._folder, self._stem = folder, f"{file_stem(pack.label)[:80]}-{key[:8]}"

    def file(self, simulations: int) -> Path:
        return self._folder / f"{self._stem}-{simulations}.jsonl"

    def strengths(self) -> list[int]:
        ends = (path.stem.rpartition("-")[2] for path in self._folder.glob(f"{self._stem}-*.jsonl"))
        return [int(end) for end in ends if end.isdecimal()]


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.games: dict[str, Played] = {}
        self._size = 0  # up to the end of the last whole line

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Read what is there, and keep other runs out."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path.with_name(f".{self.path.stem}.lock"))
            acquired = lock.acquire(blocking=False)
        except filelock.Timeout as error:
            raise InputError(
                f"Another analysis is adding to {self.path}. Wait for it, or choose another --out."
            ) from error
        with acquired:
            if self.path.exists():
                self._read()
            yield

    def add(self, lines: list[str]) -> None:
        """Append records, in place of a torn last line."""
        if not lines:
            return
        with self.path.open("ab") as file:
            file.truncate(self._size)
            file.write("".join(lines).encode())
            file.flush()
            os.fsync(file.fileno())
        for line in lines:
            self._take(line.encode())

    def _read(self) -> None:
        with self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                try:
                    if line.endswith(b"\n"):
                        self._take(line)
                except (ValidationError, ValueError, LookupError, InputError) as error:
                    raise InputError(
                        f"{self.path}, line {number}: no game of this analysis. Delete that line"
                        " to have its game played again."
                    ) from error

    def _take(self, line: bytes) -> None:
        if line.strip():
            game = _played(Record.model_validate_json(line))
            self.games.setdefault(game.id, game)
        self._size += len(line)


def _played(record: Record) -> Played:
    extra = record.model_extra or {}
    actions: tuple[str, ...] = ()
    moves: list[Move] = []
    halfway = [0.0] * len(record.returns)
    if "playtest" in extra:
        trace = Trace.model_validate(extra["playtest"])
        actions = tuple(map(sys.intern, record.actions))
        menus = [tuple(map(sys.intern, menu)) for menu in trace.menus]
        deciders = [(n, s.player or 0) for n, s in enumerate(record.steps) if s.player != CHANCE]
        rows = zip(deciders, trace.offered, trace.expected, trace.shortfalls, strict=True)
        moves = [
            Move(n, seat, actions[n], menus[menu], expected, np.array(shortfalls, np.float32))
            for (n, seat), menu, expected, shortfalls in rows
        ]
        for step in record.steps[: len(actions) // 2]:
            halfway = [sum(pair) for pair in zip(halfway, step.rewards or (), strict=True)]
    return Played(
        id=record.id,
        seed=record.seed or 0,
        returns=record.returns,
        capped=bool(record.capped),
        usage=record.usage or [],
        first_fallback=extra.get("first_fallback", {}).get("reason"),
        actions=actions,
        moves=moves,
        halfway=halfway,
    )
