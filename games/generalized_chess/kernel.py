"""Generalized chess over bitboards.

Squares are numbered as in the model: 0 is a5, 4 is e5 and 24 is e1.

The state's slots:
    3 * player + kind   the squares of that player's pieces of that kind, as a 25-bit mask
    TO_MOVE             0 or 1; GAME_OVER at the end
    PLIES               how many plies have been played

A move's id is kind << 10 | origin << 5 | target. A pass is PASS.
"""

import numpy as np
from bits import below, ctz, nth_bit, popcount

CONTRACT = 1
STATE_SIZE = 8
SCRATCH_SIZE = 0
MAX_ACTIONS = 24  # 6 for the general, 5 for each infantry and 4 for each cavalry

GENERAL = 0
INFANTRY = 1
CAVALRY = 2
KINDS = 3
TO_MOVE = 6
PLIES = 7

SIZE = 5
FILES = "abcde"
LETTERS = "GICgic"  # in the order of the slots
MAX_PLIES = 100
GAME_OVER = -4
NO_SQUARE = 64  # what ctz gives for an empty mask

KIND_SHIFT = 10
ORIGIN_SHIFT = 5
SQUARE_MASK = 31
PASS = KINDS << KIND_SHIFT

# Each kind's jumps as (forward, right), seen from the mover's own side.
JUMPS = (
    ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 2), (0, -2)),
    ((1, 0), (2, 0), (1, 1), (1, -1), (-1, 0)),
    ((0, 3), (1, 2), (2, 1), (3, 0)),
)
SQUARE_NAMES = [f"{file}{rank}" for rank in range(SIZE, 0, -1) for file in FILES]


def _build_reach():
    """Target masks by piece slot and origin. A missing piece, on NO_SQUARE, reaches nothing."""
    table = [[0] * (NO_SQUARE + 1) for _ in LETTERS]
    for slot in range(len(LETTERS)):
        facing = 1 if slot < KINDS else -1
        for origin in range(SIZE * SIZE):
            for forward, right in JUMPS[slot % KINDS]:
                row = origin // SIZE - facing * forward
                column = origin % SIZE + facing * right
                if 0 <= row < SIZE and 0 <= column < SIZE:
                    table[slot][origin] |= 1 << (row * SIZE + column)
    return np.array(table, dtype=np.int64)


REACH = _build_reach()


def encode(state):
    s = [0] * STATE_SIZE
    for square, letter in enumerate(state["board"]):
        if letter in LETTERS:
            s[LETTERS.index(letter)] |= 1 << square
    s[TO_MOVE] = GAME_OVER if state["to_move"] is None else state["to_move"]
    s[PLIES] = state["plies"]
    return s


def action_name(s, a):
    if a == PASS:
        return "pass"
    return SQUARE_NAMES[(a >> ORIGIN_SHIFT) & SQUARE_MASK] + SQUARE_NAMES[a & SQUARE_MASK]


def move_prefix(kind, origin):
    """A move's id without its target."""
    return (kind << KIND_SHIFT) | (origin << ORIGIN_SHIFT)


def player(s):
    return s[TO_MOVE]


def legal(s, out):
    own = KINDS * s[TO_MOVE]
    allowed = ~(s[own + GENERAL] | s[own + INFANTRY] | s[own + CAVALRY])
    count = 0
    for kind in range(KINDS):
        pieces = s[own + kind]
        while pieces != 0:
            origin = ctz(pieces)
            pieces &= pieces - 1
            prefix = move_prefix(kind, origin)
            targets = REACH[own + kind, origin] & allowed
            while targets != 0:
                out[count] = prefix | ctz(targets)
                count += 1
                targets &= targets - 1
    if count == 0:
        out[0] = PASS
        return 1
    return count


def random_action(s, bits):
    """A uniform legal action. A side has at most five pieces, so they are unrolled."""
    own = KINDS * s[TO_MOVE]
    general = s[own + GENERAL]
    infantry = s[own + INFANTRY]
    cavalry = s[own + CAVALRY]
    allowed = ~(general | infantry | cavalry)

    # x & (x - 1) drops the first piece of a pair and leaves the second, if there is one.
    origin0 = ctz(general)
    origin1 = ctz(infantry)
    origin2 = ctz(infantry & (infantry - 1))
    origin3 = ctz(cavalry)
    origin4 = ctz(cavalry & (cavalry - 1))
    targets0 = REACH[own + GENERAL, origin0] & allowed
    targets1 = REACH[own + INFANTRY, origin1] & allowed
    targets2 = REACH[own + INFANTRY, origin2] & allowed
    targets3 = REACH[own + CAVALRY, origin3] & allowed
    targets4 = REACH[own + CAVALRY, origin4] & allowed

    # Number the moves piece by piece: those of piece i begin at start<i>.
    start1 = popcount(targets0)
    start2 = start1 + popcount(targets1)
    start3 = start2 + popcount(targets2)
    start4 = start3 + popcount(targets3)
    total = start4 + popcount(targets4)
    if total == 0:
        return PASS
    pick = below(bits, total)

    # The last piece that starts at or before the pick owns it; these can be conditional moves.
    prefix, targets, start = move_prefix(GENERAL, origin0), targets0, 0
    if pick >= start1:
        prefix, targets, start = move_prefix(INFANTRY, origin1), targets1, start1
    if pick >= start2:
        prefix, targets, start = move_prefix(INFANTRY, origin2), targets2, start2
    if pick >= start3:
        prefix, targets, start = move_prefix(CAVALRY, origin3), targets3, start3
    if pick >= start4:
        prefix, targets, start = move_prefix(CAVALRY, origin4), targets4, start4
    return prefix | nth_bit(targets, pick - start)


def apply(s, a, rewards):
    mover = s[TO_MOVE]
    opponent = 1 - mover
    plies = s[PLIES] + 1
    s[PLIES] = plies
    s[TO_MOVE] = GAME_OVER if plies >= MAX_PLIES else opponent
    if a == PASS:
        return

    origin_bit = 1 << ((a >> ORIGIN_SHIFT) & SQUARE_MASK)
    target_bit = 1 << (a & SQUARE_MASK)
    s[KINDS * mover + (a >> KIND_SHIFT)] ^= origin_bit | target_bit

    # Clearing the target from every enemy mask is cheaper than asking what stood there.
    enemy = KINDS * opponent
    s[enemy + INFANTRY] &= ~target_bit
    s[enemy + CAVALRY] &= ~target_bit
    if s[enemy + GENERAL] == target_bit:  # this wins even on the last ply
        s[enemy + GENERAL] = 0
        s[TO_MOVE] = GAME_OVER
        rewards[mover] += 1.0
        rewards[opponent] -= 1.0
