"""An analysis as tables and sentences, the same in the terminal and on the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cwm.analysis.games.orders import RANDOM
from cwm.analysis.results import Analysis, Choice, Play, Restricted
from cwm.analysis.stats.choices import FEWEST_GAMES
from cwm.analysis.stats.course import STEPS
from cwm.analysis.stats.estimates import Estimate
from cwm.analysis.words import number, share, side, win_rate
from cwm.report.grid import NOTHING, Grid
from cwm.report.text import counted

FEWEST_OFFERS = 8  # turns in all the games, for a move to be shown
SHOWN_MOVES, SHOWN_CHOICES, SHOWN_FINDINGS = 10, 30, 5
VERDICTS = {"dominant": "too strong", "unused": "unused", "fair": "fair", "open": "unclear"}
METHOD = "How this was measured"
TO_SEE, TO_TRY = "To watch such a game", "To find a better value"
RANGES = (
    "All this comes from games between computer players, so each figure is an estimate. The true"
    " one very likely (95%) lies in the range in brackets, which more games would narrow."
)
DOTS = "A dot or a bar is the best estimate, and the line through it is its range."
_RANGE = re.compile(r"(\([-+]?[\d.]+%?(?: to |–)[-+]?[\d.]+%?\))")


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    grid: Grid | None = None


def pieces(sentence: str) -> list[str]:
    """Every second one is a range in brackets, which a page plays down."""
    return _RANGE.split(sentence)


def method(analysis: Analysis) -> str:
    return (
        f"Skilled play is {player(analysis)}. {counted(analysis.games, 'game')} in all, seed"
        f" {analysis.seed}, {analysis.tier} tier. {limits([analysis])}"
    )


def limits(analyses: Sequence[Analysis]) -> str:
    more = " The time ran out with games still to play, and the same command plays on."
    return "Stronger players may find another balance." + more * any(a.cut_short for a in analyses)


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
    if analysis.skilled.games < FEWEST_GAMES:
        return "Too few games ended for any finding."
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
        "method": Section(METHOD, method(analysis)),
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
    result = outcome(analysis, restricted)
    if analysis.measure != "wins":
        return number(result, "+z.1f" if restricted.change.width >= 1 else "+z.2f")
    return f"{result.value:.0%} ({100 * (result.low or 0):.0f}–{100 * (result.high or 0):.0f})"


def choices_grid(first: str, rows: Sequence[tuple[str, Analysis, Choice]]) -> Grid:
    """What matters most is on the left, where a phone shows it."""
    what = "Wins" if all(analysis.measure == "wins" for _, analysis, _ in rows) else "Gain"
    return Grid(
        [first, "Verdict", "Taken", f"{what} if never", "If always", "Offered", "Early/mid/late %"],
        [
            [
                name,
                VERDICTS[choice.verdict],
                f"{choice.take_rate.value:.0%}",
                brief_outcome(analysis, choice.barred),
                brief_outcome(analysis, choice.always),
                f"{choice.offered / analysis.skilled.games:.1f}",
                by_stage(choice),
            ]
            for name, analysis, choice in rows
        ],
    )


def shown_choices(analysis: Analysis) -> list[tuple[str, Analysis, Choice]]:
    common = [choice for choice in analysis.choices if choice.offered >= FEWEST_OFFERS]
    return [(choice.name, analysis, choice) for choice in common[:SHOWN_CHOICES]]


def by_stage(choice: Choice) -> str:
    stages = zip(choice.taken_by_stage, choice.offered_by_stage, strict=True)
    return "/".join(
        f"{100 * taken / offered:.0f}" if offered else NOTHING for taken, offered in stages
    )


def level(simulations: int) -> str:
    return "random" if simulations == RANDOM else f"{simulations:,}"


def sides(analysis: Analysis) -> dict[str, int]:
    """A name for each team or lone player, with one of its seats."""
    return {side(team): team[0] for team in analysis.teams}


def _choices(analysis: Analysis) -> Section | None:
    if not (shown := shown_choices(analysis)):
        return None
    wins = analysis.measure == "wins"
    note = (
        "“Taken” is how often skilled players make a move when they can. To see what it is worth,"
        " one player was told never to make it, or always to, while the others chose freely. "
    )
    note += (
        f"The further “if never” falls below an even {analysis.par:.0%}, the more it is needed."
        if wins
        else "The further “if never” falls below 0, the more it is needed."
    )
    note += (
        " “Offered” counts the turns in a game that allow it, and the last column is “Taken” in"
        " each third of a game. A * stands for any word, and a dash for what was not measured."
    )
    if len(analysis.choices) > len(shown):
        note += f" These are {len(shown)} of {len(analysis.choices)}."
    return Section("Cards and moves", note, choices_grid("Move", shown))


def _course(analysis: Analysis) -> Section | None:
    if not (course := analysis.course):
        return None
    note = f"{course.distinct_games:,} of the {analysis.skilled.games:,} skilled games differ."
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
        returns = {f"Player {s.seat} score": number(s.mean_return) for s in play.seats}
        if _only_wins_count(analysis):
            return cells | wins
        return cells | (returns | wins if analysis.cooperative else wins | returns)

    grid = side_by_side({name: column(play) for name, play in plays(analysis).items()})
    note = "Equally good players sit in every seat, so a gap beyond the ranges is the game's own."
    return Section("Balance", note, grid) if grid else None


def _length(analysis: Analysis) -> Section | None:
    def column(play: Play) -> dict[str, str]:
        assert play.length and play.branching
        return {
            "Moves a game": number(play.length, ".1f"),
            "Shortest to longest": f"{min(play.lengths):,} to {max(play.lengths):,}",
            "Choices at a move": number(play.branching, ".1f"),
            "Most choices": f"{play.most_moves:,}",
        }

    grid = side_by_side({name: column(play) for name, play in plays(analysis).items()})
    return (
        Section("Length and choices", "Dice and draws are not counted as moves.", grid)
        if grid
        else None
    )


def _openings(analysis: Analysis) -> Section | None:
    if not analysis.openings:
        return None
    note = (
        "The first player was made to open with each move in turn. Close rivals for the best got"
        " the most games. Where the ranges overlap, the order may be luck. A tie is part of a win."
    )
    if len(analysis.openings) > SHOWN_MOVES:
        note += f" These are the best {SHOWN_MOVES} of {len(analysis.openings):,} tried."
    rows = [(o.move, o.games, o.score, o.mean_return) for o in analysis.openings[:SHOWN_MOVES]]
    return Section("Best openings", note, _results(analysis, "Move", rows))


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
    note = (
        "Does thinking pay? A player tries out lines of play, called simulations, before it moves."
    )
    if len(analysis.teams) > 1:
        note += (
            " Here it meets one who tries fewer. If thinking did not help, it would win"
            f" {1 / len(analysis.teams):.0%}."
        )
    versus = "{} against {}" if len(analysis.teams) > 1 else "{}"
    if (luck := analysis.against_random) and luck.score and len(analysis.teams) > 1:
        note += f" Against random moves the skilled player wins {share(luck.score)}."
    rows = [
        (versus.format(level(r.simulations), level(r.against)), r.games, r.score, r.mean_return)
        for r in analysis.ladder
    ]
    return Section("Skill ladder", note, _results(analysis, "Simulations a move", rows))


def side_by_side(columns: dict[str, dict[str, str]]) -> Grid | None:
    """A row for each name that any column has."""
    fullest = sorted(columns.values(), key=len, reverse=True)
    names = dict.fromkeys(name for cells in fullest for name in cells)
    rows = [[name, *(cells.get(name, NOTHING) for cells in columns.values())] for name in names]
    return Grid(["", *columns], rows) if rows else None


def _only_wins_count(analysis: Analysis) -> bool:
    return analysis.measure == "wins" and not analysis.cooperative


def _results(
    analysis: Analysis, first: str, rows: list[tuple[str, int, Estimate | None, Estimate]]
) -> Grid:
    won, scored = rows[0][2] is not None, not _only_wins_count(analysis)
    return Grid(
        [first, "Games", *["Wins"] * won, *["Average score"] * scored],
        [
            [name, f"{games:,}", *([share(wins)] if wins else []), *[number(score)] * scored]
            for name, games, wins, score in rows
        ],
    )
