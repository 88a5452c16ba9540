"""Who won: the one reading of a game's returns, for single seats, teams and co-operative games."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from cwm.game.pack import Pack
from cwm.game.records import Record

Outcome = Literal["win", "draw", "loss"]


def outcomes(pack: Pack, returns: Sequence[float]) -> list[Outcome]:
    """By seat: the team with the highest mean return wins, and a shared highest draws.

    With nobody to play against, the game is won by a mean return above `win_above`.
    """
    scores = team_scores(pack, returns)
    if len(pack.teams) == 1:
        return ["win" if score > (pack.settings.win_above or 0) else "loss" for score in scores]
    best = [math.isclose(score, max(scores), rel_tol=1e-12) for score in scores]
    top: Outcome = "win" if sum(best[team[0]] for team in pack.teams) == 1 else "draw"
    return [top if is_best else "loss" for is_best in best]


def team_scores(pack: Pack, returns: Sequence[float]) -> list[float]:
    """By seat, the mean return of its team."""
    means = {seat: fmean(returns[mate] for mate in team) for team in pack.teams for seat in team}
    return [means[seat] for seat in range(pack.players)]


def has_winners(pack: Pack) -> bool:
    """False for a game for one that states no goal, and so has only a score."""
    return pack.players > 1 or pack.cooperative or pack.settings.win_above is not None


def standing(record: Record) -> list[float]:
    """The returns to give to `outcomes` for a played game: a forfeit is below everything."""
    quitter = record.forfeit.seat if record.forfeit else None
    return [-math.inf if seat == quitter else value for seat, value in enumerate(record.returns)]
