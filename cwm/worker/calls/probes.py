"""Watch a pack's code at work. A `cap` is the game's `turn_cap`, if it has one."""

from dataclasses import dataclass, field
from typing import Any

from cwm.worker.calls import COMPILE_SECONDS, Call, Reply
from cwm.worker.calls.engine import Fields
from cwm.worker.calls.search import News

_LONG_GAME_SECONDS = 60.0  # for a call that goes over a whole game many times


@dataclass(frozen=True)
class DescribeCompiler(Call[str]):
    """The compiler's name and target, once it has proved to work."""

    served_by = "cwm.worker.probes.compiler"
    time_limit = 60.0


@dataclass(frozen=True)
class Breach:
    kind: str
    problem: str
    values: tuple[Any, Any] | None = None  # two that should be equal


@dataclass
class AuditedGame:
    actions: list[str] = field(default_factory=list)
    rewards: list[list[float]] = field(default_factory=list)  # at each position
    digests: list[str] = field(default_factory=list)  # of the observations there
    moves: int = 0  # the actions that are not chance's
    state: str | None = None  # the last that could be read
    breach: Breach | None = None
    ended: bool = False


@dataclass(frozen=True)
class Audit(Call[AuditedGame]):
    """Follow `line` while it is legal, play on at random, and stop at a breach of the contract."""

    served_by = "cwm.worker.probes.audit"
    line: list[str]
    seed: int
    seconds: float
    cap: int | None


@dataclass(frozen=True)
class Twins:
    """Two lines of play between which `player` saw no difference."""

    player: int
    lines: tuple[list[str], list[str]]
    legal: tuple[list[str], list[str]] | None = None


@dataclass
class Forks:
    length: int  # of the game that was forked, in actions
    hidden: Twins | None = None  # the games differ
    leak: Twins | None = None  # the player's own legal actions differ


@dataclass(frozen=True)
class ForkGame(Call[Forks]):
    """Play a random game, and fork it here and there with another action."""

    served_by = "cwm.worker.probes.forks"
    seed: int
    cap: int | None


@dataclass(frozen=True)
class Telling:
    actions: list[str]
    state: str  # before the last of them
    text: str  # the words for that action, or what went wrong


@dataclass(frozen=True)
class WordsFault:
    seat: int
    telling: Telling
    twin: Telling | None = None  # a game that the seat takes for the first, and its other words


@dataclass
class WordsTrial:
    spoke: bool = False  # some action got words
    pairs: int = 0  # of games that a seat cannot tell apart
    fault: WordsFault | None = None


@dataclass(frozen=True)
class TryWords(Call[WordsTrial | None]):
    """Try `describe` along `line`, and on up to `pairs` twins. None if the model lacks it."""

    served_by = "cwm.worker.probes.words"
    time_limit = _LONG_GAME_SECONDS
    line: list[str]
    seed: int
    cap: int | None
    pairs: int


@dataclass(frozen=True)
class LinesRun(Call[list[int]]):
    """Those of the line `numbers` that ran while loading the `source` and playing `lines`."""

    served_by = "cwm.worker.probes.trace"
    source: str
    lines: list[list[str]]
    numbers: list[int]


# A hidden world: every player's observation and the state, each as JSON, and its weight.
WorldRow = tuple[str, str, float]


@dataclass(frozen=True)
class _DrawCall(Call[Reply]):
    served_by = "cwm.worker.probes.draws"
    news: News
    seed: int


@dataclass(frozen=True)
class DrawHistories(_DrawCall[list[list[str]]]):
    """The distinct histories among `count` draws."""

    method: str
    count: int
    to_move: bool


@dataclass(frozen=True)
class DrawState(_DrawCall[Fields]):
    """The position of one state from `resample_state`, from which play has gone on a while."""


@dataclass(frozen=True)
class DrawWorlds(_DrawCall[list[tuple[str, str, int]]]):
    """Each distinct world among `count` draws, and how often it came."""

    method: str
    count: int


@dataclass(frozen=True)
class ExactWorlds(_DrawCall[list[WorldRow]]):
    """The posterior against uniformly random opponents. Empty if it is too large to list."""


class _LockstepCall(Call[Reply]):
    served_by = "cwm.worker.probes.lockstep"


@dataclass(frozen=True)
class LoadKernel(_LockstepCall[None]):
    """Run the files' top levels, under a shorter time limit than compiling gets."""

    players: int
    hidden: bool


@dataclass(frozen=True)
class CompileKernel(_LockstepCall[None]):
    time_limit = COMPILE_SECONDS


@dataclass(frozen=True)
class LockstepGame:
    actions: list[str]
    failure: str | None


@dataclass(frozen=True)
class PlayLockstep(_LockstepCall[list[LockstepGame]]):
    """One game for each seed, for as many as fit in a slice: its line first, then at random."""

    time_limit = _LONG_GAME_SECONDS
    lines: list[list[str]]
    seeds: list[int]
    cap: int | None


class _ValueCall(Call[Reply]):
    served_by = "cwm.worker.probes.value"


@dataclass(frozen=True)
class LoadValue(_ValueCall[None]):
    pass


@dataclass(frozen=True)
class CompileValue(_ValueCall[None]):
    time_limit = COMPILE_SECONDS
    hidden: bool


@dataclass(frozen=True)
class TryValue(_ValueCall[int]):
    """Try the function along `line`, then along random play. Gives the number of states."""

    line: list[str]
    seed: int
    players: int
    cap: int | None


class _FeaturesCall(Call[Reply]):
    served_by = "cwm.worker.probes.features"


@dataclass(frozen=True)
class LoadFeatures(_FeaturesCall[None]):
    players: int
    hidden: bool


@dataclass(frozen=True)
class CompileFeatures(_FeaturesCall[None]):
    time_limit = COMPILE_SECONDS


@dataclass(frozen=True)
class FeatureFault:
    problem: str
    actions: list[str]
    state: str
    twin: tuple[list[str], str] | None = None  # the actions and state that the seat takes for these


@dataclass(frozen=True)
class FeatureTrial:
    """The counts are of all games so far."""

    states: int
    twins: int  # pairs of different states that a seat cannot tell apart
    constant_for: list[int]  # the seats whose features have not changed, though the state has
    fault: FeatureFault | None


@dataclass(frozen=True)
class TryFeatures(_FeaturesCall[FeatureTrial]):
    """Try the features along `line`, then along random play, and in twins of that game."""

    time_limit = _LONG_GAME_SECONDS
    line: list[str]
    seed: int
    cap: int | None
