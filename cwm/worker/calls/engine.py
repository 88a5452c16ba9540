"""Step through a game's code."""

from dataclasses import dataclass
from typing import Any

from cwm.game.contract import Observation
from cwm.worker.calls import Call, Reply

# A position's player, legal actions, odds, observations and rewards, for `checked_position`.
Fields = tuple[Any, Any, Any, Any, Any]


class _EngineCall(Call[Reply]):
    served_by = "cwm.worker.engine"


@dataclass(frozen=True)
class Extend(_EngineCall[list[Fields]]):
    """Follow `actions` after `keep` of the last line's; the positions from number `first` on."""

    keep: int
    actions: list[str]
    first: int
    observing: bool = True  # else each observation comes back empty


@dataclass(frozen=True)
class Render(_EngineCall[str]):
    observation: Observation


@dataclass(frozen=True)
class HasWords(_EngineCall[bool]):
    """Whether the model has `describe`."""


@dataclass(frozen=True)
class Words(_EngineCall[list[str | None]]):
    """What `seat` is told of the last line's actions from `start` to `stop`. None for a failure."""

    seat: int
    start: int
    stop: int


@dataclass(frozen=True)
class Offers(_EngineCall[list[str]]):
    """Those of `names` that are functions of the pack's `part`."""

    part: str
    names: list[str]
