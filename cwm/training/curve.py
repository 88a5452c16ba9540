"""The learning curve: how the network at each stage fares against the finished one."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from cwm.game.pack import Pack
from cwm.report.page import plot
from cwm.report.text import plain


@dataclass(frozen=True)
class Point:
    games: int  # of self-play, until this stage
    mean: float  # its return
    margin: float  # of a 95% interval


def curve_file(variant: str) -> str:
    return ".".join(filter(None, ["learning-curve", variant, "svg"]))


def draw_curve(pack: Pack, points: list[Point]) -> str:
    """An SVG file."""
    rivals = " against the finished network" * (len(pack.teams) > 1)

    def draw(axes: Axes) -> None:
        games = [point.games for point in points]
        low, high = ([p.mean + side * p.margin for p in points] for side in (-1, 1))
        axes.fill_between(games, low, high, alpha=0.2, linewidth=0)
        axes.plot(games, [point.mean for point in points], marker="o")
        axes.set_title(plain(f"{pack.label}: mean return{rivals}"), loc="left", fontsize=11)
        axes.set_xlabel("Games of self-play")
        axes.set_ylabel("Without search, with a 95% band")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(axis="y")

    return str(plot(draw)).replace("<svg ", '<svg style="background: white" ', 1) + "\n"
