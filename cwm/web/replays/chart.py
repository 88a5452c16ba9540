"""A review's curves as coordinates, for a chart that follows the board."""

from dataclasses import dataclass

from cwm.analysis.review.curves import Stroke, curves
from cwm.analysis.review.results import Review

WIDTH, HEIGHT = 300, 120
LEFT, RIGHT, PAD = 36, 8, 10


@dataclass(frozen=True)
class Chart:
    lines: dict[str, list[str]]  # each side's name, and the points of its polylines
    jumps: list[str]  # the points of those that join them
    ticks: list[tuple[float, str]]
    turns: list[tuple[float, float, int]]  # where each turning point lies, and its place among them
    first: int  # the step at the left edge
    last: int


def chart(review: Review) -> Chart | None:
    if not (sides := curves(review)):
        return None
    strokes = [stroke for side in sides for stroke in side.strokes]
    steps, values = zip(*(point for stroke in strokes for point in stroke), strict=True)
    low, high = (-1, 1) if review.yardstick.chances else (min(values), max(values))
    if high - low < review.yardstick.blunder:
        low, high = low - review.yardstick.blunder / 2, high + review.yardstick.blunder / 2
    first, last = int(min(steps)), review.steps

    def x(step: int) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * (step - first) / (last - first), 1)

    def y(value: float) -> float:
        return round(PAD + (HEIGHT - 2 * PAD) * float(high - value) / float(high - low), 1)

    def polyline(stroke: Stroke) -> str:
        return " ".join(f"{x(step)},{y(value)}" for step, value in stroke)

    after = {point.step: point.after for side in sides for point in side.points}
    return Chart(
        {side.name: [polyline(stroke) for stroke in side.strokes] for side in sides},
        [polyline(jump) for side in sides for jump in side.jumps],
        [(y(value), review.yardstick.level(value)) for value in (high, (low + high) / 2, low)],
        [
            (x(turn.move.step + 1), y(after[turn.move.step]), number)
            for number, turn in enumerate(review.turning_points, start=1)
        ],
        first,
        last,
    )
