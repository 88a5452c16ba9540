"""What a row measures: a ratio of two sums over its games, with a 95% interval."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

from scipy import stats

from cwm.game.contract import Engine
from cwm.game.outcome import standing
from cwm.game.records import Record
from cwm.referees.hearts import PENALTIES

Share = tuple[float, float]  # what a game adds to the numerator and to the denominator
Interval = tuple[float, float]


@dataclass(frozen=True)
class Measure:
    words: str
    style: str  # a format for the value
    share: Callable[[Record, int, Engine], Share]  # from a game, our seat and the referee
    proportion: bool = False

    def estimate(self, deals: Sequence[Sequence[Share]]) -> tuple[float, Interval | None]:
        """The games of one deal are not independent, so they count as one observation."""
        sums = [(sum(top for top, _ in deal), sum(low for _, low in deal)) for deal in deals]
        value, interval = ratio(sums)
        return value, _wilson(value, sum(low for _, low in sums)) if self.proportion else interval


def ratio(sums: Sequence[Share]) -> tuple[float, Interval | None]:
    """With Student's interval, for which each share is one independent observation."""
    total = sum(low for _, low in sums)
    value = sum(top for top, _ in sums) / total if total else 0.0
    if len(sums) < 2 or not total:
        return value, None
    error = stdev(top - value * low for top, low in sums) * math.sqrt(len(sums)) / total
    reach = float(stats.t.ppf(0.975, len(sums) - 1)) * error
    return value, (value - reach, value + reach)


def _wilson(rate: float, games: float) -> Interval:
    """It holds at 0% and 100%. Draws and deals played from both seats only make it cautious."""
    extra = NormalDist().inv_cdf(0.975) ** 2
    centre = (rate * games + extra / 2) / (games + extra)
    reach = math.sqrt(extra * (rate * (1 - rate) * games + extra / 4)) / (games + extra)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)


def _score(record: Record, seat: int, referee: Engine) -> Share:
    own, other = standing(record)[seat], standing(record)[1 - seat]
    return (0.5 if own == other else float(own > other)), 1


def _win(record: Record, seat: int, referee: Engine) -> Share:
    return math.floor(_score(record, seat, referee)[0]), 1


def _points(record: Record, seat: int, referee: Engine) -> Share:
    return record.returns[seat], 1


def _penalties_saved(record: Record, seat: int, referee: Engine) -> Share:
    penalties = [PENALTIES - value for value in record.returns]
    own = penalties.pop(seat)
    return fmean(penalties) - own, fmean(penalties)


def _equity_lost(record: Record, seat: int, referee: Engine) -> Share:
    from .bots.backgammon import equity_lost

    losses = list(equity_lost(referee.positions(record.actions), seat))
    return sum(losses), len(losses)


SCORE = Measure("score, with a draw as half", ".1%", _score, proportion=True)
WINS = Measure("wins", ".1%", _win, proportion=True)
POINTS = Measure("points a hand", "+.1f", _points)
PENALTIES_SAVED = Measure("fewer penalty points than a bot", ".1%", _penalties_saved)
EQUITY_LOST = Measure("equity lost a turn", ".4f", _equity_lost)
