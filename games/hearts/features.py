"""Network features for Hearts, from one seat's side.

Players are counted from the seat: 0 is the seat itself, 1 the next player, and so on. A card is
"out" if it is neither played nor in the seat's hand. Clubs and diamonds are one "kind" of suit,
so that they share what is learned; hearts and spades are the other two kinds.

The groups:
    progress  the stage, the way of passing, whose turn it is, whether hearts are broken
    cards     the hand, the cards that are out, and the passed cards that are still out
    suits     each held card's standing among the cards out, and each suit's length and safety
    outlook   sure winners and safe exits, together with who has the lead
    queen     where Qs is, and how well the seat's spades are guarded
    trick     who is winning the open trick, how surely, what it costs, and the seat's reply
    score     the points taken, and who can still shoot the moon
"""

import numpy as np
from bits import ctz, popcount
from kernel import (
    ALL_CARDS,
    BEST,
    CLUBS,
    COUNT,
    DEALING,
    DIRECTION,
    HANDS,
    HEARTS,
    LEADS,
    LED,
    NUM_PLAYERS,
    PASSED,
    PASSING,
    PHASE,
    PLAYING,
    POINTS,
    POT,
    TO_MOVE,
    WINNER,
)

SUIT_SIZE = 13
QUEEN_POINTS = 13
QUEEN = 1 << 49
SPADES = CLUBS << 39
LOW_SPADES = SPADES & (QUEEN - 1)
HIGH_SPADES = SPADES ^ LOW_SPADES ^ QUEEN
KIND_OF_SUIT = np.array([0, 0, 1, 2], dtype=np.int64)

# Where Qs is. The values 1 to 3 mean that the seat passed it to that player, who still has it.
QUEEN_MINE = 0
QUEEN_UNKNOWN = 4
QUEEN_IN_TRICK = 5
QUEEN_TAKEN = 6

# Who has taken points. The values 0 to 3 mean that only this player has.
NO_SCORER = 4
SEVERAL_SCORERS = 5

# What the seat can do in the open trick.
HAS_PLAYED = 0
CAN_DISCARD = 1
MUST_DUCK = 2
CAN_CHOOSE = 3
MUST_OVERTAKE = 4

# Offsets. Each comment gives the digits of the group's index, and the next line their sizes.
STAGE = 0  # the deal, 0 to 3 cards picked, or trick 1 to 13
PASS_WAY = STAGE + 18  # the way of passing, until the first trick is over
TURN = PASS_WAY + 5  # cards in the open trick, player to move
UNBROKEN = TURN + 4 * 4  # hearts may not be led
HELD = UNBROKEN + 1  # play has begun, card
OUT = HELD + 2 * 52  # card
GIVEN = OUT + 52  # card
STANDING = GIVEN + 52  # kind, lower cards out, higher cards out
LENGTH = STANDING + 3 * 8 * 5  # play has begun, suit, length
SHAPE = LENGTH + 2 * 4 * 8  # kind, length, cards out
SAFETY = SHAPE + 3 * 5 * 11  # kind, Qs is out, lower cards out under the lowest, exposed cards
EXITS = SAFETY + 3 * 2 * 4 * 4  # has the lead, Qs is unplayed, exits
LOSERS = EXITS + 2 * 2 * 4  # has the lead, can shoot the moon, cards that can be beaten
WINNERS = LOSERS + 2 * 2 * 8  # has the lead, cards that cannot be beaten
GUARDS = WINNERS + 2 * 7  # place of Qs, high spades, low spades
SPADES_OUT = GUARDS + 7 * 3 * 6  # place of Qs, holds a high spade, low spades out
QUEEN_ESCAPE = SPADES_OUT + 7 * 2 * 8  # with Qs: high spades out, shortest other suit
GRIP = QUEEN_ESCAPE + 3 * 4  # winner, opponents to come, higher cards out
POT_HEARTS = GRIP + 4 * 4 * 4  # winner, higher cards out; once for each heart
POT_QUEEN = POT_HEARTS + 4 * 4  # winner, higher cards out
MY_RISK = POT_QUEEN + 4 * 4  # while winning: kind, opponents to come, higher and lower cards out
DISCARD_RISK = MY_RISK + 3 * 3 * 4 * 5  # while winning: Qs may come, opponents to come, cards out
SPADE_RISK = DISCARD_RISK + 2 * 3 * 11  # winning with Ks or As, Qs may come: opponents to come
REPLY = SPADE_RISK + 3  # reply, kind, size of the pot, no opponent to come
QUEEN_DROP = REPLY + 5 * 3 * 3 * 2  # the seat can put Qs under the winning card: winner
HEARTS_TAKEN = QUEEN_DROP + 4  # player; once for each heart
QUEEN_TAKER = HEARTS_TAKEN + 4  # player
MOON = QUEEN_TAKER + 4  # scorer, points taken in steps of four
MOON_STOP = MOON + 6 * 7  # scorer, holds the top heart, has the lead
MOON_TRICK = MOON_STOP + 6 * 2 * 2  # with points in the open trick: scorer, winner
FEATURES = MOON_TRICK + 6 * 4

