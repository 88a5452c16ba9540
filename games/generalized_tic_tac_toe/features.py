"""Features for four in a row on a 6x6 grid, seen from `seat`'s side.

Forced blocks are played out first, which gives the "settled" position: nobody can win in one
move. There the "mover" is the player to move and the "waiter" is the other one.

Terms for empty cells:
    win cell:  completes four.
    forcing:   makes a win cell.
    fork:      makes two win cells.
    builder:   makes an open two, which threatens a fork.
    double:    a builder in two directions.
A chain is a run of forcing moves that ends in a fork.

Groups for the actual position:
    MARKS       my marks and the opponent's, by cell
    TURN        who is to move
    FILL        how many cells are empty
Groups for a proven result (nothing below them is then written):
    VERDICT     I win, I lose, or nobody can make a line
    DISTANCE    the winner, and about how many moves the win takes
Groups for the settled position, each split by whether I am the mover:
    TEMPO       whether I am the mover, and how many forced blocks came first
    DANGER      the waiter's threat, and how many cells stop its forks
    INITIATIVE  that threat together with each side's best kind of attacking move
    LEAD        the mover's lead or deficit in live lines, weighted by their marks
Groups in ROLES, one block for each of (mine, theirs) x (mover, waiter):
    ONE_LINES, TWO_LINES         live lines holding one mark, two marks
    FORCING_CELLS, DOUBLE_CELLS  by cell
    *_COUNT                      thresholds on the numbers of such lines and cells
    FEW_LIVE                     the number of lines still possible, once it is small
"""

import numpy as np
from bits import ctz, popcount
from kernel import PLAYER, SIZE, STRIDE, empty_cells, line_starts

CELLS = SIZE * SIZE
LINES = 54
ACROSS = 1
DOWN = STRIDE
FALLING = STRIDE + 1
RISING = STRIDE - 1
CENTRE = (3 << (2 * STRIDE + 2)) | (3 << (3 * STRIDE + 2))

