"""An agent's results as reports give them, with an interval for its mean return."""

import math
from collections.abc import Iterable

import numpy as np
from pydantic import BaseModel

from cwm.arena.scoring.tally import GameTally, Totals
from cwm.game.bill import Bill
from cwm.report.caveats import capped_games, failures
from cwm.report.intervals import Interval, bounded_interval


class Result(BaseModel):
    """One agent's results, in one game or over several."""

    name: str
    spec: str | None = None
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    score: float | None
    mean_return: float | None = None  # only within one game, whose units it has
    return_interval: tuple[float, float] | None = None
    seconds_per_move: float
    tokens: int
    bill: Bill | None = None  # of an `llm:` player, unless some of its records lack one
    mismatches: int
    fallbacks: int = 0  # moves played at random or by a stand-in, because something failed
    notes: dict[str, int] = {}  # what went wrong, with the number of moves that it touched
    tier: str | None = None
    first_forfeit: str | None = None  # the reason
    first_fallback: str | None = None  # the reason


def summarize(name: str, totals: Totals) -> Result:
    figures = dict(vars(totals))
    if not totals.bill.calls or totals.bill.tokens != totals.tokens:
        del figures["bill"]
    return Result(
        name=name,
        score=totals.score,
        seconds_per_move=round(totals.seconds / max(totals.moves, 1), 6),
        **figures,
    )


def result_in_game(tally: GameTally, name: str, spec: str | None) -> Result:
    totals = tally.totals(name)
    result = summarize(name, totals)
    result.spec, result.tier = spec, tally.tier(name)
    result.first_forfeit = tally.first_forfeit.get(name)
    result.first_fallback = tally.first_fallback.get(name)
    result.notes = dict(sorted(tally.notes[name].items()))
    if totals.games:
        result.mean_return = math.fsum(tally.returns[name].values) / totals.games
        result.return_interval = return_interval(tally, name)
    return result


def caveats(tally: GameTally, results: Iterable[Result]) -> list[str]:
    """What makes these results less than they seem."""
    failed = [
        line for r in results for line in failures(r.name, r.fallbacks, r.first_fallback, r.notes)
    ]
    return [*failed, *capped_games(tally.capped, tally.games)]


def return_interval(tally: GameTally, name: str) -> Interval | None:
    """A 95% interval for the mean. Its spread comes from whole deals, whose games share luck."""
    from scipy.special import stdtrit  # slow to load

    series, (lowest, highest) = tally.returns[name], tally.bounds
    values = np.asarray(series.values)
    _, deal = np.unique(series.deals, return_inverse=True)
    mean = math.fsum(values) / len(values)
    deviations = np.bincount(deal, weights=values - mean)
    if (deals := len(deviations)) < 2 or lowest == highest:
        return None
    variance = float(deviations @ deviations) * deals / (deals - 1) / len(values) ** 2
    margin = stdtrit(deals - 1, 0.975) * math.sqrt(variance)
    return bounded_interval(mean, margin, len(values), tally.bounds)
