"""Gin rummy over one flat int64 array.

A card is 13 * suit + rank, and a group of cards is a mask of those bits, as in the model.

A random game is almost all takes, draws, deals and discards. Those moves use only constant slot
numbers and pass the array to no helper; the listing of the stock is unrolled.

Slots:
    PLAYER       who moves: 0, 1, CHANCE or TERMINAL
    PHASE        an index into PHASES
    TURN         the player who acts, or who acts next once chance has dealt
    LAST         the action just made by a player, or NONE
    HAND, OTHER  the cards of player TURN and of the other player (masks), swapped with the turn
    SHOWN        the cards in either hand that the other player has seen (mask)
    STOCK        the undealt cards (mask)
    CARD         the upcard; in phase `discard`, the upcard just taken; NONE if there is none
    RETURNED     1 if the previous turn took the upcard and discarded that same card
    TAKES        how many times `take` was chosen in phase `draw`
    PILE         a rolling hash of the dead cards in order, which only `observe` needs
    MELDS (2)    each player's melds as action ids, 8 bits each, newest lowest
    LAYOFFS      the cards laid off as card + 1, 6 bits each, newest lowest
Scratch: FOUND lists the melds of a hand being arranged, and CHOICES a rollout's moves.

Action ids: 0..51 name a card; then TAKE, DRAW, PASS and KNOCK; FIRST_MELD + i lays
MELD_MASKS[i]; FIRST_DEAL + card deals that card.
"""

import numpy as np
from bits import below, ctz, mix, nth_bit, popcount, top_bit

CONTRACT = 1
STATE_SIZE = 15
SCRATCH_SIZE = 56
BLOCK = 8  # chance lists the stock in whole blocks of this many cards
BLOCKS = 7
MAX_ACTIONS = BLOCK * BLOCKS

# Slots.
PLAYER = 0
PHASE = 1
TURN = 2
LAST = 3
HAND = 4
OTHER = 5
SHOWN = 6
STOCK = 7
CARD = 8
RETURNED = 9
TAKES = 10
PILE = 11
MELDS = 12
LAYOFFS = 14
FOUND = STATE_SIZE  # 11 cards contain at most 24 melds
CHOICES = STATE_SIZE + 28

PHASES = (
    "deal", "offer", "refused", "draw", "discard", "wall",
    "knock", "spread", "layoff", "defend", "over",
)
P_DEAL = 0
P_OFFER = 1
P_REFUSED = 2
P_DRAW = 3
P_DISCARD = 4
P_WALL = 5
P_KNOCK = 6
P_SPREAD = 7
P_LAYOFF = 8
P_DEFEND = 9
P_OVER = 10

# Action ids.
TAKE = 52
DRAW = 53
PASS = 54
KNOCK = 55
FIRST_MELD = 56
FIRST_DEAL = 256

NONE = -1
CHANCE = -1
TERMINAL = -4

DECK_SIZE = 52
HAND_SIZE = 10
FULL_STOCK = 31  # after the opening deal
WALL_STOCK = 2
KNOCK_LIMIT = 10
TOP_VALUE = 10
MAX_TAKES = 50
GIN_BONUS = 25
UNDERCUT_PENALTY = 25
# Cards that fit no meld are at most two of a rank, so six of them count at least 12. With
# a seventh to leave out, the knock test must fail.
MAX_LOOSE = 6

PILE_MULTIPLIER = 0x2545F4914F6CDD1D
PILE_MASK = (1 << 62) - 1

ONE_SUIT = (1 << 13) - 1
ACE_S = 1
ACE_C = 1 << 13
ACE_D = 1 << 26
ACE_H = 1 << 39
ACES = ACE_S | ACE_C | ACE_D | ACE_H
KINGS = ACES << 12

CARDS = [rank + suit for suit in "scdh" for rank in "A23456789TJQK"]

# The total value of every possible holding within one suit.
_totals = [0]
for _rank in range(13):
    _totals += [total + min(_rank + 1, TOP_VALUE) for total in _totals]
SUIT_POINTS = np.array(_totals, dtype=np.int64)

