"""What a game's files hold and what they lack, as `synthesis.json` keeps it."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict

MAX_LINE = 20_000  # characters


def one_line(text: str) -> str:
    return " ".join("".join(filter(str.isprintable, " ".join(text.split()))).split())


def words(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return " ".join(re.findall(r"\w+", text.casefold()))


Line = Annotated[str, AfterValidator(lambda text: one_line(text)[:MAX_LINE])]


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Rule(_Data):
    rule: Line
    where: Line = ""  # the page, heading or picture that gives it
    scenarios: list[str] = []  # ids in records.jsonl of those that test it


class Gap(_Data):
    """A question that the files do not settle. Until it has an answer, the guess stands."""

    question: Line
    guess: Line
    # "missing" is data that nobody could guess, and "minor" is not worth an author's time.
    weight: Literal["missing", "matters", "minor"] = "matters"
    answer: str | None = None

    @property
    def key(self) -> str:
        """The same whenever this question is asked."""
        return self.question.casefold()

    @property
    def as_guess(self) -> str:
        """Its line in rules.md."""
        return f"- {self.question} **Guess:** {self.guess}"

    @property
    def as_rule(self) -> Rule:
        where = "the author's answer" if self.answer else "a guess"
        return Rule(rule=f"{self.question} {self.answer or self.guess}", where=where)


class Reading(_Data):
    files: str = ""  # a digest of them
    components: list[Line] = []
    players: Line = ""
    options: list[Line] = []
    rules: list[Rule] = []
    gaps: list[Gap] = []

    @property
    def guesses(self) -> list[Gap]:
        return [gap for gap in self.gaps if not gap.answer]

    @property
    def missing(self) -> list[Gap]:
        return [gap for gap in self.guesses if gap.weight == "missing"]

    def answering(self, answered: list[Gap]) -> Self:
        asked = {gap.key for gap in answered}
        others = [gap for gap in self.gaps if gap.key not in asked]
        return self.but(gaps=others + answered)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)
