"""`questions.md`: the questions about a game, as a file that its author fills in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.game.files import parse, read_text, write_atomic
from cwm.synthesis.output import TRANSCRIPT
from cwm.synthesis.rules.account import Gap, Reading, one_line, words
from cwm.synthesis.summary import Summary

QUESTIONS_FILE = "questions.md"
FORMAT = 1
AGREED = "ok"  # as an answer, it confirms the guess
MAX_ANSWER_LENGTH = 100_000

_STAMP = re.compile(r"<!-- cwm questions, format (\d+), files (\w*) -->")
_HEADING = re.compile(r"^#+ *Question \d+\b.*\n", re.MULTILINE)
_ENTRY = re.compile(
    r"(?P<question>.*?)^Suggested:(?P<guess>.*?)^Answer:(?P<answer>.*)", re.MULTILINE | re.DOTALL
)
_REFERS = re.compile(r"^(ok|okay|yes|agreed|right|correct|fine)\b|suggest", re.IGNORECASE)
_LABELS = {"missing": " (data is missing)", "matters": "", "minor": " (minor)"}
_OPENING = f"""# Questions for the author

Write after `Answer:`. An answer may run over several lines, and hold a table.
Write `{AGREED}` to confirm the suggestion. With no answer, it is used and marked as a guess.
Missing data is not guessed: answer here, or give `cwm new` a file that has it.
"""


@dataclass(frozen=True)
class Questionnaire:
    gaps: Sequence[Gap] = ()
    files: str = ""  # the digest of the files that the questions are about

    @property
    def answered(self) -> list[Gap]:
        return [gap for gap in self.gaps if gap.answer]

    def filling_in(self, gaps: Sequence[Gap]) -> list[Gap]:
        """`gaps`, with the answers that are given here."""
        answers = {gap.key: gap.answer for gap in self.answered}
        return [gap.model_copy(update={"answer": answers.get(gap.key, gap.answer)}) for gap in gaps]

    def besides(self, gaps: Sequence[Gap]) -> list[Gap]:
        """The answers to other questions than these."""
        asked = {gap.key for gap in gaps}
        return [gap for gap in self.answered if gap.key not in asked]

    def about(self, reading: Reading) -> "Questionnaire":
        """With each suggestion of `reading` that was rewritten in place taken as an answer."""
        given = {gap.key: gap for gap in reading.gaps if self.files == reading.files}
        gaps = [
            with_answer(asked, gap.guess)
            if (asked := given.get(gap.key)) and not gap.answer and gap.guess != asked.guess
            else gap
            for gap in self.gaps
        ]
        return Questionnaire(gaps, self.files)

    def news_to(self, reading: Reading) -> list[Gap]:
        """The answers that `reading` does not have yet."""
        if self.answered and reading.files not in ("", self.files):
            raise InputError(
                f"The pack's {QUESTIONS_FILE} is about other files than the pack was made from."
                " Run `cwm new` on those files again, or delete it."
            )
        known = {(gap.key, gap.answer) for gap in reading.gaps}
        return [gap for gap in self.about(reading).answered if (gap.key, gap.answer) not in known]

    def save(self, folder: Path) -> None:
        entries = [
            f"## Question {number}{_LABELS[gap.weight]}\n\n{gap.question}\n\n"
            f"Suggested: {gap.guess}\n\n{f'Answer: {gap.answer or str()}'.rstrip()}\n"
            for number, gap in enumerate(self.gaps, start=1)
        ]
        stamp = f"<!-- cwm questions, format {FORMAT}, files {self.files} -->\n"
        if (path := folder / QUESTIONS_FILE).is_file():  # it may hold notes that are not answers
            old = read_text(path)
            write_atomic(folder / TRANSCRIPT / f"questions-{digest(old)[:8]}.md", old)
        if entries:
            write_atomic(path, "\n".join([stamp, _OPENING, *entries]))
        else:
            path.unlink(missing_ok=True)


def list_questions(folder: Path, summary: Summary, overruled: Sequence[Gap]) -> None:
    """Write the questions that are open after a run, and keep the answers so far."""
    earlier, reading = load_questionnaire(folder), summary.reading or Reading()
    known = {gap.key: gap for gap in reading.gaps}
    raised = [Gap(question=item.question, guess=item.reading) for item in summary.questions]
    asked = [known.get(gap.key, gap) for gap in raised]
    gaps = [*earlier.filling_in(asked), *earlier.besides([*asked, *overruled])]
    Questionnaire(gaps, reading.files).save(folder)


def with_answer(gap: Gap, typed: str) -> Gap:
    if len(typed) > MAX_ANSWER_LENGTH:
        raise InputError(f"An answer is over the limit of {MAX_ANSWER_LENGTH:,} characters.")
    answer = gap.guess if words(typed) == AGREED else typed.strip()
    overrules = words(answer).split()[:1] == ["yes"] and words(gap.guess).split()[:1] == ["no"]
    if _REFERS.search(answer) and gap.guess not in answer and not overrules:
        answer += f" (The suggestion was: {gap.guess})"
    return gap.model_copy(update={"answer": answer or None})


def load_questionnaire(folder: Path) -> Questionnaire:
    """The folder's, or an empty one."""
    path = folder / QUESTIONS_FILE
    if not path.is_file():
        return Questionnaire()
    text = read_text(path)
    if not (stamp := _STAMP.search(text)):
        raise InputError(
            f"{path} lacks the first line that cwm gave it. Put that back, or move the file away."
        )
    if int(stamp[1]) != FORMAT:
        raise InputError(f"{path} has format {stamp[1]}, which needs a later release of cwm.")
    if re.search(r"(?m)^Suggested:", _HEADING.split(text)[0]):
        raise InputError(f"In {path}, the first question has lost its heading, `## Question 1`.")
    gaps = []
    for heading, body in zip(_HEADING.findall(text), _HEADING.split(text)[1:], strict=True):
        entry = _ENTRY.match(body)
        if not entry or len(re.findall(r"(?m)^Suggested:", body)) > 1:
            raise InputError(
                f"In {path}, {one_line(heading)!r} must be followed by its question, one line"
                " that starts with `Suggested:`, and one that starts with `Answer:`."
            )
        weight = next((w for w, label in _LABELS.items() if label and label in heading), "matters")
        fields = {"question": entry["question"], "guess": entry["guess"], "weight": weight}
        gaps.append(with_answer(parse(Gap, fields, path), entry["answer"]))
    return Questionnaire(gaps, stamp[2])
