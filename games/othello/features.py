"""Features for Othello, seen from one seat.

`side` is 0 for the seat ("mine") and 1 for its opponent ("theirs"). `turn` is the side to move.
Local patterns share their indices over the symmetries of the board, so that they learn quickly.
A cell is "risky" if it touches an empty corner.

Groups:
    DISC         each side's disc on each cell
    TURN         the side to move
    CLOCK        the number of empty cells: coarse, fine, and exact near the end
    PARITY       who would place the last disc if nobody passed, by phase
    MOBILITY     each side's number of moves, fine and coarse, by turn
    SAFE_MOVES   each side's number of moves that are not risky, by turn
    OUTER_MOVE   each side's moves on the border or on risky cells, by kind of cell and turn
    STABLE       each side's discs that can never turn (the top bucket is a certain win)
    FEW_DISCS    a side is close to being wiped out
    *_LEAD       thresholds on differences: moves, safe moves, frontier discs, empty cells next
                 to opposing discs, stable discs, and discs by phase
    SOUND        the mover's moves that offer no new corner
    QUIET        those of them that are not risky and turn only interior discs
    SQUEEZE      the fewest safe replies that a sound move leaves
    FORCE_PASS   the mover can leave the other side without a move
    REGION       late in the game, each empty region: size, parity, and who can play in it
    ODD_REGIONS  the number of odd regions
    CORNER       each corner's 2 by 2 block, with who can take the corner, by turn
    DIAGONAL     each long diagonal: who controls it, its X-squares and its empty corners
    EDGE         each edge's pattern; once it has a corner, a run of one colour counts as one disc
"""

import numpy as np
from bits import ctz, popcount, shift_right
from kernel import DISCS, PLAYABLE, TO_MOVE, _playable_cells, _trapped_discs

# Sets of cells, as signed 64-bit integers.
H8 = -(1 << 63)
EVERYWHERE = -1
COLUMN_A = 0x0101010101010101
NOT_A = ~COLUMN_A
NOT_H = 0x7F7F7F7F7F7F7F7F
OUTER_COLUMNS = ~0x7E7E7E7E7E7E7E7E
OUTER_ROWS = ~0x00FFFFFFFFFFFF00
BORDER = OUTER_COLUMNS | OUTER_ROWS
CORNERS = 0x0100000000000081 | H8
X_SQUARES = 0x0042000000004200
FALLING_INNER = 0x0040201008040200  # b2 to g7
FALLING_ENDS = 1 | H8
RISING_INNER = 0x0002040810204000  # g2 to b7
RISING_ENDS = 0x0100000000000080

REGION_EMPTIES = 22  # regions are described from this many empty cells down


# Tables, built in plain Python


