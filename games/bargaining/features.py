"""Features for Bargaining, from one seat's side.

The kinds are interchangeable, so they are listed by rank: the one that I value most comes first.
The belief about the opponent's values starts uniform over those that fit mine, and is weighted
by the offers that they have made and refused. "Side" is 1 on my turn and 0 on theirs.

    PHASE, ROLE, TURN, CLOCK  the number of offers, whether I open, whose turn it is
    SHAPE, HAND               the pool, and the pool with my values, up to the order of the kinds
    MY_VALUE, MY_COUNT        by rank: my value and the pool's count
    THEIR_STAKE, THEIR_ZERO   by rank: the kind's expected worth to them; the odds that it has none
    ULTIMATUM                 what my best take-it-or-leave-it offer would be expected to earn
    FAIR                      the most that I can keep while they expect 5, and 7
    SCORE, SCORE_AT           my score by the standing offer; the same with the time
    THEIR_SCORE, ODDS         their expected score by it; the odds that it is at least 1, 4, 6, 8
    GAIN, MEETS               my offer's score times its odds; the odds that it meets their demand
    SLACK                     what either could gain over the standing offer at no cost to the other
    SPLIT                     the last two offers, by rank: how many items each player gets
    OLD_SPLIT, OLD_SCORE      the two before, coarsely; my score by the three before the last
    STEP                      my score by the standing offer, less that by each of the two before
    BEST_OFFERED, LEAST_ASKED their best offer to me so far, and my lowest refused demand
"""

import math

import numpy as np
from kernel import (
    CHANCE,
    DEAL,
    FIELD_BITS,
    FIELD_MASK,
    FIRST_SHIFT,
    HISTORY,
    MAX_OFFERS,
    OFFER_BITS,
    OFFER_LISTS,
    OFFER_MASK,
    POOL_SHIFT,
    POOL_WORTH,
    POOLS,
    SECOND_SHIFT,
    TO_MOVE,
    VALUE_LISTS,
    WORTH,
)

# Tables, built in plain Python. A "hand" is (the values' number << FIELD_BITS) | the pool's number.

POOL_KEYS = 1 << FIELD_BITS
HAND_KEYS = 1 << (2 * FIELD_BITS)
UNIT = 60  # one point, in fixed-point expectations


def _fit(first, second):
    """Whether two lists of values make a valid deal."""
    pairs = list(zip(first, second))
    return all(a > 0 or b > 0 for a, b in pairs) and any(a > 0 and b > 0 for a, b in pairs)


def _likelihoods(pool, values):
    """For each offer, from 1 to 64: how likely a player with these values is to make it."""
    appeals = []
    for offer in OFFER_LISTS[pool]:
        worth = sum(count * value for count, value in zip(offer, values))
        wasted = sum(1 for count, value in zip(offer, values) if count > 0 and value == 0)
        appeals.append(math.exp(0.5 * min(worth, 9)) * 0.7**wasted)
    mean = sum(appeals) / len(appeals)
    return [min(64, int(2.5 + 10 * appeal / mean)) for appeal in appeals]


def _pool_tables():
    """By pool: its counts and its shape's number. By pool and offer: the items named."""
    counts = np.zeros((POOL_KEYS, 3), dtype=np.int64)
    shape_ids = np.zeros(POOL_KEYS, dtype=np.int64)
    items = np.zeros((POOL_KEYS << OFFER_BITS, 3), dtype=np.int64)
    shapes = {}
    for number, pool in enumerate(POOLS, 1):
        counts[number] = pool
        shape_ids[number] = shapes.setdefault(tuple(sorted(pool)), len(shapes))
        for j, offer in enumerate(OFFER_LISTS[pool], 1):
            items[(number << OFFER_BITS) | j] = offer
    return counts, shape_ids, items


def _hand_tables():
    """By hand: values, kinds by rank, class, the hands that fit it, and its offers' likelihoods."""
    worths = np.zeros((HAND_KEYS, 3), dtype=np.int64)
    order = np.zeros((HAND_KEYS, 3), dtype=np.int64)
    class_ids = np.zeros(HAND_KEYS, dtype=np.int64)
    rivals = np.zeros((HAND_KEYS, 1 << FIELD_BITS), dtype=np.int64)
    rival_counts = np.zeros(HAND_KEYS, dtype=np.int64)
    likelihood = np.ones(HAND_KEYS << OFFER_BITS, dtype=np.int64)
    classes = {}
    for number, pool in enumerate(POOLS, 1):
        for i, values in enumerate(VALUE_LISTS[pool], 1):
            hand = (i << FIELD_BITS) | number
            ranked = sorted((-values[kind], -pool[kind], kind) for kind in range(3))
            worths[hand] = values
            order[hand] = [entry[2] for entry in ranked]
            key = tuple(entry[:2] for entry in ranked)
            class_ids[hand] = classes.setdefault(key, len(classes))
            for j, other in enumerate(VALUE_LISTS[pool], 1):
                if _fit(values, other):
                    rivals[hand, rival_counts[hand]] = (j << FIELD_BITS) | number
                    rival_counts[hand] += 1
            for j, weight in enumerate(_likelihoods(pool, values), 1):
                likelihood[(hand << OFFER_BITS) | j] = weight
    return worths, order, class_ids, rivals, rival_counts, likelihood


