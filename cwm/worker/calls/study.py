"""What a coach asks about one decision. No answer depends on the clock or on earlier decisions."""

from dataclasses import dataclass
from typing import Any

from cwm.worker.calls import Call, Reply
from cwm.worker.calls.search import News


@dataclass(frozen=True)
class Drawing:
    moves: list[str]  # that the model allows; none if no world has the seat to move
    fits: bool  # false for stand-ins
    mismatch: str | None
    notes: dict[str, int]


@dataclass(frozen=True)
class Finding:
    moves: list[tuple[str, int, float]]  # as in a `SearchResult`
    exact: bool  # the first one's value is proven


class _StudyCall(Call[Reply]):
    served_by = "cwm.worker.study"


@dataclass(frozen=True, kw_only=True)
class BeginStudy(_StudyCall[None]):
    news: News
    legal: list[str] | None  # the referee's moves, if they are known
    decisions_left: int | None
    room: int  # how many simulations the tree is to hold


@dataclass(frozen=True)
class DrawWorlds(_StudyCall[Drawing]):
    """The worlds for the searches that follow. After stand-ins, the next call gets further."""

    count: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class Examine(_StudyCall[Finding | None]):
    """Search the worlds. None means that it goes on, through `KeepExamining`."""

    only: str | None  # the first move of every simulation
    simulations: int
    exploration: float
    seed: int
    keep: bool  # build on the tree of the last search, where nothing is hidden


@dataclass(frozen=True)
class KeepExamining(_StudyCall[Finding | None]):
    pass


@dataclass(frozen=True)
class Imagine(_StudyCall[list[list[dict[str, Any]]]]):
    """For up to `count` worlds that fit, what each seat sees there that ours does not."""

    count: int
    seed: int


@dataclass(frozen=True)
class Advance(_StudyCall[int]):
    """Play on in the first imagined world, which is then the one to search. Gives who is next."""

    action: str
