"""Generalized tic-tac-toe (four in a row on a 6x6 grid) on bitboards.

The cell at (row, column) is bit row * 7 + column, and that index is also its action id.
The seventh bit of each row is always clear, so no line can wrap around an edge.

Slots:
    s[X_MARKS], s[O_MARKS]: the cells of player 0 and of player 1, so s[p] is player p's.
    s[PLAYER]:              the player to move, or GAME_OVER.
"""

import numpy as np
from bits import below, ctz, nth_bit, popcount

CONTRACT = 1
STATE_SIZE = 3
SCRATCH_SIZE = 0
MAX_ACTIONS = 36

X_MARKS = 0
O_MARKS = 1
PLAYER = 2

SIZE = 6
STRIDE = SIZE + 1
GAME_OVER = -4
COLUMNS = "abcdef"

# The bit of each of the model's cells, row by row.
CELL_BITS = np.array(
    [1 << (row * STRIDE + column) for row in range(SIZE) for column in range(SIZE)],
    dtype=np.int64,
)
ALL_CELLS = int(CELL_BITS.sum())


def encode(state):
    """The slots for one of the model's states."""
    board = state["board"]
    x_marks = sum(int(bit) for bit, mark in zip(CELL_BITS, board) if mark == "x")
    o_marks = sum(int(bit) for bit, mark in zip(CELL_BITS, board) if mark == "o")
    return [x_marks, o_marks, state["player"]]


def action_name(s, a):
    """The model's name for the cell with bit index a."""
    row, column = divmod(int(a), STRIDE)
    return f"{COLUMNS[column]}{row + 1}"


def empty_cells(s):
    """The mask of unmarked cells."""
    return ALL_CELLS ^ (s[X_MARKS] | s[O_MARKS])


def line_starts(marks, step):
    """The cells that begin four marks `step` bits apart: two pairs, one after the other."""
    pairs = marks & (marks >> step)
    return pairs & (pairs >> (2 * step))


def has_line(marks):
    """Whether there are four in a row, testing all four directions without a branch."""
    return (
        line_starts(marks, 1)
        | line_starts(marks, STRIDE)
        | line_starts(marks, STRIDE + 1)
        | line_starts(marks, STRIDE - 1)
    ) != 0


def player(s):
    """The player to move, or GAME_OVER."""
    return s[PLAYER]


def legal(s, out):
    """List the empty cells."""
    if s[PLAYER] == GAME_OVER:
        return 0
    empty = empty_cells(s)
    count = 0
    while empty != 0:
        out[count] = ctz(empty)
        count += 1
        empty &= empty - 1  # clear the lowest set bit
    return count


def random_action(s, bits):
    """A uniformly chosen empty cell."""
    empty = empty_cells(s)
    return nth_bit(empty, below(bits, popcount(empty)))


def apply(s, a, rewards):
    """Mark cell a and decide whether that ends the game; a win comes before a full grid."""
    mover = s[PLAYER]
    marks = s[mover] | (1 << a)
    s[mover] = marks
    if has_line(marks):
        s[PLAYER] = GAME_OVER
        rewards[mover] += 1.0
        rewards[1 - mover] -= 1.0
    elif empty_cells(s) == 0:
        s[PLAYER] = GAME_OVER
    else:
        s[PLAYER] = 1 - mover
