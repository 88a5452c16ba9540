"""Bradley-Terry ratings, with intervals from resampling whole deals."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

import numpy as np
from numpy.typing import NDArray

from cwm.arena.scoring.tally import Series

AVERAGE_RATING = 1500.0
ELO_SCALE = 400 / math.log(10)
RESAMPLES = 600
# Each agent is credited with half a deal won against each other: Jeffreys' prior. It keeps the
# interval of a sweep open, where resampling the results alone would give it no width.
PRIOR_DEALS = 0.5
GAMES_PER_PRIOR_DEAL = 2
PRIOR_FLOOR = 0.1  # games, so that no resample rates anyone infinitely

Array = NDArray[np.float64]
Meetings = Mapping[tuple[str, str], Series]


@dataclass(frozen=True)
class Rating:
    value: float
    low: float
    high: float


def rate(games: Sequence[Meetings]) -> dict[str, Rating]:
    """Ratings on the Elo scale with 95% intervals, for all agents that met another."""
    import choix  # slow to load

    names = sorted({name for meetings in games for pair in meetings for name in pair})
    if not names:
        return {}
    games = [meetings for meetings in games if meetings]
    kinds = [_kinds_of_deal(meetings, names) for meetings in games]
    shape = len(names), len(names)
    prior = PRIOR_DEALS / len(games) * (1 - np.eye(len(names)))  # each game's share

    def tables(weigh: Callable[[Array], Array]) -> list[Array]:
        """Each game's wins by winner and loser, given the weight of so many deals."""
        return [
            (weigh(counts) @ wins).reshape(shape) + GAMES_PER_PRIOR_DEAL * weigh(prior)
            for wins, counts in kinds
        ]

    # Every game weighs equally, as if each pair had met the harmonic mean of times in it.
    sizes = [fmean(len(pair.values) for pair in meetings.values()) for meetings in games]
    observed = tables(lambda deals: deals)
    totals = np.sum(observed, axis=(1, 2)) * harmonic_mean(sizes) / sizes

    def fit(wins: list[Array], start: Array | None) -> Array:
        matrix = np.tensordot(totals / np.sum(wins, axis=(1, 2)), wins, axes=1) + PRIOR_FLOOR
        np.fill_diagonal(matrix, 0)
        tolerance = 1e-8 if start is None else 1e-3
        return np.asarray(
            choix.ilsr_pairwise_dense(matrix, initial_params=start, max_iter=10_000, tol=tolerance)
        )

    best = fit(observed, None)
    # The Bayesian bootstrap: each deal gets an exponential weight, so n alike get a gamma one.
    rng = np.random.default_rng(0)
    samples = [fit(tables(rng.gamma), best) for _ in range(RESAMPLES)]
    columns = np.vstack([best, np.percentile(samples, [2.5, 97.5], axis=0)])
    rows = np.round(AVERAGE_RATING + ELO_SCALE * columns.T, 1).tolist()
    return {name: Rating(*row) for name, row in zip(names, rows, strict=True)}


def _kinds_of_deal(meetings: Meetings, names: list[str]) -> tuple[Array, Array]:
    """The distinct matrices of wins that a deal gave, flattened, and how many deals gave each."""
    deals = np.unique(np.concatenate([series.deals for series in meetings.values()]))
    wins = np.zeros((len(deals), len(names), len(names)))
    for (one, other), series in meetings.items():
        rows, scores = np.searchsorted(deals, series.deals), np.asarray(series.values)
        first, second = names.index(one), names.index(other)
        np.add.at(wins[:, first, second], rows, scores)
        np.add.at(wins[:, second, first], rows, 1 - scores)
    kinds, counts = np.unique(wins.reshape(len(deals), -1), axis=0, return_counts=True)
    return kinds, counts.astype(np.float64)
