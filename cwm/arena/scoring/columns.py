"""Agents' results as a table."""

from collections.abc import Mapping, Sequence

from cwm.arena.scoring.results import Result
from cwm.report.bills import dollars, itemized
from cwm.report.grid import NOTHING, Grid, percent
from cwm.report.text import counted


def results_grid(
    results: Sequence[Result],
    ratings: Mapping[str, str] | None = None,
    *,
    cooperative: bool = False,
) -> Grid:
    """A row for each agent. A column that has nothing to say of anyone is left out."""
    returns = {"Mean return (95%)": [_mean_return(r) for r in results]}
    wins = {
        "W-D-L": [None if r.score is None else f"{r.wins}-{r.draws}-{r.losses}" for r in results],
        "Score": [percent(r.score) for r in results],
    }
    columns: dict[str, list[str | None]] = {
        "Agent": [r.name for r in results],
        "Rating (95%)": [(ratings or {}).get(r.name) for r in results],
        **(returns | wins if cooperative else wins | returns),
        "Forfeits": [str(r.forfeits) for r in results],
        "s/move": [_seconds(r.seconds_per_move) for r in results],
        "Tokens": [f"{r.tokens:,}" if r.tokens else None for r in results],
        "Cost": [dollars(r.bill.cost) if r.bill and r.bill.cost else None for r in results],
        "Mismatches": [f"{r.mismatches:,}" if r.mismatches else None for r in results],
        "Fallbacks": [f"{r.fallbacks:,}" if r.fallbacks else None for r in results],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    rows = zip(*shown.values(), strict=True)
    return Grid(list(shown), [[cell or NOTHING for cell in row] for row in rows])


def bill_lines(results: Sequence[Result]) -> list[str]:
    return [
        f"{r.name} made {counted(r.bill.calls, 'call')}: {itemized(r.bill)}."
        for r in results
        if r.bill
    ]


def _mean_return(result: Result) -> str | None:
    if result.mean_return is None:
        return None
    interval = result.return_interval
    return f"{result.mean_return:+.2f}" + (
        f" ({interval[0]:.2f} to {interval[1]:.2f})" if interval else ""
    )


def _seconds(seconds: float) -> str:
    return "<0.001" if seconds < 0.001 else f"{seconds:.3f}"
