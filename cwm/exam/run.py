"""Hold an exam in a folder, or finish the one that is there."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cwm.errors import CwmError, InputError
from cwm.exam.board import ExamBoard, build_board
from cwm.exam.folder import claim
from cwm.exam.marking import Marker
from cwm.exam.publish import publish
from cwm.exam.sitting import Sitting, open_transcript, sit, stored_sitting
from cwm.exam.subjects import choose_subjects
from cwm.exam.writers import enter
from cwm.game.files import user_path
from cwm.llm.client import LLM
from cwm.llm.purse import Purse

SEEDS = 3
MAX_CALLS = 5
JOBS = 4
LIMITS = {"seeds": 20, "max-calls": 100, "jobs": 64}

Job = Callable[[], Sitting]


@dataclass(frozen=True)
class Progress:
    done: Sequence[Sitting]  # those of earlier runs included
    planned: int
    cost: float  # in US dollars, of the calls whose price is known
    latest: Sitting | None = None
    phase: str | None = None  # what a sitting is doing. It is told from that sitting's thread


@dataclass(frozen=True)
class Outcome:
    board: ExamBoard
    stops: dict[str, CwmError | OSError]  # by LLM: why it left sittings undone


def run_exam(
    llms: Sequence[str | LLM],
    *,
    out: str | Path,
    games: Sequence[str] = (),
    seeds: int = SEEDS,
    seed: int = 0,
    max_calls: int = MAX_CALLS,
    max_cost: float | None = None,
    jobs: int = JOBS,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Outcome:
    """Hold the sittings that `out` lacks, and write the leaderboard of those that are asked for."""
    for (flag, most), value in zip(LIMITS.items(), (seeds, max_calls, jobs), strict=True):
        if not 1 <= value <= most:
            raise InputError(f"--{flag} must be from 1 to {most}, not {value}.")
    if not 0 <= seed < 2**63:
        raise InputError(f"--seed must be from 0 to {2**63 - 1}.")
    purse = Purse(max_cost)
    writers, subjects, numbers = enter(llms), choose_subjects(games), range(seed, seed + seeds)
    with claim(user_path(out)) as folder:
        folder.admit(writers, subjects)
        markers = [Marker(subject, folder.test_games(subject)) for subject in subjects]
        done: list[Sitting] = []
        halls: list[_Hall] = []
        planned = len(writers) * len(subjects) * seeds

        def say(phase: str) -> None:
            on_progress(Progress(done, planned, purse.cost, phase=phase))

        for writer in writers:
            todo: deque[Job] = deque()
            # Seed by seed, so that a run which stops early has still met every game.
            for number, marker in ((n, marker) for n in numbers for marker in markers):
                place = folder.sitting(writer, marker.subject, number)
                if stored := stored_sitting(place, max_calls, writer.price):
                    done.append(stored)
                    for index, call in enumerate(stored.calls):
                        purse.enter((place, index), call.bill)
                    continue
                payer = Purse() if writer.exchange else purse  # an exchange costs nothing
                transcript = open_transcript(
                    writer.open(place.name), place, max_calls, payer, writer.price
                )
                todo.append(partial(sit, writer.name, transcript, marker, number, say))
            halls.append(_Hall(writer.name, todo, len(todo) if writer.exchange else jobs))
        on_progress(Progress(done, planned, purse.cost))
        for sitting in _hold(halls):
            done.append(sitting)
            on_progress(Progress(done, planned, purse.cost, sitting))
        board = build_board(done, [w.name for w in writers], subjects, numbers, max_calls)
        publish(board, folder.path)
    return Outcome(board, {hall.llm: hall.stop for hall in halls if hall.stop})


@dataclass
class _Hall:
    """One LLM's sittings. After a failure it begins no more, and those under way go on."""

    llm: str
    todo: deque[Job]
    seats: int
    stop: CwmError | OSError | None = None

    def work(self, report: Callable[[Sitting | BaseException | None], None]) -> None:
        try:
            while job := self._next():
                report(job())
        except (CwmError, OSError) as error:
            self.stop = self.stop or error
            self.todo.clear()
        except BaseException as error:
            report(error)
        finally:
            report(None)

    def _next(self) -> Job | None:
        try:
            return self.todo.popleft()
        except IndexError:
            return None


def _hold(halls: Sequence[_Hall]) -> Iterator[Sitting]:
    """Each sitting as it ends. An executor's threads would hold up Ctrl-C."""
    reports: queue.Queue[Sitting | BaseException | None] = queue.Queue()
    seats = [hall for hall in halls for _ in range(min(hall.seats, len(hall.todo)))]
    try:
        for hall in seats:
            threading.Thread(target=hall.work, args=(reports.put,), daemon=True).start()
        for _ in seats:
            while report := reports.get():
                if isinstance(report, BaseException):
                    raise report
                yield report
    finally:
        for hall in halls:
            hall.todo.clear()
