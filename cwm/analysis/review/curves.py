"""How the expected result moved through a game."""

from dataclasses import dataclass
from itertools import pairwise

from cwm.analysis.review.results import Point, Review

Stroke = list[tuple[int, float]]  # so many steps into the game, and the value there


@dataclass(frozen=True)
class Curve:
    name: str
    points: list[Point]  # as this side sees them
    strokes: list[Stroke]  # one ends and the next begins where two searches disagree

    @property
    def jumps(self) -> list[Stroke]:
        """From one search's value of a position to the next search's."""
        return [[first[-1], second[0]] for first, second in pairwise(self.strokes)]


def curves(review: Review, first: int | None = None) -> list[Curve]:
    """One for each side. With secrets each seat has its own, and two open opponents share one.

    That one is for the side of the seat `first`, or of the first that was graded.
    """
    first = review.seats[0] if first is None else first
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
    course = [(p.step + n, value) for p in points for n, value in enumerate((p.before, p.after))]
    if review.scores:
        course.append((review.steps, review.scores[seats[0]]))
    strokes = [course[:1]]
    for (step, value), (later, revised) in pairwise(course):
        # With secrets, a move may show its maker something, and that is no disagreement.
        if step == later and abs(revised - value) >= review.yardstick.mistake and not review.hidden:
            strokes.append([])
        strokes[-1].append((later, revised))
    return Curve("The team" if everyone else name, points, strokes)
