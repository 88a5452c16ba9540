"""An analysis as one HTML page, with plots."""

from collections.abc import Sequence
from functools import partial

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cwm.analysis.estimates import Estimate
from cwm.analysis.summary import Analysis, Play
from cwm.analysis.text import SHOWN_MOVES, level, method, sections, sides
from cwm.report.page import MUTED, plot, render_page
from cwm.report.text import plain

_MAX_BINS = 30
_MAX_LABEL = 24


def analysis_page(analysis: Analysis) -> str:
    drawings = {
        "balance": [_balance],
        "length": [_lengths, _branching],
        "openings": [_openings] if analysis.openings else [],
        "ladder": [_ladder] if analysis.ladder else [],
    }
    figures: dict[str, list[Markup]] = {
        key: [plot(partial(draw, analysis), width=4.8, height=2.9) for draw in draws]
        for key, draws in drawings.items()
    }
    return render_page(
        "analysis.html.j2",
        title=f"Analysis of {analysis.game}",
        method=method(analysis),
        caveats=analysis.caveats,
        sections=sections(analysis),
        figures=figures,
    )


def _plays(analysis: Analysis) -> dict[str, Play]:
    return {"Skilled play": analysis.skilled, "Random play": analysis.random}


def _balance(analysis: Analysis, axes: Axes) -> None:
    seats = sides(analysis)
    labels = [*seats, *["Draw"] * bool(analysis.skilled.draw_rate)]
    rates = bool(analysis.skilled.seats[0].win_rate)
    for shift, (name, play) in zip((-0.2, 0.2), _plays(analysis).items(), strict=True):
        shown = [play.seats[n].win_rate or play.seats[n].mean_return for n in seats.values()]
        shown += [play.draw_rate] if play.draw_rate else []
        places = [index + shift for index in range(len(shown))]
        heights = [estimate.value for estimate in shown]
        axes.bar(places, heights, 0.38, yerr=_errors(shown), ecolor=MUTED, label=name)
    if rates:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_xticks(range(len(labels)), labels)
    axes.set_ylabel("Games won" if rates else "Mean return")
    _finish(axes)


def _lengths(analysis: Analysis, axes: Axes) -> None:
    seen = [*analysis.skilled.lengths, *analysis.random.lengths]
    width = (max(seen) - min(seen)) // _MAX_BINS + 1
    edges = [edge - 0.5 for edge in range(min(seen), max(seen) + width + 1, width)]
    for name, play in _plays(analysis).items():
        shares = [count / play.games for count in play.lengths.values()]
        axes.hist(list(play.lengths), edges, weights=shares, alpha=0.65, label=name)
    axes.set(xlabel="Moves in the game", ylabel="Games")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _finish(axes)


def _branching(analysis: Analysis, axes: Axes) -> None:
    for name, play in _plays(analysis).items():
        widths = play.branching_by_move
        axes.plot(range(1, len(widths) + 1), widths, label=name)
    axes.set(xlabel="Move number", ylabel="Legal moves")
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _finish(axes)


def _openings(analysis: Analysis, axes: Axes) -> None:
    best = analysis.openings[:SHOWN_MOVES]
    _dots(axes, [opening.move for opening in best], [opening.mean_return for opening in best])
    axes.set_xlabel("The opener's mean return")


def _ladder(analysis: Analysis, axes: Axes) -> None:
    rungs = analysis.ladder
    alone = len(analysis.teams) == 1
    results = [rung.mean_return if alone else rung.score or rung.mean_return for rung in rungs]
    if alone:
        _dots(axes, [level(rung.simulations) for rung in rungs], results)
        axes.set(xlabel="Mean return", ylabel="Simulations a move")
        return
    _dots(axes, [f"{level(r.simulations)} against {level(r.against)}" for r in rungs], results)
    axes.axvline(1 / len(analysis.teams), color=MUTED, linestyle=":")
    axes.set(xlim=(0, 1.02), xlabel="The deeper search's score")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _dots(axes: Axes, labels: Sequence[str], estimates: Sequence[Estimate]) -> None:
    rows = range(len(labels))
    axes.errorbar(
        [estimate.value for estimate in estimates], rows, xerr=_errors(estimates), fmt="o"
    )
    axes.set_yticks(rows, [plain(label)[:_MAX_LABEL] for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="x")


def _errors(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [
        [0 if e.low is None else e.value - e.low for e in estimates],
        [0 if e.high is None else e.high - e.value for e in estimates],
    ]


def _finish(axes: Axes) -> None:
    axes.grid(axis="y")
    axes.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
