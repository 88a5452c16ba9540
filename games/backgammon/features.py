"""Backgammon features, seen from one seat. Each side is described in its own point numbers.

A "ladder" is a run of thresholds: one index for each that the number passes.

General       the phase of the turn, contact or pure race, the nearness of the turn limit
Race          the pip lead after the dice in hand, in tenths of a standard deviation; the raw
              lead; and, without contact, the rolls that both sides need to bear off
Per side      (mine, then theirs) checkers on each place, checkers off, pips, spare pips
  contact     home board, prime, anchor, rearmost checker, how well it is blocked, how well a
              hit checker would be contained, the points to clear next, rolls that hit
  no contact  wastage, crossovers, checkers outside the home
Per role      (side and its part in the turn) shots against home strength, the damage they do,
              blots to aim at, checkers on the bar against closed points
Dice in hand  (mine or theirs) the dice, and where they can hit, cover, make a point or lift a
              blot, and the best change in the number of blots that one die can bring
"""

import numpy as np
from bits import ctz, popcount
from kernel import (
    BAR,
    BAR_BIT,
    DICE_LEFT,
    EIGHTS,
    FOURS,
    HALF,
    HIGH,
    LOW,
    MAX_TURNS,
    MOVER,
    MOVES,
    ONES,
    OWN_PLACES,
    OWN_POINTS,
    PASS_BIT,
    ROLLS,
    TWOS,
    WALLS,
    _sources,
)

# ---------------------------------------------------------------- Layout

# Within a side's block.
PLACES = 0  # 25 places x (lone, 2 or more, 3 or more, 4 or more, each further checker)
BORNE_OFF = PLACES + 125  # ladder
PIPS = BORNE_OFF + 15
SPARE_PIPS = PIPS + 20
HOME_PATTERN = SPARE_PIPS + 12
HOME_POINTS = HOME_PATTERN + 64  # ladder
PRIME = HOME_POINTS + 6  # ladder, from two points in a row
ANCHOR = PRIME + 5
REAR = ANCHOR + 8
TRAPPED = REAR + 26  # longest wall ahead of the rearmost checker x checkers still back
BLOCKED = TRAPPED + 35  # ladder
CONTAINED = BLOCKED + 7
CLEARING = CONTAINED + 13  # the counts on the two highest points
SHOTS = CLEARING + 49  # two ladders: for the side that rolls next, and for the other
WASTAGE = SHOTS + 16  # ladder
CROSSOVERS = WASTAGE + 12
OUTSIDE = CROSSOVERS + 20  # ladder
SIDE_SIZE = OUTSIDE + 8

# Within a role's block.
THREAT = 0  # shots x own home points
DAMAGE = THREAT + 35
TARGETS = DAMAGE + 16
ENTRY = TARGETS + 5  # checkers on the bar x closed points
ROLE_SIZE = ENTRY + 21

# Within a block for the dice in hand.
DICE = 0
STUCK = DICE + 60
ANY_HIT = STUCK + 1
HIT_AT = ANY_HIT + 1
COVER_AT = HIT_AT + 25
MAKE_AT = COVER_AT + 25
LIFT_AT = MAKE_AT + 25
TIDY = LIFT_AT + 25  # best change in blots x blots now exposed
HAND_SIZE = TIDY + 20

# Within a block for the lead; there is one for each of (race, contact) x (ahead, behind).
LEAD_LADDER = 0
LEAD_FINE = LEAD_LADDER + 10
LEAD_RAW = LEAD_FINE + 30
LEAD_SIZE = LEAD_RAW + 16

OPENING = 0
PHASE = OPENING + 1  # whose turn x dice left
NO_CONTACT = PHASE + 10  # who rolls next
LATE = NO_CONTACT + 2  # ladder
ROLLS_NEEDED = LATE + 4  # who rolls next x my rolls x their rolls
LEADS = ROLLS_NEEDED + 162
SIDES = LEADS + 4 * LEAD_SIZE
ROLES = SIDES + 2 * SIDE_SIZE
HANDS = ROLES + 8 * ROLE_SIZE

