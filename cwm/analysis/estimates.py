"""Rates and means, with 95% intervals."""

import math
import statistics
from collections.abc import Sequence

from pydantic import BaseModel
from scipy.special import stdtrit

Span = tuple[float, float]  # the lowest and the highest return that any game had

_Z = statistics.NormalDist().inv_cdf(0.975)


class Estimate(BaseModel):
    """A figure and its 95% interval, which a mean of one value lacks."""

    value: float
    low: float | None = None
    high: float | None = None


def rate(shares: Sequence[float]) -> Estimate:
    """The mean of values from 0 to 1 with Wilson's interval, which a sweep leaves open."""
    count, share = len(shares), statistics.fmean(shares)
    centre = (count * share + _Z**2 / 2) / (count + _Z**2)
    margin = _Z * math.sqrt(count * share * (1 - share) + _Z**2 / 4) / (count + _Z**2)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Estimate(value=share, low=min(low, share), high=max(high, share))


def mean(values: Sequence[float], span: Span | None = None) -> Estimate:
    """The mean with Student's interval, kept inside `span`, or above 0 without one.

    Half a value at each end of the span keeps a few equal results from looking certain.
    """
    count, value = len(values), statistics.fmean(values)
    if count < 2:
        return Estimate(value=value)
    squares = sum((v - value) ** 2 for v in values) + sum((v - value) ** 2 for v in span or ()) / 2
    margin = stdtrit(count - 1, 0.975) * math.sqrt(squares / (count - 1) / count)
    lowest, highest = span or (0, math.inf)
    low, high = max(lowest, value - margin), min(highest, value + margin)
    return Estimate(value=value, low=min(low, value), high=max(high, value))