_sets = [(ACES ^ out) << rank for rank in range(13) for out in (0, ACE_S, ACE_C, ACE_D, ACE_H)]
_runs = [
    ((1 << length) - 1) << (13 * suit + rank)
    for length in (3, 4, 5)
    for suit in range(4)
    for rank in range(14 - length)
]
# Melds are sorted by their lowest card; MELDS_FROM[card] is where that card's melds begin.
_melds = sorted(_sets + _runs, key=lambda meld: meld & -meld)
MELD_MASKS = np.array(_melds, dtype=np.int64)
MELDS_FROM = np.array(
    [sum((meld & -meld) < (1 << card) for meld in _melds) for card in range(DECK_SIZE + 1)],
    dtype=np.int64,
)

ACTION_NAMES = CARDS + ["take", "draw", "pass", "knock"] + [
    "".join(CARDS[card] for card in range(DECK_SIZE) if meld >> card & 1) for meld in _melds
]
ACTION_IDS = {name: index for index, name in enumerate(ACTION_NAMES)}
ACTION_IDS[None] = NONE


def pile_with(pile, card):
    """The pile's hash after one more card. The mask makes plain and compiled results agree."""
    return ((pile * PILE_MULTIPLIER) & PILE_MASK) + card + 1


# ---------------------------------------------------------------- Plain Python


def encode(state):
    turn = state["turn"]
    slots = [0] * STATE_SIZE
    slots[PLAYER] = {"deal": CHANCE, "over": TERMINAL}.get(state["phase"], turn)
    slots[PHASE] = PHASES.index(state["phase"])
    slots[TURN] = turn
    slots[LAST] = ACTION_IDS[state["last"]]
    slots[HAND] = state["hands"][turn]
    slots[OTHER] = state["hands"][1 - turn]
    slots[SHOWN] = state["shown"]
    slots[STOCK] = state["stock"]
    slots[CARD] = ACTION_IDS[state["upcard"] or state["taken"]]
    slots[RETURNED] = int(state["returned"])
    slots[TAKES] = state["takes"]
    for name in state["pile"]:
        slots[PILE] = pile_with(slots[PILE], ACTION_IDS[name])
    for seat in (0, 1):
        for name in state["melds"][seat]:
            slots[MELDS + seat] = (slots[MELDS + seat] << 8) | ACTION_IDS[name]
    for name in state["layoffs"]:
        slots[LAYOFFS] = (slots[LAYOFFS] << 6) | (ACTION_IDS[name] + 1)
    return slots


def action_name(s, a):
    return "deal " + CARDS[a - FIRST_DEAL] if a >= FIRST_DEAL else ACTION_NAMES[a]


# ---------------------------------------------------------------- Cards and melds


def points(cards):
    return (
        SUIT_POINTS[cards & ONE_SUIT]
        + SUIT_POINTS[(cards >> 13) & ONE_SUIT]
        + SUIT_POINTS[(cards >> 26) & ONE_SUIT]
        + SUIT_POINTS[(cards >> 39) & ONE_SUIT]
    )


def points_without_highest(cards):
    ranks = (cards | (cards >> 13) | (cards >> 26) | (cards >> 39)) & ONE_SUIT
    return points(cards) - min(top_bit(ranks) + 1, TOP_VALUE)


def one_below(cards):
    return (cards & ~ACES) >> 1


def one_above(cards):
    return (cards & ~KINGS) << 1


def set_ranks(hand):
    """The ranks held at least three times, as a 13-bit mask."""
    clubs, diamonds, hearts = hand >> 13, hand >> 26, hand >> 39
    return ((hand & clubs & (diamonds | hearts)) | (diamonds & hearts & (hand | clubs))) & ONE_SUIT


def run_starts(hand):
    """The lowest card of every run of three."""
    return hand & one_below(hand & one_below(hand))


def loose_cards(hand):
    """The cards that fit no meld, and so are deadwood in every arrangement."""
    starts = run_starts(hand)
    # Multiplying by ACES copies the ranks into all four suits.
    return hand & ~(starts | (starts << 1) | (starts << 2) | (set_ranks(hand) * ACES))


def find_runs(s, end, starts, shape):
    """Append a run of the given shape for each lowest card; return the list's new end."""
    while starts != 0:
        s[end] = shape << ctz(starts)
        end += 1
        starts &= starts - 1
    return end


