"""An analysis as tables and sentences, the same in the terminal and on the page."""

from dataclasses import dataclass

from cwm.analysis.games.orders import RANDOM
from cwm.analysis.results import Analysis, Choice, Play, Restricted
from cwm.analysis.stats.course import STEPS
from cwm.analysis.stats.estimates import Estimate
from cwm.analysis.words import number, share, side, win_rate
from cwm.report.grid import NOTHING, Grid
from cwm.report.text import counted

SHOWN_MOVES, SHOWN_CHOICES, SHOWN_FINDINGS = 10, 30, 5
VERDICTS = {"dominant": "too strong", "unused": "unused", "fair": "", "open": "?"}
RANGES = (
    "Figures come from a sample of games. The range in brackets, or after ±, is where the true"
    " figure very likely lies (95%)."
)


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    grid: Grid | None = None


def method(analysis: Analysis) -> str:
    return (
        f"Skilled play is {player(analysis)}. {counted(analysis.games, 'game')} in all, seed"
        f" {analysis.seed}, {analysis.tier} tier. {RANGES}"
    )


def player(analysis: Analysis) -> str:
    if analysis.exploitability is not None:
        return "the equilibrium policy"
    search = f"a search of {analysis.simulations:,} simulations a move"
    if analysis.trained_seconds:
        return (
            f"{search}, with a network trained for {analysis.trained_seconds:.0f} s on these rules"
        )
    return f"{search}, with {'the pack’s' if analysis.network else 'no'} network"


def nothing_found(analysis: Analysis) -> str:
    if analysis.open_questions:
        return "Nothing stands out so far."
    return (
        "Nothing stands out: no seat has a large edge, and no move was found too strong or unused."
    )


def still_open(analysis: Analysis) -> str | None:
    if not analysis.open_questions:
        return None
    flag = "--seconds" if analysis.cut_short else "--games"
    return f"More games are needed to tell {'; '.join(analysis.open_questions)}. Raise {flag}."


def sections(analysis: Analysis) -> dict[str, Section]:
    """Those that have games to rest on."""
    found = {
        "choices": _choices(analysis),
        "course": _course(analysis),
        "balance": _balance(analysis),
        "length": _length(analysis),
        "openings": _openings(analysis),
        "unchosen": _unchosen(analysis),
        "ladder": _ladder(analysis),
        "equilibrium": _equilibrium(analysis),
    }
    return {key: section for key, section in found.items() if section}


def plays(analysis: Analysis) -> dict[str, Play]:
    both = {"Skilled play": analysis.skilled, "Random play": analysis.random}
    return {name: play for name, play in both.items() if play.games}


def outcome(analysis: Analysis, restricted: Restricted) -> Estimate:
    """The restricted player's share of wins, or the change in its return."""
    wins = analysis.measure == "wins"
    return win_rate(restricted.change, analysis.par) if wins else restricted.change


def brief_outcome(analysis: Analysis, restricted: Restricted | None) -> str:
    if restricted is None:
        return NOTHING
    value, margin = outcome(analysis, restricted).value, restricted.change.width / 2
    if analysis.measure == "wins":
        return f"{value:.0%} ±{100 * margin:.0f}"
    return f"{value:+z.2f} ±{margin:.2f}"


def by_stage(choice: Choice) -> str:
    stages = zip(choice.taken_by_stage, choice.offered_by_stage, strict=True)
    return " ".join(f"{taken / offered:.0%}" if offered else NOTHING for taken, offered in stages)


def level(simulations: int) -> str:
    return "random" if simulations == RANDOM else f"{simulations:,}"


def sides(analysis: Analysis) -> dict[str, int]:
    """A name for each team or lone player, with one of its seats."""
    return {side(team): team[0] for team in analysis.teams}


def _choices(analysis: Analysis) -> Section | None:
    if not analysis.choices:
        return None
    effect = "the change in return for one player"
    if analysis.measure == "wins":
        effect = f"the games won, usually {analysis.par:.0%}, by one player"
    note = (
        "“Offered” counts the turns in a game at which a move is one of the choices, and “Taken” is"
        " the share of those in which skilled players make it. The last two columns give"
        f" {effect} who may never make it, or who always does. A * stands for anything, and ? for"
        " too few games to judge."
    )
    if len(analysis.choices) > SHOWN_CHOICES:
        note += f" These are {SHOWN_CHOICES} of {len(analysis.choices)}."
    rows = [
        [
            choice.name,
            VERDICTS[choice.verdict],
            f"{choice.offered / analysis.skilled.games:.1f}",
            f"{choice.take_rate.value:.0%}",
            by_stage(choice),
            brief_outcome(analysis, choice.barred),
            brief_outcome(analysis, choice.always),
        ]
        for choice in analysis.choices[:SHOWN_CHOICES]
    ]
    header = ["Move", "Verdict", "Offered", "Taken", "Early, mid, late", "If barred", "If always"]
    return Section("Cards and moves", note, Grid(header, rows))


