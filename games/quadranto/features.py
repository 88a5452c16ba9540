"""Features for Quadranto, from the seat's cell, the opponent's quadrant and the move count.

The board is turned half round for seat 1, so I always start top-left and the opponent
bottom-right. "Turn" is 0 when I am to move and 1 when the opponent is. A "relation" is my cell
relative to the opponent's quadrant, up to the board's symmetries. "Candidates" are the cells on
which the opponent may stand: in its quadrant, within its reach so far, and not my own.

Groups:
    F_SETUP:     the seat and which placement is next, while chance is to move
    F_CELL:      my cell
    F_QUADRANT:  the opponent's quadrant
    F_TURN:      the turn, and whether I have the game's last move
    F_CLOCK:     thresholds on the moves that are left
    F_POSITION:  my cell, the opponent's quadrant and the turn together
    F_OPENING:   my cell and the opponent's quadrant at each of the first moves
    F_RELATION:  the relation and the turn
    F_TIMED:     the relation, the turn and the exact move count
    F_CANDIDATE: each candidate
    F_CONTACT:   how many candidates there are and how many are next to me, by turn
    F_NEAR:      how many candidates are exactly two steps away, by turn
    F_SAFE:      how many of my moves end out of every candidate's reach, by turn
    F_DISTANCE:  the distance to the nearest candidate, by turn
    F_NO_CATCH:  too few moves are left for any catch
"""

import numpy as np
from bits import popcount
from kernel import CELL_COUNT, CHANCE, CURRENT, MAX_MOVES, MOVES, SIDE, UNPLACED

QUADRANT_COUNT = 4  # bottom-left, bottom-right, top-left, top-right
OPPONENT_HOME = 1
PAIR_COUNT = CELL_COUNT * QUADRANT_COUNT
RELATION_COUNT = 10
OPENING_MOVES = 6
FARTHEST = 6
CLOCK_STEPS = np.array([1, 2, 3, 4, 6, 8, 11, 14, 17], dtype=np.int64)
CLOCK_COUNT = len(CLOCK_STEPS)

F_SETUP = 0
F_CELL = F_SETUP + 4
F_QUADRANT = F_CELL + CELL_COUNT
F_TURN = F_QUADRANT + QUADRANT_COUNT
F_CLOCK = F_TURN + 4
F_POSITION = F_CLOCK + CLOCK_COUNT
F_OPENING = F_POSITION + 2 * PAIR_COUNT
F_RELATION = F_OPENING + 2 * OPENING_MOVES * PAIR_COUNT
F_TIMED = F_RELATION + 2 * RELATION_COUNT
F_CANDIDATE = F_TIMED + 2 * MAX_MOVES * RELATION_COUNT
F_CONTACT = F_CANDIDATE + CELL_COUNT
F_NEAR = F_CONTACT + 2 * 5 * 5
F_SAFE = F_NEAR + 2 * 5
F_DISTANCE = F_SAFE + 2 * 6
F_NO_CATCH = F_DISTANCE + 2 * (FARTHEST + 1)

FEATURES = F_NO_CATCH + 1
MAX_ACTIVE = 32


def _quadrant(cell):
    """The quadrant of a cell: 2 for the top half, plus 1 for the right half."""
    return 2 * (cell >> 3) + ((cell >> 1) & 1)


