"""Gin rummy as a calculated race to knock.

For each hand, every card of the stock is tried as the next draw. That gives the chance of
knocking at once and the rate at which the deadwood shrinks. The race is then run forward turn by
turn: each turn may end the hand with a knock, worth the opponent's projected deadwood less the
knocker's, and the wall ends it with no score. A knock that is available now, with the upcard or
without, or that was already made, is scored directly, with layoffs and undercuts.
"""

import numpy as np
from bits import ctz, popcount
from kernel import (
    ACES, CARD, FIRST_MELD, FULL_STOCK, GIN_BONUS, HAND, KNOCK_LIMIT, MELD_MASKS, MELDS, ONE_SUIT,
    OTHER, P_DEFEND, P_DISCARD, P_DRAW, P_KNOCK, P_LAYOFF, P_OFFER, P_WALL, PHASE, SCRATCH_SIZE,
    STOCK, TOP_VALUE, TURN, UNDERCUT_PENALTY, WALL_STOCK, best_deadwood, encode, layoff_cards,
    one_above, one_below, points, points_without_highest, run_starts, set_ranks,
)

HORIZON = 12  # turns of the race that are calculated, counting both players'
TAIL_WEIGHT = 0.9  # score per point of projected lead after the horizon
USUAL_SHRINK = 0.1  # the share of its deadwood that a typical hand sheds in a turn
PERSISTENCE = 0.55  # how much of a hand's own rate and knock odds lasts into its next turn
PEAK_HAZARD = 0.4  # the chance per turn of knocking with a hand at the limit
HAZARD_WIDTH = 7.0  # the excess deadwood that halves that chance
KEPT_SHARE = 0.9  # the share of the defender's deadwood that cannot be laid off
KNOCKER_COUNT = 6.5  # a knocker's typical deadwood
LEAST_PRIZE = 2.0
PARTNER_CREDIT = 3  # the points by which a card is more worth keeping if it has a partner
TAKE_GAIN = 3  # an upcard that saves fewer points is not considered
VALUE_LIMIT = 120.0

CARD_VALUE = np.array([min(card % 13 + 1, TOP_VALUE) for card in range(52)], dtype=np.int64)


def run_cards(hand):
    starts = run_starts(hand)
    return starts | (starts << 1) | (starts << 2)


def paired_ranks(cards):
    """All four cards of each rank that is held at least twice."""
    c, d, h = cards >> 13, cards >> 26, cards >> 39
    return (((cards & c) | (d & h) | ((cards | c) & (d | h))) & ONE_SUIT) * ACES


def deadwood(s, hand):
    """The unmelded cards. A search is needed only when a set crosses a run."""
    runs = run_cards(hand)
    sets = hand & (set_ranks(hand) * ACES)
    if (runs & sets) == 0:
        return hand & ~(runs | sets)
    return best_deadwood(s, hand)


# ---------------------------------------------------------------- Knocks


def final_score(knocker, defender):
    """The knocker's score for two deadwood totals."""
    margin = defender - knocker
    if knocker == 0:
        margin += GIN_BONUS
    elif margin < 0:
        margin -= UNDERCUT_PENALTY
    return float(margin)


def knock_score(melded, count, their_dead):
    """The score for knocking with `count`, after the opponent lays off on the melded cards."""
    left = their_dead
    if count > 0:
        runs = run_cards(melded)
        near = (one_below(runs) | one_above(runs)) & their_dead
        left &= ~(near | one_below(near) | one_above(near) | (set_ranks(melded) * ACES))
    return final_score(count, points(left))


def showdown_value(s):
    """The mover's value once somebody has knocked."""
    phase = s[PHASE]
    dead = deadwood(s, s[HAND])
    if phase == P_DEFEND:
        return -final_score(points(s[OTHER]), points(dead))
    if phase == P_LAYOFF:
        return -final_score(points(s[OTHER]), points(dead & ~layoff_cards(s)))
    melded = s[HAND] ^ dead
    packed = s[MELDS + s[TURN]]
    while packed != 0:
        melded |= MELD_MASKS[(packed & 255) - FIRST_MELD]
        packed >>= 8
    count = points_without_highest(dead) if phase == P_KNOCK else points(dead)
    return knock_score(melded, count, deadwood(s, s[OTHER]))


# ---------------------------------------------------------------- The race


