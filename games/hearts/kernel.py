"""Hearts over one flat int64 array.

A card is 13 * suit + rank, with the suits in the order c d h s. A set of cards is a bit mask.

The low six bits of an action id hold its card, and the bits above them its kind:
    card                    play the card
    PASS_BASE + card        pick the card for passing
    DEAL_BASE + card        deal the card
    DIRECTION_BASE + offset pick the way of passing

The slots are listed below. The four that describe the open trick are 0 between tricks.
"""

import numpy as np
from bits import below, ctz, mix, nth_bit, popcount

CONTRACT = 1
STATE_SIZE = 22
SCRATCH_SIZE = 0
MAX_ACTIONS = 52

# Slots.
TO_MOVE = 0  # the player to act, CHANCE or TERMINAL
PHASE = 1  # an index into PHASE_NAMES
DIRECTION = 2  # how many seats onward cards are passed, or NO_DIRECTION
COUNT = 3  # the cards dealt, picked or played so far in this phase; 52 once the game is over
LEADS = 4  # the cards that may be led: no hearts until they are broken
LED = 5  # open trick: all cards of the suit that was led
BEST = 6  # open trick: the card that is winning
WINNER = 7  # open trick: the player of that card
POT = 8  # open trick: its penalty points
HISTORY = 9  # a running hash of who played which card, for observe
HANDS = 10  # per player, the cards held
PASSED = 14  # per player, the cards picked for passing
POINTS = 18  # per player, the penalty points

CHANCE = -1
TERMINAL = -4

PHASE_NAMES = ("deal", "pass", "play", "over")
DEALING = 0
PASSING = 1
PLAYING = 2
OVER = 3

DIRECTION_NAMES = ("hold", "left", "across", "right")
NO_DIRECTION = -1
HOLD = 0

PASS_BASE = 64
DEAL_BASE = 128
DIRECTION_BASE = 192
CARD_BITS = 63

NUM_PLAYERS = 4
NUM_DIRECTIONS = 4
NUM_CARDS = 52
PASS_SIZE = 3
ALL_POINTS = 26

CARD_NAMES = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"]
CARD_IDS = {name: card for card, name in enumerate(CARD_NAMES)}

ALL_CARDS = (1 << NUM_CARDS) - 1
CLUBS = (1 << 13) - 1
HEARTS = CLUBS << 26
NON_HEARTS = ALL_CARDS ^ HEARTS
SAFE_CARDS = NON_HEARTS ^ (1 << CARD_IDS["Qs"])
TWO_OF_CLUBS = 1 << CARD_IDS["2c"]