def find_melds(s, hand):
    """List the hand's melds from s[FOUND] on, in the knock test's order; return the end."""
    end = FOUND
    fours = hand & (hand >> 13) & (hand >> 26) & (hand >> 39)
    while fours != 0:
        rank = ctz(fours)
        s[end] = ACES << rank
        s[end + 1] = (ACES ^ ACE_D) << rank
        s[end + 2] = (ACES ^ ACE_C) << rank
        end += 3
        fours &= fours - 1
    ranks = set_ranks(hand)
    while ranks != 0:
        rank = ctz(ranks)
        held = hand & (ACES << rank)
        if held == (ACES << rank):
            s[end] = (ACES ^ ACE_H) << rank
            s[end + 1] = (ACES ^ ACE_S) << rank
            end += 2
        else:
            s[end] = held
            end += 1
        ranks &= ranks - 1
    starts3 = run_starts(hand)
    starts4 = hand & one_below(starts3)
    starts5 = hand & one_below(starts4)
    end = find_runs(s, end, starts5, 0b11111)
    end = find_runs(s, end, starts4, 0b1111)
    return find_runs(s, end, starts3, 0b111)


def best_deadwood(s, hand):
    """The deadwood cards of the best arrangement; ties go to the earliest melds.

    Eleven cards hold at most three melds at once, so three loops replace the recursion.
    """
    end = find_melds(s, hand)
    best, least = hand, points(hand)
    for i in range(FOUND, end):
        after_one = hand ^ s[i]
        total = points(after_one)
        if total < least:
            best, least = after_one, total
        for j in range(i + 1, end):
            if (s[j] & ~after_one) != 0:
                continue
            after_two = after_one ^ s[j]
            total = points(after_two)
            if total < least:
                best, least = after_two, total
            for k in range(j + 1, end):
                if (s[k] & ~after_two) != 0:
                    continue
                after_three = after_two ^ s[k]
                total = points(after_three)
                if total < least:
                    best, least = after_three, total
    return best


def within_limit(s, hand):
    if points(loose_cards(hand)) > KNOCK_LIMIT:
        return False
    return points(best_deadwood(s, hand)) <= KNOCK_LIMIT


def might_knock(hand):
    """A bound that rejects most hands: more deadwood never lowers the knock test's count."""
    loose = loose_cards(hand)
    if popcount(loose) > MAX_LOOSE:
        return False
    return points_without_highest(loose) <= KNOCK_LIMIT


def passes_knock_test(s, hand):
    return points_without_highest(best_deadwood(s, hand)) <= KNOCK_LIMIT


# ---------------------------------------------------------------- Legal moves


def knock_discards(s, hand):
    """The cards that the knocker may discard."""
    allowed = 0
    rest = hand
    while rest != 0:
        card = rest & -rest
        if within_limit(s, hand ^ card):
            allowed |= card
        rest ^= card
    return allowed


def layoff_cards(s):
    """The cards that fit the knocker's melds, for an opponent who still holds them."""
    laid_off = 0
    packed = s[LAYOFFS]
    while packed != 0:
        laid_off |= 1 << ((packed & 63) - 1)
        packed >>= 6
    cards = 0
    packed = s[MELDS + 1 - s[TURN]]
    while packed != 0:
        meld = MELD_MASKS[(packed & 255) - FIRST_MELD]
        if (meld & (meld >> 1)) == 0:  # no neighbouring cards: a set
            cards |= (ACES << (ctz(meld) % 13)) & ~meld
        else:
            under = one_below(meld) & ~meld
            over = one_above(meld) & ~meld
            cards |= under | over | one_below(under & laid_off) | one_above(over & laid_off)
        packed >>= 8
    return cards


def simple_moves(s):
    """The legal moves as a mask of action ids, in the phases where no meld is laid."""
    hand = s[HAND]
    phase = s[PHASE]
    if phase == P_DRAW:
        return (1 << TAKE) | (1 << DRAW)
    if phase == P_DISCARD:
        if might_knock(hand) and passes_knock_test(s, hand):
            return hand | (1 << KNOCK)
        return hand
    if phase == P_OFFER:
        return (1 << TAKE) | (1 << PASS)
    if phase == P_REFUSED:
        return 1 << DRAW
    if phase == P_WALL:
        eleven = hand | (1 << s[CARD])
        if might_knock(eleven) and passes_knock_test(s, eleven):
            return (1 << KNOCK) | (1 << PASS)
        return 1 << PASS
    if phase == P_KNOCK:
        return knock_discards(s, hand)
    if phase == P_LAYOFF:
        return (hand & layoff_cards(s)) | (1 << PASS)
    return 0