MAX_ACTIVE = 140


def put(out, n, index):
    """Write one index."""
    out[n] = index
    return n + 1


def put_times(out, n, index, times):
    """Write an index several times, so that its effect grows in proportion."""
    for step in range(times):
        out[n + step] = index
    return n + times


def put_cards(out, n, offset, cards):
    """Write one index for each card of a mask."""
    while cards != 0:
        n = put(out, n, offset + ctz(cards))
        cards &= cards - 1
    return n


def flag(condition):
    """A condition as 0 or 1."""
    return 1 if condition else 0


def cards_out(s, seat):
    """The cards that are neither played nor the seat's own."""
    if s[PHASE] != PLAYING:
        return ALL_CARDS ^ s[HANDS + seat]
    # The union of all hands is public: it is whatever has not been played.
    return (s[HANDS] | s[HANDS + 1] | s[HANDS + 2] | s[HANDS + 3]) ^ s[HANDS + seat]


def queen_place(s, seat, others):
    """Where the seat knows Qs to be."""
    if (s[HANDS + seat] & QUEEN) != 0:
        return QUEEN_MINE
    if (others & QUEEN) == 0:
        return QUEEN_IN_TRICK if s[POT] >= QUEEN_POINTS else QUEEN_TAKEN
    if (s[PASSED + seat] & QUEEN) != 0:
        return s[DIRECTION]
    return QUEEN_UNKNOWN


def sole_scorer(s, seat):
    """The only player with points, or NO_SCORER or SEVERAL_SCORERS."""
    scorer = NO_SCORER
    for other in range(NUM_PLAYERS):
        if s[POINTS + ((seat + other) & 3)] > 0:
            scorer = other if scorer == NO_SCORER else SEVERAL_SCORERS
    return scorer


def has_lead(s, seat):
    """1 if the seat is to lead, or is sure to take the open trick."""
    if s[PHASE] != PLAYING:
        return 0
    if s[LED] == 0:
        return flag(s[TO_MOVE] == seat)
    higher = cards_out(s, seat) & s[LED] & -(2 << s[BEST])
    return flag(s[WINNER] == seat and higher == 0)


def progress_features(s, seat, out, n):
    """The stage of the game and the turn."""
    if s[PHASE] == DEALING:
        n = put(out, n, STAGE)
    elif s[PHASE] == PASSING:
        n = put(out, n, STAGE + 1 + popcount(s[PASSED + seat]))
    else:
        n = put(out, n, STAGE + 5 + (s[COUNT] >> 2))
        n = put(out, n, TURN + (s[COUNT] & 3) * 4 + ((s[TO_MOVE] - seat) & 3))
    if s[PHASE] != PLAYING or s[COUNT] < NUM_PLAYERS:
        n = put(out, n, PASS_WAY + s[DIRECTION] + 1)
    if s[LEADS] != ALL_CARDS:
        n = put(out, n, UNBROKEN)
    return n


