"""Connect four features, seen from one seat.

A `side` is 0 for the seat and 1 for its opponent, and `turn` is the side to move. The opener is
the player who moved first: zugzwang gives the opener the odd rows (1, 3 and 5 from the bottom)
and the follower the even ones. A `role` is a side together with whether it opened. A threat is
an empty cell that would complete a four.

Groups:
    CONTEXT:   who is to move, and whether the seat opened.
    DISC:      each disc, by side.
    VERDICT:   a result proved by immediate wins, forced moves or a run of forcing moves.
               When the game is decided within two plies, the groups below are left out.
    PHASE:     thresholds on the number of discs.
    LANDING:   each landing cell, with whose threats lie right above it.
    THREAT:    each live threat, by role.
    PAIR:      each unblocked window of four that holds at least two discs, by side.
    BUILD:     by role, how many odd and even cells would make a new threat.
    STACKED:   by side, two threats one above the other.
    SAFE:      by side and turn, how many moves do not lose at once.
    READY:     by side and turn, how many safe moves make a three.
    PRESSURE:  whether the waiting side has a win to block, a fork or forcing moves.
    LEAD:      the seat's lead in open windows, pairs, threats and central discs.
    BALANCE:   both sides' odd and even threats jointly: all live ones, and the lowest ones.
    TEMPO:     the parity of the neutral moves left, and who has moves in reserve.
    NEUTRAL:   how many neutral moves are left.
    FOLLOW_UP: what the follower gets by always answering in the same column.
    ODD_PLAN:  whether the opener can carry an odd threat home in the same way.
"""

from bits import ctz, popcount
from kernel import BOTTOM_ROW, DISCS, FULL_GRID, PLAYER, STRIDE, fours, has_line

CELLS = 49  # bit positions, with the guard bits
ODD_ROWS = BOTTOM_ROW * 0b010101
EVEN_ROWS = BOTTOM_ROW * 0b101010
FROM_THIRD_ROW = BOTTOM_ROW * 0b111100
FROM_FIFTH_ROW = BOTTOM_ROW * 0b110000
ONE_COLUMN = 0b111111
CENTRE = ONE_COLUMN << (3 * STRIDE)

# Verdicts, for the player to move.
UNKNOWN = 0
WINS_NOW = 1
LOSES_NEXT = 2
WINS_LATER = 3
LOSES_LATER = 4
DRAWN = 5

FORK = -1  # from forcing_moves: some move makes a threat that cannot be met
RUN_LENGTH = 3  # the most forcing moves followed before a fork
LEAD_LEVELS = 5
LEAD_SIZE = 2 * LEAD_LEVELS

CONTEXT = 0
DISC = CONTEXT + 4
VERDICT = DISC + 2 * CELLS
PHASE = VERDICT + 2 * 6
LANDING = PHASE + 6
THREAT = LANDING + 4 * CELLS
PAIR = THREAT + 4 * CELLS
BUILD = PAIR + 2 * 4 * CELLS
STACKED = BUILD + 4 * 2 * 4
SAFE = STACKED + 2 * 2
READY = SAFE + 4 * 8
PRESSURE = READY + 4 * 4
LEAD = PRESSURE + 2 * 5
BALANCE = LEAD + 4 * LEAD_SIZE
TEMPO = BALANCE + 2 * 2 * 81
NEUTRAL = TEMPO + 2 * 2 * 4
FOLLOW_UP = NEUTRAL + 2 * 13
ODD_PLAN = FOLLOW_UP + 4 * 6
FEATURES = ODD_PLAN + 4 * 2

MAX_ACTIVE = 280  # 42 discs, 69 windows, 84 threats and fewer than 80 others


def landing_of(occupied):
    """The lowest empty cell of each column that is not full."""
    return (occupied + BOTTOM_ROW) & FULL_GRID


def above(cells):
    """All cells higher up in the same column than one of these."""
    cells = (cells << 1) & FULL_GRID
    cells |= (cells << 1) & FULL_GRID
    cells |= (cells << 2) & FROM_THIRD_ROW
    return cells | ((cells << 4) & FROM_FIFTH_ROW)