def _cell_kind(cell):
    """The cell's class under the symmetries of the board, 0 to 9."""
    row = min(cell // 8, 7 - cell // 8)
    column = min(cell % 8, 7 - cell % 8)
    high = max(row, column)
    return high * (high + 1) // 2 + min(row, column)


def _edge_patterns():
    """A pattern number for each base-3 code of an edge."""
    numbers = {}
    table = []
    for code in range(3**8):
        cells = [code // 3**i % 3 for i in range(8)]
        exact = cells[0] == 0 and cells[7] == 0
        kept = [cells[0]]
        for i in range(1, 8):
            if exact or cells[i] == 0 or cells[i] != cells[i - 1]:
                kept.append(cells[i])
        key = min(tuple(kept), tuple(kept[::-1]))
        if key not in numbers:
            numbers[key] = len(numbers)
        table.append(numbers[key])
    return table


CELL_KIND = np.array([_cell_kind(cell) for cell in range(64)], dtype=np.int64)
TERNARY = np.array(
    [sum(3**i for i in range(8) if (byte >> i) & 1) for byte in range(256)], dtype=np.int64
)
EDGE_PATTERN = np.array(_edge_patterns(), dtype=np.int64)
EDGE_PATTERNS = int(EDGE_PATTERN.max()) + 1

# For each corner: the corner, its X-square and its two C-squares.
CORNER_CELLS = np.array(
    [[0, 9, 1, 8], [7, 14, 6, 15], [56, 49, 57, 48], [63, 54, 62, 55]], dtype=np.int64
)

LEAD_STEPS = np.array([1, 2, 4, 6, 9, 13, 18, 25], dtype=np.int64)
STEP_COUNT = 8
LEAD_SIZE = 2 * STEP_COUNT

# Offsets
DISC = 0
TURN = DISC + 2 * 64
CLOCK_COARSE = TURN + 2
CLOCK_FINE = CLOCK_COARSE + 6
CLOCK_EXACT = CLOCK_FINE + 16
PARITY = CLOCK_EXACT + 13
MOBILITY_FINE = PARITY + 3 * 2
MOBILITY_COARSE = MOBILITY_FINE + 4 * 18
SAFE_MOVES = MOBILITY_COARSE + 4 * 6
OUTER_MOVE = SAFE_MOVES + 4 * 12
STABLE = OUTER_MOVE + 4 * 20
FEW_DISCS = STABLE + 2 * 9
MOBILITY_LEAD = FEW_DISCS + 2 * 4
SAFE_LEAD = MOBILITY_LEAD + LEAD_SIZE
FRONTIER_LEAD = SAFE_LEAD + LEAD_SIZE
POTENTIAL_LEAD = FRONTIER_LEAD + LEAD_SIZE
STABLE_LEAD = POTENTIAL_LEAD + LEAD_SIZE
DISC_LEAD = STABLE_LEAD + LEAD_SIZE
SOUND = DISC_LEAD + 3 * LEAD_SIZE
QUIET = SOUND + 2 * 8
SQUEEZE = QUIET + 2 * 4
FORCE_PASS = SQUEEZE + 2 * 12
REGION = FORCE_PASS + 2
ODD_REGIONS = REGION + 2 * 6 * 4
CORNER = ODD_REGIONS + 2 * 6
DIAGONAL = CORNER + 2 * 6 * 3 * 6
EDGE = DIAGONAL + 81

FEATURES = EDGE + EDGE_PATTERNS
MAX_ACTIVE = 256


# Compiled: sets of cells


def _neighbours(cells):
    """The cells that touch one of `cells`."""
    beside = ((cells << 1) & NOT_A) | (shift_right(cells, 1) & NOT_H)
    wide = beside | cells
    return beside | (wide << 8) | shift_right(wide, 8)


def _full_lines(empty, step, up, down):
    """Cells whose line along one axis is full. A step up or down may land on `up` or `down`."""
    rising = empty | (up & (empty << step))
    falling = empty | (down & shift_right(empty, step))
    up2 = up & (up << step)
    down2 = down & shift_right(down, step)
    rising |= up2 & (rising << (2 * step))
    falling |= down2 & shift_right(falling, 2 * step)
    up4 = up2 & (up2 << (2 * step))
    down4 = down2 & shift_right(down2, 2 * step)
    rising |= up4 & (rising << (4 * step))
    falling |= down4 & shift_right(falling, 4 * step)
    return ~(rising | falling)


def _stable_count(own, safe1, safe7, safe8, safe9):
    """Count the discs that, on every axis, are safe already or touch a stable disc of their own."""
    # Shifts that wrap round land in the outer columns, which are safe on those axes anyway.
    stable = own & safe1 & safe7 & safe8 & safe9
    previous = 0
    while stable != previous:
        previous = stable
        stable = own & (safe1 | (previous << 1) | shift_right(previous, 1))
        stable &= safe7 | (previous << 7) | shift_right(previous, 7)
        stable &= safe8 | (previous << 8) | shift_right(previous, 8)
        stable &= safe9 | (previous << 9) | shift_right(previous, 9)
    return popcount(stable)


def _column_byte(cells, column):
    """One column as eight bits."""
    packed = (cells >> column) & COLUMN_A
    packed |= packed >> 7
    packed |= packed >> 14
    packed |= packed >> 28
    return packed & 255


def _content(mine, theirs, cell):
    """0 for an empty cell, 1 for mine, 2 for theirs."""
    return ((mine >> cell) & 1) + 2 * ((theirs >> cell) & 1)


def _edge_index(mine, theirs):
    """The index for the edge in the low eight bits."""
    return EDGE + EDGE_PATTERN[TERNARY[mine & 255] + 2 * TERNARY[theirs & 255]]


def _diagonal_index(mine, theirs, inner, ends):
    """The index for one long diagonal."""
    control = 0
    if (theirs & inner) == 0:
        control = 1
    elif (mine & inner) == 0:
        control = 2
    my_x = popcount(mine & inner & X_SQUARES)
    their_x = popcount(theirs & inner & X_SQUARES)
    open_ends = popcount(ends & ~(mine | theirs))
    return DIAGONAL + 27 * control + 9 * my_x + 3 * their_x + open_ends


# Compiled: writers, which return the new count


def _write_lead(out, n, offset, lead):
    """The thresholds that a difference passes, on its side of zero."""
    start = offset if lead > 0 else offset + STEP_COUNT
    size = abs(lead)
    for i in range(STEP_COUNT):
        if size < LEAD_STEPS[i]:
            break
        out[n] = start + i
        n += 1
    return n


def _write_side(out, n, side, turn, discs, moves, risky):
    """One side's discs and moves."""
    count = popcount(discs)
    rest = discs
    for _ in range(count):
        cell = ctz(rest)
        rest ^= 1 << cell
        out[n] = DISC + 64 * side + cell
        n += 1
    if count < 4:
        out[n] = FEW_DISCS + 4 * side + count
        n += 1

    role = 2 * turn + side
    mobility = min(popcount(moves), 17)
    out[n] = MOBILITY_FINE + 18 * role + mobility
    out[n + 1] = MOBILITY_COARSE + 6 * role + mobility // 3
    out[n + 2] = SAFE_MOVES + 12 * role + min(popcount(moves & ~risky), 11)
    n += 3

    rest = moves & (BORDER | risky)
    while rest != 0:
        cell = ctz(rest)
        rest ^= 1 << cell
        out[n] = OUTER_MOVE + 20 * role + 10 * ((risky >> cell) & 1) + CELL_KIND[cell]
        n += 1
    return n


def _write_stability(out, n, mine, theirs):
    """Each side's stable discs, and the difference."""
    empty = ~(mine | theirs)
    safe1 = _full_lines(empty, 1, NOT_A, NOT_H) | OUTER_COLUMNS
    safe7 = _full_lines(empty, 7, NOT_H, NOT_A) | BORDER
    safe8 = _full_lines(empty, 8, EVERYWHERE, EVERYWHERE) | OUTER_ROWS
    safe9 = _full_lines(empty, 9, NOT_A, NOT_H) | BORDER
    my_count = _stable_count(mine, safe1, safe7, safe8, safe9)
    their_count = _stable_count(theirs, safe1, safe7, safe8, safe9)
    if my_count > 0:
        out[n] = STABLE + min((my_count - 1) // 4, 8)
        n += 1
    if their_count > 0:
        out[n] = STABLE + 9 + min((their_count - 1) // 4, 8)
        n += 1
    return _write_lead(out, n, STABLE_LEAD, my_count - their_count)


def _write_lookahead(out, n, turn, own, opposing, moves, opposing_moves, risky):
    """What the moves of the side to move, who holds `own`, would do."""
    empty = ~(own | opposing)
    closed_corners = CORNERS & ~opposing_moves
    sound = 0
    quiet = 0
    fewest = 11  # stays 11 if no move is sound
    forces_pass = False
    rest = moves
    while rest != 0:
        cell = ctz(rest)
        placed = 1 << cell
        rest ^= placed
        turned = _trapped_discs(cell, own, opposing)
        replies = _playable_cells(opposing ^ turned, own | turned | placed)
        if replies == 0:
            forces_pass = True
        if (replies & closed_corners) == 0:
            sound += 1
            fewest = min(fewest, min(popcount(replies & ~risky), 10))
            if ((placed & risky) | (_neighbours(turned) & (empty ^ placed))) == 0:
                quiet += 1
    out[n] = SOUND + 8 * turn + min(sound, 7)
    out[n + 1] = QUIET + 4 * turn + min(quiet, 3)
    out[n + 2] = SQUEEZE + 12 * turn + fewest
    n += 3
    if forces_pass:
        out[n] = FORCE_PASS + turn
        n += 1
    return n


def _write_regions(out, n, turn, empty, my_moves, their_moves):
    """The connected regions of empty cells."""
    odd = 0
    rest = empty
    while rest != 0:
        region = 1 << ctz(rest)
        previous = 0
        while region != previous:
            previous = region
            region |= _neighbours(region) & rest
        rest ^= region
        size = popcount(region)
        odd += size & 1
        kind = size - 1 if size <= 4 else 4 + (size & 1)
        access = 0
        if (region & my_moves) != 0:
            access += 1
        if (region & their_moves) != 0:
            access += 2
        out[n] = REGION + 24 * turn + 4 * kind + access
        n += 1
    out[n] = ODD_REGIONS + 6 * turn + min(odd, 5)
    return n + 1


def _write_patterns(out, n, turn, mine, theirs, my_moves, their_moves):
    """The four corners, the four edges and the two long diagonals."""
    for k in range(4):
        corner = CORNER_CELLS[k, 0]
        owner = _content(mine, theirs, corner)
        # 0 to 3: empty, with who can take it; 4: mine; 5: theirs.
        status = 3 + owner if owner != 0 else _content(my_moves, their_moves, corner)
        x_square = _content(mine, theirs, CORNER_CELLS[k, 1])
        first = _content(mine, theirs, CORNER_CELLS[k, 2])
        second = _content(mine, theirs, CORNER_CELLS[k, 3])
        high = max(first, second)
        pair = high * (high + 1) // 2 + min(first, second)
        out[n + k] = CORNER + 108 * turn + 18 * status + 6 * x_square + pair
    out[n + 4] = _edge_index(mine, theirs)
    out[n + 5] = _edge_index(mine >> 56, theirs >> 56)
    out[n + 6] = _edge_index(_column_byte(mine, 0), _column_byte(theirs, 0))
    out[n + 7] = _edge_index(_column_byte(mine, 7), _column_byte(theirs, 7))
    out[n + 8] = _diagonal_index(mine, theirs, FALLING_INNER, FALLING_ENDS)
    out[n + 9] = _diagonal_index(mine, theirs, RISING_INNER, RISING_ENDS)
    return n + 10


def features(s, seat, out):
    """Write the active indices for `seat` to `out`, and return how many."""
    me = seat & 1
    mine = s[DISCS + me]
    theirs = s[DISCS + (me ^ 1)]
    turn = (s[TO_MOVE] ^ me) & 1
    empty = ~(mine | theirs)
    empties = popcount(empty)
    risky = _neighbours(empty & CORNERS)
    phase = 0
    if empties <= 8:
        phase = 2
    elif empties <= 22:
        phase = 1

    out[0] = TURN + turn
    out[1] = CLOCK_COARSE + empties // 11
    out[2] = CLOCK_FINE + empties // 4
    out[3] = PARITY + 2 * phase + ((empties + turn) & 1)
    n = 4
    if empties <= 12:
        out[n] = CLOCK_EXACT + empties
        n += 1

    if turn == 0:
        my_moves = s[PLAYABLE]
        their_moves = _playable_cells(theirs, mine)
        n = _write_lookahead(out, n, turn, mine, theirs, my_moves, their_moves, risky)
    else:
        my_moves = _playable_cells(mine, theirs)
        their_moves = s[PLAYABLE]
        n = _write_lookahead(out, n, turn, theirs, mine, their_moves, my_moves, risky)

    n = _write_side(out, n, 0, turn, mine, my_moves, risky)
    n = _write_side(out, n, 1, turn, theirs, their_moves, risky)
    n = _write_patterns(out, n, turn, mine, theirs, my_moves, their_moves)

    frontier = _neighbours(empty) & ~BORDER
    safe_lead = popcount(my_moves & ~risky) - popcount(their_moves & ~risky)
    frontier_lead = popcount(theirs & frontier) - popcount(mine & frontier)
    potential_lead = popcount(_neighbours(theirs) & empty) - popcount(_neighbours(mine) & empty)
    n = _write_lead(out, n, MOBILITY_LEAD, popcount(my_moves) - popcount(their_moves))
    n = _write_lead(out, n, SAFE_LEAD, safe_lead)
    n = _write_lead(out, n, FRONTIER_LEAD, frontier_lead)
    n = _write_lead(out, n, POTENTIAL_LEAD, potential_lead)
    n = _write_lead(out, n, DISC_LEAD + LEAD_SIZE * phase, popcount(mine) - popcount(theirs))

    if (CORNERS & ~empty) != 0:  # without a corner, hardly any disc is stable
        n = _write_stability(out, n, mine, theirs)
    if empties <= REGION_EMPTIES:
        n = _write_regions(out, n, turn, empty, my_moves, their_moves)
    return n