COUNTS, SHAPE_IDS, ITEMS = _pool_tables()
VALUES, ORDER, CLASS_IDS, RIVALS, RIVAL_COUNTS, LIKELIHOOD = _hand_tables()
SHAPES = int(SHAPE_IDS.max()) + 1
CLASSES = int(CLASS_IDS.max()) + 1

# Rough odds in sixteenths, by the responder's score.
REFUSE = np.array([16, 16, 16, 16, 15, 14, 12, 9, 6, 3, 1], dtype=np.int64)
ACCEPT = np.array(
    [
        [0, 1, 2, 3, 5, 8, 11, 13, 15, 16, 16],  # the opener's offer
        [0, 0, 0, 0, 1, 3, 5, 9, 12, 15, 16],  # the second player's offer
        [3, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16],  # the last one that can be accepted
    ],
    dtype=np.int64,
)

# The layout

NUMBER = 26  # half points from 0 to 20: five thresholds, then the exact value
CHANCES = 6  # a probability's buckets

PHASE = 0
ROLE = PHASE + 2 * 11
TURN = ROLE + 2
CLOCK = TURN + 2
SHAPE = CLOCK + 2 * 4
HAND = SHAPE + SHAPES
MY_VALUE = HAND + 2 * CLASSES
MY_COUNT = MY_VALUE + 3 * 11
THEIR_STAKE = MY_COUNT + 3 * 6
THEIR_ZERO = THEIR_STAKE + 3 * NUMBER
ULTIMATUM = THEIR_ZERO + 3 * CHANCES
FAIR = ULTIMATUM + 2 * NUMBER
SCORE = FAIR + 2 * 11
SCORE_AT = SCORE + 4 * 10
THEIR_SCORE = SCORE_AT + 2 * 9 * 11
ODDS = THEIR_SCORE + 4 * NUMBER
GAIN = ODDS + 4 * 4 * CHANCES
MEETS = GAIN + 3 * NUMBER
SLACK = MEETS + CHANCES
SPLIT = SLACK + 2 * 2 * 6
OLD_SPLIT = SPLIT + 4 * 3 * 36
OLD_SCORE = OLD_SPLIT + 4 * 3 * 3
STEP = OLD_SCORE + 2 * 3 * 11
BEST_OFFERED = STEP + 4 * 11
LEAST_ASKED = BEST_OFFERED + NUMBER
FEATURES = LEAST_ASKED + 11
MAX_ACTIVE = 128


# Compiled


def _put(out, n, index):
    """Write one index."""
    out[n] = index
    return n + 1


def _steps(out, n, base, level):
    """Write the first `level` thresholds of a group."""
    for i in range(level):
        out[n + i] = base + i
    return n + level


def _number(out, n, base, halves):
    """Write a number of half points: a threshold every two points, and the exact value."""
    clipped = max(0, min(20, halves))
    n = _steps(out, n, base, clipped >> 2)
    return _put(out, n, base + 5 + clipped)


def _bucket(part, total):
    """A probability's bucket: nearly never, four ranges, nearly always."""
    if part * 25 <= total:
        return 0
    if part * 25 >= total * 24:
        return 5
    return 1 + 4 * part // total


def _my_score(hand, offer, theirs):
    """What I score by an offer; `theirs` is 1 if the opponent made it."""
    worth = WORTH[(hand << OFFER_BITS) | offer]
    return POOL_WORTH - worth if theirs == 1 else worth


def _weight(rival, history, made, side):
    """How well one hand of the opponent's explains their moves: from 1 to 2 ** 46."""
    row = rival << OFFER_BITS
    weight = 1
    for age in range(1 - side, made, 2):
        weight *= LIKELIHOOD[row | ((history >> (OFFER_BITS * age)) & OFFER_MASK)]
    for age in range(2 - side, made, 2):
        offer = (history >> (OFFER_BITS * age)) & OFFER_MASK
        weight *= REFUSE[POOL_WORTH - WORTH[row | offer]]
    return weight