FEATURES = HANDS + 2 * HAND_SIZE
MAX_ACTIVE = 224

# A side's part in the turn. In the first two, the next roll is this side's.
ABOUT_TO_ROLL = 0
WATCHING = 1
PLAYING = 2
JUST_MOVED = 3

FROM_7 = OWN_PLACES & ~((1 << 7) - 1)
FROM_13 = OWN_PLACES & ~((1 << 13) - 1)
FROM_19 = OWN_PLACES & ~((1 << 19) - 1)

# ---------------------------------------------------------------- Tables

# A window holds the walls on the 12 points ahead of a checker: distance d is bit 12 - d.
WINDOWS = np.arange(4096, dtype=np.int64)
IS_OPEN = np.array([1 - ((WINDOWS >> (12 - d)) & 1) for d in range(13)], dtype=np.int64)
# How many of the 36 rolls let that checker play both numbers.
ESCAPES = np.array(
    [IS_OPEN[a + b] * (IS_OPEN[a] | IS_OPEN[b]) for a in range(1, 7) for b in range(1, 7)],
    dtype=np.int64,
).sum(axis=0)

SHOT_LEVEL = np.array(
    [sum([shots >= step for step in (1, 3, 6, 11, 14, 18, 22, 27)]) for shots in range(37)],
    dtype=np.int64,
)

# By the sum of both pip counts: tenths of a standard deviation per pip of lead, times 256.
MAX_TOTAL = 511
LEAD_SCALE = np.array(
    [int(2560 / (1.5 * (total + 6) ** 0.5)) for total in range(MAX_TOTAL + 1)], dtype=np.int64
)


# ---------------------------------------------------------------- Reading the board
# `shift` is 0 for the mover's half of the board words and HALF for the other half.


def _count(s, bit):
    """The checkers on the place at this bit of the board words."""
    low = ((s[ONES] >> bit) & 1) + 2 * ((s[TWOS] >> bit) & 1)
    return low + 4 * ((s[FOURS] >> bit) & 1) + 8 * ((s[EIGHTS] >> bit) & 1)


def _tally(s, mask):
    """The checkers on all the places of this mask."""
    low = popcount(s[ONES] & mask) + 2 * popcount(s[TWOS] & mask)
    return low + 4 * popcount(s[FOURS] & mask) + 8 * popcount(s[EIGHTS] & mask)


def _made(s, shift):
    """A side's points with two or more checkers."""
    return ((s[TWOS] | s[FOURS] | s[EIGHTS]) >> shift) & OWN_POINTS


def _blots(s, shift):
    """A side's points with a lone checker."""
    return (s[ONES] >> shift) & OWN_POINTS & ~_made(s, shift)


def _mirror(points):
    """The same points in the other side's numbers."""
    result = 0
    while points != 0:
        result |= BAR_BIT >> ctz(points)
        points &= points - 1
    return result


def _longest_run(mask):
    """The most neighbouring bits that are set, up to six."""
    length = 0
    while mask != 0 and length < 6:
        mask &= mask >> 1
        length += 1
    return length


def _window(walls, place):
    """The walls on the 12 points ahead of this place."""
    return ((walls << 12) >> place) & 4095


# ---------------------------------------------------------------- What dice can do


def _reach_same(points, free, bar, die, moves):
    """The points on which some checker can land with this many dice of one number."""
    landed = 0
    front = points
    if bar > 0:
        landed = (BAR_BIT >> die) & free
        if landed == 0:
            return 0
        front |= landed
    for _ in range(moves - bar):
        front = (front >> die) & free
        landed |= front
    return landed


def _reach_mixed(points, free, bar, high, low):
    """The points on which some checker can land with two different dice."""
    if bar == 0:
        by_high = (points >> high) & free
        by_low = (points >> low) & free
        return (by_high | by_low | (by_high >> low) | (by_low >> high)) & free
    by_high = (BAR_BIT >> high) & free
    by_low = (BAR_BIT >> low) & free
    landed = by_high | by_low
    if bar == 1:
        if by_high != 0:
            landed |= (points | by_high) >> low
        if by_low != 0:
            landed |= (points | by_low) >> high
    return landed & free