def _course(analysis: Analysis) -> Section | None:
    if not (course := analysis.course):
        return None
    note = (
        f"Different games among the {analysis.skilled.games:,} skilled: {course.distinct_games:,}."
    )
    if course.lead_changes:
        quarter, half = (share(course.favourite_wins[STEPS // part]) for part in (4, 2))
        note = (
            f"The lead changes hands {number(course.lead_changes, '.1f')} times a game. The side"
            f" that stands best a quarter of the way in wins {quarter} of games, and the one that"
            f" stands best halfway wins {half}. {note}"
        )
    return Section("The course of a game", note)


def _equilibrium(analysis: Analysis) -> Section | None:
    if analysis.exploitability is None:
        return None
    return Section(
        "Equilibrium",
        f"The game is small enough to solve. It is worth {analysis.game_value:+.4f} a game to"
        f" player 0. Exploitability: a perfect opponent gains {analysis.exploitability:.4f} a"
        " game against the policy that `cwm` plays.",
    )


def _balance(analysis: Analysis) -> Section | None:
    def column(play: Play) -> dict[str, str]:
        cells = {"Games": f"{play.games:,}"}
        if analysis.capped:
            cells["Ended at the turn cap"] = f"{play.capped:,}"
        rates = ((name, play.seats[seat].win_rate) for name, seat in sides(analysis).items())
        wins = {f"{name} wins": share(won) for name, won in rates if won}
        if play.draw_rate:
            wins["Draws"] = share(play.draw_rate)
        returns = {f"Player {s.seat} return": number(s.mean_return) for s in play.seats}
        return cells | (returns | wins if analysis.cooperative else wins | returns)

    grid = side_by_side({name: column(play) for name, play in plays(analysis).items()})
    return Section("Balance", "The same player sits in every seat.", grid) if grid else None


def _length(analysis: Analysis) -> Section | None:
    def column(play: Play) -> dict[str, str]:
        assert play.length and play.branching
        return {
            "Moves a game": number(play.length, ".1f"),
            "Shortest to longest": f"{min(play.lengths):,} to {max(play.lengths):,}",
            "Legal moves a turn": number(play.branching, ".1f"),
            "Most legal moves": f"{play.most_moves:,}",
        }

    grid = side_by_side({name: column(play) for name, play in plays(analysis).items()})
    return (
        Section("Length and branching", "Chance events are not counted as moves.", grid)
        if grid
        else None
    )


def _openings(analysis: Analysis) -> Section | None:
    if not analysis.openings:
        return None
    note = (
        "Each first choice is imposed, and skilled play follows. Close rivals for the best get the"
        " most games, and one that did well in only a few games is not ranked high for that."
    )
    if len(analysis.openings) > SHOWN_MOVES:
        note += f" These are the best {SHOWN_MOVES} of {len(analysis.openings):,} tried."
    rows = [(o.move, o.games, o.score, o.mean_return) for o in analysis.openings[:SHOWN_MOVES]]
    return Section("Best openings", note, _results("Move", rows))


def _unchosen(analysis: Analysis) -> Section | None:
    title, moves = "Moves never chosen", analysis.never_chosen
    if not analysis.skilled.games:
        return None
    if not moves:
        return Section(title, "None: skilled play used every move that it was offered.")
    note = f"Legal at some point, but never picked in skilled play: {len(moves):,} in all."
    rows = [[move.move, f"{move.offered:,}"] for move in moves[:SHOWN_MOVES]]
    return Section(title, note, Grid(["Move", "Times legal"], rows))


def _ladder(analysis: Analysis) -> Section | None:
    if not analysis.ladder:
        return None
    note = "What more search buys."
    if len(analysis.teams) > 1:
        note += f" Seats rotate, so equal players would score {1 / len(analysis.teams):.0%}."
    versus = "{} against {}" if len(analysis.teams) > 1 else "{}"
    if (luck := analysis.against_random) and luck.score and len(analysis.teams) > 1:
        note += f" Against random moves the skilled player scores {share(luck.score)}."
    rows = [
        (versus.format(level(r.simulations), level(r.against)), r.games, r.score, r.mean_return)
        for r in analysis.ladder
    ]
    return Section("Skill ladder", note, _results("Simulations a move", rows))


def side_by_side(columns: dict[str, dict[str, str]]) -> Grid | None:
    """A row for each name that any column has."""
    names = dict.fromkeys(name for cells in columns.values() for name in cells)
    rows = [[name, *(cells.get(name, NOTHING) for cells in columns.values())] for name in names]
    return Grid(["", *columns], rows) if rows else None


def _results(first: str, rows: list[tuple[str, int, Estimate | None, Estimate]]) -> Grid:
    scored = rows[0][2] is not None
    return Grid(
        [first, "Games", *["Score"] * scored, "Mean return"],
        [
            [name, f"{games:,}", *([share(score)] if score else []), number(mean_return)]
            for name, games, score, mean_return in rows
        ],
    )
