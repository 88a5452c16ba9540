"""`synthesis.json`: how a pack was made, and how well it tested."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from cwm.errors import InputError
from cwm.game.bill import Bill
from cwm.game.contract import Tier
from cwm.game.files import parse, read_text
from cwm.llm.transcript import Answered
from cwm.synthesis.asking.edits import Edit
from cwm.synthesis.rules.account import Reading

SUMMARY_FILE = "synthesis.json"


class Accuracy(BaseModel):
    """Shares of fresh tests passed. None where there was nothing to test against."""

    transition: float | None = None
    inference: float | None = None


class Agreement(BaseModel):
    """The evidence that there is without a referee or records."""

    scenarios: int  # that the model passes
    scenarios_overruled: int  # by a verdict
    verdicts: int
    second_model_transitions: int  # on which an independent model plays the same
    variants: list[str] = []  # that are among those, beside the default game


class Question(BaseModel):
    """A case that the rules do not settle."""

    question: str
    reading: str  # what the model does
    actions: list[str] | None = None  # lead to a position that shows it, if a test game had one
    board: str | None = None


class Extension(BaseModel):
    """One run of `cwm extend`."""

    llm: str
    written: list[str]  # files
    calls: list[str]  # the id of each, so that a later run that replays it does not count it again


class Summary(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)

    format: Literal[1]
    ok: bool = False  # the model has passed every test, the final one included
    finished: bool = False  # False in a pack that was saved between stages
    llm: str = ""
    calls: int = 0
    calls_by_kind: dict[str, int] = {}
    earlier_calls: int = 0  # by the runs that made the pack which this one repaired
    input_tokens: int = 0
    cached_tokens: int = 0  # those of the input that the provider read from its cache
    output_tokens: int = 0
    reasoning_tokens: int = 0  # those of the output
    cost: float | None = None  # in US dollars, if every call's price is known
    seed: int = 0
    evidence: Literal["referee", "records", "rules"] = "rules"
    referee: str | None = None
    closed_deck: bool = False
    rules_digest: str | None = None
    tier: Tier = "python"
    accuracy: Accuracy = Accuracy()
    transitions: int = 0  # on which the accuracy was measured
    failures: list[str] = []  # of the model
    shortfalls: dict[str, str] = {}  # by optional file: why the pack does without it
    not_verified: list[str] = []
    agreement: Agreement | None = None
    unrun_lines: list[tuple[int, str]] = []  # of model.py, by number
    reading: Reading | None = None
    rules_doubts: list[str] = []  # those of `not_verified` that a repair inherits
    revised: list[Edit] = []  # in rules.md, by the latest repair
    questions: list[Question] = []
    samples: list[dict[str, Any]] | None = None
    kernel_speeds: list[dict[str, Any]] | None = None
    values: dict[str, Any] | None = None
    extensions: list[Extension] = []

    @property
    def bill(self) -> Bill:
        return Bill.model_validate(vars(self))

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def counting(self, calls: Sequence[Answered]) -> Self:
        """With `calls` added to the counts."""
        kinds = Counter(self.calls_by_kind) + Counter(call.kind for call in calls)
        bill = sum((call.bill for call in calls), self.bill)
        return self.but(calls_by_kind=dict(sorted(kinds.items())), **bill.model_dump())


def read_summary(folder: Path) -> Summary | None:
    path = folder / SUMMARY_FILE
    if not path.exists():
        return None
    try:
        return parse(Summary, json.loads(read_text(path)), path)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