def _severity(hits):
    """0 without a hit, else 1 to 4: the quarters of the board that the best hit costs."""
    near = (1 if hits != 0 else 0) + (1 if hits >= (1 << 7) else 0)
    return near + (1 if hits >= (1 << 13) else 0) + (1 if hits >= (1 << 19) else 0)


def _shots(points, free, bar, targets):
    """How many of the 36 rolls hit, and the sum of their severities."""
    shots = 0
    damage = 0
    if targets != 0:
        for high in range(1, 7):
            severity = _severity(_reach_same(points, free, bar, high, 4) & targets)
            shots += min(severity, 1)
            damage += severity
            for low in range(1, high):
                severity = _severity(_reach_mixed(points, free, bar, high, low) & targets)
                shots += 2 * min(severity, 1)
                damage += 2 * severity
    return shots, damage


def _blot_change(sources, die, blots, pairs, made):
    """The smallest change in the number of own blots, -2 to 2, that this die can bring."""
    spares = ~(blots | pairs)
    to_blot = sources & (blots << die)
    to_safety = sources & ((made << die) | ((2 << die) - 1))
    to_open = sources & ~(to_blot | to_safety)
    if (to_blot & blots) != 0:
        return -2
    if ((to_blot & spares) | (to_safety & blots)) != 0:
        return -1
    if sources == 0 or ((to_blot & pairs) | (to_safety & spares) | (to_open & blots)) != 0:
        return 0
    if ((to_safety & pairs) | (to_open & spares)) != 0:
        return 1
    return 2


# ---------------------------------------------------------------- Writing the groups


def _ladder(out, n, base, steps):
    for step in range(steps):
        out[n] = base + step
        n += 1
    return n


def _each_point(out, n, base, points):
    while points != 0:
        out[n] = base + ctz(points)
        n += 1
        points &= points - 1
    return n


