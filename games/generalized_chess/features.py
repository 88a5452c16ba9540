"""Features for generalized chess, seen from `seat` (the board is turned for player 1).

Groups:
    TURN       whether seat or the opponent is to move
    PIECES     owner, kind and square of every piece
    VERDICT    a proven result: the general falls now, the mover is mated, or mates in one.
               A proven position has only these first three groups.
    COVER      the squares that each side attacks or defends
    GENERALS   the offset between the two generals, by turn
    HUNTERS    the offset of each infantry and live cavalry from the enemy general
    GUARDS     the offset of each infantry from its own general
    MATERIAL   the exact numbers of infantry and live cavalry of both sides, by turn
    LEAD       the material lead, as thresholds
    OUTLOOK    the same after the mover's best exchange
    CLOCK      thresholds on the plies played
    URGENCY    the stage of the game together with the lead
    TACTICS    a block for each side, by whether it is to move: the safety of each piece, check,
               the general's flights and room, mobility, checks, forks, threats, mates, captures
"""

import numpy as np
from bits import ctz, popcount
from kernel import CAVALRY, GENERAL, INFANTRY, KINDS, MAX_PLIES, PLIES, REACH, TO_MOVE

CELLS = 25
OFFSETS = 81
MAX_LEAD = 6
CLOCK_STEPS = 10

# Within one side's block of TACTICS.
T_STATUS = 0  # kind (2) x attacker (3) x defended (2) x has a safe move (2)
T_CHECKED = T_STATUS + 24
T_FLIGHTS = T_CHECKED + 2
T_ROOM = T_FLIGHTS + 14
T_FEW_MOVES = T_ROOM + 4
T_SAFE = T_FEW_MOVES + 4
T_SPARE = T_SAFE + 6
T_TRADES = T_SPARE + 4
T_CHECKS = T_TRADES + 2
T_FORKS = T_CHECKS + 2
T_THREATS = T_FORKS + 1
T_MATES = T_THREATS + 2
T_GAIN = T_MATES + 2
BLOCK = T_GAIN + 3

TURN = 0
PIECES = TURN + 2
VERDICT = PIECES + 6 * CELLS
COVER = VERDICT + 8
GENERALS = COVER + 2 * CELLS
HUNTERS = GENERALS + 2 * OFFSETS
GUARDS = HUNTERS + 4 * OFFSETS
MATERIAL = GUARDS + 2 * OFFSETS
LEAD = MATERIAL + 2 * 81
OUTLOOK = LEAD + 2 * MAX_LEAD
CLOCK = OUTLOOK + 2 * MAX_LEAD
URGENCY = CLOCK + CLOCK_STEPS
TACTICS = URGENCY + 5 * 5

FEATURES = TACTICS + 4 * BLOCK
MAX_ACTIVE = 192

INFANTRY_VALUE = 3
CAVALRY_VALUE = 1
GENERAL_VALUE = 30

# write_tactics packs these with the count of indices, which takes the low byte.
COUNT_MASK = 255
GAIN_SHIFT = 8
GAIN_MASK = 63
CAN_MATE = 1 << 16
IS_MATED = 1 << 17