def _distance(a, b):
    """The number of steps between two cells."""
    return abs(a // SIDE - b // SIDE) + abs(a % SIDE - b % SIDE)


def _relation(cell, quadrant):
    """Mirror the quadrant to the bottom-left, and fold the cell along the diagonal."""
    row = cell // SIDE
    column = cell % SIDE
    if quadrant & 2:
        row = SIDE - 1 - row
    if quadrant & 1:
        column = SIDE - 1 - column
    high = max(row, column)
    return high * (high + 1) // 2 + min(row, column)


CELLS = range(CELL_COUNT)
HOME_CELLS = [c for c in CELLS if _quadrant(c) == OPPONENT_HOME]

QUADRANT_OF = np.array([_quadrant(c) for c in CELLS], dtype=np.int64)
QUADRANT_BITS = np.array(
    [sum(1 << c for c in CELLS if _quadrant(c) == q) for q in range(QUADRANT_COUNT)],
    dtype=np.int64,
)
RELATION_OF = np.array(
    [[_relation(c, q) for q in range(QUADRANT_COUNT)] for c in CELLS], dtype=np.int64
)

# By cell and distance: the cells that are exactly that far away.
RING = np.array(
    [
        [sum(1 << b for b in CELLS if _distance(a, b) == d) for d in range(FARTHEST + 1)]
        for a in CELLS
    ],
    dtype=np.int64,
)

# By the number of moves that the opponent has made: the cells it can have reached.
REACH = np.array(
    [
        sum(1 << c for c in CELLS if min(_distance(c, h) for h in HOME_CELLS) <= made)
        for made in range(MAX_MOVES // 2 + 1)
    ],
    dtype=np.int64,
)


def _spread(mask):
    """The cells that are one step from a cell of the mask."""
    sideways = ((mask & 0x7777) << 1) | ((mask & 0xEEEE) >> 1)
    return (sideways | (mask << SIDE) | (mask >> SIDE)) & 0xFFFF


def _threats(out, n, cell, candidates, turn, left):
    """Write the candidates, and the chances and dangers that they give."""
    rest = candidates
    while rest != 0:
        low = rest & -rest
        out[n] = F_CANDIDATE + popcount(low - 1)
        n += 1
        rest ^= low

    adjacent = popcount(candidates & RING[cell, 1])
    safe = popcount((RING[cell, 0] | RING[cell, 1]) & ~_spread(candidates))
    nearest = 1
    while nearest < FARTHEST and (candidates & RING[cell, nearest]) == 0:
        nearest += 1

    out[n] = F_CONTACT + (turn * 5 + popcount(candidates)) * 5 + adjacent
    out[n + 1] = F_NEAR + turn * 5 + popcount(candidates & RING[cell, 2])
    out[n + 2] = F_SAFE + turn * 6 + safe
    out[n + 3] = F_DISTANCE + turn * (FARTHEST + 1) + nearest
    n += 4
    if nearest > left:
        out[n] = F_NO_CATCH
        n += 1
    return n


def features(s, seat, out):
    """Write the indices that are on to out, and return how many."""
    flip = (CELL_COUNT - 1) * seat
    if s[CURRENT] == CHANCE:
        placed = 0 if s[0] == UNPLACED else 1
        out[0] = F_SETUP + 2 * seat + placed
        if s[seat] == UNPLACED:
            return 1
        out[1] = F_CELL + (s[seat] ^ flip)
        return 2

    cell = s[seat] ^ flip
    quadrant = QUADRANT_OF[s[1 - seat] ^ flip]  # all that is read of the opponent's cell
    moves = s[MOVES]
    left = MAX_MOVES - moves
    turn = 0 if s[CURRENT] == seat else 1
    pair = cell * QUADRANT_COUNT + quadrant
    relation = RELATION_OF[cell, quadrant]

    out[0] = F_CELL + cell
    out[1] = F_QUADRANT + quadrant
    out[2] = F_TURN + 2 * seat + turn
    out[3] = F_POSITION + turn * PAIR_COUNT + pair
    out[4] = F_RELATION + turn * RELATION_COUNT + relation
    out[5] = F_TIMED + (2 * moves + turn) * RELATION_COUNT + relation
    n = 6
    if moves < OPENING_MOVES:
        out[n] = F_OPENING + (2 * moves + turn) * PAIR_COUNT + pair
        n += 1
    for i in range(CLOCK_COUNT):
        if left <= CLOCK_STEPS[i]:
            out[n] = F_CLOCK + i
            n += 1

    opponent_moves = (moves + seat) >> 1
    candidates = QUADRANT_BITS[quadrant] & REACH[opponent_moves] & ~RING[cell, 0]
    return _threats(out, n, cell, candidates, turn, left)
