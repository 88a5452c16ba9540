"""From the files to the rules that every later call is shown: read, ask, and write it down."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cwm.game.cache import digest
from cwm.synthesis.asking.answers import NoAnswer
from cwm.synthesis.draft import SynthesisError
from cwm.synthesis.rules import notation
from cwm.synthesis.rules.account import Gap, Reading
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.rules.earlier import rules_begun_with
from cwm.synthesis.rules.questionnaire import (
    QUESTIONS_FILE,
    Questionnaire,
    load_questionnaire,
    with_answer,
)
from cwm.synthesis.rules.reading import Read, read
from cwm.synthesis.run import Run
from cwm.synthesis.sources import Sources
from cwm.synthesis.summary import Summary, read_summary

PICTURES = "## From the pictures"
ANSWERS = "## Answers from the author"
GUESSES = "## Guesses"
MOST_ASKED = 6  # in person. The file has them all


@dataclass(frozen=True)
class Author:
    """The person who gave the files."""

    tell: Callable[[Reading], None] = lambda reading: None
    ask: Callable[[Gap], str] | None = None  # if they are there. "" leaves the guess standing


def study(
    run: Run, sources: Sources, blueprint: Blueprint, folder: Path, author: Author | None
) -> Blueprint:
    """`blueprint` with the reading. With no `author`, true games settle what the files don't."""
    blueprint = blueprint.doubting(*sources.notes)
    if (rules := rules_begun_with(run.transcript, sources, alone=bool(author))) is not None:
        if author:
            run.say("reading: this run began without one, and goes on so")
        return _with_pictures(run, replace(blueprint, rules=rules), sources, None)
    if not sources.pictures and (author is None or notation.HEADING in sources.text):
        made = read_summary(folder)  # a pack's own rules have been read before
        own = made and made.rules_digest == digest(blueprint.rules)
        return replace(blueprint, reading=made.reading if made and own else None)
    earlier = load_questionnaire(folder)
    found = read(run, sources, earlier.answered)
    if isinstance(found, NoAnswer):
        if not sources.text.strip():
            problem = f"The rules are all in pictures, and were not read: {found.reason}."
            raise _stop(run, f"{problem} Another --seed asks again.")
        run.say(f"reading: {found.reason}, so the run goes on without it")
        blueprint = blueprint.doubting(f"What the files lack. They had no reading: {found.reason}.")
        answers = Reading(gaps=earlier.answered)
        blueprint = replace(blueprint, rules=_settled(blueprint.rules, answers))
        return _with_pictures(run, blueprint, sources, None)
    blueprint = _with_pictures(run, blueprint, sources, found)
    if author is None:
        return blueprint
    reading = found.reading.but(gaps=_carried_over(run, earlier.about(found.reading), found))
    Questionnaire(reading.gaps, reading.files).save(folder)
    author.tell(reading)
    if author.ask and not notation.begun(run, _settled(blueprint.rules, reading)):
        reading = _interviewed(reading, author.ask, folder)
    if reading.missing and not run.choices.guess:
        raise _stop(run, _what_is_missing(reading, folder), reading)
    listed = [*reading.rules, *(gap.as_rule for gap in reading.gaps)]
    return replace(
        blueprint, rules=_settled(blueprint.rules, reading), reading=reading.but(rules=listed)
    )


def _with_pictures(
    run: Run, blueprint: Blueprint, sources: Sources, found: Read | None
) -> Blueprint:
    if sources.pictures and not (found and found.saw_pictures):
        missed = "; ".join(sources.unread) or "the pictures"
        run.say(f"reading: the LLM saw only the text, and missed {missed}")
        return blueprint.doubting(f"What the LLM did not see: {missed}.")
    if not (found and found.from_pictures):
        return blueprint
    rules = f"{blueprint.rules.rstrip()}\n\n{PICTURES}\n\n{found.from_pictures}\n".lstrip()
    return replace(blueprint, rules=rules).doubting(
        f"That the pictures were read rightly. Proofread {PICTURES[3:]!r} in rules.md."
    )


def _carried_over(run: Run, earlier: Questionnaire, found: Read) -> list[Gap]:
    """The reading's gaps with the answers so far, but for those that new files supersede."""
    reading = found.reading
    gaps = earlier.filling_in(reading.gaps)
    for gap in earlier.besides(reading.gaps):
        if earlier.files != reading.files and gap.key in found.superseded:
            run.say(f"reading: the files now settle {gap.question!r}, so your answer is set aside")
        else:
            gaps.append(gap)
    return gaps


def _interviewed(reading: Reading, ask: Callable[[Gap], str], folder: Path) -> Reading:
    for gap in [gap for gap in reading.guesses if gap.weight != "minor"][:MOST_ASKED]:
        answered = with_answer(gap, ask(gap))
        reading = reading.but(gaps=[answered if old is gap else old for old in reading.gaps])
        Questionnaire(reading.gaps, reading.files).save(folder)
    return reading


def _settled(rules: str, reading: Reading) -> str:
    """The rules, followed by the answers and by the guesses."""
    answers = [f"**{gap.question}**\n\n{gap.answer}" for gap in reading.gaps if gap.answer]
    guesses = [gap.as_guess for gap in reading.guesses]
    sections = [
        *_section(ANSWERS, "These take precedence over the above.", answers, "\n\n"),
        *_section(GUESSES, "The files do not settle these, so the game goes as guessed.", guesses),
    ]
    return "\n\n".join([rules.rstrip(), *sections]) + "\n" if sections else rules


def _section(heading: str, opening: str, items: Sequence[str], joint: str = "\n") -> Iterator[str]:
    if items:
        yield from (heading, opening, joint.join(items))


def _what_is_missing(reading: Reading, folder: Path) -> str:
    return "\n".join(
        [
            "The files lack data that cannot be guessed, so no code was written:",
            *(f"  - {gap.question}" for gap in reading.missing),
            f"Answer in {folder / QUESTIONS_FILE} and run the same command again, or name a file"
            " with the data after the rules. --guess goes on with made-up data.",
        ]
    )


def _stop(run: Run, problem: str, reading: Reading | None = None) -> SynthesisError:
    summary = Summary(format=1, llm=run.transcript.llm.name, failures=[problem], reading=reading)
    return SynthesisError(problem, summary.counting(run.transcript.answered))
