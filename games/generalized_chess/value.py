"""A very cheap estimate for generalized chess: material, and what the mover attacks.

A mover who attacks the enemy general has won. Otherwise the value follows the material lead,
with a little credit for a capture on offer. Cavalry counts only while it can still move, and
the lead fades as the draw at the 100th ply comes near.
"""

import numpy as np
from bits import ctz, popcount
from kernel import (
    CAVALRY, GENERAL, INFANTRY, KINDS, MAX_PLIES, PLIES, REACH, SCRATCH_SIZE, TO_MOVE, encode,
)

FORCED_WIN = 0.99
INFANTRY_WORTH = 1.0
CAVALRY_SQUARE = 0.17  # cavalry is worth this much for each square that it covers
INFANTRY_SQUARE = 0.03  # likewise for infantry, on top of its worth
GENERAL_SQUARE = 0.03
CAPTURE_ON_OFFER = 0.35  # the mover attacks infantry, which may or may not be defended
HALF_WON_LEAD = 1.1  # the lead that is valued at 0.5
FADE_PLIES = 20.0


def pair_reach(slot, pieces):
    """The squares that up to two pieces of one kind cover."""
    return int(REACH[slot, ctz(pieces)] | REACH[slot, ctz(pieces & (pieces - 1))])


def army(s, side):
    """A side's worth, and the squares that it attacks."""
    infantry = int(s[side + INFANTRY])
    steps = int(REACH[side + GENERAL, ctz(int(s[side + GENERAL]))])
    marches = pair_reach(side + INFANTRY, infantry)
    charges = pair_reach(side + CAVALRY, int(s[side + CAVALRY]))
    worth = (
        INFANTRY_WORTH * popcount(infantry)
        + INFANTRY_SQUARE * popcount(marches)
        + CAVALRY_SQUARE * popcount(charges)
        + GENERAL_SQUARE * popcount(steps)
    )
    return worth, steps | marches | charges


def kernel_value(s, out):
    mover = int(s[TO_MOVE])
    own = KINDS * mover
    foe = KINDS - own
    own_worth, attacks = army(s, own)
    if (attacks & s[foe + GENERAL]) != 0:
        value = FORCED_WIN
    else:
        foe_worth, foe_attacks = army(s, foe)
        lead = own_worth - foe_worth
        victims = attacks & int(s[foe + INFANTRY])
        lead += CAPTURE_ON_OFFER * popcount(victims & ~foe_attacks)
        fade = min(1.0, (MAX_PLIES - 1 - s[PLIES]) / FADE_PLIES)
        value = fade * lead / (HALF_WON_LEAD + abs(lead))
    out[mover] = value
    out[1 - mover] = -value


def value_function(state, player):
    if state["to_move"] is None:
        return 0.0
    out = [0.0] * 2
    kernel_value(np.array(encode(state) + [0] * SCRATCH_SIZE, dtype=np.int64), out)
    return float(out[player])
