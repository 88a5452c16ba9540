"""The loop that has an LLM write a file and repair it until its tests pass."""

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.limits import MAX_SOURCE_BYTES
from cwm.llm.client import BudgetError, Message, NoCodeError, UnfinishedReplyError
from cwm.llm.replies import extract_code
from cwm.llm.templates import render
from cwm.synthesis.run import Run
from cwm.validation.wording import clip

PRIOR_WEIGHT = 5  # how many tries a candidate's pass rate is worth in Thompson sampling
FAILURES_SHOWN = 4
MAX_FAILURE_LENGTH = 14_000  # above what a check's own clipping of move lists and views leaves
MAX_UNUSABLE_REPLIES = 3  # in a row


@dataclass(frozen=True)
class Grade:
    score: float  # the share of the tests that pass
    failures: list[str] = field(default_factory=list)  # each stands alone in a prompt


@dataclass(frozen=True, kw_only=True)
class Task:
    """One file to be written."""

    kind: str  # names the calls in the transcript
    file: str
    prompt: str
    # A digest of what the prompt is made from. Saved replies are found by it and not by the
    # prompt's text, which can hold a measured time.
    identity: str
    grade: Callable[[str], Grade]  # may raise ModelError
    calls: int | None = None  # its own budget, within the run's
    label: str | None = None  # in progress lines, if not `file`


@dataclass
class Candidate:
    code: str
    score: float
    failures: list[str]
    runs: bool = True  # False if it failed before any test could
    tries: int = 0  # repairs asked of it
    superseded: bool = False  # one of them did at least as well

    @property
    def passes(self) -> bool:
        return not self.failures

    @property
    def merit(self) -> tuple[bool, float, bool]:
        return self.passes, self.score, self.runs


def refine(
    run: Run, task: Task, *, start: str | None = None, complaints: Sequence[str] = ()
) -> Candidate | None:
    """The first candidate that passes, else the best one, or None if no reply held code.

    `start` is an earlier version of the file. It costs no call if it passes, unless there are
    `complaints`: faults in it that no test can see.
    """
    label = task.label or task.file
    rng = random.Random(run.seed(task.identity))
    tree = [] if start is None else [_graded(task, start)]
    if tree:
        tree[0].failures[:0] = complaints
    unusable = 0
    for _ in itertools.count() if task.calls is None else range(task.calls):
        if tree and tree[-1].passes:
            break
        line = tree if run.options.conversation or not tree else [choose(tree, rng)]
        run.say(f"{label}: asking for {'a repair' if line else 'a first version'}")
        replayed = run.transcript.replayed
        try:
            code = _ask(run, task, line)
        except BudgetError:
            run.notes[label] = run.spent
            break
        except (NoCodeError, UnfinishedReplyError) as error:
            run.say(f"{label}: {error}")
            run.notes[label] = str(error)
            unusable += run.transcript.replayed == replayed  # a rerun gets new tries
            if unusable == MAX_UNUSABLE_REPLIES:
                break
            continue
        unusable = 0
        run.say(f"{label}: testing")
        child = _graded(task, code)
        if line:
            line[-1].tries += 1
            line[-1].superseded |= child.merit >= line[-1].merit
        tree.append(child)
        run.say(f"{label}: {'passes' if child.passes else headline(child.failures[0])}")
    return max(reversed(tree), key=lambda node: node.merit, default=None)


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


def shortfall(run: Run, task: Task, best: Candidate | None) -> str:
    """Why `refine` gave nothing that passes."""
    return best.failures[0] if best else run.notes.get(task.label or task.file, "no usable reply")


def _graded(task: Task, code: str) -> Candidate:
    try:
        grade = task.grade(code)
    except ModelError as error:
        return Candidate(code, 0.0, [str(error)], runs=False)
    return Candidate(code, grade.score, list(grade.failures))


def _ask(run: Run, task: Task, line: Sequence[Candidate]) -> str:
    """Code from the LLM: a first version, or a repair of the last candidate in `line`."""
    prompt: str | list[Message] = task.prompt
    if line and run.options.conversation:
        prompt = [Message("user", task.prompt)]
        for node in line:
            prompt.append(Message("assistant", render("code", code=node.code)))
            prompt.append(Message("user", _feedback(task, node, with_code=False)))
    elif line:
        prompt = f"{task.prompt}\n\n{_feedback(task, line[-1], with_code=True)}"
    key = digest(task.identity, [node.code for node in line])
    code = extract_code(run.transcript.ask(task.kind, prompt, key=key))
    if len(code.encode()) > MAX_SOURCE_BYTES:
        raise NoCodeError(f"The reply's code is over the limit of {MAX_SOURCE_BYTES:,} bytes.")
    return code


def _feedback(task: Task, node: Candidate, *, with_code: bool) -> str:
    # A first line names the position, which two tests may both have found.
    distinct: dict[str, str] = {}
    for failure in node.failures:
        distinct.setdefault(failure.partition("\n")[0], failure)
    failures = [clip(failure, MAX_FAILURE_LENGTH) for failure in distinct.values()]
    code = node.code if with_code else None
    return render("repair", file=task.file, code=code, failures=failures[:FAILURES_SHOWN])
