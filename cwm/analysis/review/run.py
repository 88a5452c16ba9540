"""Review a record."""

from collections import Counter
from collections.abc import Callable, Sequence

from cwm.agents.specs import HUMAN
from cwm.analysis.review.accounts import accounts
from cwm.analysis.review.course import Course, course_of
from cwm.analysis.review.grading import Grader
from cwm.analysis.review.results import Move, Point, Review, TurningPoint
from cwm.errors import ModelError
from cwm.game.outcome import has_winners, outcomes, standing, team_scores
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.play.coach.coach import Coach
from cwm.play.replays import viewer_of
from cwm.play.stage import Stage
from cwm.report.caveats import MAX_REASON_LENGTH, failures
from cwm.report.text import counted, unnumbered

Progress = Callable[[int, int], None]  # decisions done, and in all

TURNING_POINTS = 3
HOPELESS = 3  # so many failed searches before any that worked end the review


def review(
    record: Record,
    stage: Stage,
    *,
    seat: int | None = None,
    effort: float = 1.0,
    progress: Progress = lambda done, total: None,
) -> Review:
    """Grade the moves of `seat`, or of all. `stage` is from `stage_for` or `find_stage`."""
    pack, course = stage.pack, course_of(record, stage)
    people = [n for n, agent in enumerate(record.agents or []) if agent == HUMAN]
    seats = _seats(record, pack, seat, people)
    with Coach(pack, effort=effort) as coach:
        moves, notes = _graded(record, course, seats, Grader(coach), progress)
        yardstick = coach.yardstick
    ended = not (record.unfinished or record.forfeit)
    scores = team_scores(pack, record.returns) if ended else None
    # While a game goes on, what a seat has earned may be a secret even from itself.
    points = _points(moves, course, with_earnings=ended or not pack.hidden)
    names = _names(pack.players, people)
    caveats, failed_before = _caveats(record, names, moves, notes), stage.scene_failures
    turning_points = [
        TurningPoint(move, points[move.step], *course.board(move.step, move.seat))
        for move in _costliest(moves, people, yardstick.mistake)
    ]
    if plain := stage.scene_failures - failed_before:
        caveats.append(f"board.py failed to draw {counted(plain, 'board')}, so text stands in.")
    return Review(
        game=pack.label,
        id=record.id,
        names=names,
        agents=[None if a == HUMAN else unnumbered(a)[:60] for a in record.agents or []],
        teams=pack.teams,
        hidden=pack.hidden,
        seats=seats,
        steps=len(record.steps),
        ending=_ending(record, pack, names, scored=not yardstick.chances),
        scores=scores,
        yardstick=yardstick,
        moves=moves,
        points=list(points.values()),
        accounts=accounts(pack, yardstick, seats, moves, list(points.values()), scores),
        turning_points=turning_points,
        caveats=stage.caveats + caveats,
    )


def _seats(record: Record, pack: Pack, asked: int | None, people: Sequence[int]) -> list[int]:
    viewer = viewer_of(record, asked)
    if viewer is not None and (pack.hidden or asked is not None or record.viewer is not None):
        return [viewer]
    return sorted(range(pack.players), key=lambda seat: seat not in people)


def _graded(
    record: Record, course: Course, seats: Sequence[int], grader: Grader, progress: Progress
) -> tuple[list[Move], Counter[str]]:
    """A seat at a time, so that the worker is sent little more than what is new."""
    moves, notes, failed = list[Move](), Counter[str](), 0
    total = sum(len(course.steps(seat)) for seat in seats)
    for seat in seats:
        for step, turn in zip(course.steps(seat), course.turns(seat), strict=True):
            progress(len(moves), total)
            action = record.steps[step].action or ""
            try:
                move, said = grader.grade(step, turn, action)
            except ModelError as error:
                failed += 1
                if failed >= HOPELESS and all(move.value is None for move in moves):
                    raise
                cause = str(error).strip().rpartition("\n")[2][:MAX_REASON_LENGTH]
                move, said = Move(step, seat, action, action, "ungraded"), [f"It failed. {cause}"]
            moves.append(move)
            notes.update(said)
    progress(total, total)
    return sorted(moves, key=lambda move: move.step), notes


def _points(moves: Sequence[Move], course: Course, *, with_earnings: bool) -> dict[int, Point]:
    points = {}
    for move in moves:
        if move.value is not None:
            after = move.value + with_earnings * course.earned(move.step, move.seat)
            points[move.step] = Point(move.step, move.seat, after + move.loss, after)
    return points


def _costliest(moves: Sequence[Move], people: Sequence[int], grain: float) -> list[Move]:
    """People's moves come first. Of two equal mistakes, the later one decided more."""
    costly = [move for move in moves if move.cost]
    costly.sort(key=lambda move: (round(move.cost / grain), move.step), reverse=True)
    own = [move for move in costly if move.seat in people][:TURNING_POINTS]
    rest = [move for move in costly if move.seat not in people]
    chosen = own + rest[: max(1, TURNING_POINTS - len(own))]
    return sorted(chosen, key=lambda move: move.step)


def _names(players: int, people: Sequence[int]) -> list[str]:
    return ["You" if [seat] == people else f"Player {seat}" for seat in range(players)]


def _ending(record: Record, pack: Pack, names: Sequence[str], *, scored: bool) -> str:
    if record.forfeit:
        return f"{dict(enumerate(names)).get(record.forfeit.seat, 'A player')} forfeited."
    if record.unfinished:
        return "The game is unfinished."
    lead = "The game stopped at the turn cap. " if record.capped else ""
    returns = ", ".join(
        f"{value:g} for {name.lower()}" for name, value in zip(names, record.returns, strict=True)
    )
    if not has_winners(pack):
        return f"{lead}The score was {record.returns[0]:g}."
    results = outcomes(pack, standing(record))
    winners = [name for name, result in zip(names, results, strict=True) if result == "win"]
    if len(pack.teams) == 1:
        verdict = "The game was won." if winners else "The game was lost."
    else:
        verdict = f"{' and '.join(winners)} won." if winners else "It was a draw."
    return f"{lead}{verdict}" + f" Scores: {returns}." * scored


def _caveats(
    record: Record, names: Sequence[str], moves: Sequence[Move], notes: Counter[str]
) -> list[str]:
    lines = failures("The review's search", 0, None, notes)
    if ungraded := sum(move.grade == "ungraded" for move in moves):
        lines.insert(0, f"{counted(ungraded, 'move')} of {len(moves):,} could not be graded.")
    for name, usage in zip(names, record.usage or [], strict=False):
        lines += failures(name, usage.fallbacks, None, {})
    if record.viewer is not None:
        lines.append(
            f"The record is closed-deck, so only player {record.viewer}'s moves are graded, and"
            " the expected results leave out any rewards that were already earned."
        )
    return lines
