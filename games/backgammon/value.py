"""Backgammon by calculation: the odds of the race, corrected by the shots on the board.

Everything is priced in pips. For the dice in hand, or for each of the 21 rolls, bit masks give
the points that the mover can reach, with blocks and the bar respected, and so its best hit or
new point. The return shots are counted in the same way. Checkers on the bar or behind a prime
cost the time that they are expected to lose. The lead is turned into winning odds by the spread
of the remaining race, and a bear-off that cannot miss is scored as a win.
"""

import math

import numpy as np
from bits import ctz, popcount, top_bit
from kernel import (
    BAR, BAR_BIT, DICE_LEFT, EIGHTS, FOURS, HALF, HIGH, LOW, MOVER, MOVES, ONES, OWN_PLACES,
    OWN_POINTS, PASS_BIT, ROLLS, TWOS, WALLS, encode,
)

CERTAIN = 0.999
LIMIT = 0.995
SLOPE = 0.6  # tanh(SLOPE * lead / sqrt(total pips)) fits pure races
HALF_ROLL = 4.08
CONTACT_VARIANCE = 350.0
VARIANCE_PER_OVERLAP = 50.0

# What a checker on each place costs to bear off, wastage included.
CHECKER_COST = [0.0, 2.6, 2.9, 3.5, 4.25, 5.1, 6.0] + [p + 0.3 for p in range(7, 26)]
# What it is worth to hold each point with two or more checkers.
POINT_WORTH = [
    0.0, 2.0, 3.2, 4.8, 6.8, 8.2, 8.8,  # off, and the home board
    5.0, 4.0, 2.6, 2.0, 1.6, 1.0,  # the outer board
    2.0, 1.2, 1.4, 1.8, 2.0, 4.2,  # the midpoint, up to the opponent's bar point
    4.0, 6.5, 5.5, 3.6, 2.2, 1.6, 0.0,  # anchors, and the bar
]
PRIME_COST = [0.0, 0.7, 2.5, 6.5, 13.0, 25.0, 42.0]  # by blocked points out of six in a row
PRIME_DECAY = 0.9  # per pip between the checker and those six points
BAR_COST = np.array([2.0, 2.6, 3.8, 6.0, 9.5, 15.0, 24.0])  # by closed entry points
STRUCTURE_FLOOR = 0.4  # the share of the points' worth that remains at the slightest contact
STRUCTURE_PER_OVERLAP = 0.04

HIT_TEMPO = 2.0
HIT_SHARE = 0.9  # a hit usually costs the hitter something too
LOOSE_HIT_SHARE = 0.6  # a hit in one's own home invites a return shot
SECOND_HIT = 4.0  # for having two blots within reach
NEW_POINT = 4.0  # for a roll that can make one of the KEY_POINTS
KEY_POINTS = 0x1F8  # points 3 to 8
# The share of the danger to the mover's blots that it cannot tidy away, by dice left (0: to roll).
UNTIDIED = np.array([0.3, 0.55, 0.35, 0.25, 0.2])

HOME_TOP = 6
ENTRY_SHIFT = 19
CHUNK = 13
CHUNK_MASK = (1 << CHUNK) - 1
WINDOW = 12
WINDOW_MASK = (1 << WINDOW) - 1


def _sum_table(weights):
    """For each mask, the sum of the weights of its bits."""
    table = [0.0]
    for weight in weights:
        table += [total + weight for total in table]
    return np.array(table)


def _prime_cost(window):
    """The cost of the walls in the 12 points ahead of a checker; bit 11 is the nearest."""
    return max(
        PRIME_COST[bin((window >> (6 - gap)) & 63).count("1")] * PRIME_DECAY**gap
        for gap in range(7)
    )


COST_LOW = _sum_table(CHECKER_COST[:CHUNK])
COST_HIGH = _sum_table(CHECKER_COST[CHUNK:])
WORTH_LOW = _sum_table(POINT_WORTH[:CHUNK])
WORTH_HIGH = _sum_table(POINT_WORTH[CHUNK:])
PRIME = np.array([_prime_cost(window) for window in range(1 << WINDOW)])


