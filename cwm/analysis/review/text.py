"""A review in words, the same in the terminal and on the page."""

from collections import Counter

from cwm.analysis.review.results import Account, Review, TurningPoint
from cwm.report.grid import NOTHING, Grid


def measure(review: Review) -> str:
    return "Winning chances" if review.yardstick.chances else "Expected result"


def method(review: Review) -> str:
    yardstick = review.yardstick
    what = "winning chances, with a draw as half a win" if yardstick.chances else "expected result"
    return (
        "Each move is judged by what its player knew at the time. A mistake gives away at least"
        f" {yardstick.amount(yardstick.mistake)} and a blunder"
        f" {yardstick.amount(yardstick.blunder)} in {what}. The figures are a search's estimates,"
        " and a gap within its noise is not held against anyone."
    )


def no_turning_points(review: Review) -> str:
    return "The search found no clear mistake." if review.points else "No choice was graded."


def turning_title(review: Review, turn: TurningPoint) -> str:
    move = turn.move
    return f"Move {move.step + 1}: {review.names[move.seat]} played {move.action}, a {move.grade}"


def turning_story(review: Review, turn: TurningPoint) -> str:
    yardstick, move, point = review.yardstick, turn.move, turn.point
    noise = yardstick.amount(move.margin)
    within = f", give or take {noise}" if noise != yardstick.amount(0) else ""
    return (
        f"Better was {move.best}. {measure(review)} fell from {yardstick.level(point.before)} to"
        f" {yardstick.level(point.after)}, a cost of {yardstick.amount(move.loss)}{within}."
    )


def skill_grid(review: Review) -> Grid:
    rows = []
    for seat in review.seats:
        own = [move for move in review.moves if move.seat == seat and move.value is not None]
        grades = Counter(move.grade for move in own)
        counts = [len(own), grades["best"] + grades["good"], grades["mistake"], grades["blunder"]]
        rows.append([review.names[seat], *(f"{count:,}" for count in counts)])
    return Grid(["", "choices", "sound", "mistakes", "blunders"], rows)


def luck_grid(review: Review) -> Grid | None:
    """A column for each seat's account, which adds up from top to bottom."""
    if not review.accounts:
        return None
    level, amount = review.yardstick.level, review.yardstick.amount
    split = review.accounts[0].others is not None
    company = len(review.names) > 1

    def cells(account: Account) -> dict[str, str]:
        others = {"Others' mistakes": amount(account.others or 0, signed=True)}
        luck = "Luck" if split else "Luck and others' play"
        return {
            "At the first choice": level(account.start),
            "Own mistakes": amount(-account.own, signed=True),
            **(others if split and company else {}),
            luck: amount(account.luck, signed=True),
            "Result" if review.scores else "At the last choice": level(account.end),
        }

    columns = [cells(account) for account in review.accounts]
    header = ["", *(review.names[account.seat].partition(" (")[0] for account in review.accounts)]
    return Grid(header, [[label, *(column[label] for column in columns)] for label in columns[0]])


def luck_note(review: Review) -> str:
    if not review.yardstick.luck:
        return "This game has no chance and hides nothing, so the moves alone decided it."
    return (
        "Luck is what the mistakes don't explain: how chance and the unseen fell, and the search's"
        " own error. The luck of an opening deal is in the first row."
    )


def moves_grid(review: Review) -> Grid:
    amount, rows = review.yardstick.amount, []
    for move in review.moves:
        name = review.names[move.seat].partition(" (")[0]
        better = [move.best, amount(move.loss)] if move.loss > move.margin else [NOTHING] * 2
        rows.append([f"{move.step + 1}. {name}", move.action, move.grade, *better])
    return Grid(["move", "played", "grade", "better", "cost"], rows)
