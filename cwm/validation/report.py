"""What a check found."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from cwm.errors import ModelError
from cwm.validation.wording import after, clip
from cwm_sandbox import WorkerError

# The kind of a failure that cost the worker its life, and us perhaps a whole timeout.
HANG = "hang"
_KEPT_PER_KIND = 2


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str  # stands alone in a repair prompt
    actions: list[str] = field(default_factory=list)  # the moves that show it


@dataclass(frozen=True)
class FeatureCounts:
    states: int  # in which features.py was tried, for every seat
    twins: int | None  # pairs of states that a seat cannot tell apart; None if nothing is hidden


@dataclass(frozen=True)
class Report:
    transition: float | None = None  # the share of transitions that passed; None if none was tested
    inference: float | None = None  # the share of sampled decision points that passed
    transitions: int = 0
    failures: list[Failure] = field(default_factory=list)
    unverified: tuple[str, ...] = ()  # what could not be checked, a sentence each
    features: FeatureCounts | None = None
    endings: int = 0  # the test games that the rules ended
    variants: tuple[str, ...] = ()  # the options of those that were checked as well
    scenes: int | None = None  # that board.py drew without a flaw

    @property
    def ok(self) -> bool:
        return not self.failures


def error_kind(error: ModelError) -> str:
    """`HANG` if the worker timed out or died, and "crash" if the code merely raised."""
    return HANG if isinstance(error.__cause__, WorkerError) else "crash"


def crash(error: ModelError, actions: Iterable[str], context: str = "") -> Failure:
    """The failure for code that raised or hung after `actions`."""
    line = list(actions)
    message = f"{after(line)} the code failed.\n{context}{clip(str(error), 2500)}"
    return Failure(error_kind(error), message, line)


def hung(failures: Iterable[Failure]) -> bool:
    return any(failure.kind == HANG for failure in failures)


def shortest(failures: Iterable[Failure]) -> list[Failure]:
    """The few shortest distinct failures of each kind, shortest first."""
    distinct = {failure.message: failure for failure in failures}.values()
    counts: Counter[str] = Counter()
    kept = []
    for failure in sorted(distinct, key=lambda failure: len(failure.actions)):
        counts[failure.kind] += 1
        if counts[failure.kind] <= _KEPT_PER_KIND:
            kept.append(failure)
    return kept