def _plane_cost(plane):
    return COST_LOW[plane & CHUNK_MASK] + COST_HIGH[(plane >> CHUNK) & CHUNK_MASK]


def _pips(ones, twos, fours, eights):
    """The effective pip count of the side in the low half of the planes."""
    return (
        _plane_cost(ones) + 2.0 * _plane_cost(twos)
        + 4.0 * _plane_cost(fours) + 8.0 * _plane_cost(eights)
    )


def _count(ones, twos, fours, eights, places):
    """How many checkers stand on these places."""
    return (
        popcount(ones & places) + 2 * popcount(twos & places)
        + 4 * popcount(fours & places) + 8 * popcount(eights & places)
    )


def _points_worth(stacked):
    return WORTH_LOW[stacked & CHUNK_MASK] + WORTH_HIGH[(stacked >> CHUNK) & CHUNK_MASK]


def _targets(blots):
    """A side's blots, in the numbers of the side that shoots at them."""
    targets = 0
    while blots != 0:
        targets |= BAR_BIT >> ctz(blots)
        blots &= blots - 1
    return targets


def _reach_mixed(points, on_bar, free, high, low):
    """The points on which a side can land with two different dice."""
    if on_bar == 0:
        by_high = (points >> high) & free
        by_low = (points >> low) & free
        return (by_high | by_low | (by_high >> low) | (by_low >> high)) & free
    by_high = (BAR_BIT >> high) & free
    by_low = (BAR_BIT >> low) & free
    reach = by_high | by_low
    if on_bar == 1:
        reach |= ((points | by_high) >> low) if by_high != 0 else 0
        reach |= ((points | by_low) >> high) if by_low != 0 else 0
    return reach & free


def _reach_equal(points, on_bar, free, die, count):
    """The points on which a side can land with `count` dice of one number."""
    reach = 0
    if on_bar != 0:
        reach = (BAR_BIT >> die) & free
        if reach == 0:
            return 0
    front = points | reach
    for _ in range(count - on_bar):
        front = (front >> die) & free
        reach |= front
    return reach


def _hit_gain(hits, bonus):
    """The pips gained by the best of these hits: a blot on my point p loses p pips."""
    point = top_bit(hits)
    gain = (point + bonus) * (LOOSE_HIT_SHARE if point <= HOME_TOP else HIT_SHARE)
    gain += SECOND_HIT if (hits & (hits - 1)) != 0 else 0.0
    return gain if hits != 0 else 0.0


def _mixed_gain(points, on_bar, free, targets, wanted, bonus, high, low):
    """What two different dice gain: the best hit, or else one of the wanted points."""
    gain = _hit_gain(_reach_mixed(points, on_bar, free, high, low) & targets, bonus)
    made = (points >> high) & (points >> low) & wanted
    return max(gain, NEW_POINT if made != 0 else 0.0)


def _expected_gain(points, on_bar, free, targets, wanted, bonus):
    """The mean gain over all 36 rolls."""
    total = 0.0
    for high in range(1, 7):
        total += _hit_gain(_reach_equal(points, on_bar, free, high, 4) & targets, bonus)
        for low in range(1, high):
            total += 2.0 * _mixed_gain(points, on_bar, free, targets, wanted, bonus, high, low)
    return total / 36.0


def _direct_danger(points, on_bar, free, targets, bonus):
    """A quicker mean gain, from direct shots alone, for the side that rolls later."""
    shooters = points if on_bar == 0 else BAR_BIT
    if on_bar == 1 and (free >> ENTRY_SHIFT) != 0:
        shooters |= points
    numbers = 0
    hits = 0
    for die in range(1, 7):
        hit = (shooters >> die) & targets
        numbers += 1 if hit != 0 else 0
        hits |= hit
    return _hit_gain(hits, bonus) * (1.0 - (6 - numbers) * (6 - numbers) / 36.0)