def _history(out, n, hand, history, made, side):
    """Write the offers so far. At least one has been made."""
    pool = hand & FIELD_MASK
    standing = _my_score(hand, history & OFFER_MASK, side)
    best_offered = -1
    least_asked = POOL_WORTH + 1
    for age in range(made):
        offer = (history >> (OFFER_BITS * age)) & OFFER_MASK
        theirs = (age + side) & 1
        score = _my_score(hand, offer, theirs)
        if theirs == 1:
            best_offered = max(best_offered, score)
        elif age > 0:
            least_asked = min(least_asked, score)
        if age >= 4:
            continue
        for rank in range(3):
            kind = ORDER[hand, rank]
            count = COUNTS[pool, kind]
            named = ITEMS[(pool << OFFER_BITS) | offer, kind]
            kept = count - named if theirs == 1 else named
            slot = (side * 2 + (age & 1)) * 3 + rank
            if age < 2:
                n = _put(out, n, SPLIT + slot * 36 + kept * 6 + count - kept)
            else:
                share = 0 if kept == 0 else (2 if kept == count else 1)
                n = _put(out, n, OLD_SPLIT + slot * 3 + share)
        if age > 0:
            n = _put(out, n, OLD_SCORE + (side * 3 + age - 1) * 11 + score)
        if age == 1 or age == 2:
            step = max(-5, min(5, standing - score))
            n = _put(out, n, STEP + (side * 2 + age - 1) * 11 + step + 5)
    if best_offered >= 0:
        n = _number(out, n, BEST_OFFERED, 2 * best_offered)
    if least_asked <= POOL_WORTH:
        n = _put(out, n, LEAST_ASKED + least_asked)
    return n


def _frontier(out, n, hand, offers, last, side, mean0, mean1, mean2):
    """Write the best trades by their mean values, and how far the standing offer falls short."""
    pool = hand & FIELD_MASK
    row = pool << OFFER_BITS
    whole = COUNTS[pool, 0] * mean0 + COUNTS[pool, 1] * mean1 + COUNTS[pool, 2] * mean2
    at = row | last
    named = ITEMS[at, 0] * mean0 + ITEMS[at, 1] * mean1 + ITEMS[at, 2] * mean2
    their_now = named if side == 1 else whole - named
    my_now = _my_score(hand, last, side)
    at_five = 0
    at_seven = 0
    my_best = my_now
    their_best = their_now
    for offer in range(1, offers + 1):
        at = row | offer
        mine = WORTH[(hand << OFFER_BITS) | offer]
        rest = whole - ITEMS[at, 0] * mean0 - ITEMS[at, 1] * mean1 - ITEMS[at, 2] * mean2
        at_five = max(at_five, mine if rest >= 5 * UNIT - 5 else 0)
        at_seven = max(at_seven, mine if rest >= 7 * UNIT - 5 else 0)
        my_best = max(my_best, mine if rest >= their_now else 0)
        their_best = max(their_best, rest if mine >= my_now else 0)
    n = _put(out, n, FAIR + at_five)
    n = _put(out, n, FAIR + 11 + at_seven)
    if last != 0:
        their_slack = (their_best - their_now + UNIT - 1) // UNIT
        n = _put(out, n, SLACK + side * 12 + min(5, my_best - my_now))
        n = _put(out, n, SLACK + side * 12 + 6 + min(5, their_slack))
    return n


