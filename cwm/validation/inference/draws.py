"""A pack's hidden-state sampler, in a worker that is shown views and nothing else."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, NonNegativeFloat, PositiveInt, TypeAdapter

from cwm.errors import ModelError
from cwm.game.contract import Position, View
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.position import checked_position
from cwm.runtime.untyped import Program
from cwm.validation.replies import checked
from cwm.worker.probes import draws as worlds

HISTORY, STATE, GENERIC = "resample_history", "resample_state", "generic"
_LIST = TypeAdapter(list[Any])


def _json_list(text: str) -> str:
    _LIST.validate_json(text)
    return text


_Observations = Annotated[str, AfterValidator(_json_list)]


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
    def of(cls, rows: Sequence[tuple[str, str, float]]) -> Self:
        self = cls(Counter(), Counter())
        for observations, state, weight in rows:
            self.by_observations.update({observations: weight})
            self.by_state.update({state: weight})
        return self


class Draws:
    """Each call draws with a new seed. A fault in the pack's code raises `ModelError`."""

    def __init__(self, pack: Pack, *, seed: int) -> None:
        self._pack = pack
        self._seed = seed
        self._program = Program(pack.files, tools=[worlds], trusted=pack.bundled)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._program.close()

    @cached_property
    def methods(self) -> list[str]:
        """The functions of inference.py, or else the generic sampler."""
        if "inference.py" not in self._pack.files:
            return [GENERIC]
        found = checked(list[str], self._program.call(worlds.functions))
        if methods := [method for method in (HISTORY, STATE) if method in found]:
            return methods
        raise ModelError(f"inference.py must define {HISTORY} or {STATE}.")

    def histories(self, method: str, point: Point, count: int = 1) -> list[list[str]]:
        reply = self._draw(
            worlds.histories, point, method=method, count=count, to_move=point.to_move
        )
        return checked(list[list[str]], reply)

    def state_position(self, point: Point) -> Position:
        fields = checked(tuple[Any, Any, Any, Any, Any], self._draw(worlds.state_position, point))
        return checked_position(*fields)

    def worlds(self, method: str, point: Point, count: int) -> Tally:
        """`count` draws, or fewer from a slow sampler."""
        reply = self._draw(worlds.sampled_worlds, point, method=method, count=count)
        rows = checked(list[tuple[_Observations, str, PositiveInt]], reply)
        if not 1 <= sum(draws for *_, draws in rows) <= count:
            raise ModelError(f"{method} did not give the worlds that it was asked for")
        return Tally.of(rows)

    def posterior(self, point: Point) -> Tally | None:
        """The exact posterior against uniformly random opponents, if it is small."""
        reply = self._program.call(worlds.exact_worlds, view=point.view, player=point.player)
        rows = checked(list[tuple[_Observations, str, NonNegativeFloat]], reply or [])
        return Tally.of(rows) if any(weight for *_, weight in rows) else None

    def _draw(self, probe: Callable[..., Any], point: Point, **options: Any) -> object:
        self._seed = derive_seed("sampler", self._seed)
        return self._program.call(
            probe, view=point.view, player=point.player, seed=self._seed, **options
        )
