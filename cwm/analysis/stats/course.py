"""How skilled games unfold: winning chances over time, changes of the lead, and final scores.

The search's expected returns become chances by a curve that is fitted to how the games ended.
"""

import statistics
from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from cwm.analysis.games.archive import Played
from cwm.analysis.stats.estimates import Estimate, mean, rate
from cwm.analysis.stats.yardstick import first_place
from cwm.game.outcome import has_winners, team_scores
from cwm.game.pack import Pack

STEPS = 40  # a game is looked at after each such share of its moves
CLEAR_LEAD = 0.1  # in winning chances, for the lead to have changed hands
FEWEST_GAMES = 4
COMEBACK, ONE_SIDED = "The greatest comeback", "The most one-sided game"


class Example(BaseModel):
    title: str
    id: str
    moves: int
    returns: list[float]
    curves: list[list[float]]  # for each team, its chances; or its expected return if nobody wins
    step: int  # the number of actions before the position that shows it best
    moment: str  # that position, in words
    seat: int  # whose view to draw


class Course(BaseModel):
    """Each curve has a point for the start, and for each fortieth of a game."""

    distinct_games: int
    scores: list[tuple[float, int]]  # each return that a team ended with, and how often
    winner_chances: list[list[float]]  # the lower quartile, the median and the upper quartile
    favourite_wins: list[Estimate]  # how often the team that looks best goes on to win
    lead_changes: Estimate | None  # in a game
    games_by_lead_changes: dict[int, int]
    examples: list[Example]


def course_of(pack: Pack, games: Sequence[Played]) -> Course | None:
    if len(games) < FEWEST_GAMES:
        return None
    seats = [team[0] for team in pack.teams]
    finals = np.array([np.take(team_scores(pack, game.returns), seats) for game in games])
    expected = np.array([_expected(pack, game, finals.mean(axis=0)) for game in games])
    expected[:, -1] = finals
    won = np.array([[first_place(pack, game, seat) for seat in seats] for game in games], float)
    curves = _chances(pack, expected, won) if has_winners(pack) else expected
    rivals = len(seats) > 1
    changes = [_lead_changes(curve) for curve in curves] if rivals else []
    winners = [
        curve[:, shares.argmax()]
        for curve, shares in zip(curves, won, strict=True)
        if shares.max() == 1 and has_winners(pack)
    ]
    best = np.isclose(expected, expected.max(axis=2, keepdims=True))
    favourites = (best * won[:, None]).sum(axis=2) / best.sum(axis=2)
    quartiles = np.quantile(winners, [0.25, 0.5, 0.75], axis=0) if winners else np.zeros((0, 0))
    return Course(
        distinct_games=len({game.actions for game in games}),
        scores=sorted(Counter(finals.ravel().tolist()).items()),
        winner_chances=quartiles.round(3).tolist(),
        favourite_wins=[rate(column) for column in favourites.T.tolist()] if rivals else [],
        lead_changes=mean(changes) if changes else None,
        games_by_lead_changes=dict(sorted(Counter(changes).items())),
        examples=_examples(pack, games, curves, won, changes or [0] * len(games)),
    )


def _expected(pack: Pack, game: Played, usual: np.ndarray) -> np.ndarray:
    """By step and team, the return that the team expected at its latest search."""
    team_of = {seat: number for number, team in enumerate(pack.teams) for seat in team}
    rows, now = [usual], usual
    for move in game.moves:
        if move.expected is not None:
            now = now.copy()
            now[team_of[move.seat]] = move.expected
        rows.append(now)
    return np.array([rows[len(game.moves) * step // STEPS] for step in range(STEPS + 1)])


def _chances(pack: Pack, expected: np.ndarray, won: np.ndarray) -> np.ndarray:
    """A softmax of the expected returns, whose sharpness changes smoothly over the game."""
    alone = len(pack.teams) == 1
    if alone:  # it plays against the mark that it must pass
        mark = np.full_like(expected, pack.settings.win_above or 0)
        expected, won = np.concatenate([expected, mark], axis=2), np.hstack([won, 1 - won])
    scaled = expected / (expected.std() or 1)
    time = np.linspace(0, 1, STEPS + 1)[:, None]

    def odds(terms: np.ndarray) -> np.ndarray:
        edge = np.array([terms[3] * alone, 0.0])[: 1 + alone]
        result: np.ndarray = scaled * np.exp(terms[0] + terms[1] * time + terms[2] * time**4) + edge
        return result

    def misfit(terms: np.ndarray) -> float:
        surprise = -(log_softmax(odds(terms), axis=2) * won[:, None])[:, :-1].mean(axis=1).sum()
        return float(surprise + terms @ terms / 20)

    fit = minimize(misfit, np.zeros(4), bounds=[(-8, 8)] * 4)
    chances: np.ndarray = softmax(odds(fit.x), axis=2)
    chances[:, -1] = won
    return chances[:, :, : len(pack.teams)]


def _lead_changes(curve: np.ndarray) -> int:
    leader, changes = None, 0
    for chances in curve:
        best = int(chances.argmax())
        behind = np.sort(chances)[-2] if leader is None else chances[leader]
        if chances[best] - behind > CLEAR_LEAD:
            leader, changes = best, changes + (leader is not None)
    return changes


def _examples(
    pack: Pack, games: Sequence[Played], curves: np.ndarray, won: np.ndarray, changes: list[int]
) -> list[Example]:
    numbers = range(len(games))
    lengths = [len(game.moves) for game in games]
    top = won.argmax(axis=1)
    own = [curves[n, :, top[n]] for n in numbers]
    traits = np.array([lengths, changes, [curve.mean() for curve in own]], float).T
    oddness = (abs(traits - np.median(traits, axis=0)) / (traits.std(axis=0) + 1e-9)).sum(axis=1)
    picks = {"A typical game": int(oddness.argmin())}
    if len(pack.teams) == 1:
        scores = [statistics.fmean(game.returns) for game in games]
        picks["The best result"] = max(numbers, key=scores.__getitem__)
        picks["The worst result"] = min(numbers, key=scores.__getitem__)
    elif decided := [n for n in numbers if won[n].max() == 1]:
        lowest = min(decided, key=lambda n: own[n].min())
        if own[lowest].min() < 0.8 / len(pack.teams):
            picks[COMEBACK] = lowest
        picks[ONE_SIDED] = max(decided, key=lambda n: own[n].mean())
    if min(lengths) < max(lengths):
        picks["The shortest game"] = min(numbers, key=lengths.__getitem__)
        picks["The longest game"] = max(numbers, key=lengths.__getitem__)
    examples: dict[int, Example] = {}
    for title, n in picks.items():
        game, step, moment = games[n], len(games[n].actions), "The end"
        if title == COMEBACK and game.moves:
            move = min(lengths[n] * int(own[n].argmin()) // STEPS, lengths[n] - 1)
            step, moment = game.moves[move].step, f"The winner's low point, at move {move + 1}"
        example = Example(
            title=title,
            id=game.id,
            moves=lengths[n],
            returns=game.returns,
            curves=curves[n].T.round(3).tolist(),
            step=step,
            moment=moment,
            seat=pack.teams[top[n]][0],
        )
        examples.setdefault(n, example)
    return list(examples.values())
