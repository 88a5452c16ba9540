"""The first call: an LLM reads the files, pictures included, before any code is written."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import Field, field_validator

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.llm.client import Picture, PicturesRefusedError, sees_pictures
from cwm.llm.templates import render
from cwm.synthesis.asking.answers import NoAnswer, ask_for
from cwm.synthesis.rules.account import Gap, Line, Reading, Rule
from cwm.synthesis.run import Run
from cwm.synthesis.sources import Sources

KIND = "reading"
_WEIGHTS = ("missing", "matters", "minor")


class _Answer(Reading):
    rules: list[Rule] = Field(min_length=1, max_length=300)
    gaps: list[Gap] = Field(default=[], max_length=60)
    superseded: list[Line] = Field(default=[], max_length=100)
    from_pictures: str = Field(default="", max_length=200_000)

    @field_validator("players", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        return ", ".join(map(str, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class Read:
    reading: Reading
    from_pictures: str  # Markdown: what they show and the text does not say
    saw_pictures: bool
    superseded: frozenset[str]  # the keys of answered questions that the files now settle


def read(run: Run, sources: Sources, answered: Sequence[Gap]) -> Read | NoAnswer:
    """`answered` questions may be about earlier files."""
    if sources.pictures and sees_pictures(run.transcript.llm):
        with suppress(PicturesRefusedError):
            return _ask(run, sources, sources.pictures, answered)
    if not sources.text.strip():
        raise InputError(
            "The rules are all in pictures, and this LLM does not take pictures. Use one that"
            " does, or type the rules."
        )
    return _ask(run, sources, (), answered)


def _ask(
    run: Run, sources: Sources, pictures: tuple[Picture, ...], answered: Sequence[Gap]
) -> Read | NoAnswer:
    run.say("reading: asking what the files hold, and what they lack")
    prompt = render(
        KIND,
        text=sources.text,
        pictures=bool(pictures),
        unread=() if pictures else sources.unread,
        answered=[f"Question: {gap.question}\nAnswer: {gap.answer}" for gap in answered],
    )
    key = digest(sources.digest, bool(pictures), *filter(None, [run.choices.seed]))
    answer = ask_for(run, _Answer, KIND, prompt, key, pictures)
    if isinstance(answer, NoAnswer):
        return answer
    # Only the author gives answers, and only a test run names scenarios.
    gaps = {gap.key: gap.model_copy(update={"answer": None}) for gap in answer.gaps}
    reading = Reading(
        files=sources.digest,
        components=answer.components,
        players=answer.players,
        options=answer.options,
        rules=[Rule(rule=rule.rule, where=rule.where) for rule in answer.rules],
        gaps=sorted(gaps.values(), key=lambda gap: _WEIGHTS.index(gap.weight)),
    )
    seen = answer.from_pictures.encode(errors="replace").decode().strip() if pictures else ""
    superseded = frozenset(Gap(question=text, guess="").key for text in answer.superseded)
    return Read(reading, seen, bool(pictures), superseded)