def kernel_value(s, out):
    mover = s[MOVER]
    if s[ROLLS] == 0:
        out[0] = 0.0
        out[1] = 0.0
        return
    ones, twos, fours, eights = s[ONES], s[TWOS], s[FOURS], s[EIGHTS]
    ones2, twos2, fours2, eights2 = ones >> HALF, twos >> HALF, fours >> HALF, eights >> HALF
    own_stacked = (twos | fours | eights) & OWN_PLACES
    other_stacked = twos2 | fours2 | eights2
    own = (ones & OWN_PLACES) | own_stacked
    other = ones2 | other_stacked
    own_rear = top_bit(own)
    other_rear = top_bit(other)
    left, high, low = s[DICE_LEFT], s[HIGH], s[LOW]

    # A sure win: every die to come bears off a checker, and there are dice enough.
    if own_rear <= max(low, 1):
        if _count(ones, twos, fours, eights, OWN_PLACES) <= (2 if left == 0 else left):
            out[mover] = CERTAIN
            out[1 - mover] = -CERTAIN
            return

    own_pips = _pips(ones, twos, fours, eights)
    other_pips = _pips(ones2, twos2, fours2, eights2)
    can_play = s[MOVES] != PASS_BIT
    in_hand = 0.5 * left * (high + low) if can_play else 0.0
    lead = other_pips - own_pips + (HALF_ROLL if left == 0 else in_hand - HALF_ROLL)
    variance = own_pips + other_pips

    overlap = own_rear + other_rear - BAR
    if overlap > 0:
        variance += CONTACT_VARIANCE + VARIANCE_PER_OVERLAP * overlap
        own_walls = s[WALLS] & OWN_POINTS
        other_walls = s[WALLS] >> HALF
        own_entry = BAR_COST[popcount(own_walls >> ENTRY_SHIFT)]
        other_entry = BAR_COST[popcount(other_walls >> ENTRY_SHIFT)]
        own_bar = _count(ones, twos, fours, eights, BAR_BIT)
        other_bar = _count(ones2, twos2, fours2, eights2, BAR_BIT)

        weight = min(1.0, STRUCTURE_FLOOR + STRUCTURE_PER_OVERLAP * overlap)
        lead += weight * (_points_worth(own_stacked) - _points_worth(other_stacked))
        lead += PRIME[((other_walls << WINDOW) >> other_rear) & WINDOW_MASK]
        lead -= PRIME[((own_walls << WINDOW) >> own_rear) & WINDOW_MASK]
        lead += other_bar * other_entry - own_bar * own_entry

        danger = _direct_danger(
            other & OWN_POINTS, other_bar, OWN_POINTS & ~other_walls,
            _targets(own & ~own_stacked & OWN_POINTS), own_entry + HIT_TEMPO,
        )
        if can_play:
            danger *= UNTIDIED[left]
            points = own & OWN_POINTS
            free = OWN_POINTS & ~own_walls
            targets = _targets(other & ~other_stacked & OWN_POINTS)
            wanted = (KEY_POINTS & free & ~own_stacked) if own_bar == 0 else 0
            bonus = other_entry + HIT_TEMPO
            if left == 0:
                lead += _expected_gain(points, own_bar, free, targets, wanted, bonus)
            elif high != low:
                lead += _mixed_gain(points, own_bar, free, targets, wanted, bonus, high, low)
            else:
                lead += _hit_gain(_reach_equal(points, own_bar, free, high, left) & targets, bonus)
        lead -= danger

    value = LIMIT * math.tanh(SLOPE * lead / math.sqrt(variance))
    out[mover] = value
    out[1 - mover] = -value


def value_function(state, player):
    if state["rewards"] is not None:
        return 0.0
    out = [0.0] * 2
    kernel_value(np.array(encode(state), dtype=np.int64), out)
    return float(out[player])
