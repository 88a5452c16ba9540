"""The leaderboard's rating plot and head-to-head heat map."""

from functools import partial

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes

from cwm.arena.leaderboard.board import Standing
from cwm.report.grid import NOTHING, percent
from cwm.report.page import ACCENT, plot
from cwm.report.text import plain

MAX_LABEL = 26


def figures(agents: list[Standing]) -> dict[str, Markup]:
    """By caption."""
    if not (rated := [agent for agent in agents if agent.rating is not None]):
        return {}
    height = 1.2 + 0.42 * len(rated)
    return {
        "Rating, with its 95% interval": plot(
            partial(_draw_ratings, rated), width=4.9, height=height
        ),
        "Score of each row against each column": plot(
            partial(_draw_heat_map, rated), width=max(4.9, 2 + 0.55 * len(rated)), height=height
        ),
    }


def _draw_ratings(agents: list[Standing], axes: Axes) -> None:
    rows = np.arange(len(agents))
    low, high = np.array([agent.rating_interval for agent in agents]).T
    axes.hlines(rows, low, high, color=ACCENT, linewidth=2)
    axes.plot(np.array([agent.rating for agent in agents]), rows, "o", color=ACCENT)
    axes.set_yticks(rows, [label(agent.name) for agent in agents])
    axes.set_ylim(len(agents) - 0.5, -0.5)
    axes.grid(axis="x")


def _draw_heat_map(agents: list[Standing], axes: Axes) -> None:
    shares = np.array([[a.head_to_head.get(b.name, np.nan) for b in agents] for a in agents])
    axes.pcolormesh(shares, cmap="RdBu", vmin=-0.1, vmax=1.1, edgecolors="white", linewidth=2)
    for (row, column), share in np.ndenumerate(shares):
        text = NOTHING if np.isnan(share) else percent(float(share)) or ""
        colour = "white" if abs(share - 0.5) > 0.35 else "black"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour)
    # Columns go by rank, since names side by side would not fit.
    centres, ranks = np.arange(len(agents)) + 0.5, range(1, len(agents) + 1)
    axes.set_xticks(centres, [f"#{rank}" for rank in ranks])
    axes.set_yticks(centres, [f"{label(a.name)}  #{n}" for n, a in enumerate(agents, start=1)])
    axes.invert_yaxis()
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)


def label(name: str) -> str:
    name, half = plain(name), MAX_LABEL // 2
    return name if len(name) <= MAX_LABEL else f"{name[:half]}…{name[-half + 1 :]}"
