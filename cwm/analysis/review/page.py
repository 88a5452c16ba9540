"""A review as one self-contained page."""

from functools import partial

from markupsafe import Markup
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from cwm.analysis.review import text
from cwm.analysis.review.curves import Curve, curves
from cwm.analysis.review.results import Review, TurningPoint
from cwm.report.drawing import svg
from cwm.report.page import MUTED, plot, render_page

_COLOURS = {"blunder": "#c0392b", "mistake": "#b9770e"}


def review_page(review: Review) -> str:
    lines = curves(review)
    draw = partial(_draw, review, lines)
    return render_page(
        "review.html.j2",
        title=f"Review of {review.game}",
        review=review,
        text=text,
        drawing=_drawing,
        caption=_caption(review, lines),
        # A wide figure shrunk to a phone's width could not be read.
        figures=lines
        and {
            "wide": plot(draw, width=9.2, height=3.2),
            "narrow": plot(draw, width=3.7, height=3.0),
        },
    )


def _drawing(turn: TurningPoint) -> Markup | None:
    """The board, with what a player would click for the better move marked."""
    return svg(turn.scene, turn.scene.clicks.get(turn.move.best, ())) if turn.scene else None


def _caption(review: Review, lines: list[Curve]) -> str:
    whose = f"The line is for {lines[0].name.replace('You', 'you')}." if len(lines) == 1 else ""
    knew = "A line shows what that player could expect from what they knew." * review.hidden
    marks = "The numbered dots are the turning points below." * bool(review.turning_points)
    count = "Any roll or card dealt counts as a move." * review.yardstick.luck
    return " ".join(filter(None, [whose, knew, marks, text.jump_note(review), count]))


def _draw(review: Review, lines: list[Curve], axes: Axes) -> None:
    marked = {turn.move.step: turn.move for turn in review.turning_points}
    if len(lines) > 5:
        axes.set_prop_cycle(color=colormaps["tab10"](range(10)))
    for curve in lines:
        [line] = axes.plot(*zip(*curve.strokes[0], strict=True), label=curve.name, linewidth=1.8)
        for jump, stroke in zip(curve.jumps, curve.strokes[1:], strict=True):
            axes.plot(*zip(*jump, strict=True), ":", color=MUTED, linewidth=1.2)
            axes.plot(*zip(*stroke, strict=True), color=line.get_color(), linewidth=1.8)
        for point in curve.points:
            if move := marked.get(point.step):
                dot = {"boxstyle": "circle,pad=0.25", "color": _COLOURS[move.grade]}
                x, y = point.step + 1, point.after
                axes.text(x, y, str(x), ha="center", va="center", color="white", size=8, bbox=dot)
    if review.yardstick.chances:
        axes.set_ylim(-1.15, 1.15)
        axes.set_yticks([-1, -0.5, 0, 0.5, 1])
        axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: review.yardstick.level(y)))
        axes.axhline(0, color=MUTED, linewidth=0.6, zorder=1)
    else:
        axes.margins(y=0.1)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.set_xlabel("move")
    axes.grid(axis="y")
    if len(lines) > 1:
        columns = int(axes.figure.bbox.width / axes.figure.dpi / 1.2)
        axes.legend(
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=columns,
            frameon=False,
            handlelength=1,
            columnspacing=1,
        )