CLOCK_MARKS = np.array([20, 40, 60, 72, 82, 88, 92, 95, 97, 99], dtype=np.int64)
STAGE = np.array(
    [sum(1 for mark in (40, 70, 85, 93) if ply >= mark) for ply in range(MAX_PLIES + 1)],
    dtype=np.int64,
)
OFFSET = np.array(
    [
        [(a // 5 - b // 5 + 4) * 9 + (a % 5 - b % 5 + 4) for b in range(CELLS)]
        for a in range(CELLS)
    ],
    dtype=np.int64,
)
# By player: the squares from which cavalry can still move.
LIVE = np.array(
    [
        sum(1 << cell for cell in range(CELLS) if REACH[KINDS * side + CAVALRY, cell] != 0)
        for side in range(2)
    ],
    dtype=np.int64,
)


def view(seat, square):
    """The square as seat sees it."""
    return square + seat * (CELLS - 1 - 2 * square)


def pair_reach(s, slot):
    """The squares attacked by the (at most two) pieces of a slot."""
    pieces = s[slot]
    return REACH[slot, ctz(pieces)] | REACH[slot, ctz(pieces & (pieces - 1))]


def troop_cover(s, side):
    """The squares attacked by a side's infantry and cavalry."""
    return pair_reach(s, KINDS * side + INFANTRY) | pair_reach(s, KINDS * side + CAVALRY)


def full_cover(s, side):
    """The squares attacked by any piece of a side."""
    slot = KINDS * side + GENERAL
    return troop_cover(s, side) | REACH[slot, ctz(s[slot])]


def attackers(s, side, square):
    """The side's pieces that attack a square. A jump reversed is the other side's jump."""
    own = KINDS * side
    foe = KINDS - own
    return (
        (REACH[foe + GENERAL, square] & s[own + GENERAL])
        | (REACH[foe + INFANTRY, square] & s[own + INFANTRY])
        | (REACH[foe + CAVALRY, square] & s[own + CAVALRY])
    )


def cheapest(s, side, pieces):
    """The bit of the least valuable of some pieces of a side."""
    pick = pieces & s[KINDS * side + CAVALRY]
    if pick == 0:
        pick = pieces & s[KINDS * side + INFANTRY]
    if pick == 0:
        pick = pieces
    return pick & -pick


def worth(s, side, bit):
    """The value of the side's piece on a bit."""
    if (bit & s[KINDS * side + INFANTRY]) != 0:
        return INFANTRY_VALUE
    if (bit & s[KINDS * side + CAVALRY]) != 0:
        return CAVALRY_VALUE
    return GENERAL_VALUE


def exchange(s, side, square):
    """What a side gains by the best run of captures on an enemy's square; at least 0."""
    other = 1 - side
    ours = attackers(s, side, square)
    theirs = attackers(s, other, square)
    victim = worth(s, other, 1 << square)
    balance = 0
    low = 0
    high = GENERAL_VALUE
    while ours != 0:
        bit = cheapest(s, side, ours)
        ours ^= bit
        balance += victim
        victim = worth(s, side, bit)
        high = min(high, balance)
        if theirs == 0 or high <= low:
            return max(low, high)
        bit = cheapest(s, other, theirs)
        theirs ^= bit
        balance -= victim
        victim = worth(s, other, bit)
        low = max(low, balance)
        if low >= high:
            return high
    return low


def write_steps(out, n, base, value, top):
    """Thresholds: at least 1, at least 2, ... at least top."""
    for step in range(min(value, top)):
        out[n] = base + step
        n += 1
    return n


def write_lead(out, n, base, lead):
    if lead >= 0:
        return write_steps(out, n, base, lead, MAX_LEAD)
    return write_steps(out, n, base + MAX_LEAD, -lead, MAX_LEAD)


def write_squares(out, n, base, seat, mask):
    while mask != 0:
        out[n] = base + view(seat, ctz(mask))
        n += 1
        mask &= mask - 1
    return n


def write_offsets(out, n, base, seat, mask, anchor):
    centre = view(seat, anchor)
    while mask != 0:
        out[n] = base + OFFSET[view(seat, ctz(mask)), centre]
        n += 1
        mask &= mask - 1
    return n


def write_verdict(out, n, seat, winner, reason):
    base = VERDICT + 4 * (winner ^ seat)
    out[n] = base
    out[n + 1] = base + reason
    return n + 2


def write_tactics(s, side, base, out, n):
    """Scan the side's moves as if it were to move. Returns the count packed with a summary."""
    other = 1 - side
    own = KINDS * side
    foe = KINDS * other
    general = s[own + GENERAL]
    foe_general = s[foe + GENERAL]
    ours = general | s[own + INFANTRY] | s[own + CAVALRY]
    foe_troops = s[foe + INFANTRY] | s[foe + CAVALRY]
    home = ctz(general)
    foe_steps = REACH[foe + GENERAL, ctz(foe_general)]
    foe_troop_cover = troop_cover(s, other)
    foe_cover = foe_troop_cover | foe_steps
    loose = foe_troops & ~foe_cover

    # The squares that we cover at least once, and at least twice.
    once = REACH[own + GENERAL, home]
    twice = 0
    for kind in range(1, KINDS):
        pieces = s[own + kind]
        first = REACH[own + kind, ctz(pieces)]
        second = REACH[own + kind, ctz(pieces & (pieces - 1))]
        twice |= (once & (first | second)) | (first & second)
        once |= first | second

    # Nothing blocks a jump, so in check a troop can only help by taking a lone checker.
    checkers = attackers(s, other, home)
    checked = 0
    troop_targets = ~(ours | foe_general)
    if checkers != 0:
        checked = 1
        troop_targets = 0
        if (checkers & (checkers - 1)) == 0:
            troop_targets = checkers
    flights = REACH[own + GENERAL, home] & ~(ours | foe_cover | foe_general)

    playable = 0
    safe = 0
    spare = 0
    trades = 0
    checks = 0
    forks = 0
    threats = 0
    mates = 0
    gain = 0
    for kind in range(KINDS):
        slot = own + kind
        pieces = s[slot]
        while pieces != 0:
            origin = ctz(pieces)
            pieces &= pieces - 1
            reach = REACH[slot, origin]
            rest = twice | (once & ~reach)  # what the other pieces cover
            danger = foe_troop_cover | (foe_steps & ~rest)
            targets = flights
            if kind != GENERAL:
                targets = reach & troop_targets
                spare += popcount(targets & ~danger)
                trades += popcount(targets & foe_troop_cover & rest)
                attacked = 0
                if ((foe_troop_cover >> origin) & 1) != 0:
                    attacked = 2
                elif ((foe_steps >> origin) & 1) != 0:
                    attacked = 1
                status = ((kind - 1) * 3 + attacked) * 4 + 2 * ((once >> origin) & 1)
                if (reach & ~(ours | danger)) != 0:
                    status += 1
                out[n] = base + T_STATUS + status
                n += 1
            playable += popcount(targets)
            safe += popcount(targets & ~danger)

            while targets != 0:
                target = ctz(targets)
                targets &= targets - 1
                bit = 1 << target
                if (bit & foe_troops) != 0:
                    gain = max(gain, exchange(s, side, target))
                if (bit & danger) != 0:
                    continue
                after = REACH[slot, target]
                prey = after & loose
                if kind == CAVALRY:
                    prey |= after & s[foe + INFANTRY]
                if (after & foe_general) != 0:
                    checks += 1
                    if prey != 0:
                        forks += 1
                    if (foe_steps & ~((foe_troops & ~bit) | rest | after)) == 0:
                        mates += 1
                elif prey != 0:
                    threats += 1
                    if (prey & (prey - 1)) != 0:
                        forks += 1

    # Where the general can get to in two safe steps.
    room = flights
    steps = flights
    while steps != 0:
        room |= REACH[own + GENERAL, ctz(steps)]
        steps &= steps - 1
    room &= ~(ours | foe_cover | foe_general)

    n = write_steps(out, n, base + T_CHECKED, popcount(checkers), 2)
    out[n] = base + T_FLIGHTS + 7 * checked + popcount(flights)
    out[n + 1] = base + T_SPARE + min(spare, 3)
    n += 2
    if playable < 4:
        out[n] = base + T_FEW_MOVES + playable
        n += 1
    n = write_steps(out, n, base + T_ROOM, (popcount(room) + 1) // 3, 4)
    n = write_steps(out, n, base + T_SAFE, (safe + 1) >> 1, 6)
    n = write_steps(out, n, base + T_TRADES, trades, 2)
    n = write_steps(out, n, base + T_CHECKS, checks, 2)
    n = write_steps(out, n, base + T_FORKS, forks, 1)
    n = write_steps(out, n, base + T_THREATS, threats, 2)
    n = write_steps(out, n, base + T_MATES, mates, 2)
    n = write_steps(out, n, base + T_GAIN, gain, 3)

    result = n | (gain << GAIN_SHIFT)
    if mates != 0:
        result |= CAN_MATE
    if playable == 0 and (checked != 0 or (once & ~ours) != 0):  # a forced pass is no loss
        result |= IS_MATED
    return result


def features(s, seat, out):
    mover = s[TO_MOVE]
    waiter = 1 - mover
    turn = mover ^ seat  # 0 when seat is to move
    plies = s[PLIES]
    left = MAX_PLIES - plies

    out[0] = TURN + turn
    n = 1
    for who in range(2):
        for kind in range(KINDS):
            base = PIECES + (KINDS * who + kind) * CELLS
            n = write_squares(out, n, base, seat, s[KINDS * (seat ^ who) + kind])
    plain = n

    if (full_cover(s, mover) & s[KINDS * waiter + GENERAL]) != 0:
        return write_verdict(out, plain, seat, mover, 1)
    summary = write_tactics(s, mover, TACTICS + 2 * turn * BLOCK, out, n)
    if (summary & IS_MATED) != 0 and left >= 2:
        return write_verdict(out, plain, seat, waiter, 2)
    if (summary & CAN_MATE) != 0 and left >= 3:
        return write_verdict(out, plain, seat, mover, 3)
    gain = (summary >> GAIN_SHIFT) & GAIN_MASK
    n = summary & COUNT_MASK
    n = write_tactics(s, waiter, TACTICS + (3 - 2 * turn) * BLOCK, out, n) & COUNT_MASK

    material = 0
    lead = 0
    for who in range(2):
        side = seat ^ who
        own = KINDS * side
        home = ctz(s[own + GENERAL])
        foe_home = ctz(s[KINDS - own + GENERAL])
        infantry = s[own + INFANTRY]
        cavalry = s[own + CAVALRY] & LIVE[side]
        n = write_squares(out, n, COVER + who * CELLS, seat, full_cover(s, side))
        n = write_offsets(out, n, HUNTERS + 2 * who * OFFSETS, seat, infantry, foe_home)
        n = write_offsets(out, n, HUNTERS + (2 * who + 1) * OFFSETS, seat, cavalry, foe_home)
        n = write_offsets(out, n, GUARDS + who * OFFSETS, seat, infantry, home)
        foot = popcount(infantry)
        horse = popcount(cavalry)
        material = 9 * material + 3 * foot + horse
        lead += (1 - 2 * who) * (INFANTRY_VALUE * foot + CAVALRY_VALUE * horse)

    my_home = ctz(s[KINDS * seat + GENERAL])
    their_general = s[KINDS * (1 - seat) + GENERAL]
    n = write_offsets(out, n, GENERALS + turn * OFFSETS, seat, their_general, my_home)
    out[n] = MATERIAL + 81 * turn + material
    n += 1

    outlook = lead + (1 - 2 * turn) * gain
    n = write_lead(out, n, LEAD, lead)
    n = write_lead(out, n, OUTLOOK, outlook)

    for step in range(CLOCK_STEPS):
        if plies < CLOCK_MARKS[step]:
            break
        out[n] = CLOCK + step
        n += 1
    standing = 2
    if outlook >= INFANTRY_VALUE:
        standing = 4
    elif outlook > 0:
        standing = 3
    elif outlook <= -INFANTRY_VALUE:
        standing = 0
    elif outlook < 0:
        standing = 1
    out[n] = URGENCY + 5 * STAGE[plies] + standing
    return n + 1