def _outlook(out, n, hand, offers, history, made, seat, side):
    """Write all that rests on the belief about the opponent's values."""
    pool = hand & FIELD_MASK
    last = history & OFFER_MASK
    before = (history >> OFFER_BITS) & OFFER_MASK
    final = 1 if made == MAX_OFFERS - 1 else 0
    stage = 2 if final == 1 else seat

    # Weighted sums over their hands. zero: the kind has no worth; only: no other kind has any.
    total = 0
    sum0, sum1, sum2 = 0, 0, 0
    zero0, zero1, zero2 = 0, 0, 0
    only0, only1, only2 = 0, 0, 0
    least1, least4, least6, least8 = 0, 0, 0, 0
    scored, accepted, met = 0, 0, 0
    for i in range(RIVAL_COUNTS[hand]):
        rival = RIVALS[hand, i]
        weight = _weight(rival, history, made, side)
        a = VALUES[rival, 0]
        b = VALUES[rival, 1]
        c = VALUES[rival, 2]
        total += weight
        sum0 += weight * a
        sum1 += weight * b
        sum2 += weight * c
        zero0 += weight if a == 0 else 0
        zero1 += weight if b == 0 else 0
        zero2 += weight if c == 0 else 0
        only0 += weight if b + c == 0 else 0
        only1 += weight if a + c == 0 else 0
        only2 += weight if a + b == 0 else 0
        score = _my_score(rival, last, 1 - side)
        scored += weight * score
        accepted += weight * ACCEPT[stage, score]
        least1 += weight if score >= 1 else 0
        least4 += weight if score >= 4 else 0
        least6 += weight if score >= 6 else 0
        least8 += weight if score >= 8 else 0
        met += weight if score >= WORTH[(rival << OFFER_BITS) | before] else 0
    if total == 0:
        return n

    half = total >> 1
    mean0 = (sum0 * UNIT + half) // total
    mean1 = (sum1 * UNIT + half) // total
    mean2 = (sum2 * UNIT + half) // total
    for rank in range(3):
        kind = ORDER[hand, rank]
        mean = mean0 if kind == 0 else (mean1 if kind == 1 else mean2)
        zero = zero0 if kind == 0 else (zero1 if kind == 1 else zero2)
        stake = (2 * mean * COUNTS[pool, kind] + UNIT // 2) // UNIT
        n = _number(out, n, THEIR_STAKE + rank * NUMBER, stake)
        n = _put(out, n, THEIR_ZERO + rank * CHANCES + _bucket(zero, total))

    # An ultimatum leaves them one item each of some kinds, and works if one has worth to them.
    a = VALUES[hand, 0]
    b = VALUES[hand, 1]
    c = VALUES[hand, 2]
    best = (POOL_WORTH - a - b - c) * total
    best = max(best, (POOL_WORTH - a) * (total - zero0))
    best = max(best, (POOL_WORTH - b) * (total - zero1))
    best = max(best, (POOL_WORTH - c) * (total - zero2))
    best = max(best, (POOL_WORTH - b - c) * (total - only0))
    best = max(best, (POOL_WORTH - a - c) * (total - only1))
    best = max(best, (POOL_WORTH - a - b) * (total - only2))
    n = _number(out, n, ULTIMATUM + seat * NUMBER, (2 * best + half) // total)

    n = _frontier(out, n, hand, offers, last, side, mean0, mean1, mean2)
    if made == 0:
        return n

    mode = side * 2 + final
    n = _number(out, n, THEIR_SCORE + mode * NUMBER, (2 * scored + half) // total)
    odds = ODDS + mode * 4 * CHANCES
    n = _put(out, n, odds + _bucket(least1, total))
    n = _put(out, n, odds + CHANCES + _bucket(least4, total))
    n = _put(out, n, odds + 2 * CHANCES + _bucket(least6, total))
    n = _put(out, n, odds + 3 * CHANCES + _bucket(least8, total))
    if side == 0:
        gain = (_my_score(hand, last, side) * accepted + 4 * total) // (8 * total)
        n = _number(out, n, GAIN + stage * NUMBER, gain)
        if made >= 2:
            n = _put(out, n, MEETS + _bucket(met, total))
    return n


def features(s, seat, out):
    """Write the indices that are on to out, and return how many."""
    deal = s[DEAL]
    history = s[HISTORY]
    dealing = s[TO_MOVE] == CHANCE
    made = 0
    while made < MAX_OFFERS - 1 and (history >> (OFFER_BITS * made)) != 0:
        made += 1

    out[0] = PHASE + seat * 11 + (10 if dealing else made)
    out[1] = ROLE + seat
    n = 2
    pool = (deal >> POOL_SHIFT) & FIELD_MASK
    if pool == 0:
        return n
    n = _put(out, n, SHAPE + SHAPE_IDS[pool])
    number = (deal >> (FIRST_SHIFT if seat == 0 else SECOND_SHIFT)) & FIELD_MASK
    if number == 0:
        return n

    hand = (number << FIELD_BITS) | pool
    side = 1 if (made & 1) == seat else 0
    n = _put(out, n, TURN + side)
    n = _steps(out, n, CLOCK + seat * 4, made >> 1)
    n = _put(out, n, HAND + seat * CLASSES + CLASS_IDS[hand])
    for rank in range(3):
        kind = ORDER[hand, rank]
        n = _put(out, n, MY_VALUE + rank * 11 + VALUES[hand, kind])
        n = _put(out, n, MY_COUNT + rank * 6 + COUNTS[pool, kind])

    if made > 0:
        score = _my_score(hand, history & OFFER_MASK, side)
        mode = side * 2 + (1 if made == MAX_OFFERS - 1 else 0)
        n = _steps(out, n, SCORE + mode * 10, score)
        n = _put(out, n, SCORE_AT + (side * 9 + made - 1) * 11 + score)
        n = _history(out, n, hand, history, made, side)
    return _outlook(out, n, hand, deal & OFFER_MASK, history, made, seat, side)
