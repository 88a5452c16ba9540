"""A strong player's judgement of connect four.

A threat is an empty cell that would complete a line. Forced moves are played out first,
which settles short tactics exactly. The quiet position that remains is judged by:

- zugzwang: as the grid fills, player 0 tends to get the odd rows (counting from 1 at the
  bottom) and player 1 the even rows, so the lowest threats decide who must give way;
- the number of threats, and threats stacked on top of each other;
- rows and diagonals that are still open, and the centre column;
- the move.
"""

import math

import numpy as np
from bits import popcount
from kernel import BOTTOM_ROW, DISCS, FULL_GRID, PLAYER, ROWS, STRIDE, encode, fours

GUARD_ROW = BOTTOM_ROW << ROWS
ODD_ROWS = BOTTOM_ROW * 0b010101
EVEN_ROWS = BOTTOM_ROW * 0b101010
GOOD_ROWS_FIRST = BOTTOM_ROW * 0b010100  # a threat on the bottom row is blocked at once
CENTRE = 0b011111 << (3 * STRIDE)  # the centre column, less its top cell
NUM_CELLS = 42

PROVEN = 0.99  # the value of a forced win
JUDGED = 0.92  # the limit of any other value

OPEN_LINE = 0.022  # a line free of enemy discs, with at least one own disc
OPEN_PAIR = 0.045  # extra with at least two
GOOD_ROW_PAIR = 0.05  # extra if that line is a row of the owner's parity
CENTRE_DISC = 0.06
THREAT = 0.12
STACKED_THREATS = 0.55
ZUGZWANG = 0.5  # for the side that the threats favour, on an empty grid
ZUGZWANG_GROWTH = 1.0  # extra on a full grid
LONE_ODD_THREAT = 0.25  # player 1's single odd threat, as a share of a won zugzwang
TEMPO = 0.1  # for the mover on an empty grid; it fades as the grid fills


def completions(discs, step):
    """The cells that would complete four discs in a line, `step` bits apart."""
    pairs = discs & (discs >> step)
    triples = pairs & (discs >> (2 * step))
    ends = (triples >> step) | (triples << (3 * step))
    gaps = ((pairs << (2 * step)) & (discs >> step)) | ((pairs >> step) & (discs << step))
    return ends | gaps


def threat_cells(discs, empty):
    """The empty cells that would win for the owner of the discs."""
    vertical = (discs & (discs >> 1) & (discs >> 2)) << 3
    diagonal = completions(discs, STRIDE - 1) | completions(discs, STRIDE + 1)
    return (vertical | diagonal | completions(discs, STRIDE)) & empty


def up_to_lowest(cells):
    """Each column from its bottom up to the lowest of the cells, or all of it if it has none."""
    guarded = cells | GUARD_ROW
    return guarded ^ (guarded - BOTTOM_ROW)


def zugzwang(first_threats, second_threats):
    """Who wins if the grid fills with no new threats: +1 for player 0, -1 for player 1."""
    first_odd = first_threats & ODD_ROWS
    deciding = up_to_lowest(first_odd | second_threats)
    first_odd &= deciding
    second_odd = second_threats & ODD_ROWS & deciding
    shared = popcount(first_odd & second_odd)
    lead = popcount(first_odd) - popcount(second_odd)
    if lead > 0 or (lead == 0 and (shared & 1) == 1):
        return 1.0
    if lead < -1 or shared > 0 or (second_threats & EVEN_ROWS & deciding) != 0:
        return -1.0
    return LONE_ODD_THREAT * lead


def open_lines(discs, room, step):
    """The starts of the lines within `room` that hold at least one disc, and at least two."""
    lines = fours(room, step)
    either = discs | (discs >> step)
    both = discs & (discs >> step)
    far_either = either >> (2 * step)
    pairs = both | (both >> (2 * step)) | (either & far_either)
    return lines & (either | far_either), lines & pairs


def prospects(discs, empty, threats, good_rows):
    """One player's score for open lines, the centre and threats."""
    room = discs | empty
    rows, row_pairs = open_lines(discs, room, STRIDE)
    rising, rising_pairs = open_lines(discs, room, STRIDE + 1)
    falling, falling_pairs = open_lines(discs, room, STRIDE - 1)
    # Rising lines start on the lower three rows and falling ones on the upper three,
    # so one count covers both.
    return (
        OPEN_LINE * (popcount(rows) + popcount(rising | falling))
        + OPEN_PAIR * (popcount(row_pairs) + popcount(rising_pairs | falling_pairs))
        + GOOD_ROW_PAIR * popcount(row_pairs & good_rows)
        + CENTRE_DISC * popcount(discs & CENTRE)
        + THREAT * popcount(threats)
        + STACKED_THREATS * popcount(threats & (threats >> 1))
    )


def judge(first, second, first_threats, second_threats, mover):
    """The value of a quiet position for player 0."""
    occupied = first | second
    empty = FULL_GRID ^ occupied
    filled = popcount(occupied) / NUM_CELLS
    # A threat directly above an enemy threat hardly ever comes into play.
    first_live = first_threats & ~(second_threats << 1)
    second_live = second_threats & ~(first_threats << 1)
    score = prospects(first, empty, first_live, GOOD_ROWS_FIRST)
    score -= prospects(second, empty, second_live, EVEN_ROWS)
    score += (ZUGZWANG + ZUGZWANG_GROWTH * filled) * zugzwang(first_live, second_live)
    score += TEMPO * (1.0 - filled) * (1 - 2 * mover)
    return JUDGED * score / math.sqrt(1.0 + score * score)


def first_player_value(own, other, mover):
    """Play out forced moves, then judge. `own` holds the mover's discs."""
    empty = FULL_GRID ^ (own | other)
    own_threats = threat_cells(own, empty)
    other_threats = threat_cells(other, empty)
    while empty != 0:
        mover_wins = PROVEN * (1 - 2 * mover)
        moves = ((own | other) + BOTTOM_ROW) & FULL_GRID
        if (moves & own_threats) != 0:
            return mover_wins
        blocks = moves & other_threats
        if blocks != 0:
            if (blocks & (blocks - 1)) != 0:
                return -mover_wins
            moves = blocks
        moves &= ~(other_threats >> 1)  # never play directly below an enemy threat
        if moves == 0:
            return -mover_wins
        if (moves & (own_threats >> 1) & (own_threats >> 2)) != 0:
            return mover_wins  # blocking the lower threat opens the upper one
        if (moves & (moves - 1)) != 0:
            if mover == 0:
                return judge(own, other, own_threats, other_threats, mover)
            return judge(other, own, other_threats, own_threats, mover)
        # Only one move does not lose: play it, and change sides.
        empty ^= moves
        played = own | moves
        own = other
        other = played
        own_threats = other_threats & empty
        other_threats = threat_cells(other, empty)
        mover = 1 - mover
    return 0.0


def kernel_value(s, out):
    """Set each player's expected result."""
    mover = s[PLAYER] & 1
    value = first_player_value(s[DISCS + mover], s[DISCS + 1 - mover], mover)
    out[0] = value
    out[1] = -value


def value_function(state, player):
    """The player's expected result in one of the model's states."""
    out = [0.0] * 2
    kernel_value(np.array(encode(state), dtype=np.int64), out)
    return float(out[player])
