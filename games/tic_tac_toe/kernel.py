"""Tic-tac-toe packed into one integer, so that a move is one read and one write of the state.

An action id is a cell's bit, 1 << cell, with cells 0..8 row by row from the top left.

The only slot, POSITION, holds:
    bits 0..8:   the mask of the empty cells
    bits 9..17:  the mask of the cells of whoever moved last (the rest are the other player's)
    bits 18..63: the player to move, or GAME_OVER, as a signed number
"""

import numpy as np
from bits import below, popcount

CONTRACT = 1
STATE_SIZE = 1
SCRATCH_SIZE = 0
MAX_ACTIONS = 9

POSITION = 0
MARKS_SHIFT = 9
PLAYER_SHIFT = 18

GAME_OVER = -4
GAME_OVER_FIELD = GAME_OVER << PLAYER_SHIFT
FULL_GRID = 0o777
CELL_NAMES = tuple(column + row for row in "123" for column in "abc")

# In octal, each digit is one row of the grid, with the top row last.
LINES = (
    0o007, 0o070, 0o700,  # rows
    0o111, 0o222, 0o444,  # columns
    0o421, 0o124,  # diagonals
)
# For each mask of one player's cells: 1 if it holds a whole line, else 0.
HAS_LINE = np.array(
    [int(any((mask & line) == line for line in LINES)) for mask in range(FULL_GRID + 1)],
    dtype=np.int64,
)

# For each mask: the numbers of its cells, lowest first, packed four bits apiece.
CELL_WIDTH = 4
CELL_FIELD = (1 << CELL_WIDTH) - 1
CELL_LISTS = np.array(
    [
        sum(
            cell << (CELL_WIDTH * rank)
            for rank, cell in enumerate(c for c in range(MAX_ACTIONS) if (mask >> c) & 1)
        )
        for mask in range(FULL_GRID + 1)
    ],
    dtype=np.int64,
)


def cells_holding(board, mark):
    """The mask of the cells of the model's board that hold this symbol."""
    return sum(1 << cell for cell, held in enumerate(board) if held == mark)


def encode(state):
    """The slot for one of the model's states. The winner follows from the masks."""
    board = state["board"]
    last_mark = "x" if board.count("x") > board.count("o") else "o"
    empty = cells_holding(board, ".")
    marks = cells_holding(board, last_mark)
    return [empty | (marks << MARKS_SHIFT) | (state["player"] << PLAYER_SHIFT)]


def action_name(s, a):
    """The name of the cell whose bit is a."""
    return CELL_NAMES[int(a).bit_length() - 1]


def player(s):
    """The player to move, or GAME_OVER: the shift keeps the sign."""
    return s[POSITION] >> PLAYER_SHIFT


def legal(s, out):
    """List the bits of the empty cells."""
    empty = s[POSITION] & FULL_GRID
    count = 0
    while empty != 0:
        out[count] = empty & -empty  # the lowest set bit
        count += 1
        empty &= empty - 1
    return count


def random_action(s, bits):
    """An empty cell, chosen uniformly from the packed list with no loop or branch."""
    empty = s[POSITION] & FULL_GRID
    rank = below(bits, popcount(empty))
    return 1 << ((CELL_LISTS[empty] >> (CELL_WIDTH * rank)) & CELL_FIELD)


def apply(s, a, rewards):
    """Mark the cell, then end the game or hand the turn over."""
    position = s[POSITION] ^ a  # the cell is no longer empty
    mover = (position >> PLAYER_SHIFT) & 1
    opponent = mover ^ 1
    empty = position & FULL_GRID
    # The mover holds every cell that is neither empty nor the previous mover's.
    # Masking last lets the compiler drop the table's bounds check.
    marks = ~(position | (position >> MARKS_SHIFT)) & FULL_GRID
    player_field = opponent << PLAYER_SHIFT
    # A line wins even when the same move fills the grid.
    if HAS_LINE[marks] != 0:
        rewards[mover] += 1.0
        rewards[opponent] -= 1.0
        player_field = GAME_OVER_FIELD
    elif empty == 0:
        player_field = GAME_OVER_FIELD
    s[POSITION] = empty | (marks << MARKS_SHIFT) | player_field
