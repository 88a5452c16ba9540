"""One 95% interval for every mean that has bounds, which equal results leave open."""

import math
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)

Interval = tuple[float, float]


def bounded_interval(mean: float, margin: float, count: float, bounds: Interval) -> Interval:
    """For the mean of `count` results between `bounds`, whose spread alone gives it ± `margin`.

    Each end moves a share of the results to its bound, as large as the results allow. For wins and
    losses with the normal margin this is Wilson's interval. With many results it nears the margin.
    """

    def end(bound: float) -> float:
        # The share w solves (w d)² = (1 - w) (margin² + Z² w d² / count).
        if (distance := bound - mean) == 0:
            return bound
        spread, step = (margin / distance) ** 2, Z**2 / count
        root = math.sqrt((step - spread) ** 2 + 4 * (1 + step) * spread)
        return float(mean + distance * (step - spread + root) / (2 * (1 + step)))

    return round(end(bounds[0]), 6) + 0.0, round(end(bounds[1]), 6) + 0.0
