"""The positions in which a backgammon turn can end, by the bundled rulebook."""

import functools
from typing import NamedTuple, Self

from cwm.game.contract import Observation

OFF, HOME, BAR, CHECKERS = 0, 6, 25, 15
NAMES = {OFF: "off", BAR: "bar"}


class Board(NamedTuple):
    """Each side's 26 counts, in its own numbers."""

    own: tuple[int, ...]
    other: tuple[int, ...]

    @classmethod
    def seen_by(cls, seat: int, observation: Observation) -> Self:
        return cls(tuple(observation["checkers"][seat]), tuple(observation["checkers"][1 - seat]))

    def moves(self, die: int) -> list[tuple[int, int]]:
        """Where one die can take a checker, from and to."""
        points = [BAR] if self.own[BAR] else [point for point in range(1, BAR) if self.own[point]]
        last = max(points, default=OFF)
        return [
            (point, max(point - die, OFF))
            for point in points
            if (
                self.other[BAR - (point - die)] < 2
                if point > die
                else last <= HOME and point in (die, last)
            )
        ]

    def after(self, start: int, end: int) -> "Board":
        own, other = list(self.own), list(self.other)
        own[start] -= 1
        own[end] += 1
        if end != OFF and other[BAR - end]:
            other[BAR - end] = 0
            other[BAR] += 1
        return Board(tuple(own), tuple(other))


def endings(board: Board, dice: list[int]) -> dict[Board, str]:
    """Each position that the dice can lead to, with a first move that leads there."""
    plays = [
        (1 + more, die, end, f"{NAMES.get(start, start)}/{NAMES.get(stop, stop)}")
        for die in sorted(set(dice))
        for start, stop in board.moves(die)
        for more, end in _played_out(board.after(start, stop), _without(dice, die))
    ]
    most = max((used for used, *_ in plays), default=0)
    plays = [play for play in plays if play[0] == most]
    if most == 1:
        larger = max(die for _, die, *_ in plays)
        plays = [play for play in plays if play[1] == larger]
    return {end: move for *_, end, move in plays} or {board: "pass"}


def _without(dice: list[int], die: int) -> tuple[int, ...]:
    at = dice.index(die)
    return (*dice[:at], *dice[at + 1 :])


@functools.lru_cache(maxsize=4096)
def _played_out(board: Board, dice: tuple[int, ...]) -> frozenset[tuple[int, Board]]:
    """How many of these equal dice can be played, and to what."""
    if not dice or not (moves := board.moves(dice[0])):
        return frozenset({(0, board)})
    return frozenset(
        (1 + more, end) for move in moves for more, end in _played_out(board.after(*move), dice[1:])
    )