def completions(discs, step):
    """The positions that complete a four in one direction, not yet masked to the grid."""
    before = discs << step
    after = discs >> step
    two_before = before & (discs << (2 * step))
    two_after = after & (discs >> (2 * step))
    return ((two_before & (after | (discs << (3 * step))))
            | (two_after & (before | (discs >> (3 * step)))))


def threats_of(discs, empty):
    """The empty cells that would give these discs a four."""
    cells = (discs << 1) & (discs << 2) & (discs << 3)
    cells |= completions(discs, STRIDE)
    cells |= completions(discs, STRIDE - 1)
    cells |= completions(discs, STRIDE + 1)
    return cells & empty


def safe_moves(landing, enemy_threats):
    """The landing cells after which the enemy cannot win at once."""
    forced = landing & enemy_threats
    if forced == 0:
        return landing & ~(enemy_threats >> 1)
    if (forced & (forced - 1)) != 0:
        return 0
    return forced & ~(enemy_threats >> 1)


def wins_after(own, other, move):
    """The cells where `own` threatens to win at once after this move."""
    occupied = own | other | move
    return threats_of(own | move, landing_of(occupied))


def forcing_moves(own, other):
    """The safe moves that force a block, or FORK. `own` must have no immediate win."""
    occupied = own | other
    empty = FULL_GRID ^ occupied
    moves = safe_moves(landing_of(occupied), threats_of(other, empty))
    forcing = 0
    while moves != 0:
        move = moves & -moves
        moves ^= move
        threats = threats_of(own | move, empty ^ move)
        urgent = threats & landing_of(occupied | move)
        if urgent != 0:
            if (urgent & (urgent - 1)) != 0 or ((urgent << 1) & threats) != 0:
                return FORK
            forcing |= move
    return forcing


def run_wins(own, other, move):
    """Whether this forcing move, and then the leftmost one each time, leads to a fork."""
    for _ in range(RUN_LENGTH):
        other |= wins_after(own, other, move)
        own |= move
        forcing = forcing_moves(own, other)
        if forcing == FORK:
            return True
        if forcing == 0:
            return False
        move = forcing & -forcing
    return False


def wins_by_force(own, other):
    """Whether a fork or a run of forcing moves is found for `own`, who is to move."""
    forcing = forcing_moves(own, other)
    if forcing == FORK:
        return True
    while forcing != 0:
        move = forcing & -forcing
        forcing ^= move
        if run_wins(own, other, move):
            return True
    return False


def verdict_of(own, other):
    """What can be proved cheaply for `own`, who is to move."""
    if threats_of(own, landing_of(own | other)) != 0:
        return WINS_NOW
    plies = 0
    moves = 0
    # Play on while there is only one safe move; it never leaves an immediate win.
    while (moves & (moves - 1)) == 0:
        if moves != 0:
            moved = own | moves
            own = other
            other = moved
            plies += 1
        occupied = own | other
        if occupied == FULL_GRID:
            return DRAWN
        moves = safe_moves(landing_of(occupied), threats_of(other, FULL_GRID ^ occupied))
        if moves == 0:
            if plies == 0:
                return LOSES_NEXT
            return WINS_LATER if (plies & 1) == 1 else LOSES_LATER
    if wins_by_force(own, other):
        return LOSES_LATER if (plies & 1) == 1 else WINS_LATER
    return UNKNOWN


def add_cells(out, n, base, cells):
    """Write one index for each cell of a mask."""
    while cells != 0:
        out[n] = base + ctz(cells)
        n += 1
        cells &= cells - 1
    return n


def add_levels(out, n, base, count):
    """Write the first `count` thresholds of a group."""
    for level in range(count):
        out[n] = base + level
        n += 1
    return n


