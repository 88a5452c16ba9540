"""An exam's leaderboard as tables, and as JSON, Markdown and one HTML page."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from textwrap import indent

from cwm.exam.board import Estimate, ExamBoard, GameBoard, Standing
from cwm.exam.folder import write_json
from cwm.exam.sitting import Sitting
from cwm.game.files import write_atomic
from cwm.report.bills import dollars
from cwm.report.grid import NOTHING, Grid, percent
from cwm.report.markdown import escape, table
from cwm.report.text import counted, plain

TITLE = "Writers of world models"
METHOD = (
    "In each sitting an LLM gets one game's rules and sample games, and writes its model. A"
    " difference from the referee in the practice games goes back for a repair. The figures come"
    " from fresh games, which no prompt shows. A model is exact if none of them differs anywhere,"
    " and its accuracy is the share of their transitions that match. Each game weighs equally."
    " Calls, tokens and cost are means for a sitting. Brackets hold 95% intervals over seeds, for"
    " these very games. With several seeds, the range is from the worst seed's accuracy to the"
    " best one's."
    " Famous games are those that OpenSpiel has, which an LLM may know by heart."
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

    def section(title: str, llms: list[Standing], games: list[GameBoard]) -> Section:
        names = {game.name for game in games}
        sittings = [sitting for sitting in board.sittings if sitting.game in names]
        return Section(
            title, llms, _writers(llms, sittings), [_after_each_call(llms), _games(games)]
        )

    kinds = [
        section(title, llms, [game for game in board.by_game if game.invented == invented])
        for title, llms, invented in (
            ("Invented games", board.invented, True),
            ("Famous games", board.famous, False),
        )
        if llms
    ]
    overall = Section("All games", board.llms, _writers(board.llms, board.sittings), [])
    return [overall, *kinds] if len(kinds) > 1 else kinds


def accuracy(share: float) -> str:
    """Rounded down, so that only a perfect score reads as 1."""
    return f"{math.floor(share * 10_000 + 1e-9) / 10_000:.4f}"


def _writers(llms: Sequence[Standing], sittings: Sequence[Sitting]) -> Grid:
    papers = [[sitting for sitting in sittings if sitting.llm == s.llm] for s in llms]
    columns: dict[str, list[str | None]] = {
        "LLM": [s.llm for s in llms],
        "Exact sittings": [
            f"{sum(s.calls[-1].exact for s in own)} of {len(own)}" for own in papers
        ],
        "Exact (95%)": [_shown(s.exact, percent) for s in llms],
        "Accuracy": [accuracy(s.accuracy.value) for s in llms],
        "Range over seeds": [_range_over_seeds(own) for own in papers],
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
        [s.llm, str(number), percent(exact.value) or NOTHING, accuracy(share.value)]
        for s in llms
        for number, (exact, share) in enumerate(
            zip(s.exact_after, s.accuracy_after, strict=True), 1
        )
    ]
    return Grid(["LLM", "After call", "Exact", "Accuracy"], rows)


def _games(games: Iterable[GameBoard]) -> Grid:
    rows = [
        [
            game.name,
            s.llm,
            f"{s.exact.value * s.sittings:.0f} of {s.sittings}",
            accuracy(s.accuracy.value),
            f"{s.calls.value:.1f}",
        ]
        for game in games
        for s in game.llms
    ]
    return Grid(["Game", "LLM", "Exact sittings", "Accuracy", "Calls"], rows)


def _range_over_seeds(sittings: Sequence[Sitting]) -> str | None:
    """The lowest and the highest accuracy of the seeds that have met every game, if two have."""
    games = len({sitting.game for sitting in sittings})
    by_seed = defaultdict(list)
    for sitting in sittings:
        by_seed[sitting.seed].append(sitting.calls[-1].accuracy)
    means = [fmean(shares) for shares in by_seed.values() if len(shares) == games]
    return f"{accuracy(min(means))} to {accuracy(max(means))}" if len(means) > 1 else None


def _differences(board: ExamBoard) -> list[tuple[str, str]]:
    return [
        (s.title, s.calls[-1].difference or "") for s in board.sittings if not s.calls[-1].exact
    ]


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
    if differences := _differences(board):
        blocks.append("## Where the models differ")
    for title, difference in differences:
        blocks += [f"### {escape(title)}", indent(plain(difference), "    ")]
    return "\n\n".join([*blocks, "## How to read this", METHOD]) + "\n"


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
        differences=_differences(board),
        method=METHOD,
    )
