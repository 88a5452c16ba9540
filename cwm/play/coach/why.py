"""A coach's account of a decision, as plain data. Its texts are untrusted."""

from dataclasses import dataclass

from cwm.play.coach.grades import grade_of
from cwm.play.coach.holdings import Holding
from cwm.play.coach.weighing import Weighed
from cwm.play.coach.yardstick import Yardstick

_VERDICTS = {"unclear": "perhaps worse", "mistake": "a mistake", "blunder": "a blunder"}


@dataclass(frozen=True)
class Why:
    seat: int
    moves: list[Weighed]  # the best few, best first
    line: list[tuple[int, str]]  # who moves and how, from the best move up to the next chance event
    imagined: bool  # the line is played in one of the many deals that fit the view
    holdings: list[Holding]
    caveats: list[str]
    yardstick: Yardstick

    @property
    def measure(self) -> str:
        """What the values are, as a heading."""
        return "Winning chances" if self.yardstick.chances else "Score to come"

    @property
    def note(self) -> str:
        """What a newcomer needs to read the values."""
        if not self.yardstick.chances:
            return "That is what you can still expect to score, on average. Higher is better."
        if self.moves[0].value <= -self.yardstick.decisive:
            return "Against strong play, you will probably lose whatever you do."
        return "The chances are for strong play by both sides. A draw counts as half a win."

    @property
    def line_title(self) -> str:
        return "How it could go on" + ", with a guess at what you can't see" * self.imagined

    @property
    def rows(self) -> list[tuple[str, str, str]]:
        """Each move in words: its name, its value and a remark."""
        return [(m.action, self.yardstick.level(m.value), self._remark(m)) for m in self.moves]

    def _remark(self, move: Weighed) -> str:
        yardstick = self.yardstick
        if move is self.moves[0]:
            verdict = "best"
        elif (grade := grade_of(move, yardstick)) in _VERDICTS:
            verdict = _VERDICTS[grade]
        elif self._visibly_worse(move):
            verdict = "a little worse"
        else:
            verdict = "as good" if move.exact and self.moves[0].exact else "about as good"
        if move.share is not None:
            return f"{verdict}; perfect play chooses it {move.share:.0%} of the time"
        return f"{verdict}; certain" if move.exact else verdict

    def _visibly_worse(self, move: Weighed) -> bool:
        """Moves that show the same value get the same remark."""
        level = self.yardstick.level
        alike = [other for other in self.moves if level(other.value) == level(move.value)]
        return all(other.loss > other.margin for other in alike)
