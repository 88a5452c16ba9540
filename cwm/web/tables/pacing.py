"""How long a table waits before it goes on, so that people can read what has just happened."""

from cwm.game.contract import CHANCE
from cwm.play.session import Session
from cwm.play.views import SPECTATOR

_WORDS_A_BEAT = 5
_MOST_BEATS = 6
_BETWEEN_CHOICES = 3  # times fewer, where no deal or roll sweeps the position away


def beats(session: Session, since: int) -> int:
    """How many times the pace is added for the news from that action on. A short line adds none.

    Everyone sees the wait, so it goes coarsely by whoever is told least.
    """
    words = min(
        sum(len((event.words or "").split()) for event in session.events(seat, since))
        for seat in session.people or [SPECTATOR]
    )
    full = min(max(0, words // _WORDS_A_BEAT - 1), _MOST_BEATS)
    chosen = session.last_move(range(session.pack.players)) == session.length - 1
    return full // _BETWEEN_CHOICES if chosen and session.mover != CHANCE else full
