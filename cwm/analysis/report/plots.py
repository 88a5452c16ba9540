"""The plots of an analysis and of a comparison. Each draws on a pair of axes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cwm.analysis.report.text import SHOWN_MOVES, level, outcome, plays, sides
from cwm.analysis.results import Analysis, Choice
from cwm.analysis.stats.course import STEPS, Course, Example
from cwm.analysis.stats.estimates import Estimate
from cwm.report.page import MUTED
from cwm.report.text import plain

PLOTTED_CHOICES = 16
_MAX_BINS = 30
_MAX_LABEL = 24
_TIMES = np.linspace(0, 1, STEPS + 1)
_MODES = {"barred": "Never takes it", "always": "Always takes it"}


def restricted(rows: Sequence[tuple[str, Analysis, Choice]], axes: Axes) -> None:
    """For each label, what barring a move and always taking it do to a player."""
    for shift, (mode, title) in zip((-0.16, 0.16), _MODES.items(), strict=True):
        found = {
            row + shift: outcome(analysis, result)
            for row, (_, analysis, choice) in enumerate(rows)
            if (result := getattr(choice, mode))
        }
        values, errors = [e.value for e in found.values()], _errors(list(found.values()))
        axes.errorbar(values, list(found), xerr=errors, fmt="o", ms=4, lw=1, label=title)
    wins = all(analysis.measure == "wins" for _, analysis, _ in rows)
    for row, (_, analysis, _) in enumerate(rows):
        axes.vlines(analysis.par * wins, row - 0.5, row + 0.5, color=MUTED, lw=1)
    _rows(axes, [label for label, *_ in rows])
    axes.set_xlabel(f"{'Games won' if wins else 'Change in score'} (the line: a free choice)")
    if wins:
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _legend(axes)


def take_rates(rows: Sequence[tuple[str, Analysis, Choice]], axes: Axes) -> None:
    _dots(axes, [label for label, *_ in rows], [choice.take_rate for *_, choice in rows])
    axes.set(xlim=(-0.02, 1.02), xlabel="Taken, of the turns that offer it")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def winner_chances(course: Course, axes: Axes) -> None:
    low, middle, high = course.winner_chances
    axes.plot(_TIMES, middle, label="A typical game")
    axes.fill_between(_TIMES, low, high, alpha=0.2, linewidth=0, label="Half of all games")
    _over_time(axes, "The winner’s chances")


def lead_changes(course: Course, axes: Axes) -> None:
    counts = course.games_by_lead_changes
    axes.bar(list(counts), np.array(list(counts.values())) / sum(counts.values()))
    axes.set(xlabel="Times that the lead changed hands", ylabel="Games")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")


def scores(course: Course, axes: Axes) -> None:
    values, counts = np.array(course.scores).T
    if len(values) <= _MAX_BINS:
        axes.bar(values, counts / counts.sum(), 0.8 * min(np.diff(values), default=1))
    else:
        axes.hist(values, _MAX_BINS, weights=counts / counts.sum())
    axes.set(xlabel="Score at the end of the game", ylabel="Players")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")


def example(analysis: Analysis, game: Example, axes: Axes) -> None:
    for number, (name, curve) in enumerate(zip(sides(analysis), game.curves, strict=True)):
        axes.plot(_TIMES, curve, "-" if number < 5 else "--", label=name)
    _over_time(axes, "Winning chances" if analysis.skilled.seats[0].win_rate else None)


def balance(analysis: Analysis, axes: Axes) -> None:
    seats = sides(analysis)
    first = next(iter(plays(analysis).values()))
    labels = [*seats, *["Draw"] * bool(first.draw_rate)]
    rates = bool(first.seats[0].win_rate)
    for shift, (name, play) in zip((-0.2, 0.2), plays(analysis).items(), strict=False):
        shown = [play.seats[n].win_rate or play.seats[n].mean_return for n in seats.values()]
        shown += [play.draw_rate] if play.draw_rate else []
        places = [index + shift for index in range(len(shown))]
        heights = [estimate.value for estimate in shown]
        axes.bar(places, heights, 0.38, yerr=_errors(shown), ecolor=MUTED, label=name)
    if rates:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_xticks(range(len(labels)), labels, rotation=30 * (len(labels) > 5))
    axes.set_ylabel("Games won" if rates else "Average score")
    _finish(axes)


def lengths(analysis: Analysis, axes: Axes) -> None:
    seen = [*analysis.skilled.lengths, *analysis.random.lengths]
    width = (max(seen) - min(seen)) // _MAX_BINS + 1
    edges = [edge - 0.5 for edge in range(min(seen), max(seen) + width + 1, width)]
    for name, play in plays(analysis).items():
        shares = [count / play.games for count in play.lengths.values()]
        axes.hist(list(play.lengths), edges, weights=shares, alpha=0.65, label=name)
    axes.set(xlabel="Moves in the game", ylabel="Games")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _finish(axes)


def branching(analysis: Analysis, axes: Axes) -> None:
    for name, play in plays(analysis).items():
        widths = play.branching_by_move
        axes.plot(range(1, len(widths) + 1), widths, label=name)
    axes.set(xlabel="Move number", ylabel="Choices")
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _finish(axes)


def openings(analysis: Analysis, axes: Axes) -> None:
    best = analysis.openings[:SHOWN_MOVES]
    wins = analysis.measure == "wins"
    results = [opening.score if wins and opening.score else opening.mean_return for opening in best]
    _dots(axes, [opening.move for opening in best], results)
    axes.set_xlabel("Games won by the opener" if wins else "The opener’s average score")
    if wins:
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def ladder(analysis: Analysis, axes: Axes) -> None:
    rungs = analysis.ladder
    alone = len(analysis.teams) == 1
    results = [rung.mean_return if alone else rung.score or rung.mean_return for rung in rungs]
    if alone:
        _dots(axes, [level(rung.simulations) for rung in rungs], results)
        axes.set(xlabel="Average score", ylabel="Simulations a move")
        return
    _dots(axes, [f"{level(r.simulations)} against {level(r.against)}" for r in rungs], results)
    axes.axvline(1 / len(analysis.teams), color=MUTED, linestyle=":")
    axes.set(xlim=(0, 1.02), xlabel="Games won by the deeper thinker")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _dots(axes: Axes, labels: Sequence[str], estimates: Sequence[Estimate]) -> None:
    values = [estimate.value for estimate in estimates]
    axes.errorbar(values, range(len(labels)), xerr=_errors(estimates), fmt="o")
    _rows(axes, labels)


def _rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [plain(label)[:_MAX_LABEL] for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="x")


def _errors(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [
        [0 if e.low is None else e.value - e.low for e in estimates],
        [0 if e.high is None else e.high - e.value for e in estimates],
    ]


def _finish(axes: Axes) -> None:
    axes.grid(axis="y")
    _legend(axes)


def _over_time(axes: Axes, chances: str | None) -> None:
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["Start", "", "Halfway", "", "End"])
    axes.set_ylabel(chances or "Expected score")
    if chances:
        axes.set_ylim(-0.02, 1.02)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _finish(axes)


def _legend(axes: Axes) -> None:
    axes.legend(
        frameon=False,
        ncols=3,
        columnspacing=0.8,
        handlelength=1.2,
        loc="lower left",
        bbox_to_anchor=(0, 1),
    )
