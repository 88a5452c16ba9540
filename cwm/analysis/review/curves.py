"""How the expected result moved through a game."""

from dataclasses import dataclass

from cwm.analysis.review.results import Point, Review


@dataclass(frozen=True)
class Curve:
    name: str
    points: list[Point]  # as this side sees them
    end: float | None


def curves(review: Review) -> list[Curve]:
    """One for each side. With secrets each seat has its own, and two open opponents share one."""
    first = review.seats[0]
    if review.hidden:
        groups = [[seat] for seat in review.seats]
    else:
        groups = sorted(review.teams, key=lambda team: first not in team)
    if not review.hidden and (pot := review.yardstick.pot) is not None:
        ours, theirs = groups

        def turned(value: float) -> float:
            return (pot - len(theirs) * value) / len(ours)

        points = [
            p if p.seat in ours else Point(p.step, p.seat, turned(p.before), turned(p.after))
            for p in review.points
        ]
        found = [_curve(review, ours, points)]
    else:
        found = [_curve(review, g, [p for p in review.points if p.seat in g]) for g in groups]
    return [curve for curve in found if curve.points]


def _curve(review: Review, seats: list[int], points: list[Point]) -> Curve:
    name = " and ".join(review.names[seat] for seat in seats)
    everyone = len(seats) == len(review.names) > 1
    return Curve(
        "The team" if everyone else name, points, review.scores[seats[0]] if review.scores else None
    )
