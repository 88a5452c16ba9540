"""An agent's results as reports give them, with an interval for its mean return."""

import math
from collections.abc import Iterable

import numpy as np
from pydantic import BaseModel

from cwm.arena.scoring.tally import GameTally, Totals
from cwm.game.bill import Bill
from cwm.report.caveats import capped_games, failures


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


def return_interval(tally: GameTally, name: str) -> tuple[float, float] | None:
    """A 95% interval for the mean, taking the games on one deal as one observation."""
    from scipy.special import stdtrit  # slow to load

    values = np.asarray(tally.returns[name].values)
    _, deal = np.unique(tally.returns[name].deals, return_inverse=True)
    deviations = np.bincount(deal, weights=values - values.mean())
    if (deals := len(deviations)) < 2:
        return None
    # Half a deal at each extreme that anyone reached keeps a sweep from looking certain.
    lowest = min(min(series.values) for series in tally.returns.values())
    highest = max(max(series.values) for series in tally.returns.values())
    extremes = (np.array([lowest, highest]) - values.mean()) * len(values) / deals
    squares = deviations @ deviations + extremes @ extremes / 2
    margin = stdtrit(deals - 1, 0.975) * math.sqrt(squares) / len(values)
    low, high = np.clip([values.mean() - margin, values.mean() + margin], lowest, highest)
    return round(float(low), 6), round(float(high), 6)
