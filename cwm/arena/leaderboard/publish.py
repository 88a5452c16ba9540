"""Write a leaderboard as JSON, as Markdown and as one HTML page."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cwm.arena.leaderboard.board import GameBoard, Leaderboard, Standing
from cwm.arena.scoring.columns import bill_lines, results_grid
from cwm.arena.scoring.results import Result
from cwm.game.files import write_atomic
from cwm.report.grid import NOTHING, Grid, percent
from cwm.report.markdown import escape, table
from cwm.report.text import counted

METHOD = (
    "Ratings are Bradley-Terry strengths on the Elo scale, averaging 1500 in each table: 400"
    " points mean odds of 10 to 1. Over all games, each game weighs equally in the ratings and in"
    " the scores of one agent against another, while W-D-L and Score count every game played."
    " Intervals allow for games that share a deal."
    " A forfeit is a loss. A mismatch is a move at which an agent's model disagreed with what"
    " it saw. A fallback is a move made at random or by a stand-in, because something failed."
    " Partners are not rated against each other, so a co-operative game goes by its mean return."
)


@dataclass(frozen=True)
class Section:
    title: str
    agents: list[Standing]
    results: Grid
    seats: Grid | None = None
    notes: Sequence[str] = ()
    caveats: Sequence[str] = ()
    game: str | None = None  # None for all of them


def publish(board: Leaderboard, folder: Path) -> None:
    write_atomic(folder / "leaderboard.json", board.model_dump_json(indent=2) + "\n")
    write_atomic(folder / "leaderboard.md", _markdown(board))
    write_atomic(folder / "leaderboard.html", _html(board))


def summary(board: Leaderboard) -> str:
    return (
        f"{counted(board.games, 'game')}, seed {board.seed},"
        f" {board.protocol} protocol, at most {board.move_time:g} s a move."
        + ("" if board.networks else " No agent used a network.")
        + (f" {board.capped:,} ended at the turn cap." if board.capped else "")
        + (f" Incomplete: {board.missing:,} more are planned." if board.missing else "")
    )


def sections(board: Leaderboard) -> list[Section]:
    """One for each game, after one for all of them if there are several."""
    by_game = [
        Section(
            game.name,
            game.agents,
            _grid(game.agents, cooperative=game.cooperative),
            _seats(game),
            [*_notes(game), *bill_lines(game.agents)],
            game.caveats,
            game.name,
        )
        for game in board.by_game
    ]
    overall = Section("All games", board.agents, _grid(board.agents))
    return [overall, *by_game] if len(by_game) > 1 else by_game


def _grid(agents: list[Standing], *, cooperative: bool = False) -> Grid:
    ratings = {
        agent.name: f"{agent.rating:.0f} ({interval[0]:.0f} to {interval[1]:.0f})"
        for agent in agents
        if (interval := agent.rating_interval)
    }
    return results_grid(agents, ratings, cooperative=cooperative)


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
    blocks = [f"# {escape(board.title)}", summary(board)]
    for section in sections(board):
        blocks.append(f"## {escape(section.title)}")
        blocks += [f"**Note:** {escape(caveat)}" for caveat in section.caveats]
        grids = section.results, _head_to_head(section.agents), section.seats
        blocks += [table(grid) for grid in grids if grid]
        if section.notes:
            blocks.append("\n".join(f"- {escape(note)}" for note in section.notes))
    return "\n\n".join([*blocks, METHOD]) + "\n"


def _head_to_head(agents: list[Standing]) -> Grid | None:
    names = [agent.name for agent in agents]
    rows = [[a.name, *(percent(a.head_to_head.get(n)) or NOTHING for n in names)] for a in agents]
    return Grid(["Score against", *names], rows) if len(names) > 2 else None


def _html(board: Leaderboard) -> str:
    # Matplotlib is slow to load, so it waits until the games are played.
    from cwm.arena.leaderboard.figures import figures
    from cwm.report.page import render_page

    shown = [(section, figures(section.agents)) for section in sections(board)]
    return render_page(
        "leaderboard.html.j2",
        title=board.title,
        summary=summary(board),
        sections=shown,
        method=METHOD,
    )