def outlook(s, hand, dead):
    """Ten cards' deadwood total, chance to knock on the next draw, and share shed by it."""
    stock = s[STOCK]
    total = points(dead)
    base = points_without_highest(dead)
    under = one_below(hand)
    over = one_above(hand)
    melding = (under & over) | (under & one_below(under)) | (over & one_above(over))
    melding = (melding | paired_ranks(hand)) & stock
    plain = stock ^ melding
    knocks = 0
    saved = 0
    # A card that makes no meld can only replace the highest deadwood card.
    for rank in range(total - base - 1):
        copies = popcount(plain & (ACES << rank))
        after = base + rank + 1
        saved += copies * (total - after)
        if after <= KNOCK_LIMIT:
            knocks += copies
    while melding != 0:
        after = min(total, points_without_highest(deadwood(s, hand | (melding & -melding))))
        saved += total - after
        if after <= KNOCK_LIMIT:
            knocks += 1
        melding &= melding - 1
    size = float(popcount(stock))
    odds = 1.0 if total <= KNOCK_LIMIT else knocks / size
    return float(total), odds, saved / (size * max(total, 1))


def next_turn(total, odds, shrink):
    """The outlook one turn later, drifting towards that of a typical hand."""
    later = total * (1.0 - shrink)
    excess = max(later - KNOCK_LIMIT, 0.0) / HAZARD_WIDTH
    usual_odds = PEAK_HAZARD / (1.0 + excess * excess)
    return (
        later,
        max(odds, PERSISTENCE * odds + (1.0 - PERSISTENCE) * usual_odds),
        PERSISTENCE * shrink + (1.0 - PERSISTENCE) * USUAL_SHRINK,
    )


def race_value(drawer, waiter, draws):
    """The value for the player about to draw, given both outlooks and the draws left."""
    value = 0.0
    weight = 1.0  # the chance that the hand is still going, negative on the waiter's turns
    for _ in range(min(draws, HORIZON)):
        prize = max(KEPT_SHARE * waiter[0] - KNOCKER_COUNT, LEAST_PRIZE)
        value += weight * drawer[1] * prize
        weight *= drawer[1] - 1.0
        advanced = next_turn(drawer[0], drawer[1], drawer[2])
        drawer = waiter
        waiter = advanced
    if draws > HORIZON:
        remaining = min(1.0, (draws - HORIZON) / HORIZON)
        value += weight * remaining * TAIL_WEIGHT * (waiter[0] - drawer[0])
    return value


def best_discard(dead):
    """The highest deadwood card as a mask, sparing those that are part of a near meld."""
    partnered = paired_ranks(dead) | one_below(dead) | one_above(dead)
    worst = 0
    highest = -TOP_VALUE
    rest = dead
    while rest != 0:
        card = ctz(rest)
        burden = CARD_VALUE[card] - PARTNER_CREDIT * ((partnered >> card) & 1)
        if burden > highest:
            highest = burden
            worst = rest & -rest
        rest &= rest - 1
    return worst


def eleven_value(s, hand, dead, their_dead, theirs, draws):
    """The value of holding 11 cards: knock, or discard and race on."""
    count = points_without_highest(dead)
    if count == 0:
        return knock_score(hand ^ dead, count, their_dead)
    card = best_discard(dead)
    value = -race_value(theirs, outlook(s, hand ^ card, dead ^ card), draws)
    if count <= KNOCK_LIMIT:
        value = max(value, knock_score(hand ^ dead, count, their_dead))
    return value


def mover_value(s):
    """The value for player TURN."""
    phase = s[PHASE]
    if phase >= P_KNOCK:
        return showdown_value(s)
    if popcount(s[STOCK]) > FULL_STOCK:  # the opening deal
        return 0.0
    draws = popcount(s[STOCK]) - WALL_STOCK
    hand = s[HAND]
    dead = deadwood(s, hand)
    their_dead = deadwood(s, s[OTHER])
    theirs = outlook(s, s[OTHER], their_dead)
    if phase == P_DISCARD:
        return eleven_value(s, hand, dead, their_dead, theirs, draws)
    value = race_value(outlook(s, hand, dead), theirs, draws)  # 0 at the wall
    if phase == P_DRAW or phase == P_OFFER or phase == P_WALL:
        taken = hand | (1 << s[CARD])
        taken_dead = deadwood(s, taken)
        count = points_without_highest(taken_dead)
        if count <= KNOCK_LIMIT or count + TAKE_GAIN <= points(dead):
            value = max(value, eleven_value(s, taken, taken_dead, their_dead, theirs, draws))
    return value


def kernel_value(s, out):
    value = min(VALUE_LIMIT, max(-VALUE_LIMIT, mover_value(s)))
    out[s[TURN]] = value
    out[1 - s[TURN]] = -value


def value_function(state, player):
    out = [0.0] * 2
    kernel_value(np.array(encode(state) + [0] * SCRATCH_SIZE, dtype=np.int64), out)
    return float(out[player])
