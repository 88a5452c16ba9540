"""Step through a game's code in any order, and sample its moves and its hidden worlds."""

from dataclasses import dataclass
from typing import Any

from cwm.game.contract import Observation
from cwm.worker.calls import COMPILE_SECONDS, Call, Reply

KEPT_STATES = 4096  # a worker holds the states with the latest numbers
START = -1  # the number of the initial state, which is always held

# `(base, actions, first)`: play `actions` from state number `base`, and number the new states from
# `first`. A call that takes a route answers None if the worker does not hold `base`.
Route = tuple[int, list[str], int]
# A state's player, legal actions, odds and rewards, all unchecked.
Facts = tuple[Any, Any, Any, Any]

# The short form of `Follow` for one action, which is several times as fast: base, first, action.
# The answer is `ASK_IN_FULL`, or a line of fields between tabs. The first, its head, is the JSON of
# the player, the odds as a list, and the rewards. The others are the legal actions, sorted.
SHORT_STEP = b"%d %d %b\n"
ASK_IN_FULL = b"\n"
LONGEST_KEPT_ANSWER = 2000  # in bytes. Answers and heads repeat, so the shorter ones are kept


class _StatesCall(Call[Reply]):
    served_by = "cwm.worker.stepping.states"


@dataclass(frozen=True)
class Follow(_StatesCall[list[Facts] | None]):
    """The facts of a route's last `count` states."""

    route: Route
    count: int


@dataclass(frozen=True)
class Observe(_StatesCall[list[list[Observation]] | None]):
    """Every seat's observation in each of a route's last `count` states."""

    route: Route
    count: int


@dataclass(frozen=True)
class MeasureFeatures(_StatesCall[tuple[int, int]]):
    """`FEATURES` and `MAX_ACTIVE`."""


@dataclass(frozen=True)
class MapStates(Call[list[tuple[Facts, dict[str, int]]] | None]):
    """Each distinct state from the first on, with where its actions lead. None in a large game."""

    served_by = "cwm.worker.stepping.atlas"
    time_limit = 60.0


class _FeaturesCall(Call[Reply]):
    served_by = "cwm.worker.stepping.features"  # apart, since Numba is slow to load


@dataclass(frozen=True)
class PrepareFeatures(_FeaturesCall[dict[str, str]]):
    """Gives new machine code by name, to be handed to a later worker in `saved`."""

    time_limit = COMPILE_SECONDS

    hidden: bool
    saved: dict[str, str]


@dataclass(frozen=True)
class ReadFeatures(_FeaturesCall[list[list[int]] | None]):
    """By seat, the features that are on at a route's end. Empty before `PrepareFeatures`."""

    route: Route
    players: int


class _SurveyCall(Call[Reply]):
    served_by = "cwm.worker.stepping.survey"


@dataclass(frozen=True)
class MoveNames:
    names: list[str]
    settled: bool  # play had long stopped finding new ones


@dataclass(frozen=True)
class GatherMoves(_SurveyCall[MoveNames | None]):
    """The players' moves that seeded play meets, or over `limit` of them. None means ask again."""

    turn_cap: int | None
    limit: int


@dataclass(frozen=True)
class SampleObservations(_SurveyCall[list[list[Observation]]]):
    """Every seat's observation in up to `count` states of some seeded random games."""

    time_limit = 120.0

    turn_cap: int | None
    count: int


@dataclass(frozen=True)
class Histories:
    lines: list[list[str]]  # perhaps fewer than were asked for: ask again for more
    notes: list[str]  # what went wrong on the way


@dataclass(frozen=True)
class ResampleLine(Call[Histories]):
    """Lines of play that `seat` cannot tell from `line`. A `seed` starts the sampler afresh."""

    served_by = "cwm.worker.stepping.histories"
    time_limit = 60.0

    line: list[str]
    seat: int
    count: int
    seed: int | None
