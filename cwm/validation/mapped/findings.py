"""What a comparison through a mapping found, and what it left out."""

from dataclasses import dataclass, field
from typing import Any, Literal

from cwm.report.text import counted

Aspect = Literal["referee_only", "model_only", "mover", "step", "end", "result"]

_HEADINGS: dict[Aspect, str] = {
    "referee_only": "Only the referee allows a move",
    "model_only": "Only the model allows a move",
    "mover": "Another player is to move",
    "step": "One side cannot follow the other",
    "end": "Only one side's game is over",
    "result": "The results differ",
}
_EXAMPLES = 3


@dataclass(frozen=True)
class Example:
    text: str
    referee_actions: list[str]
    model_actions: list[str]
    referee_state: Any
    model_observations: list[dict[str, Any]]


@dataclass
class Difference:
    """All the cases of one kind."""

    aspect: Aspect
    verb: str  # the first word of the moves' names, if it is about moves
    explanation: str | None  # the mapping's. It changes no count
    example: Example  # the earliest in its game
    count: int = 0

    @property
    def heading(self) -> str:
        return _HEADINGS[self.aspect] + (f" ({self.verb})" if self.verb else "")


@dataclass
class _Gap:
    count: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass
class Findings:
    games: int = 0
    results: int = 0  # the games whose results were compared
    cut_short: int = 0  # the games that could not go on after a difference
    compared: int = 0  # decisions
    agreed: int = 0
    skipped: int = 0  # decisions that one side took alone
    remarks: list[str] = field(default_factory=list)  # on what was not compared
    outcomes: set[tuple[float, ...]] = field(default_factory=set)  # the referee's results
    _kinds: dict[tuple[Aspect, str, str | None], Difference] = field(default_factory=dict)
    _gaps: dict[str, _Gap] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.compared > 0 and not self._kinds

    @property
    def decisions(self) -> int:
        return self.compared + self.skipped

    @property
    def differences(self) -> list[Difference]:
        return sorted(self._kinds.values(), key=lambda kind: -kind.count)

    @property
    def unverified(self) -> list[str]:
        counts = [
            f"{what} ({counted(gap.count, 'time')})"
            + (f", such as {'; '.join(gap.examples)}." if gap.examples else ".")
            for what, gap in self._gaps.items()
        ]
        return counts + self.remarks

    def differ(self, aspect: Aspect, verb: str, explanation: str | None, example: Example) -> None:
        new = Difference(aspect, verb, explanation, example)
        kind = self._kinds.setdefault((aspect, verb, explanation), new)
        kind.count += 1
        kind.example = min(kind.example, example, key=lambda each: len(each.referee_actions))

    def leave_out(self, what: str, example: str | None = None) -> None:
        gap = self._gaps.setdefault(what, _Gap())
        gap.count += 1
        if example and example not in gap.examples and len(gap.examples) < _EXAMPLES:
            gap.examples.append(example)
