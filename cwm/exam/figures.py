"""The page's plots: how each LLM stands after each call."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cwm.arena.leaderboard.figures import label
from cwm.exam.board import Estimate, Standing
from cwm.report.page import plot

MARKERS = "osD^v<>"
DODGE = 0.3  # of a call, over which the LLMs' marks are spread so that none hides another

Curves = Mapping[str, Sequence[Estimate]]


def figures(llms: Sequence[Standing], order: Sequence[str]) -> dict[str, Markup]:
    """By caption. An LLM's place in `order` gives its colour and its mark."""
    curves = {
        "Exact models after each call, with 95% intervals": {
            standing.llm: standing.exact_after for standing in llms
        },
        "Accuracy after each call": {
            standing.llm: [
                Estimate(value=point.value, interval=None) for point in standing.accuracy_after
            ]
            for standing in llms
        },
    }
    height = 2.6 + 0.22 * len(llms)
    return {
        name: plot(partial(_draw, curves[name], order), width=4.9, height=height) for name in curves
    }


def _draw(curves: Curves, order: Sequence[str], axes: Axes) -> None:
    lines = []
    for llm, curve in curves.items():
        place = order.index(llm)
        calls = np.arange(1, len(curve) + 1) + DODGE * ((place + 0.5) / len(order) - 0.5)
        low, high = np.array([point.interval or (point.value,) * 2 for point in curve]).T
        colour, marker = f"C{place}", MARKERS[place % len(MARKERS)]
        axes.vlines(calls, low, high, color=colour, alpha=0.4, linewidth=2)
        lines += axes.plot(calls, [point.value for point in curve], color=colour, marker=marker)
        axes.set_xlim(0.5, len(curve) + 0.5)
    axes.set_xlabel("calls")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    axes.figure.legend(lines, list(map(label, curves)), loc="outside lower left", frameon=False)
