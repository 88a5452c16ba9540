"""Othello on bit boards.

A set of cells is one int64 with bit 8 * row + column for each cell: a1 is bit 0, h8 is bit 63.

Slots:
    DISCS + p  the cells that hold player p's discs (two slots)
    TO_MOVE    0 or 1, or GAME_OVER
    PLAYABLE   the cells where the player to move may place a disc (none: a pass, or the end)

An action id is the bit index of a cell, 0 to 63, or PASS.
"""

import numpy as np
from bits import below, ctz, nth_bit, popcount, shift_right, top_bit

CONTRACT = 1
STATE_SIZE = 4
SCRATCH_SIZE = 0
MAX_ACTIONS = 60

DISCS = 0
TO_MOVE = 2
PLAYABLE = 3

SIZE = 8
COLUMNS = "abcdefgh"
BLACK = 0
WHITE = 1
GAME_OVER = -4
PASS = 64

INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E  # columns b to g
FIRST_CELL = 1  # a1
LAST_CELL = -(1 << 63)  # h8, the sign bit

# Steps of (row, column): four directions towards higher bits, then four towards lower bits.
DIRECTIONS = ((0, 1), (1, -1), (1, 0), (1, 1), (0, -1), (-1, 1), (-1, 0), (-1, -1))
AXIS_COUNT = 4


def _ray(cell, row_step, column_step):
    """The cells seen from `cell` in one direction, as a signed 64-bit mask."""
    mask = 0
    row, column = cell // SIZE + row_step, cell % SIZE + column_step
    while 0 <= row < SIZE and 0 <= column < SIZE:
        mask |= 1 << (SIZE * row + column)
        row, column = row + row_step, column + column_step
    return mask - (1 << 64) if mask >> 63 else mask


# RAYS[cell, direction]
RAYS = np.array(
    [[_ray(cell, dr, dc) for dr, dc in DIRECTIONS] for cell in range(SIZE * SIZE)],
    dtype=np.int64,
)


# Plain Python


def encode(state):
    """The slots for one of the model's states."""
    black, white = state["discs"]
    return [black, white, state["to_move"], state["playable"]]


def action_name(s, a):
    """The model's name for an action id."""
    if a == PASS:
        return "pass"
    return f"{COLUMNS[a % SIZE]}{a // SIZE + 1}"


# Compiled


def _reached_along(own, trappable, step):
    """Cells one step on from a line of trappable discs that starts next to an own disc."""
    # A line is at most six long: two single steps, then two double steps over adjacent pairs.
    double = 2 * step

    pairs = trappable & (trappable << step)
    rising = trappable & (own << step)
    rising |= trappable & (rising << step)
    rising |= pairs & (rising << double)
    rising |= pairs & (rising << double)

    pairs = shift_right(pairs, step)
    falling = trappable & shift_right(own, step)
    falling |= trappable & shift_right(falling, step)
    falling |= pairs & shift_right(falling, double)
    falling |= pairs & shift_right(falling, double)

    return (rising << step) | shift_right(falling, step)


def _playable_cells(own, opposing):
    """The empty cells from which the owner of `own` would trap at least one disc."""
    # Leaving out columns a and h stops rows and diagonals from wrapping round the board.
    inner = opposing & INNER_COLUMNS
    reached = (
        _reached_along(own, inner, 1)
        | _reached_along(own, inner, SIZE - 1)
        | _reached_along(own, opposing, SIZE)
        | _reached_along(own, inner, SIZE + 1)
    )
    return reached & ~(own | opposing)


def _trapped_discs(cell, own, opposing):
    """The opposing discs that are trapped by a disc placed on `cell`, without branches."""
    # A line stops at the nearest cell of its ray that holds no opposing disc; the far corner
    # stands in if there is none. `closed` is all ones if that cell is an own disc on the ray.
    stops = ~opposing
    trapped = 0
    for axis in range(AXIS_COUNT):
        ray = RAYS[cell, axis]
        stop = ctz((ray & stops) | LAST_CELL)
        closed = -(((ray & own) >> stop) & 1)
        trapped |= ray & ~(-1 << stop) & closed  # the part of the ray below the stop

        ray = RAYS[cell, AXIS_COUNT + axis]
        stop = top_bit((ray & stops) | FIRST_CELL)
        closed = -(((ray & own) >> stop) & 1)
        trapped |= ray & (-2 << stop) & closed  # the part of the ray above the stop
    return trapped


def player(s):
    """The player to move, or GAME_OVER."""
    return s[TO_MOVE]


def legal(s, out):
    """List the playable cells, or the pass if there are none."""
    remaining = s[PLAYABLE]
    if remaining == 0:
        out[0] = PASS
        return 1
    count = popcount(remaining)
    for index in range(count):
        cell = ctz(remaining)
        out[index] = cell
        remaining ^= 1 << cell
    return count


def random_action(s, bits):
    """A uniformly chosen playable cell, or the pass if there are none."""
    playable = s[PLAYABLE]
    if playable == 0:
        return PASS
    return nth_bit(playable, below(bits, popcount(playable)))


def apply(s, a, rewards):
    """Place a disc or pass, then begin the opponent's turn or end the game."""
    mover = s[TO_MOVE] & 1  # the mask shows the compiler that the indices are not negative
    opponent = mover ^ 1
    own = s[DISCS + mover]
    opposing = s[DISCS + opponent]
    if a != PASS:
        cell = a & 63
        trapped = _trapped_discs(cell, own, opposing)
        own |= trapped | (1 << cell)
        opposing ^= trapped
        s[DISCS + mover] = own
        s[DISCS + opponent] = opposing

    playable = _playable_cells(opposing, own)
    s[PLAYABLE] = playable
    if playable != 0 or _playable_cells(own, opposing) != 0:
        s[TO_MOVE] = opponent
    else:
        s[TO_MOVE] = GAME_OVER
        lead = popcount(s[DISCS + BLACK]) - popcount(s[DISCS + WHITE])
        if lead != 0:
            score = 1.0 if lead > 0 else -1.0
            rewards[BLACK] += score
            rewards[WHITE] -= score
