"""GNU Backgammon as an opponent and as a grader. It plays for the win alone, as our game pays."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import gnubg

from cwm import Turn
from cwm.game.contract import Position

from .checkers import CHECKERS, OFF, Board, endings

NO_CUBE = gnubg.cubeinfo(1, -1, 0, 1, (0, 0), 1, 0)  # a match to one point
GRADING_PLIES = 2
CANDIDATES = 4  # the plays, best at 0 plies, that the grader looks deeper into


def winning_chance(board: Board, plies: int = 0) -> float:
    """For the side whose turn has just ended."""
    if board.own[OFF] == CHECKERS:
        return 1.0
    depth = {"cubeful": 0, "plies": plies, "deterministic": 1, "prune": 1, "noise": 0.0}
    return 1 - float(gnubg.evaluate((board.own[1:], board.other[1:]), NO_CUBE, depth)[0])


class Gnubg:
    def __init__(self, plies: str = "0") -> None:
        self._plies = int(plies)

    def act(self, turn: Turn) -> str:
        plays = endings(Board.seen_by(turn.player, turn.observation), turn.observation["dice"])
        return plays[max(plays, key=lambda end: winning_chance(end, self._plies))]


def equity_lost(positions: Sequence[Position], seat: int) -> Iterator[float]:
    """For each turn in which `seat` had a choice: twice the winning chance that it gave away."""
    for player, group in groupby(range(len(positions) - 1), key=lambda n: positions[n].player):
        if player != seat:
            continue
        steps = list(group)
        before, after = (positions[n].observations[seat] for n in (steps[0], steps[-1] + 1))
        ends = endings(Board.seen_by(seat, before), before["dice"])
        played = Board.seen_by(seat, after)
        if len(ends) > 1 and played in ends:  # it is not, in a turn that a forfeit cut short
            likely = sorted(ends, key=winning_chance, reverse=True)[:CANDIDATES]
            chances = {end: winning_chance(end, GRADING_PLIES) for end in {played, *likely}}
            yield 2 * (max(chances.values()) - chances[played])