def suit_features(hand, others, playing, out, n):
    """The standing of each held card, and the length and safety of each suit."""
    queen_out = flag((others & QUEEN) != 0)
    for suit in range(4):
        kind = KIND_OF_SUIT[suit]
        mine = (hand >> (SUIT_SIZE * suit)) & CLUBS
        theirs = (others >> (SUIT_SIZE * suit)) & CLUBS
        length = popcount(mine)
        total = popcount(theirs)
        n = put(out, n, LENGTH + (playing * 4 + suit) * 8 + min(length, 7))
        n = put(out, n, SHAPE + (kind * 5 + min(length, 4)) * 11 + min(total, 10))
        under_lowest = 0
        exposed = 0
        for order in range(length):
            lower = popcount(theirs & ((mine & -mine) - 1))
            mine &= mine - 1
            n = put(out, n, STANDING + (kind * 8 + min(lower, 7)) * 5 + min(total - lower, 4))
            if order == 0:
                under_lowest = lower
            # Each round ducked with a lower card draws about two of the low cards that are out.
            exposed += flag(lower > 2 * order + 1)
        if length > 0:
            safety = ((kind * 2 + queen_out) * 4 + min(under_lowest, 3)) * 4 + min(exposed, 3)
            n = put(out, n, SAFETY + safety)
    return n


def outlook_features(hand, others, lead, scorer, out, n):
    """The cards that would surely keep the lead, and those that would surely give it away."""
    winners = 0
    exits = 0
    for suit in range(4):
        mine = (hand >> (SUIT_SIZE * suit)) & CLUBS
        theirs = (others >> (SUIT_SIZE * suit)) & CLUBS
        if theirs != 0:
            exits += popcount(mine & ((theirs & -theirs) - 1))
        # Spread the highest card out downwards, to cover every rank that it beats.
        theirs |= theirs >> 1
        theirs |= theirs >> 2
        theirs |= theirs >> 4
        theirs |= theirs >> 8
        winners += popcount(mine & ~theirs)
    queen_live = flag(((hand | others) & QUEEN) != 0)
    can_shoot = flag(scorer == 0 or scorer == NO_SCORER)
    n = put(out, n, EXITS + (lead * 2 + queen_live) * 4 + min(exits, 3))
    n = put(out, n, LOSERS + (lead * 2 + can_shoot) * 8 + min(popcount(hand) - winners, 7))
    return put(out, n, WINNERS + lead * 7 + min(winners, 6))


def queen_features(hand, others, place, out, n):
    """How exposed the seat is to Qs."""
    high = popcount(hand & HIGH_SPADES)
    n = put(out, n, GUARDS + (place * 3 + high) * 6 + min(popcount(hand & LOW_SPADES), 5))
    low_out = min(popcount(others & LOW_SPADES), 7)
    n = put(out, n, SPADES_OUT + (place * 2 + min(high, 1)) * 8 + low_out)
    if place == QUEEN_MINE:
        shortest = 3  # among the suits that somebody else can still lead
        for suit in range(3):
            cards = CLUBS << (SUIT_SIZE * suit)
            if (others & cards) != 0:
                shortest = min(shortest, popcount(hand & cards))
        n = put(out, n, QUEEN_ESCAPE + popcount(others & HIGH_SPADES) * 4 + shortest)
    return n


