"""Connect four on bitboards.

A cell is bit 7 * column + height, with height 0 at the bottom. The seventh bit of each
column is always clear, so that neither lines nor carries run on into the next column.

The state's slots:
    DISCS + p: the mask of player p's discs.
    PLAYER:    the player to move, or GAME_OVER.

An action id is the bit index of the cell where the disc lands.
"""

from bits import below, nth_bit, popcount

ROWS = 6
COLUMNS = 7
STRIDE = ROWS + 1  # bits per column
GAME_OVER = -4
SYMBOLS = "xo"  # by player

CONTRACT = 1
STATE_SIZE = 3
SCRATCH_SIZE = 0
MAX_ACTIONS = COLUMNS

DISCS = 0  # two slots, one per player
PLAYER = 2

BOTTOM_ROW = sum(1 << (STRIDE * column) for column in range(COLUMNS))
FULL_GRID = BOTTOM_ROW * ((1 << ROWS) - 1)


def encode(state):
    """The slots for one of the model's states."""
    discs = [0, 0]
    for cell, symbol in enumerate(state["cells"]):
        if symbol in SYMBOLS:
            row, column = divmod(cell, COLUMNS)  # the model counts rows from the top
            discs[SYMBOLS.index(symbol)] |= 1 << (STRIDE * column + ROWS - 1 - row)
    return [discs[0], discs[1], state["player"]]


def action_name(s, a):
    """The number of the landing cell's column."""
    return str(a // STRIDE + 1)


def occupied_cells(s):
    """The mask of all discs."""
    return s[DISCS] | s[DISCS + 1]


def landing_cells(s):
    """The mask of the lowest empty cell of each column that is not full."""
    # Adding the bottom row carries up through each stack; a full one carries off the grid.
    return (occupied_cells(s) + BOTTOM_ROW) & FULL_GRID


def fours(discs, step):
    """The mask of the cells that start four discs in a line, `step` bits apart."""
    pairs = discs & (discs >> step)
    return pairs & (pairs >> (2 * step))


def has_line(discs):
    """Whether there are four in a column, a row or a diagonal, tested without branches."""
    straight = fours(discs, 1) | fours(discs, STRIDE)
    diagonal = fours(discs, STRIDE - 1) | fours(discs, STRIDE + 1)
    return (straight | diagonal) != 0


def player(s):
    """The player to move, or GAME_OVER."""
    return s[PLAYER]


def legal(s, out):
    """List the landing cells."""
    cells = landing_cells(s)
    count = popcount(cells)
    for i in range(count):
        out[i] = nth_bit(cells, i)
    return count


def random_action(s, bits):
    """A landing cell, chosen uniformly."""
    cells = landing_cells(s)
    return nth_bit(cells, below(bits, popcount(cells)))


def apply(s, a, rewards):
    """Place the mover's disc, and decide whether that ends the game."""
    mover = s[PLAYER]
    discs = s[DISCS + mover] | (1 << a)
    s[DISCS + mover] = discs
    # A line made by the disc that fills the grid is a win, not a draw.
    if has_line(discs):
        rewards[mover] += 1.0
        rewards[1 - mover] -= 1.0
        s[PLAYER] = GAME_OVER
    elif occupied_cells(s) == FULL_GRID:
        s[PLAYER] = GAME_OVER
    else:
        s[PLAYER] = 1 - mover
