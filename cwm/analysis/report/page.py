"""An analysis or a comparison as one HTML page, with plots and boards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from markupsafe import Markup
from matplotlib.axes import Axes

from cwm.analysis.compare import Comparison
from cwm.analysis.report import plots, text, versus
from cwm.analysis.results import Analysis, Choice, KeptGame
from cwm.analysis.stats.course import Example
from cwm.analysis.summary import Study
from cwm.analysis.words import kept_game
from cwm.game.line import Line
from cwm.play.stage import Stage
from cwm.report.drawing.markup import svg
from cwm.report.page import plot, render_page


@dataclass(frozen=True)
class Showcase:
    example: Example
    curve: Markup
    board: Markup | str  # drawn, or as text
    game: KeptGame


def analysis_page(study: Study) -> str:
    analysis, sections = study.analysis, text.sections(study.analysis)
    drawings = {
        "balance": [plots.balance],
        "length": [plots.lengths, plots.branching],
        "openings": [plots.openings],
        "ladder": [plots.ladder],
    }
    figures = {
        key: [_plot(partial(draw, analysis)) for draw in draws]
        for key, draws in drawings.items()
        if key in sections
    }
    figures["choices"] = _choices(text.shown_choices(analysis)[: plots.PLOTTED_CHOICES])
    if course := analysis.course:
        wanted = {
            plots.winner_chances: course.winner_chances,
            plots.lead_changes: course.lead_changes,
            plots.scores: analysis.measure == "return" or len(course.scores) > 3,
        }
        figures["course"] = [_plot(partial(draw, course)) for draw in wanted if wanted[draw]]
    return _render(
        "analysis.html.j2",
        title=f"Analysis of {analysis.game}",
        analysis=analysis,
        sections=sections,
        figures=figures,
        showcases=_showcases(study),
    )


def comparison_page(comparison: Comparison) -> str:
    figures = {
        str(number): _choices(versus.rows_of(comparison, move))
        for number, move in enumerate(comparison.followed)
    }
    return _render(
        "comparison.html.j2",
        title=versus.title(comparison),
        comparison=comparison,
        conclusions=comparison.conclusions or [versus.NOTHING_DIFFERS],
        sections=versus.sections(comparison),
        figures=figures,
        moves_of=lambda analysis: text.sections(analysis).get("choices"),
    )


def _render(template: str, **values: Any) -> str:
    return render_page(template, text=text, **values)


def _plot(draw: Callable[[Axes], None], height: float = 2.9) -> Markup:
    return plot(draw, width=4.6, height=height)


def _choices(rows: Sequence[tuple[str, Analysis, Choice]]) -> list[Markup]:
    tested = [row for row in rows if row[2].barred or row[2].always]
    draws = {plots.take_rates: rows, plots.restricted: tested}
    return [_plot(partial(d, some), 1.2 + 0.28 * len(some)) for d, some in draws.items() if some]


def _showcases(study: Study) -> list[Showcase]:
    analysis, sample = study.analysis, study.evidence.sample
    if not analysis.course:
        return []
    with Stage(sample.pack) as stage:
        return [
            Showcase(
                example,
                _plot(partial(plots.example, analysis, example), 2.4),
                _board(stage, sample.games[example.id].actions[: example.step], example.seat),
                kept_game(sample.file, example.id),
            )
            for example in analysis.course.examples
        ]


def _board(stage: Stage, actions: Sequence[str], seat: int) -> Markup | str:
    line = Line(stage.referee, actions)
    scene = stage.scene(line, seat)
    return svg(scene) if scene else stage.board(line, seat)
