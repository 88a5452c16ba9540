"""A review that runs in the background, one at a time on the whole server."""

import threading

from cwm.analysis.review.results import Review
from cwm.analysis.review.run import review
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.play.replays import stage_for
from cwm.web.refusals import concealed

_one_at_a_time = threading.Lock()


class _CancelledError(Exception):
    pass


class Reviewing:
    def __init__(self, record: Record, pack: Pack, seat: int | None) -> None:
        self.done, self.total = 0, 0
        self.result: Review | None = None
        self.failure: str | None = None
        self._cancelled = False
        threading.Thread(target=self._run, args=[record, pack, seat], daemon=True).start()

    @property
    def running(self) -> bool:
        return self.result is None and not self.failure

    def cancel(self) -> None:
        """The grades so far stay in the cache."""
        self._cancelled = True

    def _run(self, record: Record, pack: Pack, seat: int | None) -> None:
        try:
            with _one_at_a_time, stage_for(record, pack) as stage:
                self.result = review(record, stage, seat=seat, progress=self._advance)
        except _CancelledError:
            self.failure = "The review was stopped."
        except Exception as error:
            self.failure = str(concealed(error))

    def _advance(self, done: int, total: int) -> None:
        if self._cancelled:
            raise _CancelledError
        self.done, self.total = done, total
