"""A recorded game that a page steps through. It is a session at which nobody moves."""

import bisect
import threading
from dataclasses import dataclass
from pathlib import Path

from cwm.agents.specs import HUMAN, parse_spec
from cwm.errors import InputError
from cwm.game.records import find_record
from cwm.play.replays import find_stage
from cwm.play.saves import Saved
from cwm.play.session import Session
from cwm.web import limits, wording
from cwm.web.pages import piece
from cwm.web.replays.reviewing import Reviewing
from cwm.web.screen import Frame, Screen


@dataclass(frozen=True)
class Source:
    path: Path
    number: int = 1
    id: str | None = None
    game: str | None = None  # the pack, if the record is not to be asked


class Replay:
    """Safe for any thread. It has workers only while it is being looked at."""

    def __init__(self, source: Source) -> None:
        self.record, _ = find_record(source.path, number=source.number, id=source.id)
        if self.record.viewer is not None:
            raise InputError("This record holds only one seat’s view. `cwm replay` shows it.")
        with find_stage(self.record, source.game) as stage:
            self.pack, self.caveats = stage.pack, stage.caveats
        self.agents = self.record.agents or [""] * self.pack.players
        self._saved = Saved(source.path, self.record, self.pack)
        self._lock = threading.Lock()
        self._session: Session | None = None
        self._screens: dict[int, Screen] = {}
        self._reviews: dict[int | None, Reviewing] = {}
        self._idle: threading.Timer | None = None

    def contents(self, seat: int) -> tuple[list[wording.Entry], list[int]]:
        """The log, and the numbers of actions after which a board is shown."""
        with self._lock:
            session, screen = self._open(seat)
            return screen.log(), _stops(session, screen)

    def frame(self, seat: int, at: int) -> Frame:
        with self._lock:
            session, screen = self._open(seat)
            at, stops = min(at, session.length), _stops(session, screen)
            view = session.view(seat, at)
            frame = screen.draw(view, since=stops[max(0, bisect.bisect_left(stops, at) - 1)], at=at)
            last = [entry for entry in screen.log() if entry.number + 1 == at]
        status = piece("line", last[0]) if last else "The start" if at <= stops[0] else ""
        if view.result:
            status = wording.verdict(self.pack, view.result, seat)
        frame["regions"]["status"] = status
        return frame

    def review(self, seat: int, *, start: bool) -> Reviewing | None:
        """With secrets, each seat has a review of its own moves alone."""
        graded = seat if self.pack.hidden else None
        with self._lock:
            earlier = self._reviews.get(graded)
            if start and (earlier is None or earlier.failure):
                self._reviews[graded] = Reviewing(self.record, self.pack, graded)
            return self._reviews.get(graded)

    @property
    def reviewing(self) -> bool:
        return any(each.running for each in list(self._reviews.values()))

    def rest(self) -> None:
        with self._lock:
            if self._idle:
                self._idle.cancel()
            if self._session:
                self._session.close()
            self._session, self._screens = None, {}

    def close(self) -> None:
        self.rest()
        for reviewing in list(self._reviews.values()):
            reviewing.cancel()

    def _open(self, seat: int) -> tuple[Session, Screen]:
        if self._idle:
            self._idle.cancel()
        self._idle = threading.Timer(limits.IDLE_SECONDS, self.rest)
        self._idle.daemon = True
        self._idle.start()
        if self._session is None:
            nobody = [parse_spec(HUMAN)] * self.pack.players
            self._session = Session(self.pack, nobody, saved=self._saved)
        if seat not in self._screens:
            self._screens[seat] = Screen(self._session, seat, self.agents)
        return self._session, self._screens[seat]


class Replays:
    """The few that were looked at last, and those with a review under way."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[Source, tuple[tuple[int, int], Replay]] = {}

    def get(self, source: Source) -> Replay:
        state = source.path.stat()
        version = state.st_mtime_ns, state.st_size
        with self._lock:
            was, replay = self._open.pop(source, (None, None))
            if replay and was != version:
                replay.close()
            if not replay or was != version:
                replay = Replay(source)
            if len(self._open) >= limits.MAX_REPLAYS:
                least = min(self._open, key=lambda each: self._open[each][1].reviewing)
                self._open.pop(least)[1].close()
            self._open[source] = version, replay
        return replay

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1][1].close()


def _stops(session: Session, screen: Screen) -> list[int]:
    return sorted({session.opening, session.length, *(entry.number + 1 for entry in screen.log())})
