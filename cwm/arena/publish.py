"""Write a leaderboard as JSON, as Markdown and as one HTML page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes

from cwm.arena.columns import NOTHING, Grid, percent, results_grid
from cwm.arena.leaderboard import GameBoard, Leaderboard, Standing
from cwm.arena.page import ACCENT, plot, render_page
from cwm.arena.results import Result
from cwm.game.files import write_atomic

MAX_LABEL = 26
METHOD = (
    "Ratings are Bradley-Terry strengths on the Elo scale, averaging 1500 in each table: 400"
    " points mean odds of 10 to 1. Intervals take all games on one deal as one observation."
    " A forfeit is a loss. A mismatch is a move at which an agent's model disagreed with what"
    " it saw."
)


@dataclass(frozen=True)
class Section:
    title: str
    agents: list[Standing]
    results: Grid
    seats: Grid | None = None
    notes: Sequence[str] = ()


def publish(board: Leaderboard, folder: Path) -> None:
    write_atomic(folder / "leaderboard.json", board.model_dump_json(indent=2) + "\n")
    write_atomic(folder / "leaderboard.md", _markdown(board))
    write_atomic(folder / "leaderboard.html", _html(board))


def summary(board: Leaderboard) -> str:
    return (
        f"{board.games:,} game{'s' * (board.games != 1)}, seed {board.seed},"
        f" {board.protocol} protocol, at most {board.move_time:g} s a move."
        + (f" Incomplete: {board.missing:,} more are planned." if board.missing else "")
    )


def sections(board: Leaderboard) -> list[Section]:
    """One for each game, after one for all of them if there are several."""
    by_game = [
        Section(game.name, game.agents, _grid(game.agents), _seats(game), _notes(game))
        for game in board.by_game
    ]
    overall = Section("All games", board.agents, _grid(board.agents))
    return [overall, *by_game] if len(by_game) > 1 else by_game


def _grid(agents: list[Standing]) -> Grid:
    ratings = {
        agent.name: f"{agent.rating:.0f} ({interval[0]:.0f} to {interval[1]:.0f})"
        for agent in agents
        if (interval := agent.rating_interval)
    }
    return results_grid(agents, ratings)


def _seats(game: GameBoard) -> Grid | None:
    def cell(seat: Result) -> str:
        record = f"{seat.wins}-{seat.draws}-{seat.losses}"
        return NOTHING if seat.mean_return is None else f"{record} ({seat.mean_return:+.2f})"

    header = ["W-D-L (mean return)", *(f"Seat {seat}" for seat in range(game.players))]
    rows = [[agent.name, *map(cell, agent.seats)] for agent in game.agents]
    return Grid(header, rows) if game.players > 1 else None


def _notes(game: GameBoard) -> list[str]:
    notes = []
    for agent in game.agents:
        facts = [
            agent.spec if agent.spec != agent.name else None,
            agent.tier and f"{agent.tier} tier",
            agent.first_forfeit and f"first forfeit: {agent.first_forfeit}",
        ]
        if any(facts):
            notes.append(f"{agent.name}: {'; '.join(filter(None, facts))}")
    return notes


def _markdown(board: Leaderboard) -> str:
    blocks = [f"# {_escape(board.title)}", summary(board)]
    for section in sections(board):
        blocks.append(f"## {_escape(section.title)}")
        for grid in (section.results, _head_to_head(section.agents), section.seats):
            if grid:
                rule = [":--", *["--:"] * (len(grid.header) - 1)]
                rows = [[*map(_escape, row)] for row in (grid.header, *grid.rows)]
                lines = (f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))
                blocks.append("\n".join(lines))
        if section.notes:
            blocks.append("\n".join(f"- {_escape(note)}" for note in section.notes))
    return "\n\n".join([*blocks, METHOD]) + "\n"


def _escape(text: str) -> str:
    line = "".join(char if char.isprintable() else " " for char in text)
    line = line.replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", line)


def _head_to_head(agents: list[Standing]) -> Grid | None:
    names = [agent.name for agent in agents]
    rows = [[a.name, *(percent(a.head_to_head.get(n)) or NOTHING for n in names)] for a in agents]
    return Grid(["Score against", *names], rows) if len(names) > 2 else None


def _html(board: Leaderboard) -> str:
    shown = [(section, _figures(section.agents)) for section in sections(board)]
    return render_page(
        "leaderboard.html.j2",
        title=board.title,
        summary=summary(board),
        sections=shown,
        method=METHOD,
    )


def _figures(agents: list[Standing]) -> dict[str, Markup]:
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
    axes.set_yticks(rows, [_label(agent.name) for agent in agents])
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
    axes.set_yticks(centres, [f"{_label(a.name)}  #{n}" for n, a in enumerate(agents, start=1)])
    axes.invert_yaxis()
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)


def _label(name: str) -> str:
    half = MAX_LABEL // 2
    return name if len(name) <= MAX_LABEL else f"{name[:half]}…{name[-half + 1 :]}"
