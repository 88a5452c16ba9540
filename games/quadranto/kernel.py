"""Quadranto over one flat integer array.

A cell is 4 * row + column, counted from 0: a1 is 0, d1 is 3 and d4 is 15.

Slots:
    s[0], s[1]:  the cell of player 0 and of player 1, or UNPLACED; so s[p] is player p's cell
    s[MOVES]:    how many moves both players have made in all
    s[CURRENT]:  who acts next: 0, 1, CHANCE or TERMINAL
The winner is not stored, since nothing depends on it once the reward is paid.

Action ids: a move is its index in MOVE_NAMES, and a placement is PLACE + cell.
"""

import numpy as np
from bits import below, mix

CONTRACT = 1
STATE_SIZE = 4
SCRATCH_SIZE = 0
MAX_ACTIONS = 5

MOVES = 2
CURRENT = 3

CHANCE = -1
TERMINAL = -4
MAX_MOVES = 20

SIDE = 4
CELL_COUNT = SIDE * SIDE
UNPLACED = CELL_COUNT
CELL_NAMES = [column + row for row in "1234" for column in "abcd"]

MOVE_NAMES = ("Left", "Right", "Up", "Down", "Stay")
STEPS = ((-1, 0), (1, 0), (0, 1), (0, -1), (0, 0))  # each move's change of (column, row)
PLACE = len(MOVE_NAMES)


def _moves_from(cell):
    """The moves from a cell that stay on the grid."""
    row, column = divmod(cell, SIDE)
    return [
        move
        for move, (right, up) in enumerate(STEPS)
        if 0 <= column + right < SIDE and 0 <= row + up < SIDE
    ]


# What each move adds to a cell.
OFFSET = np.array([right + SIDE * up for right, up in STEPS], dtype=np.int64)

# Each cell's legal moves, repeated to fill a row. The row's length is a multiple of 3, 4 and 5,
# so a uniform entry is a uniform legal move, whatever their number.
ROW_LENGTH = 60
MOVE_COUNT = np.array([len(_moves_from(cell)) for cell in range(CELL_COUNT)], dtype=np.int64)
LEGAL_MOVES = np.array(
    [_moves_from(cell) * (ROW_LENGTH // len(_moves_from(cell))) for cell in range(CELL_COUNT)],
    dtype=np.int64,
)

# By player: the top-left quadrant (a4, b4, a3, b3), and the bottom-right (c2, d2, c1, d1).
START_CELLS = np.array([[12, 13, 8, 9], [6, 7, 2, 3]], dtype=np.int64)
START_COUNT = 4

# The high bits of the row and of the column tell the quadrant; the fifth bit keeps UNPLACED apart.
QUADRANT_MASK = 0b11010


def encode(state):
    """The slots for one of the model's states."""
    cells = [UNPLACED if cell is None else CELL_NAMES.index(cell) for cell in state["cells"]]
    return cells + [state["moves"], state["current"]]


def action_name(s, a):
    """The model's name for a move or a placement."""
    return MOVE_NAMES[a] if a < PLACE else CELL_NAMES[a - PLACE]


def player(s):
    """Who acts next."""
    return s[CURRENT]


def legal(s, out):
    """List the current player's moves."""
    cell = s[s[CURRENT]]
    count = MOVE_COUNT[cell]
    for i in range(count):
        out[i] = LEGAL_MOVES[cell, i]
    return count


def chance(s, out, weights):
    """List the equally likely starting cells of the next player to be placed."""
    seat = 0 if s[0] == UNPLACED else 1
    for i in range(START_COUNT):
        out[i] = PLACE + START_CELLS[seat, i]
        weights[i] = 1.0
    return START_COUNT


def _place(s, cell):
    """Place player 0, or else player 1, after which player 0 moves first."""
    if s[0] == UNPLACED:
        s[0] = cell
    else:
        s[1] = cell
        s[CURRENT] = 0


def apply(s, a, rewards):
    """Make a placement or a move, and decide whether it ends the game."""
    mover = s[CURRENT]
    if mover == CHANCE:
        _place(s, a - PLACE)
        return
    opponent = 1 - mover
    cell = s[mover] + OFFSET[a]
    moves = s[MOVES] + 1
    s[mover] = cell
    s[MOVES] = moves
    if cell == s[opponent]:  # a catch wins, on the last move too
        rewards[mover] += 1.0
        rewards[opponent] -= 1.0
        s[CURRENT] = TERMINAL
    elif moves == MAX_MOVES:
        s[CURRENT] = TERMINAL
    else:
        s[CURRENT] = opponent


def random_action(s, bits):
    """A uniformly random legal move."""
    return LEGAL_MOVES[s[s[CURRENT]], below(bits, ROW_LENGTH)]


def observe(s, seat):
    """A key for the seat's cell, the opponent's quadrant and the move count, which fix the turn."""
    quadrant = s[1 - seat] & QUADRANT_MASK
    return mix(s[seat] | (quadrant << 5) | (s[MOVES] << 10) | (seat << 15), 0)
