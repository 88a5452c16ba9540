"""A pack's hidden-state sampler, in a worker that is shown views and nothing else."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from cwm.errors import ModelError
from cwm.game.contract import Position, View
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.position import checked_position
from cwm.runtime.program import Program
from cwm.validation.probes import worlds

HISTORY, STATE, GENERIC = "resample_history", "resample_state", "generic"


@dataclass(frozen=True)
class Point:
    """A moment of a game as one player knows it."""

    player: int
    view: View
    legal_actions: dict[int, list[str]]  # at the player's own turns, by index into the view
    to_move: bool = True


@dataclass(frozen=True)
class Worlds:
    """Weights of hidden worlds, told apart in two ways, each by its JSON."""

    by_observations: Counter[str]
    by_state: Counter[str]

    @classmethod
    def of(cls, rows: list[tuple[str, str, float]]) -> Self:
        self = cls(Counter(), Counter())
        for observations, state, weight in rows:
            self.by_observations.update({observations: weight})
            self.by_state.update({state: weight})
        return self


class Sampler:
    """Each call draws with a new seed. A fault in the pack's code raises `ModelError`."""

    def __init__(self, pack: Pack, *, seed: int) -> None:
        self._pack = pack
        self._seed = seed
        self._program: Program | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._program:
            self._program.close()

    @cached_property
    def methods(self) -> list[str]:
        """The functions of inference.py, or else the generic sampler."""
        if "inference.py" not in self._pack.files:
            return [GENERIC]
        found = self._worker().call(worlds.functions)
        if methods := [method for method in (HISTORY, STATE) if method in found]:
            return methods
        raise ModelError(f"inference.py must define {HISTORY} or {STATE}.")

    def histories(self, method: str, point: Point, count: int = 1) -> list[list[str]]:
        found: list[list[str]] = self._worker().call(
            worlds.histories,
            method=method,
            view=point.view,
            player=point.player,
            seed=self._next_seed(),
            count=count,
            to_move=point.to_move,
        )
        return found

    def state_position(self, point: Point) -> Position:
        return checked_position(
            *self._worker().call(
                worlds.state_position, view=point.view, player=point.player, seed=self._next_seed()
            )
        )

    def worlds(self, method: str, point: Point, count: int) -> Worlds:
        """`count` draws, or fewer from a slow sampler."""
        return Worlds.of(
            self._worker().call(
                worlds.sampled_worlds,
                method=method,
                view=point.view,
                player=point.player,
                seed=self._next_seed(),
                count=count,
            )
        )

    def posterior(self, point: Point) -> Worlds | None:
        """The exact posterior against uniformly random opponents, if it is small."""
        rows = self._worker().call(worlds.exact_worlds, view=point.view, player=point.player)
        return Worlds.of(rows) if rows else None

    def _worker(self) -> Program:
        if self._program is None:
            self._program = Program(self._pack.files, tools=[worlds], trusted=self._pack.bundled)
        return self._program

    def _next_seed(self) -> int:
        self._seed = derive_seed("sampler", self._seed)
        return self._seed
