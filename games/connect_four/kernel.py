"""Connect four on bitboards, in two slots.

A cell is bit 7 * column + height, with height 0 at the bottom. The seventh bit of each column
is always clear, so that neither lines nor carries run over from one column into the next.

The state's slots:
    GRID:       the discs of both players in the low bits, and from PLAYER_SHIFT up, as a signed
                number, the player to move or GAME_OVER.
    LAST_DISCS: the discs of the player who moved last (none at the start).

An action id is the one-bit mask of the cell where the disc lands.
"""

from bits import below, nth_bit, popcount

CONTRACT = 1
STATE_SIZE = 2
SCRATCH_SIZE = 0
MAX_ACTIONS = 7

GRID = 0
LAST_DISCS = 1

ROWS = 6
COLUMNS = 7
STRIDE = ROWS + 1  # bits per column, the spare one included
GAME_OVER = -4

PLAYER_SHIFT = 56
TURN_BIT = 1 << PLAYER_SHIFT
GAME_OVER_BITS = GAME_OVER << PLAYER_SHIFT

FIRST_COLUMN = (1 << ROWS) - 1
BOTTOM_ROW = sum(1 << (STRIDE * column) for column in range(COLUMNS))
FULL_BOARD = BOTTOM_ROW * FIRST_COLUMN


def encode(state):
    """The slots for one of the model's states."""
    discs = {"x": 0, "o": 0}
    for index, symbol in enumerate(state["board"]):
        if symbol in discs:
            row, column = divmod(index, COLUMNS)
            discs[symbol] |= 1 << (STRIDE * column + ROWS - 1 - row)
    # The disc counts tell who moved last, even after the end of the game.
    last = "x" if state["board"].count("x") > state["board"].count("o") else "o"
    return [discs["x"] | discs["o"] | (state["player"] << PLAYER_SHIFT), discs[last]]


def action_name(s, a):
    """The number of the landing cell's column."""
    return str((int(a).bit_length() - 1) // STRIDE + 1)


def landing_cells(grid):
    """The lowest empty cell of each open column: adding 1 carries up through its discs."""
    return (grid + BOTTOM_ROW) & FULL_BOARD


def line_starts(discs, step):
    """The first cells of all lines of four along a step, found as two adjoining pairs."""
    pairs = discs & (discs >> step)
    return pairs & (pairs >> (2 * step))


def has_line(discs):
    """Whether the discs hold four in a column, a row or a diagonal, tested without branches."""
    return (
        line_starts(discs, 1)
        | line_starts(discs, STRIDE)
        | line_starts(discs, STRIDE - 1)
        | line_starts(discs, STRIDE + 1)
    ) != 0


def player(s):
    """The player to move, or GAME_OVER: the shift keeps the sign."""
    return s[GRID] >> PLAYER_SHIFT


def legal(s, out):
    """List the landing cell of every open column."""
    cells = landing_cells(s[GRID])
    count = 0
    while cells != 0:
        out[count] = cells & -cells  # the lowest bit
        cells &= cells - 1
        count += 1
    return count


def random_action(s, bits):
    """The landing cell of a uniformly chosen open column."""
    cells = landing_cells(s[GRID])
    # Most columns are open, so first try any of the seven, which needs no counting.
    cell = cells & (FIRST_COLUMN << (STRIDE * below(bits, COLUMNS)))
    if cell != 0:
        return cell
    # That one is full. A second draw among the open columns keeps the choice uniform.
    return 1 << nth_bit(cells, below(bits >> 30, popcount(cells)))


def apply(s, a, rewards):
    """Put the mover's disc on cell a and decide whether the game ends."""
    before = s[GRID]
    grid = before ^ (a | TURN_BIT)  # adds the disc and passes the turn
    occupied = grid & FULL_BOARD
    discs = occupied ^ s[LAST_DISCS]  # every disc that is not the opponent's
    # A line wins even when it is made by the disc that fills the grid.
    if has_line(discs):
        reward = 1.0 - 2.0 * (before >> PLAYER_SHIFT)  # player 0's: +1 if it moved, else -1
        rewards[0] += reward
        rewards[1] -= reward
        grid = occupied | GAME_OVER_BITS
    elif occupied == FULL_BOARD:
        grid = occupied | GAME_OVER_BITS
    s[GRID] = grid
    s[LAST_DISCS] = discs
