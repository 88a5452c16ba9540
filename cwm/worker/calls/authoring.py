"""What is asked of a model while it is being written."""

from dataclasses import dataclass

from cwm.worker.calls import Call, Reply


@dataclass(frozen=True)
class Declarations:
    players: int
    information: str | None  # the constant INFORMATION
    options_read: list[str]


@dataclass(frozen=True)
class Doubt:
    """An `# Unclear:` comment."""

    question: str
    reading: str
    line: int  # of the model, which runs when the case arises


class _AuthoringCall(Call[Reply]):
    served_by = "cwm.worker.probes.authoring"


@dataclass(frozen=True)
class Declare(_AuthoringCall[Declarations]):
    """What the model, whose text is `source`, says about itself."""

    source: str


@dataclass(frozen=True)
class FindDoubts(_AuthoringCall[list[Doubt]]):
    source: str


@dataclass(frozen=True)
class RenderAll(_AuthoringCall[None]):
    """Draw every player's observation at every position, and fail at the first fault."""

    line: list[str]


@dataclass(frozen=True)
class FirstRuns(_AuthoringCall[list[int | None]]):
    """For each line number of the model, after how many actions of `line` it has first run."""

    line: list[str]
    numbers: list[int]
