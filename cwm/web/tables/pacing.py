"""How long a table waits before it goes on, so that people can read what has just happened."""

from cwm.play.session import Session
from cwm.play.views import SPECTATOR

_WORDS_A_BEAT = 5
_MOST_BEATS = 6


def beats(session: Session, since: int) -> int:
    """How many times the pace is added for the news from that action on. A short line adds none.

    Everyone sees the wait, so it goes coarsely by whoever is told least.
    """
    words = min(
        sum(len((event.words or "").split()) for event in session.events(seat, since))
        for seat in session.people or [SPECTATOR]
    )
    return min(max(0, words // _WORDS_A_BEAT - 1), _MOST_BEATS)