def _write_board(s, shift, out, n, base):
    """One side's checkers. Returns the new count, its pips, its checkers and its last place."""
    places = ((s[ONES] | s[TWOS] | s[FOURS] | s[EIGHTS]) >> shift) & OWN_PLACES
    pips = 0
    men = 0
    rear = 0
    spare = 0
    while places != 0:
        rear = ctz(places)
        places &= places - 1
        count = _count(s, shift + rear)
        pips += count * rear
        men += count
        if rear > 6 and rear < 18:
            spare += count * (rear - 6)
        first = base + PLACES + (rear - 1) * 5
        out[n] = first + (1 if count > 1 else 0)
        n += 1
        for level in range(2, count):
            out[n] = first + min(level, 4)
            n += 1
    n = _ladder(out, n, base + BORNE_OFF, 15 - men)
    out[n] = base + PIPS + min(pips // 12, 19)
    out[n + 1] = base + SPARE_PIPS + min((spare + 5) // 6, 11)
    return n + 2, pips, men, rear


def _write_contact(s, shift, rear, side, part, out, n):
    """One side's structure and threats while the armies still have to pass each other."""
    base = SIDES + side * SIDE_SIZE
    made = _made(s, shift)
    points = made | _blots(s, shift)
    walls = (s[WALLS] >> shift) & OWN_POINTS
    bar = _count(s, shift + BAR)

    home = (made >> 1) & 63
    strength = popcount(home)
    out[n] = base + HOME_PATTERN + home
    n = _ladder(out, n + 1, base + HOME_POINTS, strength - 1)
    n = _ladder(out, n, base + PRIME, _longest_run(made) - 1)
    anchors = made >> 18
    if anchors != 0:
        out[n] = base + ANCHOR + ctz(anchors)
        n += 1

    # How hard it is to get the rearmost checker home, and one that is hit later.
    window = _window(walls, rear)
    back = min(_tally(s, FROM_19 << shift), 4)
    fewest = 36
    for place in range(18, BAR + 1):
        fewest = min(fewest, ESCAPES[_window(walls, place)])
    out[n] = base + REAR + rear
    out[n + 1] = base + TRAPPED + _longest_run(window) * 5 + back
    out[n + 2] = base + CONTAINED + fewest // 3
    n = _ladder(out, n + 3, base + BLOCKED, (36 - ESCAPES[window]) // 5)

    if rear <= 13:
        second = rear - 1
        while second > 0 and ((points >> second) & 1) == 0:
            second -= 1
        on_second = min(_count(s, shift + second), 6) if second > 0 else 0
        out[n] = base + CLEARING + min(_count(s, shift + rear), 6) * 7 + on_second
        n += 1

    # What this side's next roll threatens.
    role = ROLES + (side * 4 + part) * ROLE_SIZE
    targets = _mirror(_blots(s, HALF - shift)) & ((1 << rear) - 1)
    shots, damage = _shots(points, OWN_POINTS & ~walls, bar, targets)
    level = SHOT_LEVEL[shots]
    if level > 0:
        n = _ladder(out, n, base + SHOTS + (0 if part < PLAYING else 8), level)
        out[n] = role + THREAT + ((level + 1) // 2) * 7 + strength
        out[n + 1] = role + DAMAGE + min(damage // 6, 15)
        n += 2
    out[n] = role + TARGETS + min(popcount(targets), 4)
    n += 1
    if bar > 0:
        out[n] = role + ENTRY + (min(bar, 3) - 1) * 7 + popcount(walls >> 19)
        n += 1
    return n


def _wastage(s, shift, rear):
    """The pips that stacks on low points and gaps will cost in the bear-off (Keith's count)."""
    waste = 2 * max(_count(s, shift + 1) - 1, 0)
    waste += max(_count(s, shift + 2) - 1, 0) + max(_count(s, shift + 3) - 3, 0)
    for point in range(4, 7):
        if point < rear and _count(s, shift + point) == 0:
            waste += 1
    return waste


def _write_running(s, shift, waste, out, n, base):
    """One side's efficiency in a pure race. Returns the new count and its crossovers."""
    outside = _tally(s, FROM_7 << shift)
    crossovers = outside + _tally(s, FROM_13 << shift) + _tally(s, FROM_19 << shift)
    out[n] = base + CROSSOVERS + min(crossovers, 19)
    n = _ladder(out, n + 1, base + OUTSIDE, min(outside, 8))
    n = _ladder(out, n, base + WASTAGE, min((waste + 1) // 2, 12))
    return n, crossovers


def _write_lead(out, n, contact, lead, total):
    """The seat's lead in pips, the next roll included."""
    base = LEADS + (2 * contact + (1 if lead < 0 else 0)) * LEAD_SIZE
    size = abs(lead)
    tenths = min((size * LEAD_SCALE[min(total, MAX_TOTAL)]) >> 8, 29)
    out[n] = base + LEAD_FINE + tenths
    out[n + 1] = base + LEAD_RAW + min(size // (2 + 4 * contact), 15)
    return _ladder(out, n + 2, base + LEAD_LADDER, (tenths + 1) // (3 + contact))


def _write_hand(s, contact, other_rear, out, n, base):
    """The mover's remaining dice, and what they can do."""
    if s[MOVES] == PASS_BIT:
        out[n] = base + STUCK
        return n + 1
    high = s[HIGH]
    low = s[LOW]
    left = s[DICE_LEFT]
    if high == low:
        out[n] = base + DICE + (high - 1) * 4 + left - 1
    else:
        out[n] = base + DICE + 24 + (high - 1) * 6 + low - 1
    n += 1
    if contact == 0:
        return n

    made = _made(s, 0)
    blots = _blots(s, 0)
    points = made | blots
    pairs = made & ~(s[ONES] | s[FOURS] | s[EIGHTS])
    walls = s[WALLS] & OWN_POINTS
    free = OWN_POINTS & ~walls
    bar = _count(s, BAR)
    occupied = points | (BAR_BIT if bar > 0 else 0)
    exposed = blots & ~((2 << (BAR - other_rear)) - 1)

    sources = _sources(occupied, walls, high)
    covers = (sources & ~pairs) >> high
    lifts = sources & ((points << high) | ((2 << high) - 1))
    change = _blot_change(sources, high, blots, pairs, made)
    makes = 0
    if high == low:
        reach = _reach_same(points, free, bar, high, left)
        if left >= 2:
            makes = (sources & made) >> high
    else:
        reach = _reach_mixed(points, free, bar, high, low)
        low_sources = _sources(occupied, walls, low)
        covers |= (low_sources & ~pairs) >> low
        lifts |= low_sources & ((points << low) | ((2 << low) - 1))
        change = min(change, _blot_change(low_sources, low, blots, pairs, made))
        if bar == 0:
            makes = (sources >> high) & (low_sources >> low)

    hits = reach & _mirror(_blots(s, HALF))
    if hits != 0:
        out[n] = base + ANY_HIT
        n = _each_point(out, n + 1, base + HIT_AT, hits)
    n = _each_point(out, n, base + COVER_AT, covers & blots)
    n = _each_point(out, n, base + MAKE_AT, makes & free & ~made)
    n = _each_point(out, n, base + LIFT_AT, lifts & exposed)
    out[n] = base + TIDY + (change + 2) * 4 + min(popcount(exposed), 3)
    return n + 1


# ---------------------------------------------------------------- The interface


def features(s, seat, out):
    mover = 0 if s[MOVER] == seat else 1  # as a side: 0 is the seat, 1 its opponent
    other = 1 - mover
    mover_base = SIDES + mover * SIDE_SIZE
    other_base = SIDES + other * SIDE_SIZE
    n, mover_pips, mover_men, mover_rear = _write_board(s, 0, out, 0, mover_base)
    n, other_pips, other_men, other_rear = _write_board(s, HALF, out, n, other_base)
    if s[ROLLS] == 0:
        out[n] = OPENING
        return n + 1

    left = s[DICE_LEFT]
    out[n] = PHASE + mover * 5 + left
    n = _ladder(out, n + 1, LATE, min(4 - (MAX_TURNS - s[ROLLS]) // 12, 4))
    contact = 1 if mover_rear + other_rear > BAR else 0
    next_roller = mover if left == 0 else other

    # The dice in hand count as played in the race.
    playable = 0
    if left > 0:
        n = _write_hand(s, contact, other_rear, out, n, HANDS + mover * HAND_SIZE)
        if s[MOVES] != PASS_BIT:
            playable = left
            mover_pips -= (s[HIGH] + s[LOW]) * left // 2

    if contact == 1:
        mover_part = ABOUT_TO_ROLL if left == 0 else PLAYING
        other_part = JUST_MOVED if left == 0 else WATCHING
        n = _write_contact(s, 0, mover_rear, mover, mover_part, out, n)
        n = _write_contact(s, HALF, other_rear, other, other_part, out, n)
    else:
        mover_waste = _wastage(s, 0, mover_rear)
        other_waste = _wastage(s, HALF, other_rear)
        mover_pips += mover_waste
        other_pips += other_waste
        n, mover_crossovers = _write_running(s, 0, mover_waste, out, n, mover_base)
        n, other_crossovers = _write_running(s, HALF, other_waste, out, n, other_base)
        mover_rolls = min(max(mover_men + mover_crossovers - playable + 1, 0) // 2, 8)
        other_rolls = min((other_men + other_crossovers + 1) // 2, 8)
        my_rolls = mover_rolls if mover == 0 else other_rolls
        their_rolls = other_rolls if mover == 0 else mover_rolls
        out[n] = NO_CONTACT + next_roller
        out[n + 1] = ROLLS_NEEDED + next_roller * 81 + my_rolls * 9 + their_rolls
        n += 2

    mover_pips = max(mover_pips, 0)
    lead = other_pips - mover_pips + (4 if left == 0 else -4)
    return _write_lead(out, n, contact, lead if mover == 0 else -lead, mover_pips + other_pips)