# Per card: all cards of its suit, and its penalty points.
SUIT_OF = np.array([CLUBS << (card // 13 * 13) for card in range(NUM_CARDS)], dtype=np.int64)
PENALTY_OF = np.array(
    [13 if name == "Qs" else int(name[1] == "h") for name in CARD_NAMES], dtype=np.int64
)


# ---------------------------------------------------------------- Plain Python


def card_mask(names):
    """The mask of a list of card names."""
    return sum(1 << CARD_IDS[name] for name in names)


def encode_trick(s, trick, leader):
    """Fill in the slots of the open trick."""
    cards = [CARD_IDS[name] for name in trick]
    led = int(SUIT_OF[cards[0]])
    best = max(card for card in cards if (led >> card) & 1)
    s[LED] = led
    s[BEST] = best
    s[WINNER] = (leader + cards.index(best)) % NUM_PLAYERS
    s[POT] = sum(int(PENALTY_OF[card]) for card in cards)


def encode(state):
    """The slots for one of the model's states."""
    s = [0] * STATE_SIZE
    direction, tricks, leaders = state["direction"], state["tricks"], state["leaders"]
    s[TO_MOVE] = state["to_move"]
    s[PHASE] = PHASE_NAMES.index(state["phase"])
    s[DIRECTION] = NO_DIRECTION if direction is None else DIRECTION_NAMES.index(direction)
    counted = (state["hands"], state["passed"], tricks, tricks)[s[PHASE]]
    s[COUNT] = sum(map(len, counted))
    s[LEADS] = ALL_CARDS if state["broken"] else NON_HEARTS
    if tricks and len(tricks[-1]) < NUM_PLAYERS:
        encode_trick(s, tricks[-1], leaders[-1])
    for trick, leader in zip(tricks, leaders):
        for position, name in enumerate(trick):
            seat = (leader + position) % NUM_PLAYERS
            s[HISTORY] = extend_history(s[HISTORY], seat, CARD_IDS[name])
    for seat in range(NUM_PLAYERS):
        s[HANDS + seat] = card_mask(state["hands"][seat])
        s[PASSED + seat] = card_mask(state["passed"][seat])
        s[POINTS + seat] = state["points"][seat]
    return s


def action_name(s, a):
    """The model's name for an action."""
    if a >= DIRECTION_BASE:
        return DIRECTION_NAMES[a - DIRECTION_BASE]
    if a >= DEAL_BASE:
        return "deal " + CARD_NAMES[a - DEAL_BASE]
    if a >= PASS_BASE:
        return "pass " + CARD_NAMES[a - PASS_BASE]
    return CARD_NAMES[a]


# ---------------------------------------------------------------- Helpers


def extend_history(history, seat, card):
    """The hash of the plays after one more card."""
    return mix(history, 64 * (seat + 1) + card)


def list_cards(cards, base, out):
    """Write one action id for each card of a mask, and return how many."""
    n = 0
    while cards != 0:
        out[n] = base + ctz(cards)
        cards &= cards - 1
        n += 1
    return n


def playable(s):
    """The cards that the player to move may lead, or add to the open trick."""
    hand = s[HANDS + s[TO_MOVE]]
    led = s[LED]
    cards = hand & (led if led != 0 else s[LEADS])
    if s[COUNT] < NUM_PLAYERS:  # the first trick has rules of its own
        if led == 0:
            cards = TWO_OF_CLUBS
        elif cards == 0:
            cards = hand & SAFE_CARDS
    return cards if cards != 0 else hand


# ---------------------------------------------------------------- Moves


def begin_play(s):
    """Hand over any passed cards, and give the lead to whoever then holds 2c."""
    s[PHASE] = PLAYING
    s[COUNT] = 0
    for seat in range(NUM_PLAYERS):
        s[HANDS + seat] |= s[PASSED + ((seat - s[DIRECTION]) & 3)]
        if (s[HANDS + seat] & TWO_OF_CLUBS) != 0:
            s[TO_MOVE] = seat


def deal_card(s, card):
    """Deal to the next player; after the last card, passing or play begins."""
    s[HANDS + (s[COUNT] & 3)] |= 1 << card
    s[COUNT] += 1
    if s[COUNT] == NUM_CARDS:
        if s[DIRECTION] == HOLD:
            begin_play(s)
        else:
            s[PHASE] = PASSING
            s[COUNT] = 0
            s[TO_MOVE] = 0


def pass_card(s, card):
    """Pick a card to pass; after the twelfth, play begins."""
    seat = s[TO_MOVE]
    s[HANDS + seat] ^= 1 << card
    s[PASSED + seat] |= 1 << card
    s[COUNT] += 1
    if s[COUNT] == PASS_SIZE * NUM_PLAYERS:
        begin_play(s)
    else:
        s[TO_MOVE] = s[COUNT] // PASS_SIZE


def play_card(s, card):
    """Lead a new trick or add to the open one; the fourth card settles it."""
    seat = s[TO_MOVE]
    s[HANDS + seat] ^= 1 << card
    s[HISTORY] = extend_history(s[HISTORY], seat, card)
    penalty = PENALTY_OF[card]
    s[POT] += penalty
    s[LEADS] |= HEARTS if penalty != 0 else 0

    # BEST is 0 before a lead, so the lead passes the same test as a card that overtakes.
    led = s[LED] if s[LED] != 0 else SUIT_OF[card]
    wins = (((led >> card) & 1) != 0) & (card >= s[BEST])
    s[LED] = led
    s[BEST] = card if wins else s[BEST]
    s[WINNER] = seat if wins else s[WINNER]

    s[COUNT] += 1
    if (s[COUNT] & 3) != 0:
        s[TO_MOVE] = (seat + 1) & 3
    else:
        winner = s[WINNER]
        s[POINTS + winner] += s[POT]
        s[TO_MOVE] = winner
        s[LED] = 0
        s[BEST] = 0
        s[WINNER] = 0
        s[POT] = 0


def end_game(s, rewards):
    """Score the deal, allowing for shooting the moon."""
    s[PHASE] = OVER
    s[TO_MOVE] = TERMINAL
    moon = False
    for seat in range(NUM_PLAYERS):
        if s[POINTS + seat] == ALL_POINTS:
            moon = True
    for seat in range(NUM_PLAYERS):
        if moon:  # the shooter's 26 turns into 0, and everybody else's 0 into 26
            s[POINTS + seat] = ALL_POINTS - s[POINTS + seat]
        rewards[seat] += ALL_POINTS - s[POINTS + seat]


# ---------------------------------------------------------------- Interface


def player(s):
    """The player to act, CHANCE or TERMINAL."""
    return s[TO_MOVE]


def legal(s, out):
    """List the moves of the player to act."""
    if s[PHASE] == PASSING:
        return list_cards(s[HANDS + s[TO_MOVE]], PASS_BASE, out)
    return list_cards(playable(s), 0, out)


def chance(s, out, weights):
    """List the ways of passing or the undealt cards, all equally likely."""
    if s[DIRECTION] == NO_DIRECTION:
        n = NUM_DIRECTIONS
        for offset in range(NUM_DIRECTIONS):
            out[offset] = DIRECTION_BASE + offset
    else:
        dealt = s[HANDS] | s[HANDS + 1] | s[HANDS + 2] | s[HANDS + 3]
        n = list_cards(ALL_CARDS ^ dealt, DEAL_BASE, out)
    for index in range(n):
        weights[index] = 1.0
    return n


def apply(s, a, rewards):
    """Carry out an action in place."""
    if a < PASS_BASE:
        play_card(s, a)
        if s[COUNT] == NUM_CARDS:
            end_game(s, rewards)
    elif a < DEAL_BASE:
        pass_card(s, a & CARD_BITS)
    elif a < DIRECTION_BASE:
        deal_card(s, a & CARD_BITS)
    else:
        s[DIRECTION] = a - DIRECTION_BASE


def random_action(s, bits):
    """A uniformly random legal move."""
    if s[PHASE] == PASSING:
        hand = s[HANDS + s[TO_MOVE]]
        return PASS_BASE + nth_bit(hand, below(bits, popcount(hand)))
    cards = playable(s)
    return nth_bit(cards, below(bits, popcount(cards)))


def observe(s, seat):
    """A key for what a seat sees. HISTORY stands for the tricks, the leaders and the points."""
    status = (s[TO_MOVE] - TERMINAL) | (s[PHASE] << 3) | ((s[DIRECTION] + 1) << 5) | (seat << 8)
    received = 0
    if s[PHASE] >= PLAYING:
        received = s[PASSED + ((seat - s[DIRECTION]) & 3)]
    key = mix(s[HISTORY], s[HANDS + seat] | (status << NUM_CARDS))
    return mix(mix(key, s[PASSED + seat]), received)
