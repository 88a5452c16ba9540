"""`open_game`: positions to step through, search and resample."""

import itertools
import logging
import math
import os
import threading
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Self

from cwm.errors import InputError, ModelError
from cwm.game.contract import CHANCE, TERMINAL, View
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.store import load_pack
from cwm.library.position import Position, checked_seat
from cwm.library.worlds import Worlds
from cwm.runtime.node import Node
from cwm.runtime.searcher import Searcher
from cwm.runtime.stepper import Stepper
from cwm.worker.calls.search import SearchOptions

MAX_SECONDS = 86_400
MAX_SIMULATIONS = 1_000_000_000
MAX_WORLDS = 100_000
SLOW_START = 5.0  # seconds, after which the wait is explained


@dataclass(frozen=True)
class Evaluation:
    action: str
    value: float  # the rewards that the mover can still expect after choosing it
    visits: int


def open_game(game: Pack | str | Path) -> "Game":
    """A game's model, running in a confined worker until the game is closed."""
    return Game(pack_of(game))


def pack_of(game: "Game | Pack | str | Path") -> Pack:
    if isinstance(game, Game):
        return game.pack
    if not isinstance(game, Pack | str | os.PathLike):
        raise InputError(f"{repr(game)[:80]} is not a game. Give a name, a path or an opened game.")
    return game if isinstance(game, Pack) else load_pack(game)


class Game:
    """What `open_game` gives."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._stepper = Stepper(pack)
        self._worlds = Worlds(self._stepper)
        self._searcher: Searcher | None = None
        self._searches = itertools.count()
        self._lock = threading.Lock()

    @property
    def players(self) -> int:
        return self.pack.players

    def start(self) -> Position:
        """The first position, before any chance event."""
        self._stepper.require_open()
        return Position(self._stepper.root)

    def evaluate(
        self,
        position: Position,
        *,
        time: float | None = None,
        sims: int | None = None,
        seed: int = 0,
    ) -> list[Evaluation]:
        """The moves that a search tried, best first. It knows only what the mover has seen.

        It stops after `time` seconds or `sims` simulations, by default 1,000, or once the
        position is solved. Without `time`, the same seed gives the same result.
        """
        node = self._node_of(position)
        if node.player in (CHANCE, TERMINAL):
            why = "chance is to move" if node.player == CHANCE else "the game is over"
            raise InputError(f"There is no move to evaluate: {why}.")
        if time is not None and not (isinstance(time, Real) and 0 < time <= MAX_SECONDS):
            raise InputError(f"time must be a number of seconds above 0, up to {MAX_SECONDS:,}.")
        options = SearchOptions(
            simulations=None if sims is None else _whole("sims", sims, 1, MAX_SIMULATIONS),
            seconds=time and float(time),
            reuse=False,
            hurry=False,
        )
        with self._lock:
            if not self._searcher:
                self._searcher = Searcher(self.pack)
                _prepare(self._searcher, self.pack, options)
            result = self._searcher.search(
                _view(node),
                node.player,
                seed=_seed(seed),
                options=options,
                legal_actions=node.legal,
                game_id=str(next(self._searches)),
                decisions_left=node.decisions_left if self.pack.settings.turn_cap else None,
            )
        if result.fallback:
            raise ModelError(result.fallback)
        return [Evaluation(action, value, visits) for action, visits, value in result.moves]

    def sample_worlds(
        self, position: Position, seat: int, count: int = 1, *, seed: int = 0
    ) -> list[Position]:
        """`count` draws from the positions that `seat` cannot tell from this one."""
        node = self._node_of(position)
        seat, count = checked_seat(node, seat), _whole("count", count, 0, MAX_WORLDS)
        with self._lock:
            return list(map(Position, self._worlds.draw(node, seat, count, _seed(seed))))

    def close(self) -> None:
        """End the workers. Positions keep their attributes, but cannot be played on."""
        self._stepper.close()
        if self._searcher:
            self._searcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Game {self.pack.label!r}{', closed' * self._stepper.closed}>"

    def _node_of(self, position: Position) -> Node:
        self._stepper.require_open()
        if not isinstance(position, Position):
            raise InputError(f"{repr(position)[:80]} is not a position. Begin with start().")
        node = position._node
        if node.stepper is self._stepper:
            return node
        if node.stepper.pack.digest != self.pack.digest:
            raise InputError(f"The position is from another game: {node.stepper.pack.label}.")
        return self._stepper.follow(self._stepper.root, node.actions())


def _prepare(searcher: Searcher, pack: Pack, options: SearchOptions) -> None:
    notice = "%s: compiling the search, which is done once and can take a minute."
    timer = threading.Timer(SLOW_START, logging.getLogger("cwm").warning, (notice, pack.label))
    timer.start()
    try:
        searcher.prepare(options)
    finally:
        timer.cancel()


def _view(node: Node) -> View:
    """What the mover knows."""
    seat, hidden, view = node.player, node.stepper.pack.hidden, []
    action: str | None = None
    for earlier in reversed(node.line()):
        known = earlier.player == seat or not hidden
        view.append((earlier.observations(earlier.depth)[seat], action if known else None))
        action = earlier.action
    return view[::-1]


def _whole(name: str, value: int, lowest: float, highest: float) -> int:
    if not isinstance(value, Integral) or not lowest <= value <= highest:
        bounds = f" from {lowest:,} to {highest:,}" * math.isfinite(highest)
        raise InputError(f"{name} must be a whole number{bounds}.")
    return int(value)


def _seed(seed: int) -> int:
    return derive_seed(_whole("seed", seed, -math.inf, math.inf))
