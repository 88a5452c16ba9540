"""What a seat's decisions cost, and what went wrong with them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from cwm.agents.protocol import Decision, ForfeitError
from cwm.game.bill import Bill
from cwm.game.records import Usage

MAX_NOTE_LENGTH = 200


@dataclass
class Spending:
    """A seat's `Usage` so far. That is too slow to change at every move."""

    moves: int = 0
    seconds: float = 0.0
    tokens: int = 0
    mismatches: int = 0
    fallbacks: int = 0
    notes: Counter[str] = field(default_factory=Counter)
    tier: str | None = None
    bill: Bill | None = None

    @classmethod
    def of(cls, usage: Usage) -> Self:
        stored = usage.model_dump(include=set(Usage.model_fields))
        stored["notes"] = Counter(usage.notes)
        stored["bill"] = usage.bill
        return cls(**stored)

    def add(self, decision: Decision) -> None:
        """Count what `decision` reports. One that no record could hold forfeits the game."""
        texts = decision.tier, decision.mismatch, decision.fallback
        if not (
            isinstance(decision.tokens, int)
            and isinstance(decision.notes, tuple | list)
            and all(isinstance(text or "", str) for text in texts)
            and all(isinstance(note, str) for note in decision.notes)
        ):
            raise ForfeitError(
                "A Decision's tokens are an int, its tier, mismatch and fallback are strings,"
                " and its notes are a tuple of strings."
            )
        self.tokens += decision.tokens
        self.mismatches += decision.mismatch is not None
        self.fallbacks += decision.fallback is not None
        self.notes.update(sorted({note[:MAX_NOTE_LENGTH] for note in decision.notes}))
        self.tier = decision.tier or self.tier

    def shown(self) -> Usage:
        """What went wrong, and an LLM's bill. Time and effort could betray a hidden hand."""
        notes = dict(self.notes) or None
        return Usage(
            fallbacks=self.fallbacks, mismatches=self.mismatches, notes=notes, bill=self.bill
        )

    def usage(self) -> Usage:
        tidied = {"seconds": round(self.seconds, 6), "notes": dict(self.notes) or None}
        return Usage.model_validate(vars(self) | tidied)
