"""A coach's account of a decision, as plain data. Its texts are untrusted."""

from dataclasses import dataclass

from cwm.play.coach.holdings import Holding
from cwm.play.coach.weighing import Weighed
from cwm.play.coach.yardstick import Yardstick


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
        return "Winning chances" if self.yardstick.chances else "Expected from here"

    @property
    def rows(self) -> list[tuple[str, str, str]]:
        """Each move in words: its name, its value and a remark."""
        return [(m.action, self.yardstick.level(m.value), self._remark(m)) for m in self.moves]

    def _remark(self, move: Weighed) -> str:
        yardstick = self.yardstick
        if move is self.moves[0]:
            verdict = "best"
        elif move.loss <= move.margin or yardstick.amount(move.loss) == yardstick.amount(0):
            verdict = "as good" if move.exact and self.moves[0].exact else "too close to call"
        else:
            verdict = f"{yardstick.amount(move.loss)} worse"
        if move.share is not None:
            return f"{verdict}; perfect play chooses it {move.share:.0%} of the time"
        return f"{verdict}; certain" if move.exact else verdict
