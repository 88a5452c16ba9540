"""Luck apart from skill: what is left of a result once the mistakes are counted."""

from collections.abc import Sequence

from cwm.analysis.review.results import Account, Move, Point
from cwm.game.pack import Pack
from cwm.play.coach.yardstick import Yardstick


def accounts(
    pack: Pack,
    yardstick: Yardstick,
    seats: Sequence[int],
    moves: Sequence[Move],
    points: Sequence[Point],
    scores: Sequence[float] | None,
) -> list[Account]:
    """For each of the graded `seats` that had a choice."""
    if not yardstick.luck:
        return []
    # With more sides, or no fixed pot, nobody knows who gains by a mistake.
    split = len(seats) == pack.players and (len(pack.teams) == 1 or yardstick.pot is not None)
    found = []
    for seat in seats:
        if not (own := [point for point in points if point.seat == seat]):
            continue
        last = own[-1].step if scores is None else moves[-1].step
        counted = [move for move in moves if own[0].step <= move.step <= last]
        cost = sum(move.slip for move in counted if move.seat == seat)
        gifts = sum(_gift(pack, move, seat) for move in counted if move.seat != seat)
        start, end = own[0].before, own[-1].after if scores is None else scores[seat]
        luck = end - start + cost - (gifts if split else 0.0)
        found.append(Account(seat, start, cost, gifts if split else None, luck, end))
    return found


def _gift(pack: Pack, move: Move, seat: int) -> float:
    side = next(team for team in pack.teams if move.seat in team)
    return -move.slip if seat in side else move.slip * len(side) / (pack.players - len(side))