def meld_moves(s, out, start):
    """Write the moves of phase `spread` or `defend` from out[start] on; return how many."""
    hand = s[HAND]
    defending = s[PHASE] == P_DEFEND
    n = 0
    lowest = run_starts(hand) | (hand & (set_ranks(hand) * ACES))  # cards that may begin a meld
    while lowest != 0:
        card = ctz(lowest)
        for index in range(MELDS_FROM[card], MELDS_FROM[card + 1]):
            meld = MELD_MASKS[index]
            if (hand & meld) == meld:
                if defending or within_limit(s, hand ^ meld):
                    out[start + n] = FIRST_MELD + index
                    n += 1
        lowest &= lowest - 1
    if defending or points(hand) <= KNOCK_LIMIT:
        out[start + n] = PASS
        n += 1
    return n


def player(s):
    return s[PLAYER]


def legal(s, out):
    if s[PHASE] == P_SPREAD or s[PHASE] == P_DEFEND:
        return meld_moves(s, out, 0)
    moves = simple_moves(s)
    n = popcount(moves)
    for i in range(n):
        out[i] = ctz(moves)
        moves &= moves - 1
    return n


def chance(s, out, weights):
    stock = s[STOCK]
    n = popcount(stock)
    # Touching the last entries first lets the compiler drop the other bounds checks.
    out[MAX_ACTIONS - 1] = 0
    weights[MAX_ACTIONS - 1] = 1.0
    # Whole blocks unroll and branch predictably. The entries from n on are padding.
    for block in range(BLOCKS):
        for i in range(BLOCK):
            weights[BLOCK * block + i] = 1.0
        for j in range(BLOCK):
            out[BLOCK * block + j] = FIRST_DEAL + ctz(stock)
            stock &= stock - 1
        if stock == 0:
            break
    return n


def random_listed_action(s, bits):
    """A uniform choice among all the legal moves, for the rare phases."""
    if s[PHASE] == P_SPREAD or s[PHASE] == P_DEFEND:
        n = meld_moves(s, s, CHOICES)
        return s[CHOICES + below(bits, n)]
    moves = simple_moves(s)
    return nth_bit(moves, below(bits, popcount(moves)))


def random_action(s, bits):
    hand = s[HAND]
    phase = s[PHASE]
    if phase == P_DRAW:
        return TAKE + (bits & 1)  # TAKE or DRAW
    if phase == P_DISCARD:
        # The knock gets its one chance in twelve first, so the test seldom runs.
        if below(bits >> 30, HAND_SIZE + 2) == 0:
            if might_knock(hand) and passes_knock_test(s, hand):
                return KNOCK
        return nth_bit(hand, below(bits, HAND_SIZE + 1))
    return random_listed_action(s, bits)


# ---------------------------------------------------------------- Playing moves


def hand_over_turn(s, phase):
    hand = s[HAND]
    s[HAND] = s[OTHER]
    s[OTHER] = hand
    turn = 1 - s[TURN]
    s[TURN] = turn
    s[PLAYER] = turn
    s[PHASE] = phase


def remove_from_hand(s, cards):
    s[HAND] &= ~cards
    s[SHOWN] &= ~cards


def play_knock(s):
    if s[PHASE] == P_WALL:
        s[HAND] |= 1 << s[CARD]
    s[SHOWN] |= s[HAND]
    s[CARD] = NONE
    s[RETURNED] = 0
    s[PHASE] = P_KNOCK


def score_hand(s, rewards):
    """Score the hand at the defender's last pass."""
    score = points(s[HAND]) - points(s[OTHER])
    if s[OTHER] == 0:
        score += GIN_BONUS
    elif score < 0:
        score -= UNDERCUT_PENALTY
    rewards[1 - s[TURN]] += score
    rewards[s[TURN]] -= score
    s[SHOWN] = s[HAND] | s[OTHER]


