"""A comparison as tables, with a column for each variant."""

from cwm.analysis import words
from cwm.analysis.compare import Comparison, difference
from cwm.analysis.report.text import (
    METHOD,
    Section,
    choices_grid,
    limits,
    player,
    side_by_side,
    sides,
)
from cwm.analysis.results import Analysis, Choice
from cwm.analysis.words import listed, number, quoted, share

NOTHING_DIFFERS = "No difference stands out in these games."


def title(comparison: Comparison) -> str:
    games = dict.fromkeys(analysis.game.partition(":")[0] for analysis in comparison.variants)
    return f"{listed(list(games))}, side by side"


def method(comparison: Comparison) -> str:
    players: dict[str, list[str]] = {}
    for name, analysis in zip(comparison.names, comparison.variants, strict=True):
        players.setdefault(player(analysis), []).append(name)
    skill = " ".join(
        f"Skilled play{f' with {words.variants(names)}' * (len(players) > 1)} is {text}."
        for text, names in players.items()
    )
    return f"All play the same deals. {skill} {limits(comparison.variants)}"


def rows_of(comparison: Comparison, move: str) -> list[tuple[str, Analysis, Choice]]:
    """The variants that offer a move."""
    return [
        (name, analysis, choice)
        for name, analysis in zip(comparison.names, comparison.variants, strict=True)
        for choice in analysis.choices
        if choice.name == move
    ]


def sections(comparison: Comparison) -> dict[str, Section]:
    """One for each move that is followed, by its place in that list, and then the balance."""
    found = {str(n): _move(comparison, move) for n, move in enumerate(comparison.followed)}
    variants = zip(comparison.names, comparison.variants, strict=True)
    grid = side_by_side({name: _balance(analysis) for name, analysis in variants})
    found["balance"] = Section("Balance", "Games between skilled players.", grid)
    changes: dict[str, dict[str, str]] = {}
    for change in comparison.changes:
        figure = change.figure.removeprefix("the ").capitalize()
        changes.setdefault(change.variant, {})[figure] = difference(change)
    if changes:
        note = "Where a range runs from below 0 to above it, there may be no change at all."
        found["changes"] = Section(
            f"Changes from {comparison.names[0]}", note, side_by_side(changes)
        )
    found["method"] = Section(METHOD, method(comparison))
    return found


def _move(comparison: Comparison, move: str) -> Section:
    rows = rows_of(comparison, move)
    wins = all(analysis.measure == "wins" for _, analysis, _ in rows)
    note = (
        "How often skilled players take it when it is on offer, and"
        f" {'the games won by' if wins else 'the change in score for'} one player who may never"
        " take it, or who always does. The worse a player does without it, the more it is needed."
    )
    return Section(quoted(move), note, choices_grid("", rows))


def _balance(analysis: Analysis) -> dict[str, str]:
    play = analysis.skilled
    cells = {"Games": f"{play.games:,}"}
    for name, seat in sides(analysis).items() if play.games else ():
        if won := play.seats[seat].win_rate:
            cells[f"{name} wins"] = share(won)
        if analysis.measure == "return":
            cells[f"{name} score"] = number(play.seats[seat].mean_return)
    if play.draw_rate:
        cells["Draws"] = share(play.draw_rate)
    if play.length:
        cells["Moves a game"] = number(play.length, ".0f")
    if analysis.course and analysis.course.lead_changes:
        cells["Lead changes"] = number(analysis.course.lead_changes, ".1f")
    return cells
