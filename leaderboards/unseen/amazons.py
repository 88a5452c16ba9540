"""A rule bot for small Amazons."""

import random
from collections.abc import Iterator

from cwm import Turn

SIZE = 6
Square = tuple[int, int]
Board = dict[Square, str]  # the squares that are not empty
DIRECTIONS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


class RuleBot:
    """Takes the move, and then the shot, that leaves it the most territory.

    A square is the territory of the player whose amazons can reach it in fewer moves.
    """

    def act(self, turn: Turn) -> str:
        rows = turn.observation["board"]
        board = {(x, y): c for y, row in enumerate(rows) for x, c in enumerate(row) if c != "."}
        moves = list(turn.legal_actions or ())
        random.Random(turn.seed).shuffle(moves)
        return max(moves, key=lambda move: _lead(_after(board, move), turn.player))


def _after(board: Board, move: str) -> Board:
    after = dict(board)
    after[_square(move[-2:])] = "#" if move.startswith("shoot") else after.pop(_square(move[:2]))
    return after


def _square(name: str) -> Square:
    return ord(name[0]) - ord("a"), int(name[1]) - 1


def _lead(board: Board, player: int) -> int:
    ours, theirs = _distances(board, player), _distances(board, 1 - player)
    gaps = (theirs.get(square, 99) - ours.get(square, 99) for square in ours.keys() | theirs.keys())
    return sum((gap > 0) - (gap < 0) for gap in gaps)


def _distances(board: Board, player: int) -> dict[Square, int]:
    found: dict[Square, int] = {}
    edge, distance = {square for square, piece in board.items() if piece == str(player)}, 0
    while edge:
        distance += 1
        edge = {end for square in edge for end in _reach(board, square) if end not in found}
        found |= dict.fromkeys(edge, distance)
    return found


def _reach(board: Board, start: Square) -> Iterator[Square]:
    for dx, dy in DIRECTIONS:
        x, y = start[0] + dx, start[1] + dy
        while 0 <= x < SIZE and 0 <= y < SIZE and (x, y) not in board:
            yield x, y
            x, y = x + dx, y + dy
