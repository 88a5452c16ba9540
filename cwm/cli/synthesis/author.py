"""Tell the author what the files hold and lack, and put the questions that matter."""

import sys
from collections.abc import Iterator

from prompt_toolkit import prompt

from cwm.cli.console import err, plain
from cwm.cli.synthesis.progress import LiveProgress
from cwm.synthesis.rules.account import Gap, Reading
from cwm.synthesis.rules.questionnaire import AGREED

_LATER = "leaves it for later: the run stops after these questions, so that you can add a file"
_LABELS = {"missing": "Missing data: ", "matters": "", "minor": "Minor: "}


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def show_reading(reading: Reading) -> None:
    err.print(plain("\n".join(["", *_lines(reading), ""])), soft_wrap=True)


def ask_author(progress: LiveProgress, gap: Gap) -> str:
    leave = _LATER if gap.weight == "missing" else "leaves it as a guess"
    with progress.paused():
        err.print(plain(f"A question for you: {gap.question}"), style="bold")
        err.print(plain(f"Suggested: {gap.guess}"))
        err.print(f"Type an answer, or {AGREED} to confirm this. Enter alone {leave}.", style="dim")
        try:
            return prompt("> ")
        except EOFError:
            return ""
        finally:
            err.print()


def _lines(reading: Reading) -> Iterator[str]:
    yield f"The files hold {len(reading.rules)} rule{'s' * (len(reading.rules) > 1)}."
    for label, items in (
        ("Players", [reading.players]),
        ("Components", reading.components),
        ("Variants", reading.options),
    ):
        for number, item in enumerate(filter(None, items)):
            yield f"  {'' if number else label:<12}{item}"
    yield "They leave these open:" if reading.gaps else "They leave nothing open."
    for number, gap in enumerate(reading.gaps, start=1):
        yield f"  {number}. {_LABELS[gap.weight]}{gap.question}"
        first, _, rest = (gap.answer or "").partition("\n")
        more = " …" * bool(rest)
        yield f"     Your answer: {first}{more}" if first else f"     Guess: {gap.guess}"
