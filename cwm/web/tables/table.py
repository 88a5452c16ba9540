"""A table's thread: it wakes for a request, lets agents move at a pace, and sleeps when idle."""

import contextlib
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from cwm.agents.levels import LEVELS, level_number
from cwm.agents.specs import AgentSpec, parse_spec
from cwm.errors import InputError
from cwm.game.contract import CHANCE
from cwm.play.saves import open_saved
from cwm.play.seating import require_resumable
from cwm.play.session import Session
from cwm.play.views import SPECTATOR
from cwm.runtime.cores import cores
from cwm.web import limits
from cwm.web.refusals import BusyError, NotFoundError, concealed
from cwm.web.screen import Frame
from cwm.web.tables.booking import Booking
from cwm.web.tables.pacing import beats
from cwm.web.tables.sitting import Sitting

Answer = TypeVar("Answer")
Job = tuple[Callable[[Sitting], Any], Future[Any]]
# Agents that think by the clock take turns at the cores, so a busy server is slower, not weaker.
_cores = threading.Semaphore(cores())
_FREELY = contextlib.nullcontext()


class Table:
    """Safe for any thread. `vouched` says that the host named its agents in this run."""

    def __init__(
        self, booking: Booking, make_room: Callable[["Table"], None], *, vouched: bool
    ) -> None:
        self.booking = booking
        self.used = time.monotonic()
        self._make_room = make_room
        self._vouched = vouched
        self._turn = threading.Condition()
        self._jobs: deque[Job] = deque()
        self._thread: threading.Thread | None = None
        self._drowsy = False  # it sleeps as soon as only a person can move
        self._halted = False  # it sleeps even if an agent is to move
        self._closed = False
        self._fault: str | None = None
        self._frames: dict[int, Frame] = {}
        self._watchers: dict[Callable[[], None], int] = {}

    @property
    def awake(self) -> bool:
        return self._thread is not None and not self._drowsy

    def ask(self, job: Callable[[Sitting], Answer]) -> Future[Answer]:
        """Run `job` on the table's thread. Everyone is shown what it changed."""
        answer: Future[Answer] = Future()
        with self._turn:
            if self._closed:
                raise NotFoundError("This table is closed.")
            if len(self._jobs) >= limits.MAX_WAITING:
                raise BusyError("The table is busy. Try again in a moment.")
            self.used, self._drowsy, self._halted = time.monotonic(), False, False
            self._jobs.append((job, answer))
            self._turn.notify()
            self._wake()
        return answer

    @contextlib.contextmanager
    def watch(self, seat: int, changed: Callable[[], None]) -> Iterator[None]:
        """Call `changed` whenever there is a new `frame` for `seat`."""
        most = limits.MAX_SPECTATORS if seat == SPECTATOR else limits.MAX_TABS
        with self._turn:
            if Counter(self._watchers.values())[seat] >= most:
                raise BusyError(f"This link is open in {most} places already. Close one first.")
            self._watchers[changed] = seat
        try:
            self.ask(lambda _: None)
            self._announce()
            yield
        finally:
            with self._turn:
                del self._watchers[changed]
                if seat not in self._watchers.values():
                    self._frames.pop(seat, None)
            self._announce()

    @property
    def present(self) -> list[int]:
        with self._turn:
            return sorted(set(self._watchers.values()) - {SPECTATOR})

    def frame(self, seat: int) -> Frame:
        """The latest, with no wait for the table's thread."""
        if seat != SPECTATOR and seat not in self.booking.links:
            return {"fault": "The host has given this seat to the computer.", "closed": True}
        away = sorted(self.booking.links.keys() - set(self.present))
        state = {"away": away, "fault": self._fault, "closed": self._closed}
        return self._frames.get(seat, {}) | state

    def sleep(self, *, at_once: bool = False) -> threading.Thread | None:
        """Give up the workers soon. The next request wakes the table."""
        with self._turn:
            self._drowsy, self._halted = True, at_once
            self._turn.notify()
            return self._thread

    def close(self) -> None:
        """Remove the table and its links. Its games stay on disk."""
        if thread := self.sleep(at_once=True):
            thread.join(10)
        with self._turn, contextlib.ExitStack() as held:
            if self._thread is None:
                held.enter_context(self._claimed())
            self._closed = self._halted = True
            self.booking.path.unlink(missing_ok=True)
            self.booking.path.with_suffix(".lock").unlink(missing_ok=True)
        self._announce()

    def _wake(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="table", daemon=True)
            self._thread.start()

    def _run(self) -> None:
        failure: Exception | None = None
        try:
            self._make_room(self)
            with self._claimed(), self._open() as session:
                self._fault = None
                self._sit(Sitting(session, self.booking, self._amend))
        except Exception as error:
            failure = concealed(error)
            self._fault = str(failure)
        with self._turn:
            self._thread = None
            while failure and self._jobs:
                _, answer = self._jobs.popleft()
                if answer.set_running_or_notify_cancel():
                    answer.set_exception(failure)
            if self._jobs:
                self._wake()
        if failure:
            self._announce()

    @contextlib.contextmanager
    def _claimed(self) -> Iterator[None]:
        lock = FileLock(self.booking.path.with_suffix(".lock"), timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise InputError("This table is open in another `cwm serve`.") from None
        try:
            yield
        finally:
            lock.release()

    def _open(self) -> Session:
        self.booking = booking = Booking.read(self.booking.path)  # another server may have had it
        pack, seats = booking.pack(), [parse_spec(agent) for agent in booking.agents]
        if not self._vouched:
            require_resumable(seats, f" and --web --resume {booking.moves_path}")
        saved = open_saved(booking.moves_path, pack) if booking.moves_path.exists() else None
        session = Session(pack, seats, seed=booking.seed, saved=saved)
        session.saves.autosave_path = booking.moves_path
        return session

    def _amend(self, **changes: object) -> Booking:
        amended = self.booking.model_copy(update=changes)
        with self._turn:
            if not self._closed:
                amended.write()
            self.booking = amended
        return amended

    def _sit(self, sitting: Sitting) -> None:
        session = sitting.session
        _deal(session)
        self._show(sitting)
        read = time.monotonic()  # when people will have read the news
        if not session.over:
            session.prepare()
        while not sitting.outdated:
            stamp, length = sitting.stamp, session.length
            if job := self._next_job(session, read):
                self._do(job, sitting)
            elif self._halted or not _automatic(session):
                return
            elif session.mover == CHANCE:
                time.sleep(max(0, read + self.booking.pace / 2 - time.monotonic()))
                _deal(session, until_news=self.booking.pace > 0)
                self._show(sitting)
            else:
                with _cores if _by_the_clock(session.seats[session.mover]) else _FREELY:
                    session.step()
                session.saves.autosave()
                time.sleep(max(0, read + self.booking.pace - time.monotonic()))
                self._show(sitting)
            if stamp != sitting.stamp:
                read = time.monotonic()
                if self.booking.pace and _automatic(session) and session.length > length:
                    read += self.booking.pace * beats(session, length)
        self._announce()
        with self._turn:
            self._jobs.appendleft(_nothing())  # wakes it for the next sitting

    def _next_job(self, session: Session, read: float) -> Job | None:
        """None when the news is `read` and chance or an agent can move, or it is time to sleep."""
        mover, automatic = session.mover, _automatic(session)
        ready = session.readiness(mover) if automatic and mover != CHANCE else None
        with self._turn:
            if ready and not ready.done():
                ready.add_done_callback(lambda _: self._rouse())
                self._turn.wait_for(lambda: self._jobs or self._halted or ready.done())
                if ready.done():
                    self._jobs.append(_nothing())  # to show that it is ready
            elif automatic:
                self._turn.wait_for(lambda: self._jobs or self._halted, read - time.monotonic())
            elif not self._turn.wait_for(
                lambda: self._jobs or self._drowsy or self._halted, limits.IDLE_SECONDS
            ):
                self._drowsy = True
            return self._jobs.popleft() if self._jobs else None

    def _rouse(self) -> None:
        with self._turn:
            self._turn.notify()

    def _do(self, job: Job, sitting: Sitting) -> None:
        work, answer = job
        if not answer.set_running_or_notify_cancel():
            return
        try:
            result = work(sitting)
        except Exception as error:
            answer.set_exception(concealed(error))
        else:
            try:
                self._show(sitting)
            finally:
                answer.set_result(result)

    def _show(self, sitting: Sitting) -> None:
        if sitting.outdated:
            return
        with self._turn:
            seats = set(self._watchers.values())
        for seat in sorted(seats, reverse=True):
            frame = sitting.frame(seat)
            with self._turn:
                if frame != self._frames.get(seat) and seat in self._watchers.values():
                    self._frames[seat] = frame
                    for changed in [c for c, its in self._watchers.items() if its == seat]:
                        changed()
        if sitting.session.over != self.booking.over:
            with contextlib.suppress(InputError):  # the autosave reports a full disk
                sitting.amend(over=sitting.session.over)

    def _announce(self) -> None:
        with self._turn:
            for changed in self._watchers:
                changed()


def _automatic(session: Session) -> bool:
    return not session.over and session.waiting_for is None


def _nothing() -> Job:
    return lambda _: None, Future()


def _deal(session: Session, *, until_news: bool = False) -> None:
    """Let chance finish, so that a deal is shown whole; or stop at a step with much to tell."""
    while not session.over and session.mover == CHANCE:
        session.step()
        if until_news and session.mover == CHANCE and beats(session, session.length - 1):
            break
    session.saves.autosave()


def _by_the_clock(spec: AgentSpec) -> bool:
    level = spec.options.get("level", LEVELS[-1].name)
    return spec.kind == "cwm" and "sims" not in spec.options and level_number(level) == len(LEVELS)
