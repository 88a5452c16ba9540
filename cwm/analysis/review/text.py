"""A review in words, the same in the terminal and on the page."""

from collections import Counter

from cwm.analysis.review.curves import curves
from cwm.analysis.review.results import Account, Review, TurningPoint
from cwm.report.grid import NOTHING, Grid
from cwm.report.text import counted

PLAYED = "play"  # the id of every game from `cwm play`, which tells a reader nothing
ROUGH = 1 / 3  # a margin of this share of a loss is worth a word


def measure(review: Review) -> str:
    return "Winning chances" if review.yardstick.chances else "Expected score"


def cast(review: Review) -> str:
    """Which game this is, and which agents played it."""
    agents = [f"player {n} is {agent}" for n, agent in enumerate(review.agents) if agent]
    game = "this game" if review.id == PLAYED else f"game {review.id}"
    if agents:
        return f"In {game}, {', '.join(agents)}."
    return "" if review.id == PLAYED else f"This is {game}."


def verdict(review: Review) -> str:
    """How it ended, and how the first of the graded seats played."""
    seat = review.seats[0]
    own = [move for move in review.moves if move.seat == seat and move.value is not None]
    if not own:
        return review.ending
    grades = Counter(move.grade for move in own)
    faults = [counted(grades[grade], grade) for grade in ("blunder", "mistake") if grades[grade]]
    made = " and ".join(faults) or "no clear mistake"
    return f"{review.ending} {review.names[seat]} made {made} in {counted(len(own), 'choice')}."


def method(review: Review) -> str:
    yardstick = review.yardstick
    mistake, blunder = yardstick.amount(yardstick.mistake), yardstick.amount(yardstick.blunder)
    scale = (
        f"A mistake takes at least {mistake} off the winning chances, and a blunder {blunder}."
        " A draw counts as half a win."
        if yardstick.chances
        else "The expected score is the final score that a player would get on average, and"
        f" higher is better. A mistake takes at least {mistake} off it, and a blunder {blunder}."
    )
    unclear = any(move.grade == "unclear" for move in review.moves)
    return (
        f"Each move is judged by what its player knew at the time. {scale} The figures are the"
        " computer's estimates, for strong play by everyone from there on."
    ) + " An unclear move looked worse than another, but the computer could not be sure." * unclear


def no_turning_points(review: Review) -> str:
    return "The search found no clear mistake." if review.points else "No choice was graded."


def turning_title(review: Review, turn: TurningPoint) -> str:
    move = turn.move
    return f"Move {move.step + 1}: {review.names[move.seat]} played {move.action}, a {move.grade}"


def turning_story(review: Review, turn: TurningPoint) -> str:
    level, move, point = review.yardstick.level, turn.move, turn.point
    name = review.names[move.seat]
    whose = "Your" if name == "You" else f"{name}'s"
    rough = ", by a rough estimate" * (move.margin > ROUGH * move.loss)
    return (
        f"Better was {move.best}. {whose} {measure(review).lower()} fell from"
        f" {level(point.before)} to {level(point.after)}{rough}.{_second_opinion(review, turn)}"
    )


def _second_opinion(review: Review, turn: TurningPoint) -> str:
    """Where the curve jumps just after a turning point, the same for its mover."""
    step, seat = turn.move.step + 1, turn.move.seat
    for curve in curves(review, seat):
        for (at, _), (_, revised) in curve.jumps:
            if at == step < review.steps and turn.point in curve.points:
                return f" A search one move later says {review.yardstick.level(revised)}."
    return ""


def jump_note(review: Review) -> str:
    return (
        "A dotted line is no move: there, the searches for two moves disagree about one position."
        " Each move is graded by its own search."
    ) * any(curve.jumps for curve in curves(review))


def board_note(review: Review, turn: TurningPoint) -> str:
    """A drawn board calls its viewer "you", whoever reads the review."""
    name = review.names[turn.move.seat]
    seen = "" if name == "You" else f", from {name}'s seat, so “you” on it is {name}"
    marked = turn.scene is not None and bool(turn.scene.clicks.get(turn.move.best))
    return f"The board before the move{seen}." + " ◆ marks the better move." * marked


def skill_grid(review: Review) -> Grid:
    counts = Counter[tuple[int, str]](
        (move.seat, "good" if move.grade == "best" else move.grade) for move in review.moves
    )
    columns = {"good": "good", "unclear": "unclear", "mistake": "mistakes", "blunder": "blunders"}
    if not any(grade == "unclear" for _, grade in counts):
        del columns["unclear"]
    rows = [
        [review.names[seat], *(f"{counts[seat, grade]:,}" for grade in columns)]
        for seat in review.seats
    ]
    return Grid(["Choices", *columns.values()], rows)


def luck_grid(review: Review) -> Grid | None:
    """A column for each seat's account, which adds up from top to bottom."""
    if not review.accounts:
        return None
    level, amount = review.yardstick.level, review.yardstick.amount
    split = review.accounts[0].others is not None
    company = len(review.names) > 1

    def cells(account: Account) -> dict[str, str]:
        others = {"Others' errors": amount(account.others or 0, signed=True)}
        luck = "Luck" if split else "Luck and others' play"
        return {
            "At the first choice": level(account.start),
            "Own errors": amount(-account.own, signed=True),
            **(others if split and company else {}),
            luck: amount(account.luck, signed=True),
            "Result" if review.scores else "At the last choice": level(account.end),
        }

    columns = [cells(account) for account in review.accounts]
    header = [measure(review), *(review.names[account.seat] for account in review.accounts)]
    return Grid(header, [[label, *(column[label] for column in columns)] for label in columns[0]])


def luck_note(review: Review) -> str:
    if not review.yardstick.luck:
        return "This game has no chance and hides nothing, so the moves alone decided it."
    return (
        "Read each column down, as a sum. Errors include slips too small to be called mistakes."
        " Luck is the rest: how chance and anything hidden fell, and whatever the computer"
        " misjudged. A good or bad opening deal shows in the first row."
    )


def moves_grid(review: Review) -> Grid:
    amount, rows = review.yardstick.amount, []
    for move in review.moves:
        shown = move.slip and amount(move.slip) != amount(0)
        better = [move.best, amount(move.loss)] if shown else [NOTHING] * 2
        rows.append(
            [f"{move.step + 1}. {review.names[move.seat]}", move.action, move.grade, *better]
        )
    return Grid(["move", "played", "grade", "better", "cost"], rows)