def play_pass(s, rewards):
    phase = s[PHASE]
    if phase == P_OFFER:
        hand_over_turn(s, P_OFFER if s[TURN] == 0 else P_REFUSED)
    elif phase == P_SPREAD:
        hand_over_turn(s, P_DEFEND if s[HAND] == 0 else P_LAYOFF)
    elif phase == P_LAYOFF:
        s[PHASE] = P_DEFEND
    else:
        if phase == P_DEFEND:
            score_hand(s, rewards)
        s[PHASE] = P_OVER
        s[PLAYER] = TERMINAL


def play_rare_move(s, a, rewards):
    """A pass, a knock, or any move after a knock."""
    if a == PASS:
        play_pass(s, rewards)
    elif a == KNOCK:
        play_knock(s)
    elif a >= FIRST_MELD:
        remove_from_hand(s, MELD_MASKS[a - FIRST_MELD])
        s[MELDS + s[TURN]] = (s[MELDS + s[TURN]] << 8) | a
    elif s[PHASE] == P_KNOCK:
        remove_from_hand(s, 1 << a)
        s[PILE] = pile_with(s[PILE], a)
        s[PHASE] = P_SPREAD
    else:
        remove_from_hand(s, 1 << a)
        s[LAYOFFS] = (s[LAYOFFS] << 6) | (a + 1)


def apply(s, a, rewards):
    pile = s[PILE]  # the highest slot used here: its bounds check covers all the others
    phase = s[PHASE]
    s[LAST] = a
    if phase == P_DISCARD and a != KNOCK:
        kept = ~(1 << a)
        hand = s[HAND] & kept
        s[SHOWN] &= kept
        returned = 1 if a == s[CARD] else 0
        if (returned & s[RETURNED]) != 0:  # repetition
            s[HAND] = hand
            s[PHASE] = P_OVER
            s[PLAYER] = TERMINAL
        else:
            turn = s[TURN] ^ 1
            s[HAND] = s[OTHER]
            s[OTHER] = hand
            s[TURN] = turn
            s[PLAYER] = turn
            s[PHASE] = P_WALL if popcount(s[STOCK]) == WALL_STOCK else P_DRAW
        s[CARD] = a
        s[RETURNED] = returned
    elif phase == P_DEAL:
        bit = 1 << (a - FIRST_DEAL)
        stock = s[STOCK] ^ bit
        left = popcount(stock)
        s[STOCK] = stock
        s[LAST] = NONE
        if left < FULL_STOCK:
            s[HAND] |= bit
            s[PHASE] = P_DISCARD
            s[PLAYER] = s[TURN]
        elif left >= DECK_SIZE - HAND_SIZE:  # in the opening deal, HAND is player 0's
            s[HAND] |= bit
        elif left > FULL_STOCK:
            s[OTHER] |= bit
        else:
            s[CARD] = a - FIRST_DEAL
            s[PHASE] = P_OFFER
            s[PLAYER] = 0
    elif a == TAKE:
        takes = s[TAKES] + (1 if phase == P_DRAW else 0)
        s[TAKES] = takes
        if takes == MAX_TAKES:  # the card stays the upcard
            s[PHASE] = P_OVER
            s[PLAYER] = TERMINAL
        else:  # CARD now stands for the card taken
            upcard = 1 << s[CARD]
            s[HAND] |= upcard
            s[SHOWN] |= upcard
            s[PHASE] = P_DISCARD
    elif a == DRAW:
        s[PILE] = pile_with(pile, s[CARD])
        s[CARD] = NONE
        s[RETURNED] = 0
        s[PHASE] = P_DEAL
        s[PLAYER] = CHANCE
    else:
        play_rare_move(s, a, rewards)


def observe(s, seat):
    layoffs = s[LAYOFFS]
    phase = s[PHASE]
    upcard = NONE if phase == P_DISCARD else s[CARD]
    mine = s[HAND] if seat == s[TURN] else s[OTHER]
    known = s[SHOWN] & ~mine
    fields = (
        phase
        | ((s[PLAYER] - TERMINAL) << 4)
        | ((s[LAST] + 1) << 8)
        | ((upcard + 1) << 16)
        | (popcount(s[STOCK]) << 24)
        | (seat << 32)
    )
    key = mix(mix(mix(mix(0, fields), mine), known), s[PILE])
    if phase >= P_SPREAD:  # nothing is on the table before that
        key = mix(mix(key, s[MELDS] | (s[MELDS + 1] << 24)), layoffs)
    return key
