"""Rates and means with their intervals, and a test that allows for looking as games come in."""

import math
import statistics
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel
from scipy.special import logsumexp, stdtrit

Span = tuple[float, float]  # the lowest and the highest return that any game had

RISK = 0.05  # that an interval misses the true figure
_STAKES = np.array([0.1, 0.25, 0.45, 0.7, 0.95])


class Estimate(BaseModel):
    """A figure and its 95% interval, which a mean of one value lacks."""

    value: float
    low: float | None = None
    high: float | None = None

    def above(self, mark: float) -> bool:
        return self.low is not None and self.low > mark

    def below(self, mark: float) -> bool:
        return self.high is not None and self.high < mark

    @property
    def width(self) -> float:
        return math.inf if self.low is None or self.high is None else self.high - self.low


def rate(shares: Sequence[float], risk: float = RISK) -> Estimate:
    """The mean of values from 0 to 1 with Wilson's interval, which a sweep leaves open."""
    return share_of(statistics.fmean(shares), len(shares), risk)


def share_of(share: float, count: int, risk: float = RISK) -> Estimate:
    """A share that rests on `count` games."""
    z = statistics.NormalDist().inv_cdf(1 - risk / 2)
    centre = (count * share + z**2 / 2) / (count + z**2)
    margin = z * math.sqrt(count * share * max(1 - share, 0) + z**2 / 4) / (count + z**2)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Estimate(value=share, low=min(low, share), high=max(high, share))


def mean(values: Sequence[float], span: Span | None = None, risk: float = RISK) -> Estimate:
    """The mean with Student's interval, kept inside `span`, or above 0 without one.

    Half a value at each end of the span keeps a few equal results from looking certain.
    """
    count, value = len(values), statistics.fmean(values)
    if count < 2:
        return Estimate(value=value)
    margin = stdtrit(count - 1, 1 - risk / 2) * standard_error(values, span)
    lowest, highest = span or (0, math.inf)
    low, high = max(lowest, value - margin), min(highest, value + margin)
    return Estimate(value=value, low=min(low, value), high=max(high, value))


def standard_error(values: Sequence[float], span: Span | None) -> float:
    value = statistics.fmean(values)
    squares = sum((v - value) ** 2 for v in values) + sum((v - value) ** 2 for v in span or ()) / 2
    return math.sqrt(squares / max(len(values) - 1, 1) / len(values))


def surely_positive(values: Sequence[float], risk: float, *, worst: float) -> bool:
    """Whether the true mean is above 0. However often this is asked, it errs with about `risk`.

    A gambler stakes a fixed share of a purse on each value being positive. In a fair game the
    purse grows to 1 / `risk` times its size with a chance of `risk` at most (Ville's inequality).
    The stakes must allow for the `worst` loss that could come, though none has come yet.
    """
    if not any(values):
        return False
    scaled = np.array(values) / (max(worst, -min(values)) or max(values))
    purses = np.log1p(np.outer(_STAKES, scaled)).sum(axis=1)
    return bool(logsumexp(purses) - math.log(len(_STAKES)) >= -math.log(risk))
