"""A review's curves as coordinates, for a chart that follows the board."""

from dataclasses import dataclass

from cwm.analysis.review.curves import curves
from cwm.analysis.review.results import Review

WIDTH, HEIGHT = 300, 120
LEFT, RIGHT, PAD = 36, 8, 10


@dataclass(frozen=True)
class Chart:
    lines: dict[str, str]  # each side's name, and the points of its polyline
    ticks: list[tuple[float, str]]
    turns: list[tuple[float, float, int]]  # where each turning point lies, and its place among them
    first: int  # the step at the left edge
    last: int


def chart(review: Review) -> Chart | None:
    if not (sides := curves(review)):
        return None
    courses = {
        side.name: [(p.step + n, v) for p in side.points for n, v in enumerate((p.before, p.after))]
        + ([] if side.end is None else [(review.steps, side.end)])
        for side in sides
    }
    steps, values = zip(*(point for course in courses.values() for point in course), strict=True)
    low, high = (-1, 1) if review.yardstick.chances else (min(values), max(values))
    if high - low < review.yardstick.blunder:
        low, high = low - review.yardstick.blunder / 2, high + review.yardstick.blunder / 2
    first, last = int(min(steps)), review.steps

    def x(step: int) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * (step - first) / (last - first), 1)

    def y(value: float) -> float:
        return round(PAD + (HEIGHT - 2 * PAD) * float(high - value) / float(high - low), 1)

    after = {point.step: point.after for side in sides for point in side.points}
    return Chart(
        {name: " ".join(f"{x(s)},{y(v)}" for s, v in course) for name, course in courses.items()},
        [(y(value), review.yardstick.level(value)) for value in (high, (low + high) / 2, low)],
        [
            (x(turn.move.step + 1), y(after[turn.move.step]), number)
            for number, turn in enumerate(review.turning_points, start=1)
        ],
        first,
        last,
    )