def add_lead(out, n, base, lead, step):
    """Write the thresholds that a signed difference passes."""
    if lead < 0:
        return add_levels(out, n, base + LEAD_LEVELS, min((-lead) // step, LEAD_LEVELS))
    return add_levels(out, n, base, min(lead // step, LEAD_LEVELS))


def open_windows(free):
    """How many rows and diagonals of four lie wholly within these cells."""
    return (popcount(fours(free, STRIDE)) + popcount(fours(free, STRIDE - 1))
            + popcount(fours(free, STRIDE + 1)))


def add_side(out, n, side, player, turn, own, usable, threats, safe):
    """Write one side's PAIR, BUILD, STACKED, SAFE and READY groups."""
    builders = 0
    for direction in range(4):
        step = 1 if direction == 0 else STRIDE - 2 + direction
        a = own
        b = own >> step
        c = own >> (2 * step)
        d = own >> (3 * step)
        pairs = fours(own | usable, step) & ((a & b) | (c & d) | ((a | b) & (c | d)))
        n = add_cells(out, n, PAIR + (4 * side + direction) * CELLS, pairs)
        if direction != 0:
            builders |= pairs | (pairs << step) | (pairs << (2 * step)) | (pairs << (3 * step))
    builders &= usable & ~threats
    base = BUILD + (2 * side + player) * 8
    n = add_levels(out, n, base, min((popcount(builders & ODD_ROWS) + 1) // 2, 4))
    n = add_levels(out, n, base + 4, min((popcount(builders & EVEN_ROWS) + 1) // 2, 4))
    who = 2 * side + turn
    if (threats & (threats >> 1)) != 0:
        out[n] = STACKED + who
        n += 1
    out[n] = SAFE + who * 8 + popcount(safe)
    out[n + 1] = READY + who * 4 + min(popcount(safe & builders), 3)
    return n + 2


def count_pairs(own, usable):
    """How many open rows and diagonals of four hold at least two of these discs."""
    count = 0
    for step in range(STRIDE - 1, STRIDE + 2):
        b = own >> step
        c = own >> (2 * step)
        d = own >> (3 * step)
        count += popcount(fours(own | usable, step) & ((own & b) | (c & d) | ((own | b) & (c | d))))
    return count


def pressure_of(waiter, mover, urgent):
    """0 to 2: the waiter's forcing moves; 3: it threatens a fork; 4: it threatens to win."""
    if urgent != 0:
        return 4
    forcing = forcing_moves(waiter, mover)
    if forcing == FORK:
        return 3
    return min(popcount(forcing), 2)


def parity_code(threats):
    """0 to 8: the columns with an odd threat and those with an even one, each up to two."""
    odd = threats & ODD_ROWS
    even = threats & EVEN_ROWS
    return 3 * min(popcount(odd & ~above(odd)), 2) + min(popcount(even & ~above(even)), 2)


def follow_up_code(opener, follower, empty, landing, follower_threats):
    """0 to 5: the opener's fours (up to two) and the follower's if it claims the even rows."""
    claimed = empty & EVEN_ROWS & ~landing
    reach = opener | (empty & ~claimed & ~above(follower_threats & claimed))
    follower_wins = 1 if has_line(follower | claimed) else 0
    return 2 * min(open_windows(reach), 2) + follower_wins


def odd_plan_wins(follower, empty, landing, odd_threats):
    """Whether the follower gets no four while the opener follows up towards an odd threat."""
    while odd_threats != 0:
        threat = odd_threats & -odd_threats
        odd_threats ^= threat
        column = ONE_COLUMN << (STRIDE * (ctz(threat) // STRIDE))
        reach = (ODD_ROWS & ~column) | (EVEN_ROWS & column & (threat - 1))
        if not has_line(follower | landing | (reach & empty)):
            return True
    return False


def add_plans(out, n, context, opener, follower, opener_threats, follower_threats):
    """Write the FOLLOW_UP and ODD_PLAN groups."""
    empty = FULL_GRID ^ (opener | follower)
    landing = landing_of(opener | follower)
    code = follow_up_code(opener, follower, empty, landing, follower_threats)
    out[n] = FOLLOW_UP + context * 6 + code
    n += 1
    odd_threats = opener_threats & ODD_ROWS & ~landing
    if odd_threats != 0:
        wins = 1 if odd_plan_wins(follower, empty, landing, odd_threats) else 0
        out[n] = ODD_PLAN + context * 2 + wins
        n += 1
    return n


def add_tempo(out, n, turn, empty, my_threats, their_threats):
    """Write the TEMPO and NEUTRAL groups: who runs out of harmless moves first."""
    my_stops = (their_threats >> 1) & empty
    their_stops = (my_threats >> 1) & empty
    my_room = empty & ~(my_stops | above(my_stops))
    their_room = empty & ~(their_stops | above(their_stops))
    neutral = popcount(my_room & their_room)
    reserves = 0
    if (my_room & ~their_room) != 0:
        reserves += 1
    if (their_room & ~my_room) != 0:
        reserves += 2
    out[n] = TEMPO + (2 * turn + (neutral & 1)) * 4 + reserves
    out[n + 1] = NEUTRAL + turn * 13 + min(neutral, 12)
    return n + 2


def features(s, seat, out):
    """Write the indices that are on to out, and return how many."""
    mine = s[DISCS + seat]
    theirs = s[DISCS + 1 - seat]
    turn = 0 if s[PLAYER] == seat else 1
    mover = mine if turn == 0 else theirs
    waiter = theirs if turn == 0 else mine
    context = 2 * seat + turn

    out[0] = CONTEXT + context
    n = add_cells(out, 1, DISC, mine)
    n = add_cells(out, n, DISC + CELLS, theirs)
    verdict = verdict_of(mover, waiter)
    out[n] = VERDICT + turn * 6 + verdict
    n += 1
    if verdict == WINS_NOW or verdict == LOSES_NEXT:
        return n

    occupied = mine | theirs
    empty = FULL_GRID ^ occupied
    landing = landing_of(occupied)
    my_threats = threats_of(mine, empty)
    their_threats = threats_of(theirs, empty)
    n = add_levels(out, n, PHASE, min(popcount(occupied) // 6, 6))

    under_mine = my_threats >> 1
    under_theirs = their_threats >> 1
    n = add_cells(out, n, LANDING, landing & ~under_mine & ~under_theirs)
    n = add_cells(out, n, LANDING + CELLS, landing & under_mine & ~under_theirs)
    n = add_cells(out, n, LANDING + 2 * CELLS, landing & ~under_mine & under_theirs)
    n = add_cells(out, n, LANDING + 3 * CELLS, landing & under_mine & under_theirs)

    # A cell is of little use above a shared threat, or right above an enemy threat.
    reachable = empty & ~above(my_threats & their_threats)
    my_usable = reachable & ~((their_threats & ~landing) << 1)
    their_usable = reachable & ~((my_threats & ~landing) << 1)
    my_live = my_threats & my_usable
    their_live = their_threats & their_usable
    n = add_cells(out, n, THREAT + seat * CELLS, my_live)
    n = add_cells(out, n, THREAT + (3 - seat) * CELLS, their_live)
    my_safe = safe_moves(landing, their_threats)
    their_safe = safe_moves(landing, my_threats)
    n = add_side(out, n, 0, seat, turn, mine, my_usable, my_live, my_safe)
    n = add_side(out, n, 1, 1 - seat, turn, theirs, their_usable, their_live, their_safe)

    urgent = (my_threats | their_threats) & landing  # only the waiter's, at this point
    out[n] = PRESSURE + turn * 5 + pressure_of(waiter, mover, urgent)
    n += 1

    # A threat that must be blocked now does not count for the ending.
    my_lasting = my_live & ~landing
    their_lasting = their_live & ~landing
    lead = open_windows(mine | my_usable) - open_windows(theirs | their_usable)
    n = add_lead(out, n, LEAD, lead, 2)
    lead = count_pairs(mine, my_usable) - count_pairs(theirs, their_usable)
    n = add_lead(out, n, LEAD + LEAD_SIZE, lead, 1)
    lead = popcount(my_lasting) - popcount(their_lasting)
    n = add_lead(out, n, LEAD + 2 * LEAD_SIZE, lead, 1)
    lead = popcount(mine & CENTRE) - popcount(theirs & CENTRE)
    n = add_lead(out, n, LEAD + 3 * LEAD_SIZE, lead, 1)

    out[n] = BALANCE + seat * 81 + 9 * parity_code(my_lasting) + parity_code(their_lasting)
    my_lowest = parity_code(my_lasting & ~above(their_lasting))
    their_lowest = parity_code(their_lasting & ~above(my_lasting))
    out[n + 1] = BALANCE + (2 + seat) * 81 + 9 * my_lowest + their_lowest
    n = add_tempo(out, n + 2, turn, empty, my_threats, their_threats)

    if seat == 0:
        return add_plans(out, n, context, mine, theirs, my_threats, their_threats)
    return add_plans(out, n, context, theirs, mine, their_threats, my_threats)
