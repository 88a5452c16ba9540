"""Name a loss, in the same way for `why` and for a review."""

from typing import Literal

from cwm.play.coach.weighing import Weighed
from cwm.play.coach.yardstick import Yardstick

# A good move is not the search's choice, but costs little. An unclear one seems to cost more,
# which may be the search's noise. An ungraded one is a fallback: the search failed, or had no
# world that fits the view.
Grade = Literal["forced", "best", "good", "unclear", "mistake", "blunder", "ungraded"]


def grade_of(move: Weighed, yardstick: Yardstick) -> Grade:
    """No loss counts unless it is greater than the noise in it."""
    if not move.loss:
        return "best"
    if move.loss < yardstick.mistake:
        return "good"
    if move.loss <= move.margin:
        return "unclear"
    surely = move.loss - move.margin
    return (
        "blunder" if move.loss >= yardstick.blunder and surely >= yardstick.mistake else "mistake"
    )
