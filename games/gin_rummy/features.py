"""Features for gin rummy, from one seat's side.

Always:
    the phase and whose turn it is
The table (before a knock, and for the knocker after it):
    dead cards, the opponent's known cards, how far the stock has run, what is unseen
Before a knock:
    my cards, melded or deadwood; with 11 cards, everything describes the best ten to keep
    my least deadwood, alone and crossed with the moment of the turn and the age of the hand
    each deadwood card by rank: its outs, its possible melds, its use to the opponent
    the next draw, exactly: expected gain, outs, odds of a knock and of gin
    the upcard: what it gives me, or how dangerous it is if the opponent may take it
    the repetition and fifty-takes rules
After a knock (both sides are assumed to finish in the best way):
    the knocker sees the final deadwood, the layoffs that it allows and the defender's progress
    the defender sees only the result, which it can work out

A ladder writes one index for each threshold that a number reaches. Thresholds are bit masks.
"""

import numpy as np
from bits import ctz, popcount, top_bit
from kernel import (
    ACES, CARD, CHOICES, FIRST_MELD, FOUND, FULL_STOCK, HAND, HAND_SIZE, KNOCK_LIMIT, LAYOFFS,
    MELD_MASKS, MELDS, MELDS_FROM, ONE_SUIT, OTHER, P_DEAL, P_DEFEND, P_DISCARD, P_DRAW, P_KNOCK,
    P_OFFER, P_REFUSED, P_SPREAD, P_WALL, PHASE, RETURNED, SHOWN, STOCK, TAKES, TURN,
    best_deadwood, find_melds, one_above, one_below, passes_knock_test, points,
)

# ---------------------------------------------------------------- Tables

DECK = (1 << 52) - 1
LOW_CARDS = ACES * 15  # aces to fours
NEVER = 999

# Scratch slots: the cards that fit the knocker's sets, and the two ends of the runs.
FOURTH = CHOICES
UNDER = CHOICES + 1
OVER = CHOICES + 2

