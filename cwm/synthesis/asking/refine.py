"""The loop that has an LLM write a file and repair it until its tests pass."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, Protocol, Self, TypeVar

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import CodeFile
from cwm.game.limits import MAX_SOURCE_BYTES
from cwm.llm.client import BudgetError, Message, NoCodeError, UnfinishedReplyError
from cwm.llm.replies import extract_code
from cwm.llm.templates import render
from cwm.synthesis.asking.edits import EditError, edited, edits_in
from cwm.synthesis.run import Run
from cwm.validation.wording import clip

PRIOR_WEIGHT = 5  # how many tries a candidate's pass rate is worth in Thompson sampling
FAILURES_SHOWN = 4
MAX_FAILURE_LENGTH = 14_000  # above what a check's own clipping of move lists and views leaves
MAX_UNUSABLE_REPLIES = 3  # in a row
MAX_REPEATS = 3  # replies in a row whose code has failed before
REPEATING = "The LLM is repeating itself, so it is asked no more. Another may do better."
LONG_FILE = 6_000  # characters, from which a repair is asked for as edits


@dataclass(frozen=True)
class Grade:
    score: float  # the share of the tests that pass
    failures: list[str] = field(default_factory=list)  # each stands alone in a prompt


class Suite(Protocol):
    """A frozen set of tests for one file."""

    def grade(self, code: str) -> tuple[Grade, Self]:
        """How `code` does, and the suite from now on: a fresh game that it failed is added.

        Raises `ModelError` if the code fails before any test can.
        """


Tests = TypeVar("Tests", bound=Suite)


@dataclass(frozen=True, kw_only=True)
class Task(Generic[Tests]):
    """One file to be written."""

    part: CodeFile
    kind: str  # names the calls in the transcript
    label: str  # in progress lines
    prompt: str
    # A digest of what the prompt is made from. Saved replies are found by it and not by the
    # prompt's text, which can hold a measured time.
    identity: str
    suite: Tests
    calls: int | None = None  # its own budget, within the run's
    replays_are_free: bool = False  # so that a rerun goes on repairing where the last one gave up


@dataclass
class Candidate:
    code: str
    score: float
    failures: list[str]
    runs: bool = True  # False if it failed before any test could
    tries: int = 0  # repairs asked of it
    superseded: bool = False  # one of them did at least as well
    misfit: bool = False  # edits of it did not apply, so the whole file is asked for

    @property
    def passes(self) -> bool:
        return not self.failures

    @property
    def merit(self) -> tuple[bool, float, bool]:
        return self.passes, self.score, self.runs


@dataclass(frozen=True)
class Attempt(Generic[Tests]):
    """What came of a task."""

    best: Candidate | None  # the first that passes, else the best; None if no reply held code
    suite: Tests
    stopped: str = "no usable reply"  # why there is no candidate, if there is none

    @property
    def code(self) -> str | None:
        """The file, if it passes."""
        return self.best.code if self.best and self.best.passes else None

    @property
    def shortfall(self) -> str:
        """Why nothing passes."""
        return self.best.failures[0] if self.best else self.stopped


def refine(
    run: Run,
    task: Task[Tests],
    *,
    start: str | None = None,
    complaints: Sequence[str] = (),
    on_pass: Callable[[str], None] = lambda code: None,
) -> Attempt[Tests]:
    """Ask for the file, and then for repairs, until it passes or the calls run out.

    `start` is an earlier version of the file. It costs no call if it passes, unless there are
    `complaints`: faults in it that no test can see.
    """
    rng = random.Random(run.seed(task.identity))
    attempt = Attempt(None, task.suite)
    tree: list[Candidate] = []

    def add(code: str) -> Candidate:
        nonlocal attempt
        try:
            with run.step(f"{task.label}: testing"):
                grade, suite = attempt.suite.grade(code)
        except ModelError as error:
            tree.append(Candidate(code, 0.0, [str(error)], runs=False))
        else:
            tree.append(Candidate(code, grade.score, list(grade.failures)))
            attempt = replace(attempt, suite=suite)
        return tree[-1]

    if start is not None:
        add(start).failures[:0] = complaints
    calls = unusable = repeats = 0
    while calls != task.calls and unusable < MAX_UNUSABLE_REPLIES and repeats < MAX_REPEATS:
        if tree and tree[-1].passes:
            break
        line = list(tree) if run.choices.conversation or not tree else [choose(tree, rng)]
        if run.transcript.remaining > 0:
            run.say(f"{task.label}: asking for {'a repair' if line else 'a first version'}")
        key = digest(task.identity, [node.code for node in line])
        replayed = run.transcript.is_saved(task.kind, key)
        calls += not (replayed and task.replays_are_free)
        try:
            code = _ask(run, task, line, key)
        except BudgetError:
            attempt = replace(attempt, stopped=run.spent)
            break
        except (NoCodeError, UnfinishedReplyError) as error:
            run.say(f"{task.label}: {error}")
            attempt = replace(attempt, stopped=str(error))
            unusable += not replayed  # a rerun gets new tries
            if isinstance(error, EditError):
                line[-1].misfit = True
            continue
        unusable = 0
        seen = any(_substance(node.code) == _substance(code) for node in tree)
        child = add(code)
        repeats = repeats + (not replayed) if seen and not child.passes else 0
        if line:
            line[-1].tries += 1
            line[-1].superseded |= child.merit >= line[-1].merit
        run.say(f"{task.label}: {'passes' if child.passes else headline(child.failures[0])}")
    attempt = replace(attempt, best=max(reversed(tree), key=lambda node: node.merit, default=None))
    if attempt.best and repeats == MAX_REPEATS:
        run.say(f"{task.label}: {REPEATING}")
        attempt.best.failures.insert(1, REPEATING)
    if attempt.code is not None:
        on_pass(attempt.code)
    return attempt


def choose(tree: Sequence[Candidate], rng: random.Random) -> Candidate:
    """Thompson sampling: favour high pass rates, and tire of a candidate that repairs don't help.

    Pass rates near 1 look alike to this prior, so a superseded candidate leaves the draw.
    """
    return max(
        (node for node in tree if not node.superseded),
        key=lambda node: rng.betavariate(
            1 + PRIOR_WEIGHT * node.score, 1 + PRIOR_WEIGHT * (1 - node.score) + node.tries
        ),
    )


def headline(failure: str) -> str:
    """The start of a failure, for a line of progress."""
    text = " ".join(failure.split())
    return text if len(text) <= 150 else text[:149] + "…"


def _substance(code: str) -> list[str]:
    """Its lines, but for blank ones and comments."""
    lines = (line.partition("  #")[0].rstrip() for line in code.split("\n"))
    return [line for line in lines if line and not line.lstrip().startswith("#")]


def _ask(run: Run, task: Task[Tests], line: Sequence[Candidate], key: str) -> str:
    """Code from the LLM: a first version, or a repair of the last candidate in `line`."""
    prompt: str | list[Message] = task.prompt
    if line and run.choices.conversation:
        prompt = [Message("user", task.prompt)]
        for node in line:
            prompt.append(Message("assistant", render("code", code=node.code)))
            prompt.append(Message("user", _feedback(task.part, node, with_code=False)))
    elif line:
        prompt = f"{task.prompt}\n\n{_feedback(task.part, line[-1], with_code=True)}"
    reply = run.transcript.ask(task.kind, prompt, key=key)
    return code_in(reply, line[-1].code if line else None)


def code_in(reply: str, earlier: str | None) -> str:
    """The file that a reply gives: whole, or as edits of an `earlier` one."""
    edits = [] if earlier is None else edits_in(reply)
    code = edited(earlier or "", edits) if edits else extract_code(reply)
    if len(code.encode()) > MAX_SOURCE_BYTES:
        raise NoCodeError(f"The reply's code is over the limit of {MAX_SOURCE_BYTES:,} bytes.")
    return code


def _feedback(part: CodeFile, node: Candidate, *, with_code: bool) -> str:
    # A first line names the position, which two tests may both have found.
    distinct: dict[str, str] = {}
    for failure in node.failures:
        distinct.setdefault(failure.partition("\n")[0], failure)
    failures = [clip(failure, MAX_FAILURE_LENGTH) for failure in distinct.values()]
    code = node.code if with_code else None
    as_edits = len(node.code) >= LONG_FILE and not node.misfit
    shown = failures[:FAILURES_SHOWN]
    return render("repair", file=part.file, code=code, failures=shown, as_edits=as_edits)
