"""What a reader must be told beside a result, in the same words in every report."""

from collections import Counter
from collections.abc import Mapping

from cwm.report.text import counted

SHOWN_NOTES = 3
MAX_REASON_LENGTH = 200


def capped_games(capped: int, games: int) -> list[str]:
    if not capped:
        return []
    return [
        f"{capped:,} of {counted(games, 'game')} reached the turn cap, and ended with the returns"
        " so far."
    ]


def failures(
    player: str, fallbacks: int, reason: str | None, notes: Mapping[str, int]
) -> list[str]:
    """The moves that `player` made without its search, and the commonest things that went wrong."""
    lines = [
        f"{player}, at {counted(moves, 'move')}: {note}"
        for note, moves in Counter(notes).most_common(SHOWN_NOTES)
    ]
    if fallbacks:
        moves = counted(fallbacks, "move")
        cause = (reason or "").strip().rpartition("\n")[2][:MAX_REASON_LENGTH]  # a traceback's gist
        line = f"{player} made {moves} at random or by a stand-in, because something failed."
        lines.insert(0, f"{line} The first time: {cause}" if cause else line)
    return lines