# LINE_ID[64 * direction + the bit of a line's first cell] numbers the lines from 0 to 53.
LINE_KEYS = np.array(
    [
        64 * direction + row * STRIDE + column
        for direction, (down, right) in enumerate(((0, 1), (1, 0), (1, 1), (1, -1)))
        for row in range(SIZE)
        for column in range(SIZE)
        if row + 3 * down < SIZE and 0 <= column + 3 * right < SIZE
    ],
    dtype=np.int64,
)
LINE_ID = np.zeros(256, dtype=np.int64)
LINE_ID[LINE_KEYS] = np.arange(LINES)
CELL_ID = np.array([bit - bit // STRIDE for bit in range(64)], dtype=np.int64)

# Limits on the work of the small searches.
MOVER_NODES = 12
WAITER_NODES = 6
QUIET_TRIES = 4

# Offsets within one role's block.
ONE_LINES = 0
TWO_LINES = ONE_LINES + LINES
FORCING_CELLS = TWO_LINES + LINES
DOUBLE_CELLS = FORCING_CELLS + CELLS
ONE_COUNT = DOUBLE_CELLS + CELLS
TWO_COUNT = ONE_COUNT + 8
BUILDER_COUNT = TWO_COUNT + 5
DOUBLE_COUNT = BUILDER_COUNT + 5
COMBO_COUNT = DOUBLE_COUNT + 3
CENTRE_COUNT = COMBO_COUNT + 3
FEW_LIVE = CENTRE_COUNT + 4
ROLE_SIZE = FEW_LIVE + 8

MARKS = 0
TURN = MARKS + 2 * CELLS
FILL = TURN + 2
VERDICT = FILL + 13
DISTANCE = VERDICT + 3
TEMPO = DISTANCE + 2 * 8
DANGER = TEMPO + 2 * 3
INITIATIVE = DANGER + 2 * 6
LEAD = INITIATIVE + 2 * 3 * 6 * 6
ROLES = LEAD + 2 * 12

FEATURES = ROLES + 4 * ROLE_SIZE
MAX_ACTIVE = 320


def half_pairs(marks, empty, step):
    """The starts of the pairs of neighbours with one mark and one empty cell."""
    return (marks & (empty >> step)) | (empty & (marks >> step))


def lines_with_one(marks, empty, step):
    """The starts of the lines with one mark and three empty cells."""
    half = half_pairs(marks, empty, step)
    bare = empty & (empty >> step)
    return (half & (bare >> (2 * step))) | (bare & (half >> (2 * step)))


def lines_with_two(marks, empty, step):
    """The starts of the lines with two marks and two empty cells."""
    half = half_pairs(marks, empty, step)
    bare = empty & (empty >> step)
    full = marks & (marks >> step)
    far = 2 * step
    return (full & (bare >> far)) | (bare & (full >> far)) | (half & (half >> far))


def lines_with_three(marks, empty, step):
    """The starts of the lines with three marks and one empty cell."""
    half = half_pairs(marks, empty, step)
    full = marks & (marks >> step)
    return (half & (full >> (2 * step))) | (full & (half >> (2 * step)))


def spread(starts, step):
    """All the cells of the lines with these starts."""
    pairs = starts | (starts << step)
    return pairs | (pairs << (2 * step))


def shared_middle(lines, empty, step):
    """The empty middle cells of five in a row that hold two of `lines` and have empty ends."""
    starts = lines & (lines >> step) & empty
    return empty & ((starts << step) | (starts << (2 * step)) | (starts << (3 * step)))


def in_two(a, b, c, d):
    """The bits that are set in at least two of four masks."""
    return (a & b) | (c & d) | ((a | b) & (c | d))


def win_cells(marks, empty):
    """The cells that complete four."""
    return empty & (
        spread(lines_with_three(marks, empty, ACROSS), ACROSS)
        | spread(lines_with_three(marks, empty, DOWN), DOWN)
        | spread(lines_with_three(marks, empty, FALLING), FALLING)
        | spread(lines_with_three(marks, empty, RISING), RISING)
    )


def forcing_cells(marks, empty):
    """The cells that make a win cell."""
    return empty & (
        spread(lines_with_two(marks, empty, ACROSS), ACROSS)
        | spread(lines_with_two(marks, empty, DOWN), DOWN)
        | spread(lines_with_two(marks, empty, FALLING), FALLING)
        | spread(lines_with_two(marks, empty, RISING), RISING)
    )


def straight_forks(twos, marks, empty, step):
    """Forks within one direction: an open three, or two lines that share two cells."""
    split = (twos << (2 * step)) & twos & (marks ^ (marks >> step))
    return shared_middle(twos, empty, step) | split | (split << step)


def fork_cells(marks, empty):
    """The cells that make two different win cells."""
    a = lines_with_two(marks, empty, ACROSS)
    b = lines_with_two(marks, empty, DOWN)
    c = lines_with_two(marks, empty, FALLING)
    d = lines_with_two(marks, empty, RISING)
    return empty & (
        in_two(spread(a, ACROSS), spread(b, DOWN), spread(c, FALLING), spread(d, RISING))
        | straight_forks(a, marks, empty, ACROSS)
        | straight_forks(b, marks, empty, DOWN)
        | straight_forks(c, marks, empty, FALLING)
        | straight_forks(d, marks, empty, RISING)
    )


def builders_along(marks, empty, step):
    """The cells that make an open two in one direction."""
    return shared_middle(lines_with_one(marks, empty, step), empty, step)


def builder_cells(marks, empty):
    """The cells that make an open two."""
    return (
        builders_along(marks, empty, ACROSS)
        | builders_along(marks, empty, DOWN)
        | builders_along(marks, empty, FALLING)
        | builders_along(marks, empty, RISING)
    )


def double_cells(marks, empty):
    """The cells that make open twos in two directions."""
    return in_two(
        builders_along(marks, empty, ACROSS),
        builders_along(marks, empty, DOWN),
        builders_along(marks, empty, FALLING),
        builders_along(marks, empty, RISING),
    )


def count_live(usable):
    """How many lines lie wholly within the usable cells."""
    return (
        popcount(line_starts(usable, ACROSS))
        + popcount(line_starts(usable, DOWN))
        + popcount(line_starts(usable, FALLING))
        + popcount(line_starts(usable, RISING))
    )


def weight_along(marks, empty, step):
    """The worth of the live lines in one direction."""
    ones = popcount(lines_with_one(marks, empty, step))
    return ones + 3 * popcount(lines_with_two(marks, empty, step))


def weight(marks, empty):
    """The worth of all the live lines."""
    return (
        weight_along(marks, empty, ACROSS)
        + weight_along(marks, empty, DOWN)
        + weight_along(marks, empty, FALLING)
        + weight_along(marks, empty, RISING)
    )


def chain_length(attacker, defender, empty, forcing, nodes):
    """The attacker's moves up to and including a fork, or 0 if no chain is found.

    The position must be settled, and the attacker must have no fork yet. Each first move is
    followed along one path of newly made forcing cells, so a chain that is found is a sure win.
    """
    rest = forcing
    while rest != 0 and nodes > 0:
        move = rest & -rest
        rest ^= move
        ours = attacker
        theirs = defender
        free = empty
        known = forcing
        length = 1
        while move != 0 and nodes > 0:
            nodes -= 1
            length += 1
            ours |= move
            free ^= move
            reply = win_cells(ours, free)
            theirs |= reply
            free ^= reply
            counter = win_cells(theirs, free)
            if (counter & (counter - 1)) != 0:
                break
            now = forcing_cells(ours, free)
            allowed = now
            options = now & ~known
            if counter != 0:
                allowed = now & counter
                options = allowed
            if allowed != 0 and (fork_cells(ours, free) & allowed) != 0:
                return length
            known = now
            move = options & -options
    return 0


def count_defences(attacker, empty, forks, enough):
    """How many cells, up to `enough`, stop all of the attacker's forks (there must be one)."""
    fork = forks & -forks
    candidates = fork | win_cells(attacker | fork, empty ^ fork)
    count = 0
    while candidates != 0 and count < enough:
        cell = candidates & -candidates
        candidates ^= cell
        if fork_cells(attacker, empty ^ cell) == 0:
            count += 1
    return count


def has_quiet_win(attacker, defender, empty, candidates):
    """Whether a candidate makes unstoppable forks and leaves the defender no forcing move."""
    tries = 0
    while candidates != 0 and tries < QUIET_TRIES:
        move = candidates & -candidates
        candidates ^= move
        tries += 1
        free = empty ^ move
        if forcing_cells(defender, free) == 0:
            forks = fork_cells(attacker | move, free)
            if forks != 0 and count_defences(attacker | move, free, forks, 1) == 0:
                return True
    return False


def attack_kind(forcing, builders, doubles):
    """0 to 5: no builder, a builder or a double, each without or with a forcing move."""
    kind = 0
    if doubles != 0:
        kind = 2
    elif builders != 0:
        kind = 1
    if forcing != 0:
        kind += 3
    return kind


def write_cells(out, n, base, mask):
    """One index for each cell of the mask."""
    while mask != 0:
        out[n] = base + CELL_ID[ctz(mask)]
        n += 1
        mask &= mask - 1
    return n


def write_lines(out, n, base, direction, starts):
    """One index for each line with these starts."""
    while starts != 0:
        out[n] = base + LINE_ID[64 * direction + ctz(starts)]
        n += 1
        starts &= starts - 1
    return n


def write_levels(out, n, base, value, step, most):
    """The thresholds 1, 1 + step, 1 + 2 * step, ... that the value reaches, up to `most`."""
    level = 0
    while level < most and value > level * step:
        out[n] = base + level
        n += 1
        level += 1
    return n


def write_verdict(out, n, winner, moves):
    """A proven win for me (winner 0) or the opponent (1), in about this many of its moves."""
    out[n] = VERDICT + winner
    out[n + 1] = DISTANCE + 8 * winner + min(moves, 8) - 1
    return n + 2


def write_role(out, n, base, marks, empty, forcing, builders, doubles, live):
    """One player's lines, attacking cells and counts."""
    start = n
    n = write_lines(out, n, base + ONE_LINES, 0, lines_with_one(marks, empty, ACROSS))
    n = write_lines(out, n, base + ONE_LINES, 1, lines_with_one(marks, empty, DOWN))
    n = write_lines(out, n, base + ONE_LINES, 2, lines_with_one(marks, empty, FALLING))
    n = write_lines(out, n, base + ONE_LINES, 3, lines_with_one(marks, empty, RISING))
    ones = n - start
    n = write_lines(out, n, base + TWO_LINES, 0, lines_with_two(marks, empty, ACROSS))
    n = write_lines(out, n, base + TWO_LINES, 1, lines_with_two(marks, empty, DOWN))
    n = write_lines(out, n, base + TWO_LINES, 2, lines_with_two(marks, empty, FALLING))
    n = write_lines(out, n, base + TWO_LINES, 3, lines_with_two(marks, empty, RISING))
    twos = n - start - ones
    n = write_cells(out, n, base + FORCING_CELLS, forcing)
    n = write_cells(out, n, base + DOUBLE_CELLS, doubles)
    n = write_levels(out, n, base + ONE_COUNT, ones, 2, 8)
    n = write_levels(out, n, base + TWO_COUNT, twos, 1, 5)
    n = write_levels(out, n, base + BUILDER_COUNT, popcount(builders), 2, 5)
    n = write_levels(out, n, base + DOUBLE_COUNT, popcount(doubles), 1, 3)
    n = write_levels(out, n, base + COMBO_COUNT, popcount(forcing & builders), 1, 3)
    n = write_levels(out, n, base + CENTRE_COUNT, popcount(marks & CENTRE), 1, 4)
    if live < 8:
        out[n] = base + FEW_LIVE + live
        n += 1
    return n


def features(s, seat, out):
    """Write the indices that are on, and return how many."""
    empty = empty_cells(s)
    mover = s[s[PLAYER]]
    waiter = s[1 - s[PLAYER]]
    turn = s[PLAYER] ^ seat  # 0 while I am the mover

    n = write_cells(out, 0, MARKS, s[seat])
    n = write_cells(out, n, MARKS + CELLS, s[1 - seat])
    out[n] = TURN + turn
    out[n + 1] = FILL + popcount(empty) // 3
    n += 2

    if win_cells(mover, empty) != 0:
        return write_verdict(out, n, turn, 1)

    # Play out the forced blocks. Each takes away the only win cell of the next mover.
    forced = 0
    threats = win_cells(waiter, empty)
    while threats != 0:
        if (threats & (threats - 1)) != 0:
            return write_verdict(out, n, 1 - turn, 1 + (forced + 1) // 2)
        blocker = mover | threats
        empty ^= threats
        mover = waiter
        waiter = blocker
        turn = 1 - turn
        forced += 1
        threats = win_cells(waiter, empty)
    spent = forced // 2

    mover_live = count_live(mover | empty)
    waiter_live = count_live(waiter | empty)
    if mover_live + waiter_live == 0:
        out[n] = VERDICT + 2
        return n + 1

    # Can the mover force a win?
    mover_forcing = forcing_cells(mover, empty)
    if mover_forcing != 0:
        if fork_cells(mover, empty) != 0:
            return write_verdict(out, n, turn, spent + 2)
        length = chain_length(mover, waiter, empty, mover_forcing, MOVER_NODES)
        if length != 0:
            return write_verdict(out, n, turn, spent + length + 1)
    mover_doubles = double_cells(mover, empty)
    if has_quiet_win(mover, waiter, empty, mover_doubles & ~mover_forcing):
        return write_verdict(out, n, turn, spent + 3)

    # What does the waiter threaten? Nothing (0), a chain (1) or a fork (2).
    waiter_forcing = forcing_cells(waiter, empty)
    threat = 0
    danger = 0
    if waiter_forcing != 0:
        forks = fork_cells(waiter, empty)
        if forks != 0:
            defences = count_defences(waiter, empty, forks, 3)
            if defences == 0 and mover_forcing == 0:
                return write_verdict(out, n, 1 - turn, (forced + 1) // 2 + 2)
            threat = 2
            danger = 2 + defences
        elif chain_length(waiter, mover, empty, waiter_forcing, WAITER_NODES) != 0:
            threat = 1
            danger = 1

    mover_builders = builder_cells(mover, empty)
    waiter_builders = builder_cells(waiter, empty)
    waiter_doubles = double_cells(waiter, empty)
    mover_kind = attack_kind(mover_forcing, mover_builders, mover_doubles)
    waiter_kind = attack_kind(waiter_forcing, waiter_builders, waiter_doubles)
    out[n] = TEMPO + 3 * turn + min(forced, 2)
    out[n + 1] = DANGER + 6 * turn + danger
    out[n + 2] = INITIATIVE + ((3 * turn + threat) * 6 + mover_kind) * 6 + waiter_kind
    n += 3

    lead = weight(mover, empty) - weight(waiter, empty)
    n = write_levels(out, n, LEAD + 12 * turn, lead, 3, 6)
    n = write_levels(out, n, LEAD + 12 * turn + 6, -lead, 3, 6)

    # The blocks are: mine as mover, mine as waiter, theirs as mover, theirs as waiter.
    base = ROLES + 2 * turn * ROLE_SIZE
    n = write_role(
        out, n, base, mover, empty, mover_forcing, mover_builders, mover_doubles, mover_live
    )
    base = ROLES + (3 - 2 * turn) * ROLE_SIZE
    return write_role(
        out, n, base, waiter, empty, waiter_forcing, waiter_builders, waiter_doubles, waiter_live
    )
