"""Train a network by self-play."""

from dataclasses import dataclass

from cwm.game.weights import Weights
from cwm.worker.calls import COMPILE_SECONDS, Call, Reply
from cwm.worker.calls.search import Table


@dataclass(frozen=True)
class Begun:
    machine_code: dict[str, str]
    continued: bool  # from the weights that were offered, which must fit the features


@dataclass(frozen=True)
class Practised:
    games: int
    decisions: int
    error: float  # between the values during a game and its returns: a root mean square
    processor_seconds: float  # of all threads


@dataclass(frozen=True)
class Compared:
    games: int
    mean: float
    deviation: float  # of one game's return


class _LearningCall(Call[Reply]):
    served_by = "cwm.worker.learning.school"


@dataclass(frozen=True, kw_only=True)
class Begin(_LearningCall[Begun]):
    time_limit = 2 * COMPILE_SECONDS

    table: Table
    turn_cap: int | None
    weights: Weights | None
    seconds: float  # for the whole training
    threads: int
    seed: int
    saved: dict[str, str]


@dataclass(frozen=True)
class Practise(_LearningCall[Practised]):
    seconds: float
    progress: float  # the share of the whole training that is over: steps shrink as it grows


@dataclass(frozen=True)
class Export(_LearningCall[Weights]):
    pass


@dataclass(frozen=True)
class Compare(_LearningCall[Compared]):
    """The return of one team with `weights` among others with the present network. No search."""

    weights: Weights
    seconds: float
