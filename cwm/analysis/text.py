"""An analysis as tables and sentences, the same in the terminal and on the page."""

from dataclasses import dataclass

from cwm.analysis.estimates import Estimate
from cwm.analysis.sample import RANDOM
from cwm.analysis.summary import Analysis, Play
from cwm.report.grid import Grid

SHOWN_MOVES = 10


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    grid: Grid | None = None


def method(analysis: Analysis) -> str:
    skill = "the equilibrium policy"
    if analysis.exploitability is None:
        skill = f"a search of {analysis.simulations:,} simulations a move"
    return (
        f"Skilled play is {skill}. Seed {analysis.seed}, {analysis.tier} tier."
        " Brackets hold 95% intervals."
    )


def sections(analysis: Analysis) -> dict[str, Section]:
    found = {
        "balance": _balance(analysis),
        "length": _length(analysis),
        "openings": _openings(analysis),
        "unchosen": _unchosen(analysis),
        "ladder": _ladder(analysis),
    }
    if analysis.exploitability is not None:
        found["equilibrium"] = Section(
            "Equilibrium",
            f"The game is small enough to solve. It is worth {analysis.game_value:+.4f} a game to"
            f" player 0. Exploitability: a perfect opponent gains {analysis.exploitability:.4f} a"
            " game against the policy that `cwm` plays.",
        )
    return found


def level(simulations: int) -> str:
    return "random" if simulations == RANDOM else f"{simulations:,}"


def sides(analysis: Analysis) -> dict[str, int]:
    """A name for each team or lone player, with one of its seats."""
    return {
        f"{'Team' if team[1:] else 'Player'} {'+'.join(map(str, team))}": team[0]
        for team in analysis.teams
    }


def _balance(analysis: Analysis) -> Section:
    def column(play: Play) -> dict[str, str]:
        cells = {"Games": f"{play.games:,}"}
        if analysis.capped:
            cells["Ended at the turn cap"] = f"{play.capped:,}"
        rates = ((name, play.seats[seat].win_rate) for name, seat in sides(analysis).items())
        wins = {f"{name} wins": _share(won) for name, won in rates if won}
        if play.draw_rate:
            wins["Draws"] = _share(play.draw_rate)
        returns = {f"Player {s.seat} return": _number(s.mean_return) for s in play.seats}
        return cells | (returns | wins if analysis.cooperative else wins | returns)

    grid = _side_by_side(column(analysis.skilled), column(analysis.random))
    return Section("Balance", "The same player sits in every seat.", grid)


def _length(analysis: Analysis) -> Section:
    def column(play: Play) -> dict[str, str]:
        return {
            "Moves a game": _number(play.length, ".1f"),
            "Shortest to longest": f"{min(play.lengths):,} to {max(play.lengths):,}",
            "Legal moves a turn": _number(play.branching, ".1f"),
            "Most legal moves": f"{play.most_moves:,}",
        }

    grid = _side_by_side(column(analysis.skilled), column(analysis.random))
    return Section("Length and branching", "Chance events are not counted as moves.", grid)


def _openings(analysis: Analysis) -> Section:
    if not analysis.openings:
        return Section("Best openings", "No game with an imposed first choice was played.")
    note = "Each first choice is imposed in turn, and skilled play follows."
    if len(analysis.openings) > SHOWN_MOVES:
        note += f" These are the best {SHOWN_MOVES} of {len(analysis.openings):,} tried."
    rows = [(o.move, o.games, o.score, o.mean_return) for o in analysis.openings[:SHOWN_MOVES]]
    return Section("Best openings", note, _results("Move", rows))


def _unchosen(analysis: Analysis) -> Section:
    title, moves = "Moves never chosen", analysis.never_chosen
    if not moves:
        return Section(title, "None: skilled play used every move that it was offered.")
    note = f"Legal at some point, but never picked in skilled play: {len(moves):,} in all."
    rows = [[move.move, f"{move.offered:,}"] for move in moves[:SHOWN_MOVES]]
    return Section(title, note, Grid(["Move", "Times legal"], rows))


def _ladder(analysis: Analysis) -> Section:
    if not analysis.ladder:
        return Section("Skill ladder", "The time ran out before the first rung.")
    note = "What more search buys."
    if len(analysis.teams) > 1:
        note += f" Seats rotate, so equal players would score {1 / len(analysis.teams):.0%}."
    versus = "{} against {}" if len(analysis.teams) > 1 else "{}"
    rows = [
        (versus.format(level(r.simulations), level(r.against)), r.games, r.score, r.mean_return)
        for r in analysis.ladder
    ]
    return Section("Skill ladder", note, _results("Simulations a move", rows))


def _side_by_side(skilled: dict[str, str], random: dict[str, str]) -> Grid:
    rows = [[name, cell, random[name]] for name, cell in skilled.items()]
    return Grid(["", "Skilled play", "Random play"], rows)


def _results(first: str, rows: list[tuple[str, int, Estimate | None, Estimate]]) -> Grid:
    scored = rows[0][2] is not None
    return Grid(
        [first, "Games", *["Score"] * scored, "Mean return"],
        [
            [name, f"{games:,}", *([_share(score)] if score else []), _number(mean_return)]
            for name, games, score, mean_return in rows
        ],
    )


def _share(estimate: Estimate) -> str:
    return _number(estimate, ".0%")


def _number(estimate: Estimate, form: str = "+z.2f") -> str:
    if estimate.low is None:
        return format(estimate.value, form)
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"
