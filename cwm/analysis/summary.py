"""What a designer wants to know of a game: balance, length, openings and depth."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel
from scipy.special import stdtrit

from cwm.analysis.sample import Played, Sample
from cwm.game.contract import Tier
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.play.loop import outcomes

Span = tuple[float, float]  # the lowest and the highest return that any game had

_Z = statistics.NormalDist().inv_cdf(0.975)


class Estimate(BaseModel):
    """A figure and its 95% interval, which a mean of one value lacks."""

    value: float
    low: float | None = None
    high: float | None = None


class Seat(BaseModel):
    seat: int
    win_rate: Estimate | None  # None in a game for one, like every rate and score below
    mean_return: Estimate


class Play(BaseModel):
    """Games between equal players. Lengths count the players' moves, not chance."""

    games: int
    seats: list[Seat]
    draw_rate: Estimate | None
    length: Estimate
    lengths: dict[int, int]  # how many games had each
    branching: Estimate  # legal moves at a decision, averaged over each game
    most_moves: int
    branching_by_move: list[float]


class Opening(BaseModel):
    move: str
    games: int
    score: Estimate | None  # the opener's share of first place
    mean_return: Estimate


class Unchosen(BaseModel):
    move: str
    offered: int  # decisions at which it was legal


class Rung(BaseModel):
    """One player with `simulations` a move against others with `against`; 0 is random play."""

    simulations: int
    against: int
    games: int
    score: Estimate | None
    mean_return: Estimate


class Analysis(BaseModel):
    format: Literal[1] = 1
    game: str
    players: int
    tier: Tier
    seed: int
    simulations: int
    skilled: Play
    random: Play
    openings: list[Opening]  # best first
    never_chosen: list[Unchosen]  # most often offered first
    ladder: list[Rung]
    exploitability: float | None  # of the equilibrium policy, where the game could be solved
    game_value: float | None  # player 0's return under that policy


def summarize(pack: Pack, sample: Sample, *, seed: int) -> Analysis:
    solution = sample.solution
    records = [game.record for game in (*sample.random, *sample.skilled, *sample.openings)]
    records += [record for deals in sample.ladder.values() for deal in deals for record in deal]
    span = min(min(r.returns) for r in records), max(max(r.returns) for r in records)
    return Analysis(
        game=pack.name,
        players=pack.players,
        tier=sample.tier,
        seed=seed,
        simulations=sample.simulations,
        skilled=_play(sample.skilled, pack.players, span),
        random=_play(sample.random, pack.players, span),
        openings=_openings(sample.openings, span),
        never_chosen=_never_chosen(sample.skilled),
        ladder=[_rung(*levels, deals, span) for levels, deals in sample.ladder.items()],
        exploitability=solution.exploitability if solution else None,
        game_value=solution.game_value if solution else None,
    )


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


def _play(games: list[Played], players: int, span: Span) -> Play:
    results = [outcomes(game.record) for game in games]
    lengths = [len(game.moves) for game in games]
    widths = [[len(legal) for legal in game.options] for game in games]
    seats = [
        Seat(
            seat=seat,
            win_rate=rate([result[seat] == "win" for result in results]) if players > 1 else None,
            mean_return=mean([game.record.returns[seat] for game in games], span),
        )
        for seat in range(players)
    ]
    return Play(
        games=len(games),
        seats=seats,
        draw_rate=rate(["draw" in result for result in results]) if players > 1 else None,
        length=mean(lengths),
        lengths=dict(sorted(Counter(lengths).items())),
        branching=mean([statistics.fmean(game or [0]) for game in widths]),
        most_moves=max(max(game, default=0) for game in widths),
        branching_by_move=[
            statistics.fmean(game[move] for game in widths if move < len(game))
            for move in range(max(lengths))
        ],
    )


def _openings(games: list[Played], span: Span) -> list[Opening]:
    tried: dict[str, list[tuple[Record, int]]] = defaultdict(list)
    for game in games:
        for legal, (seat, move) in zip(game.options, game.moves, strict=True):
            if len(legal) > 1:
                tried[move].append((game.record, seat))
                break
    openings = [
        Opening(
            move=move,
            games=len(results),
            score=_score(results),
            mean_return=mean([record.returns[seat] for record, seat in results], span),
        )
        for move, results in tried.items()
    ]
    return sorted(openings, key=lambda o: (-o.mean_return.value, -o.games, o.move))


def _never_chosen(games: list[Played]) -> list[Unchosen]:
    offered = Counter(move for game in games for legal in game.options for move in legal)
    chosen = {move for game in games for _, move in game.moves}
    return [Unchosen(move=m, offered=n) for m, n in offered.most_common() if m not in chosen]


def _rung(simulations: int, against: int, deals: list[list[Record]], span: Span) -> Rung:
    results = [(record, seat) for deal in deals for seat, record in enumerate(deal)]
    by_deal = [statistics.fmean(r.returns[seat] for seat, r in enumerate(deal)) for deal in deals]
    return Rung(
        simulations=simulations,
        against=against,
        games=len(results),
        score=_score(results),
        mean_return=mean(by_deal, span),
    )


def _score(results: list[tuple[Record, int]]) -> Estimate | None:
    """How much of first place each given seat took, a tie being split."""
    if len(results[0][0].returns) == 1:
        return None
    best = [(record.returns[seat], max(record.returns), record) for record, seat in results]
    return rate([(own == top) / record.returns.count(top) for own, top, record in best])
