"""A pack's hidden-state sampler, in a worker that is shown views and nothing else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Position, View, shared_prefix
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.position import checked_position
from cwm.runtime.program import GARBLED, Program
from cwm.worker.calls.engine import Offers
from cwm.worker.calls.probes import DrawHistories, DrawState, DrawWorlds, ExactWorlds, WorldRow
from cwm.worker.calls.search import News

HISTORY, STATE, GENERIC = "resample_history", "resample_state", "generic"
_LIST = TypeAdapter(list[Any])


@dataclass(frozen=True)
class Point:
    """A moment of a game as one player knows it."""

    player: int
    view: View
    legal_actions: dict[int, list[str]]  # at the player's own turns, by index into the view
    to_move: bool = True


@dataclass(frozen=True)
class Tally:
    """Weights of hidden worlds, told apart in two ways, each by its JSON."""

    by_observations: Counter[str]
    by_state: Counter[str]

    @classmethod
    def of(cls, rows: Sequence[WorldRow]) -> Self:
        self = cls(Counter(), Counter())
        for observations, state, weight in rows:
            try:
                _LIST.validate_json(observations)
            except ValidationError as error:
                raise ModelError(GARBLED) from error
            if weight < 0:
                raise ModelError(GARBLED)
            self.by_observations.update({observations: weight})
            self.by_state.update({state: weight})
        return self


class Draws:
    """Each call draws with a new seed. A fault in the pack's code raises `ModelError`."""

    def __init__(self, pack: Pack, *, seed: int) -> None:
        self._pack = pack
        self._seed = seed
        self._view: View = []  # the last one that the worker was given
        self._program = Program(pack.code(Part.MODEL, Part.INFERENCE), [Offers, DrawWorlds])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._program.close()

    @cached_property
    def methods(self) -> list[str]:
        """The functions of inference.py, or else the generic sampler."""
        if Part.INFERENCE not in self._pack.parts:
            return [GENERIC]
        found = self._program.ask(Offers(Part.INFERENCE, [HISTORY, STATE]))
        if methods := [method for method in (HISTORY, STATE) if method in found]:
            return methods
        raise ModelError(f"inference.py must define {HISTORY} or {STATE}.")

    def histories(self, method: str, point: Point, count: int = 1) -> list[list[str]]:
        return self._program.ask(DrawHistories(*self._asked(point), method, count, point.to_move))

    def state_position(self, point: Point) -> Position:
        return checked_position(*self._program.ask(DrawState(*self._asked(point))))

    def worlds(self, method: str, point: Point, count: int) -> Tally:
        """`count` draws, or fewer from a slow sampler."""
        rows = self._program.ask(DrawWorlds(*self._asked(point), method, count))
        if not 1 <= sum(draws for *_, draws in rows) <= count:
            raise ModelError(f"{method} did not give the worlds that it was asked for")
        return Tally.of(rows)

    def posterior(self, point: Point) -> Tally | None:
        """The exact posterior against uniformly random opponents, if it is small."""
        rows = self._program.ask(ExactWorlds(self._news(point), 0))
        return Tally.of(rows) if any(weight for *_, weight in rows) else None

    def _asked(self, point: Point) -> tuple[News, int]:
        self._seed = derive_seed("sampler", self._seed)
        return self._news(point), self._seed

    def _news(self, point: Point) -> News:
        keep = shared_prefix(self._view, point.view) if self._program.running else 0
        self._view = point.view
        return News(point.player, keep, point.view[keep:])
