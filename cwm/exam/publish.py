"""An exam's leaderboard as tables, and as JSON, Markdown and one HTML page."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cwm.exam.board import Estimate, ExamBoard, GameBoard, Standing
from cwm.exam.folder import write_json
from cwm.game.files import write_atomic
from cwm.report.bills import dollars
from cwm.report.grid import NOTHING, Grid, percent
from cwm.report.markdown import escape, table
from cwm.report.text import counted

TITLE = "Writers of world models"
METHOD = (
    "In each sitting an LLM gets one game's rules and sample games, and writes its model. A"
    " difference from the referee in the practice games goes back for a repair. The figures come"
    " from fresh games, which no prompt shows. A model is exact if none of them differs anywhere,"
    " and its accuracy is the share of their transitions that match. Each game weighs equally."
    " Calls, tokens and cost are means for a sitting. Brackets hold 95% intervals over seeds, for"
    " these very games. Famous games are those that OpenSpiel has, which an LLM may know by heart."
)


@dataclass(frozen=True)
class Section:
    title: str
    llms: list[Standing]
    writers: Grid
    details: list[Grid]


def publish(board: ExamBoard, folder: Path) -> None:
    write_json(folder / "leaderboard.json", board, indent=2)
    write_atomic(folder / "leaderboard.md", _markdown(board))
    write_atomic(folder / "leaderboard.html", _html(board))


def summary(board: ExamBoard) -> str:
    return (
        f"{counted(len(board.by_game), 'game')}, {counted(len(board.seeds), 'seed')}, at most"
        f" {counted(board.max_calls, 'call')} a sitting."
        + (f" Incomplete: {counted(board.missing, 'more sitting')} planned." * bool(board.missing))
    )


def sections(board: ExamBoard) -> list[Section]:
    """One for each kind of game, after one for both if there are both."""
    kinds = [
        Section(title, llms, _writers(llms), [_after_each_call(llms), _games(games, llms)])
        for title, llms, games in (
            ("Invented games", board.invented, [g for g in board.by_game if g.invented]),
            ("Famous games", board.famous, [g for g in board.by_game if not g.invented]),
        )
        if llms
    ]
    overall = Section("All games", board.llms, _writers(board.llms), [])
    return [overall, *kinds] if len(kinds) > 1 else kinds


def accuracy(share: float) -> str:
    """Rounded down, so that only a perfect score reads as 1."""
    return f"{math.floor(share * 10_000 + 1e-9) / 10_000:.4f}"


def _writers(llms: Sequence[Standing]) -> Grid:
    columns: dict[str, list[str | None]] = {
        "LLM": [s.llm for s in llms],
        "Exact games": [f"{s.exact_games:.3g} of {s.games}" for s in llms],
        "Exact (95%)": [_shown(s.exact, percent) for s in llms],
        "Accuracy": [_shown(s.accuracy, accuracy) for s in llms],
        "Calls": [_shown(s.calls, "{:.1f}".format) for s in llms],
        "Tokens": [_shown(s.tokens, "{:,.0f}".format) for s in llms],
        "Cost": [_shown(s.cost, dollars) for s in llms],
        "In all": [None if s.bill.cost is None else dollars(s.bill.cost) for s in llms],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    rows = zip(*shown.values(), strict=True)
    return Grid(list(shown), [[cell or NOTHING for cell in row] for row in rows])


def _after_each_call(llms: Sequence[Standing]) -> Grid:
    rows = [
        [
            f"after call {index + 1}",
            *(
                f"{percent(s.exact_after[index].value)}, {accuracy(s.accuracy_after[index].value)}"
                for s in llms
            ),
        ]
        for index in range(len(llms[0].exact_after))
    ]
    return Grid(["Exact, accuracy", *(s.llm for s in llms)], rows)


def _games(games: Iterable[GameBoard], llms: Sequence[Standing]) -> Grid:
    def cell(game: GameBoard, llm: str) -> str:
        if (s := next((s for s in game.llms if s.llm == llm), None)) is None:
            return NOTHING
        exact = f"{s.exact.value * s.sittings:.0f} of {s.sittings}"
        return f"{exact}, {accuracy(s.accuracy.value)}, {s.calls.value:.1f}"

    rows = [[game.name, *(cell(game, s.llm) for s in llms)] for game in games]
    return Grid(["Exact seeds, accuracy, calls", *(s.llm for s in llms)], rows)


def _shown(figure: Estimate | None, style: Callable[[float], str | None]) -> str | None:
    if figure is None:
        return None
    low, high = figure.interval or (0, 0)
    return f"{style(figure.value)}" + f" ({style(low)} to {style(high)})" * (low < high)


def _markdown(board: ExamBoard) -> str:
    blocks = [f"# {TITLE}", summary(board)]
    blocks += [f"**Note:** {escape(caveat)}" for caveat in board.caveats]
    for section in sections(board):
        blocks += [f"## {section.title}", *map(table, [section.writers, *section.details])]
    return "\n\n".join([*blocks, METHOD]) + "\n"


def _html(board: ExamBoard) -> str:
    # Matplotlib is slow to load, so it waits until the models are written.
    from cwm.exam.figures import figures
    from cwm.report.page import render_page

    order = sorted(standing.llm for standing in board.llms)
    return render_page(
        "exam.html.j2",
        title=TITLE,
        summary=summary(board),
        caveats=board.caveats,
        sections=[(section, figures(section.llms, order)) for section in sections(board)],
        differences=[
            (s.title, s.calls[-1].difference) for s in board.sittings if not s.calls[-1].exact
        ],
        method=METHOD,
    )
