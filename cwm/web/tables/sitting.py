"""A table while it is awake: its session, what people may do there, and what each is sent."""

import logging
import shlex
import threading
from collections.abc import Callable
from concurrent.futures import Future

from cwm.errors import InputError
from cwm.game.contract import CHANCE
from cwm.play.coach.yardstick import yardstick_of
from cwm.play.session import Session
from cwm.play.views import SeatView
from cwm.report.text import plain
from cwm.web import wording
from cwm.web.limits import MAX_NAME_LENGTH, MAX_REPORT_LENGTH, MAX_REPORTS
from cwm.web.pages import piece
from cwm.web.refusals import BusyError, ForbiddenError, StaleError
from cwm.web.screen import Frame, Screen
from cwm.web.tables.booking import Booking, Report

_LOG_LINES = 120
_reporting = threading.Lock()  # tables of one game share a file


class Sitting:
    """For the table's thread alone. `amend` changes the booking, on disk first."""

    def __init__(self, session: Session, booking: Booking, amend: Callable[..., Booking]) -> None:
        self.session = session
        self._booking = booking
        self.round = booking.round
        self._agents = booking.agents
        self._amend = amend
        self._coaching = threading.Lock()
        self._screens: dict[int, Screen] = {}
        self._undone: tuple[str, int] | None = None  # the stamp that an undo led to, and whose

    @property
    def stamp(self) -> str:
        """Names the position. A request carries it, and it holds across restarts."""
        return f"{self.round}.{self._booking.takebacks}.{self.session.length}"

    @property
    def outdated(self) -> bool:
        """The booking has another game or other players now, so it needs a new sitting."""
        return (self.round, self._agents) != (self._booking.round, self._booking.agents)

    def amend(self, **changes: object) -> None:
        self._booking = self._amend(**changes)

    def hand_over(self, seat: int, agent: str) -> None:
        links = {other: secret for other, secret in self._booking.links.items() if other != seat}
        if seat not in self._booking.links or not links:
            raise InputError("The computer can take a person’s seat, but not the last person’s.")
        agents = [agent if n == seat else old for n, old in enumerate(self._booking.agents)]
        names = {other: name for other, name in self._booking.names.items() if other != seat}
        self.amend(agents=agents, links=links, names=names)

    def name(self, seat: int, name: str) -> None:
        """An empty name takes the old one away."""
        if seat not in self._booking.links:
            raise InputError("Only a person’s seat can be named.")
        if len(name := " ".join(name.split())) > MAX_NAME_LENGTH:
            raise InputError(f"A name may have at most {MAX_NAME_LENGTH} characters.")
        self.amend(names=self._booking.names | {seat: name})

    def move(self, seat: int, stamp: str, action: str) -> None:
        self._require(stamp)
        self.session.play(seat, action)

    def undo(self, seat: int, stamp: str) -> None:
        if not self._booking.may_undo:
            raise ForbiddenError("The host has not allowed undo at this table.")
        # Agents may have moved since the request, but a person may not have: it is no double click.
        era, _, length = stamp.rpartition(".")
        last = self.session.last_move(self.session.people)
        if last is None or self.session.last_move([seat]) is None:
            raise InputError("You have no move to take back.")
        if era != self.stamp.rpartition(".")[0] or not length.isdecimal() or int(length) <= last:
            self._require(stamp)
        self.amend(takebacks=self._booking.takebacks + 1)
        self.session.undo(seat)
        self._screens.clear()
        self._undone = self.stamp, seat

    def adviser(self, seat: int) -> Future[None]:
        """Done once `hint` need not wait for a compiler."""
        self._require_hints()
        return self.session.readiness(seat)

    def hint(self, seat: int, stamp: str) -> Callable[[], Frame]:
        """The wording is left to another thread, since it may have to sample games."""
        self._require_hints()
        self._require(stamp)
        advice = self.session.hint(seat)

        def answer() -> Frame:
            yardstick = yardstick_of(self.session.pack)
            return {"action": advice.action, "html": piece("hint", advice, yardstick)}

        return answer

    def why(self, seat: int, stamp: str) -> Callable[[], Frame]:
        """The search, to run on another thread: it may be long, and the game need not wait."""
        self._require_hints()
        self._require(stamp)
        search = self.session.why_later(seat)

        def answer() -> Frame:
            if not self._coaching.acquire(blocking=False):
                raise BusyError("The last question is still being answered. Ask again in a moment.")
            try:
                why = search()
            finally:
                self._coaching.release()
            return {"action": why.moves[0].action, "html": piece("why", why)}

        return answer

    def report(self, seat: int, problem: str) -> str:
        """Note a wrong rule, and give the command that corrects it."""
        if not problem.strip():
            raise InputError("Say what is wrong, as in: a king may move backwards too.")
        if len(problem) > MAX_REPORT_LENGTH:
            raise InputError(f"A report may have at most {MAX_REPORT_LENGTH:,} characters.")
        if self._booking.reports >= MAX_REPORTS:
            raise BusyError(f"A table may send at most {MAX_REPORTS} reports.")
        with _reporting:
            path = self.session.saves.report(problem.strip())
        command = ["cwm", "repair", self._booking.game]
        if self.session.pack.bundled:
            command += ["--records", str(path.resolve()), "--out", "FOLDER"]
        booking, repair = self._booking, shlex.join(command)
        new = Report(seat=seat, round=self.round, actions=self.session.length, problem=problem)
        self.amend(reports=booking.reports + 1, reported=[*booking.reported, new], repair=repair)
        words = " ".join(problem.split())
        logging.getLogger("cwm.web").warning(
            plain(f"Player {seat} reports a wrong rule: “{words}” To correct the game: {repair}")
        )
        return repair

    def frame(self, seat: int) -> Frame:
        """All that a link is sent of the game."""
        session, booking = self.session, self._booking
        if seat not in self._screens:
            self._screens[seat] = Screen(session, seat, booking.agents)
        screen, view = self._screens[seat], session.view(seat)
        log = screen.log()
        frame = screen.draw(view, since=session.news_from(seat), names=booking.names)
        frame["regions"]["log"] = piece("log", log[-_LOG_LINES:], len(log) - _LOG_LINES)
        return frame | {
            "stamp": self.stamp,
            "status": self._status(view),
            "over": view.result is not None,
            "busy": view.result is None and session.waiting_for is None,
            "undo": session.last_move([seat]) is not None,
            "notice": self._notice(seat),
            "reports": booking.reports,
            "leave": {"undo": booking.may_undo, "hints": booking.may_hint},
        }

    def _status(self, view: SeatView) -> str:
        session = self.session
        if view.result:
            return wording.verdict(session.pack, view.result, view.seat)
        if view.mover == CHANCE:
            return "Cards and dice"
        if view.mover == view.seat:
            return "Your move"
        if view.mover in session.people:
            return f"Waiting for Player {view.mover}"
        if not session.readiness(view.mover).done():
            return f"Player {view.mover} is getting ready. A first game can take a minute"
        return f"Player {view.mover} is thinking"

    def _notice(self, seat: int) -> str:
        if self.session.saves.failure:
            return "The game is not being saved: the host’s disk cannot be written."
        if self._undone and self._undone[0] == self.stamp:
            return f"{wording.name_of(self._undone[1], seat)} took back a move."
        return ""

    def _require(self, stamp: str) -> None:
        if stamp != self.stamp:
            raise StaleError("The game has moved on since then.")

    def _require_hints(self) -> None:
        if not self._booking.may_hint:
            raise ForbiddenError("The host has not allowed hints at this table.")