RANK_OF = np.array([c % 13 for c in range(52)], dtype=np.int64)
VALUE_OF = np.array([min(c % 13 + 1, 10) for c in range(52)], dtype=np.int64)
OF_VALUE = np.array(
    [sum(1 << c for c in range(52) if min(c % 13 + 1, 10) == v) for v in range(11)],
    dtype=np.int64,
)
# The other cards of a card's rank, and those of its suit within two steps.
MATES = np.array([(ACES << (c % 13)) ^ (1 << c) for c in range(52)], dtype=np.int64)
LINE = np.array(
    [
        sum(1 << d for d in range(52) if d // 13 == c // 13 and 1 <= abs(d - c) <= 2)
        for c in range(52)
    ],
    dtype=np.int64,
)
SET_WAYS = np.array([0, 0, 1, 3], dtype=np.int64)
# Runs of three through the middle of a window of five cards.
RUN_WAYS = np.array(
    [sum(1 for pair in (3, 10, 24) if (w & pair) == pair) for w in range(32)], dtype=np.int64
)

# Thresholds: at most 15 each, none above 61.
DRAWN_MARKS = sum(1 << t for t in (1, 2, 4, 6, 8, 11, 14, 17, 20, 23, 26, 28))
COUNT_MARKS = sum(1 << t for t in (1, 2, 3, 4, 5, 6, 8, 10))
MEAN_MARKS = sum(1 << t for t in (22, 24, 26, 28, 30))
LOW_MARKS = sum(1 << t for t in (4, 6, 8, 10, 12))
TAKES_MARKS = sum(1 << t for t in (4, 8, 20, 40, 46, 48, 49))
WOOD_MARKS = sum(1 << t for t in (1, 3, 5, 8, 11, 14, 18, 23, 28, 34, 41, 49, 58))
NEXT_MARKS = sum(1 << t for t in (2, 4, 7, 10, 13, 16, 20, 25, 31, 38, 46, 55))
POINT_MARKS = sum(1 << t for t in (1, 4, 7, 11, 16, 22, 30, 40))
GAIN_MARKS = sum(1 << t for t in (1, 3, 6, 9, 12, 16, 20, 24, 29, 35, 42))
ODDS_MARKS = sum(1 << t for t in (1, 3, 5, 7, 10, 13, 17, 22, 30))
TAKE_MARKS = sum(1 << t for t in (1, 3, 5, 7, 10, 14, 19, 25))
UNIT_MARKS = sum(1 << t for t in range(1, 11))

# ---------------------------------------------------------------- Offsets

LADDER = 16

STAGE = 0  # phase x my turn
SECOND_OFFER = STAGE + 22
DEAD = SECOND_OFFER + 1  # card
KNOWN = DEAD + 52  # card
DRAWN = KNOWN + 52  # ladder: cards drawn from the stock
KNOWN_COUNT = DRAWN + LADDER
KNOWN_MELDED = KNOWN_COUNT + LADDER
KNOWN_AGE = KNOWN_MELDED + LADDER  # known cards x age
UNSEEN_MEAN = KNOWN_AGE + 6 * 10
UNSEEN_LOW = UNSEEN_MEAN + LADDER

CLOCK = UNSEEN_LOW + LADDER  # cards drawn x my turn
REPEAT = CLOCK + 30 * 2  # returned x upcard just taken x my turn
TAKE_COUNT = REPEAT + 8
MY_MELDED = TAKE_COUNT + LADDER  # card
MY_WOOD = MY_MELDED + 52  # card
WOOD = MY_WOOD + 52  # ladder: least deadwood
WOOD_EXACT = WOOD + LADDER
WOOD_MOMENT = WOOD_EXACT + 64  # level x moment
WOOD_AGE = WOOD_MOMENT + LADDER * 5  # level x age
SHAPE = WOOD_AGE + LADDER * 10  # deadwood cards x those without outs
CARD_OUTS = SHAPE + 11 * 11  # rank x outs
CARD_WAYS = CARD_OUTS + 13 * 5  # rank x possible melds
CARD_FEEDS = CARD_WAYS + 13 * 7  # rank x (near known cards, melds with them)
STUCK = CARD_FEEDS + 13 * 2  # ladder: points without outs
SAFE = STUCK + LADDER  # deadwood cards that are safe to discard
EXTENSIONS = SAFE + 4  # live cards that lengthen my melds
EXPOSED = EXTENSIONS + 7  # my melded cards that the opponent has seen

GAIN = EXPOSED + 5  # ladder: expected gain of a draw, in quarter points
NEXT_WOOD = GAIN + LADDER  # ladder: expected deadwood after a draw
OUTS = NEXT_WOOD + LADDER
KNOCK_ODDS = OUTS + LADDER
GIN_ODDS = KNOCK_ODDS + LADDER
GIN_AGE = GIN_ODDS + LADDER  # gin outs x age, when low enough to knock

SPARE = GIN_AGE + 7 * 10  # rank of the card that I would discard
SPARE_DANGER = SPARE + 13
CAN_KNOCK = SPARE_DANGER + 10  # deadwood of the knock
TAKEN = CAN_KNOCK + 11  # the card just taken: spare, deadwood, melded

UP_MINE = TAKEN + 3  # rank
UP_GAIN = UP_MINE + 13
UP_RESULT = UP_GAIN + LADDER  # melds, allows a knock, gives gin
UP_THEIRS = UP_RESULT + 3  # rank
UP_DANGER = UP_THEIRS + 13  # ladder
UP_WAYS = UP_DANGER + LADDER  # live mates x possible runs
UP_KNOWN = UP_WAYS + 4 * 4  # known mates x known neighbours
UP_SURE = UP_KNOWN + 3 * 4
UP_VALUE = UP_SURE + 1  # value x danger
UP_AGE = UP_VALUE + 10 * 5  # danger x age

K_GIN = UP_AGE + 5 * 5
K_WOOD = K_GIN + 1  # ladder: the knocker's final deadwood
K_AGE = K_WOOD + LADDER  # deadwood x age
K_FITS = K_AGE + 11 * 10  # ladder: unseen cards that could be laid off
K_FIT_POINTS = K_FITS + LADDER
K_KNOWN_WOOD = K_FIT_POINTS + LADDER
K_KNOWN_SAVED = K_KNOWN_WOOD + LADDER
K_GONE = K_KNOWN_SAVED + LADDER  # ladder: cards that the defender has laid
K_HIDDEN = K_GONE + LADDER

D_GIN = K_HIDDEN + 11
D_UNDERCUT = D_GIN + 1
D_AHEAD = D_UNDERCUT + 1
D_BEHIND = D_AHEAD + LADDER

FEATURES = D_BEHIND + 50
MAX_ACTIVE = 300


# ---------------------------------------------------------------- Writing


def put(out, n, index):
    out[n] = index
    return n + 1


def put_cards(out, n, base, cards):
    while cards != 0:
        out[n] = base + ctz(cards)
        n += 1
        cards &= cards - 1
    return n


def level(value, marks):
    """How many of the thresholds the value reaches."""
    return popcount(marks & ((2 << max(0, min(value, 61))) - 1))


def ladder(out, n, base, value, marks):
    steps = level(value, marks)
    for i in range(steps):
        out[n + i] = base + i
    return n + steps


# ---------------------------------------------------------------- Hands


def top_value(cards):
    """The highest value among the cards, of which there is at least one."""
    ranks = (cards | (cards >> 13) | (cards >> 26) | (cards >> 39)) & ONE_SUIT
    return min(top_bit(ranks) + 1, 10)


def trimmed(cards):
    """The points left after discarding the highest card. There must be one to discard."""
    if cards == 0:
        return NEVER
    return points(cards) - top_value(cards)


def spare_deadwood(s, hand):
    """The unmelded cards, never none, of the arrangement that is best after one discard."""
    end = find_melds(s, hand)
    best = hand
    least = trimmed(hand)
    for i in range(FOUND, end):
        after_one = hand ^ s[i]
        total = trimmed(after_one)
        if total < least:
            best, least = after_one, total
        for j in range(i + 1, end):
            if (s[j] & ~after_one) != 0:
                continue
            after_two = after_one ^ s[j]
            total = trimmed(after_two)
            if total < least:
                best, least = after_two, total
            for k in range(j + 1, end):
                if (s[k] & ~after_two) != 0:
                    continue
                after_three = after_two ^ s[k]
                total = trimmed(after_three)
                if total < least:
                    best, least = after_three, total
    return best


def meld_makers(cards):
    """The other cards that form a meld with two of these."""
    under = one_below(cards)
    over = one_above(cards)
    runs = one_below(cards & under) | one_above(cards & over) | (under & over)
    clubs, diamonds, hearts = cards >> 13, cards >> 26, cards >> 39
    pairs = (cards & clubs) | (diamonds & hearts) | ((cards | clubs) & (diamonds | hearts))
    return (runs | ((pairs & ONE_SUIT) * ACES)) & ~cards


def card_outs(card, wood, live):
    """How many live cards meld this deadwood card with another one."""
    near = (wood & (MATES[card] | LINE[card])) | (1 << card)
    return popcount(meld_makers(near) & live)


def run_ways(card, pool):
    return RUN_WAYS[(((pool & LINE[card]) << 2) >> card) & 31]


def ways(card, pool):
    """How many melds of three the card forms with two cards of the pool."""
    return SET_WAYS[popcount(pool & MATES[card])] + run_ways(card, pool)


def danger(card, unseen, known):
    """From 0 to 9: how likely the card is to meld in the opponent's hand."""
    if ways(card, known) > 0:
        return 9
    blind = ways(card, unseen)
    return min(8, blind + 3 * (ways(card, unseen | known) - blind))


def best_discard(s, hand, live):
    """The discard that leaves the least deadwood; of equals, the one with the least future."""
    wood = spare_deadwood(s, hand)
    choices = wood & OF_VALUE[top_value(wood)]
    best = ctz(choices)
    least = NEVER
    while choices != 0:
        card = ctz(choices)
        choices &= choices - 1
        worth = 8 * card_outs(card, wood, live) + ways(card, live | wood)
        if worth < least:
            best = card
            least = worth
    return best


# ---------------------------------------------------------------- Before a knock


def age_of(s):
    """From 0 to 9: how far the stock has run."""
    return max(0, FULL_STOCK - popcount(s[STOCK])) // 3


def table_features(s, out, n, dead, known, unseen):
    n = put_cards(out, n, DEAD, dead)
    n = ladder(out, n, DRAWN, FULL_STOCK - popcount(s[STOCK]), DRAWN_MARKS)
    n = put(out, n, KNOWN_AGE + min(popcount(known), 5) * 10 + age_of(s))
    if known != 0:
        n = put_cards(out, n, KNOWN, known)
        n = ladder(out, n, KNOWN_COUNT, popcount(known), COUNT_MARKS)
        if popcount(known) >= 3:
            melded = popcount(known ^ best_deadwood(s, known))
            n = ladder(out, n, KNOWN_MELDED, melded - 2, COUNT_MARKS)
    n = ladder(out, n, UNSEEN_MEAN, 4 * points(unseen) // max(1, popcount(unseen)), MEAN_MARKS)
    return ladder(out, n, UNSEEN_LOW, popcount(unseen & LOW_CARDS), LOW_MARKS)


def deadwood_features(out, n, wood, unseen, known):
    """The prospects of each deadwood card."""
    stuck = 0
    safe = 0
    rest = wood
    while rest != 0:
        card = ctz(rest)
        rest &= rest - 1
        rank = RANK_OF[card]
        outs = card_outs(card, wood, unseen)
        if outs == 0:
            stuck |= 1 << card
        n = put(out, n, CARD_OUTS + rank * 5 + min(outs, 4))
        n = put(out, n, CARD_WAYS + rank * 7 + ways(card, unseen | wood))
        theirs = ways(card, unseen | known)
        if theirs <= 1:
            safe += 1
        if (known & (MATES[card] | LINE[card])) != 0:
            if ways(card, known) > 0:
                n = put(out, n, CARD_FEEDS + rank * 2 + 1)
            elif theirs > ways(card, unseen):
                n = put(out, n, CARD_FEEDS + rank * 2)
    n = put(out, n, SHAPE + popcount(wood) * 11 + popcount(stuck))
    n = put(out, n, SAFE + min(safe, 3))
    return ladder(out, n, STUCK, points(stuck), POINT_MARKS)


def draw_features(s, out, n, hand, least, unseen):
    """What one unseen card and the best discard would do for these ten cards."""
    total = max(1, popcount(unseen))
    nine = trimmed(spare_deadwood(s, hand))
    makers = meld_makers(hand) & unseen
    others = unseen ^ makers
    gain = 0
    outs = 0
    knocks = 0
    gins = 0
    while makers != 0:
        card = ctz(makers)
        makers &= makers - 1
        after = trimmed(spare_deadwood(s, hand | (1 << card)))
        gain += least - after
        if after < min(least, nine + VALUE_OF[card]):
            outs += 1
        if after <= KNOCK_LIMIT:
            knocks += 1
        if after == 0:
            gins += 1
    for value in range(1, 11):
        count = popcount(others & OF_VALUE[value])
        after = min(least, nine + value)
        gain += count * (least - after)
        if after <= KNOCK_LIMIT:
            knocks += count
    n = ladder(out, n, GAIN, 4 * gain // total, GAIN_MARKS)
    n = ladder(out, n, NEXT_WOOD, (least * total - gain) // total, NEXT_MARKS)
    n = ladder(out, n, OUTS, outs, COUNT_MARKS)
    n = ladder(out, n, GIN_ODDS, 60 * gins // total, ODDS_MARKS)
    if least > KNOCK_LIMIT:
        return ladder(out, n, KNOCK_ODDS, 60 * knocks // total, ODDS_MARKS)
    return put(out, n, GIN_AGE + min(gins, 6) * 10 + age_of(s))


def my_upcard_features(s, out, n, card, hand, least):
    bit = 1 << card
    wood = spare_deadwood(s, hand | bit)
    after = trimmed(wood)
    n = put(out, n, UP_MINE + RANK_OF[card])
    n = ladder(out, n, UP_GAIN, least - after, TAKE_MARKS)
    if (wood & bit) == 0:
        n = put(out, n, UP_RESULT)
    if after <= KNOCK_LIMIT and passes_knock_test(s, hand | bit):
        n = put(out, n, UP_RESULT + 1)
        if after == 0:
            n = put(out, n, UP_RESULT + 2)
    return n


def their_upcard_features(s, out, n, card, unseen, known):
    pool = unseen | known
    risk = danger(card, unseen, known)
    n = put(out, n, UP_THEIRS + RANK_OF[card])
    n = ladder(out, n, UP_DANGER, risk, UNIT_MARKS)
    n = put(out, n, UP_WAYS + popcount(pool & MATES[card]) * 4 + run_ways(card, pool))
    mates = 0
    if popcount(pool & MATES[card]) >= 2:
        mates = min(popcount(known & MATES[card]), 2)
    neighbours = run_ways(card, pool) - run_ways(card, unseen)
    if mates + neighbours > 0:
        n = put(out, n, UP_KNOWN + mates * 4 + neighbours)
    if risk == 9:
        n = put(out, n, UP_SURE)
    n = put(out, n, UP_VALUE + (VALUE_OF[card] - 1) * 5 + risk // 2)
    return put(out, n, UP_AGE + (risk // 2) * 5 + age_of(s) // 2)


def play_features(s, out, n, my_turn, mine, known, unseen):
    phase = s[PHASE]
    card = s[CARD]
    dead = DECK & ~(mine | known | unseen)
    on_offer = card >= 0 and (phase == P_DRAW or phase == P_OFFER or phase == P_WALL)
    if on_offer:
        dead &= ~(1 << card)
    n = table_features(s, out, n, dead, known, unseen)

    drawn = max(0, FULL_STOCK - popcount(s[STOCK]))
    n = put(out, n, CLOCK + drawn * 2 + my_turn)
    if phase == P_OFFER and s[TURN] == 1:
        n = put(out, n, SECOND_OFFER)
    took = 1 if phase == P_DISCARD and card >= 0 else 0
    if took != 0 or s[RETURNED] != 0:
        n = put(out, n, REPEAT + s[RETURNED] * 4 + took * 2 + my_turn)
    n = ladder(out, n, TAKE_COUNT, s[TAKES], TAKES_MARKS)

    hand = mine
    spare = -1
    if popcount(mine) > HAND_SIZE:
        spare = best_discard(s, mine, unseen)
        hand = mine ^ (1 << spare)
    wood = best_deadwood(s, hand)
    melded = hand ^ wood
    least = points(wood)

    if spare >= 0:
        moment = 4
        n = put(out, n, SPARE + RANK_OF[spare])
        n = put(out, n, SPARE_DANGER + danger(spare, unseen, known))
        if least <= KNOCK_LIMIT and passes_knock_test(s, mine):
            n = put(out, n, CAN_KNOCK + least)
        if took != 0:
            if card == spare:
                n = put(out, n, TAKEN)
            else:
                n = put(out, n, TAKEN + 1 + ((melded >> card) & 1))
    elif phase == P_DEAL or phase == P_REFUSED or phase == P_DISCARD:
        moment = 2 + my_turn
    else:
        moment = my_turn

    n = put_cards(out, n, MY_MELDED, melded)
    n = put_cards(out, n, MY_WOOD, wood)
    step = level(least, WOOD_MARKS)
    n = ladder(out, n, WOOD, least, WOOD_MARKS)
    n = put(out, n, WOOD_EXACT + min(least, 63))
    n = put(out, n, WOOD_MOMENT + step * 5 + moment)
    n = put(out, n, WOOD_AGE + step * 10 + age_of(s))
    if melded != 0:
        n = put(out, n, EXTENSIONS + min(popcount(meld_makers(melded) & unseen), 6))
        n = put(out, n, EXPOSED + min(popcount(melded & s[SHOWN]), 4))
    n = deadwood_features(out, n, wood, unseen, known)
    if phase != P_WALL:
        n = draw_features(s, out, n, hand, least, unseen)

    if on_offer:
        if my_turn != 0:
            n = my_upcard_features(s, out, n, card, hand, least)
        else:
            n = their_upcard_features(s, out, n, card, unseen, known)
    return n


# ---------------------------------------------------------------- After a knock


def laid_off_cards(s):
    cards = 0
    packed = s[LAYOFFS]
    while packed != 0:
        cards |= 1 << ((packed & 63) - 1)
        packed >>= 6
    return cards


def laid_cards(packed):
    cards = 0
    while packed != 0:
        cards |= MELD_MASKS[(packed & 255) - FIRST_MELD]
        packed >>= 8
    return cards


def note_meld(s, meld):
    """Record in the scratch slots the cards that can be laid off on this meld."""
    if (meld & (meld >> 1)) == 0:
        s[FOURTH] |= (ACES << RANK_OF[ctz(meld)]) & ~meld
    else:
        s[UNDER] |= one_below(meld) & ~meld
        s[OVER] |= one_above(meld) & ~meld


def note_melds(s, packed, to_lay):
    """Record the melds on the table, and those that the cards `to_lay` will make."""
    while packed != 0:
        note_meld(s, MELD_MASKS[(packed & 255) - FIRST_MELD])
        packed >>= 8
    while to_lay != 0:
        card = ctz(to_lay)
        chosen = 0
        for index in range(MELDS_FROM[card], MELDS_FROM[card + 1]):
            meld = MELD_MASKS[index]
            if (to_lay & meld) == meld and best_deadwood(s, to_lay ^ meld) == 0:
                chosen = meld
                break
        if chosen == 0:
            break
        note_meld(s, chosen)
        to_lay ^= chosen


def fitting(s, gone):
    """The cards that may be laid off once the cards `gone` have been."""
    under = s[UNDER]
    over = s[OVER]
    return s[FOURTH] | under | over | one_below(under & gone) | one_above(over & gone)


def least_with_layoffs(s, hand, laid_off):
    least = points(best_deadwood(s, hand))
    pool = hand & fitting(s, hand | laid_off)
    part = pool
    while part != 0:
        if (part & ~fitting(s, part | laid_off)) == 0:
            least = min(least, points(best_deadwood(s, hand ^ part)))
        part = (part - 1) & pool
    return least


def defender_features(out, n, final, least):
    margin = least - final
    if final == 0:
        n = put(out, n, D_GIN)
    if margin < 0:
        n = put(out, n, D_UNDERCUT)
        return ladder(out, n, D_AHEAD, -margin, UNIT_MARKS)
    steps = margin
    if margin > 24:
        steps = min(50, 24 + (margin - 24) // 3)
    for i in range(steps):
        out[n + i] = D_BEHIND + i
    return n + steps


def showdown_features(s, seat, out, n, mine, known, unseen, their_count):
    phase = s[PHASE]
    knocker = s[TURN] if phase <= P_SPREAD else 1 - s[TURN]
    hand = mine if seat == knocker else known  # the knocker's whole hand is public
    if phase == P_KNOCK:
        hand ^= 1 << best_discard(s, hand, 0)
    wood = hand
    if phase <= P_SPREAD:
        wood = best_deadwood(s, hand)
    final = points(wood)

    s[FOURTH] = 0
    s[UNDER] = 0
    s[OVER] = 0
    if final != 0 and phase != P_DEFEND:
        note_melds(s, s[MELDS + knocker], hand ^ wood)
    laid_off = laid_off_cards(s)
    if seat != knocker:
        return defender_features(out, n, final, least_with_layoffs(s, mine, laid_off))

    table = laid_off | laid_cards(s[MELDS]) | laid_cards(s[MELDS + 1])
    n = table_features(s, out, n, DECK & ~(hand | known | unseen | table), known, unseen)
    if final == 0:
        n = put(out, n, K_GIN)
    n = ladder(out, n, K_WOOD, final, UNIT_MARKS)
    n = put(out, n, K_AGE + min(final, KNOCK_LIMIT) * 10 + age_of(s))
    fits = fitting(s, laid_off | known) & unseen
    n = ladder(out, n, K_FITS, popcount(fits), COUNT_MARKS)
    n = ladder(out, n, K_FIT_POINTS, points(fits), POINT_MARKS)
    if known != 0:
        least = least_with_layoffs(s, known, laid_off)
        saved = points(best_deadwood(s, known)) - least
        n = ladder(out, n, K_KNOWN_WOOD, least, POINT_MARKS)
        n = ladder(out, n, K_KNOWN_SAVED, saved, POINT_MARKS)
    n = ladder(out, n, K_GONE, HAND_SIZE - their_count, UNIT_MARKS)
    return put(out, n, K_HIDDEN + min(their_count - popcount(known), HAND_SIZE))


# ---------------------------------------------------------------- The interface


def features(s, seat, out):
    phase = s[PHASE]
    my_turn = 1 if seat == s[TURN] else 0
    mine = s[HAND] if my_turn != 0 else s[OTHER]
    theirs = s[OTHER] if my_turn != 0 else s[HAND]
    known = theirs & s[SHOWN]
    unseen = s[STOCK] | (theirs ^ known)  # only this union of the hidden cards is used
    n = put(out, 0, STAGE + phase * 2 + my_turn)
    if phase >= P_KNOCK:
        return showdown_features(s, seat, out, n, mine, known, unseen, popcount(theirs))
    if popcount(mine) < HAND_SIZE:  # the opening deal
        return put_cards(out, n, MY_WOOD, mine)
    return play_features(s, out, n, my_turn, mine, known, unseen)