def reply_features(s, seat, waiting, to_come, out, n):
    """What the seat can still do in the open trick."""
    hand = s[HANDS + seat]
    following = hand & s[LED]
    ducks = following & ((1 << s[BEST]) - 1)
    if waiting == 0:
        reply = HAS_PLAYED
    elif following == 0:
        reply = CAN_DISCARD
    elif ducks == following:
        reply = MUST_DUCK
    elif ducks != 0:
        reply = CAN_CHOOSE
    else:
        reply = MUST_OVERTAKE
    kind = KIND_OF_SUIT[s[BEST] // SUIT_SIZE]
    size = flag(s[POT] > 0) + flag(s[POT] >= QUEEN_POINTS)
    n = put(out, n, REPLY + ((reply * 3 + kind) * 3 + size) * 2 + flag(to_come == 0))
    harmless = hand if following == 0 and s[COUNT] >= NUM_PLAYERS else ducks
    if waiting != 0 and (harmless & QUEEN) != 0:
        n = put(out, n, QUEEN_DROP + ((s[WINNER] - seat) & 3))
    return n


def risk_features(s, others, place, to_come, higher, out, n):
    """The risks of a seat that is winning the open trick, with one to three opponents to come."""
    kind = KIND_OF_SUIT[s[BEST] // SUIT_SIZE]
    total = popcount(others & s[LED])
    lower = min(popcount(others & s[LED] & ((1 << s[BEST]) - 1)), 4)
    n = put(out, n, MY_RISK + ((kind * 3 + to_come - 1) * 4 + higher) * 5 + lower)
    # The players to come are the next ones, so a passed Qs matters only if it went to one of them.
    queen_may_come = flag(place == QUEEN_UNKNOWN or (place >= 1 and place <= to_come))
    if s[COUNT] >= NUM_PLAYERS and (higher < 2 or lower >= 2):
        n = put(out, n, DISCARD_RISK + (queen_may_come * 3 + to_come - 1) * 11 + min(total, 10))
    if queen_may_come != 0 and ((HIGH_SPADES >> s[BEST]) & 1) != 0:
        n = put(out, n, SPADE_RISK + to_come - 1)
    return n


def trick_features(s, seat, others, place, scorer, out, n):
    """The open trick."""
    missing = NUM_PLAYERS - (s[COUNT] & 3)
    waiting = flag(((seat - s[TO_MOVE]) & 3) < missing)
    to_come = missing - waiting
    winner = (s[WINNER] - seat) & 3
    higher = min(popcount(others & s[LED] & -(2 << s[BEST])), 3) if to_come > 0 else 0
    n = put(out, n, GRIP + (winner * 4 + to_come) * 4 + higher)
    n = put_times(out, n, POT_HEARTS + winner * 4 + higher, s[POT] % QUEEN_POINTS)
    if place == QUEEN_IN_TRICK:
        n = put(out, n, POT_QUEEN + winner * 4 + higher)
    if s[POT] > 0:
        n = put(out, n, MOON_TRICK + scorer * 4 + winner)
    if winner == 0:
        return risk_features(s, others, place, to_come, higher, out, n)
    return reply_features(s, seat, waiting, to_come, out, n)


def score_features(s, seat, others, lead, scorer, out, n):
    """The points taken, and the chances of a moon shot."""
    total = 0
    for other in range(NUM_PLAYERS):
        points = s[POINTS + ((seat + other) & 3)]
        total += points
        if points >= QUEEN_POINTS:  # all thirteen hearts cost the same as Qs
            n = put(out, n, QUEEN_TAKER + other)
            points -= QUEEN_POINTS
        n = put_times(out, n, HEARTS_TAKEN + other, points)
    n = put(out, n, MOON + scorer * 7 + (total >> 2))
    # Of two disjoint masks, the greater one has the highest card.
    top_heart = flag((s[HANDS + seat] & HEARTS) > (others & HEARTS))
    return put(out, n, MOON_STOP + (scorer * 2 + top_heart) * 2 + lead)


def features(s, seat, out):
    """Write the active indices for a seat, and return how many."""
    hand = s[HANDS + seat]
    others = cards_out(s, seat)
    playing = flag(s[PHASE] == PLAYING)
    place = queen_place(s, seat, others)
    scorer = sole_scorer(s, seat)
    lead = has_lead(s, seat)

    n = progress_features(s, seat, out, 0)
    n = put_cards(out, n, HELD + playing * 52, hand)
    n = put_cards(out, n, GIVEN, s[PASSED + seat] & others)
    n = suit_features(hand, others, playing, out, n)
    n = outlook_features(hand, others, lead, scorer, out, n)
    n = queen_features(hand, others, place, out, n)
    if playing != 0:
        n = put_cards(out, n, OUT, others)
        n = score_features(s, seat, others, lead, scorer, out, n)
        if s[LED] != 0:
            n = trick_features(s, seat, others, place, scorer, out, n)
    return n
