"""Hand of war over one flat integer array.

An action id is a rank: 0 = A, 1 = K, 2 = Q, 3 = J, so the lower id wins a battle. The phase
tells whether that rank is drawn, burned or played. The slots:

    TURN          the player to move, CHANCE or TERMINAL
    PHASE         DRAW, BURN, PLAY or OVER
    DECK          one nibble per rank: how many such cards have not left the draw piles
    HAND0, HAND1  one nibble per rank, counting in unary (0, 1, 3, 7): popcount is the hand's
                  size, and each nibble's lowest bit tells whether the rank is held
    PILE0, PILE1  the sizes of the draw piles
    FACE_DOWN     1 + the rank of player 0's waiting card, or 0 if there is none
    REVEALED      a leading 1, then one nibble per pair turned up: 4 * player 0's + player 1's
    STAKE         how many cards are at stake
    WON0, WON1    the sizes of the win piles
"""

from bits import below, ctz, mix, nth_bit, popcount

CONTRACT = 1
STATE_SIZE = 12
SCRATCH_SIZE = 0
MAX_ACTIONS = 4

TURN = 0
PHASE = 1
DECK = 2
HAND0 = 3
HAND1 = 4
PILE0 = 5
PILE1 = 6
FACE_DOWN = 7
REVEALED = 8
STAKE = 9
WON0 = 10
WON1 = 11

DRAW, BURN, PLAY, OVER = 0, 1, 2, 3
PHASE_NAMES = ("draw", "burn", "play", "over")

CHANCE = -1
TERMINAL = -4

RANKS = "AKQJ"
RANK_COUNT = 4
HAND_SIZE = 3
LOW_BITS = 0x1111  # the lowest bit of each rank's nibble


def encode(state) -> list[int]:
    """The slots for one of the model's states."""
    phase = PHASE_NAMES.index(state["phase"])
    face_down = 0 if state["face_down"] is None else 1 + RANKS.index(state["face_down"])
    if phase == PLAY:
        turn = 1 if face_down else 0
    else:
        turn = TERMINAL if phase == OVER else CHANCE
    deck = sum(1 << (4 * RANKS.index(card)) for card in state["deck"])
    hands = [
        sum(((1 << hand.count(card)) - 1) << (4 * rank) for rank, card in enumerate(RANKS))
        for hand in state["hands"]
    ]
    revealed = 1
    for first, second in zip(*state["revealed"]):
        revealed = (revealed << 4) | (RANKS.index(first) << 2) | RANKS.index(second)
    return [
        turn, phase, deck, *hands, *state["draw_piles"],
        face_down, revealed, state["stake"], *state["win_piles"],
    ]


def action_name(s, a) -> str:
    """The model's name for an action."""
    if s[PHASE] == PLAY:
        return RANKS[a]
    return f"{PHASE_NAMES[s[PHASE]]} {RANKS[a]}"


def player(s) -> int:
    return s[TURN]


def legal(s, out) -> int:
    """The ranks in the mover's hand."""
    held = s[HAND0 + s[TURN]] & LOW_BITS
    count = 0
    while held != 0:
        out[count] = ctz(held) >> 2
        count += 1
        held &= held - 1
    return count


def chance(s, out, weights) -> int:
    """The ranks left in the deck, weighted by their numbers of cards."""
    deck = s[DECK]
    count = 0
    for rank in range(RANK_COUNT):
        cards = (deck >> (4 * rank)) & 15
        if cards != 0:
            out[count] = rank
            weights[count] = float(cards)
            count += 1
    return count


def random_action(s, bits) -> int:
    """A uniform choice among the distinct ranks in the mover's hand."""
    held = s[HAND0 + s[TURN]] & LOW_BITS
    return nth_bit(held, below(bits, popcount(held))) >> 2


def apply(s, a, rewards) -> None:
    turn = s[TURN]
    if turn == CHANCE:
        s[DECK] -= 1 << (4 * a)
        if s[PHASE] == DRAW:
            draw_card(s, a)
        else:
            burn_card(s)
    elif turn == 0:
        s[HAND0] = without_card(s[HAND0], a)
        s[FACE_DOWN] = a + 1
        s[TURN] = 1
    else:
        s[HAND1] = without_card(s[HAND1], a)
        turn_up(s, a, rewards)


def observe(s, seat) -> int:
    """A key for what the seat sees. The hand sizes imply who is to move."""
    seen = s[HAND0 + seat]
    seen = (seen << 2) | popcount(s[HAND1 - seat])
    seen = (seen << 3) | (s[FACE_DOWN] if seat == 0 else 0)
    seen = (seen << 2) | s[PHASE]
    seen = (seen << 4) | s[PILE0]
    seen = (seen << 4) | s[PILE1]
    seen = (seen << 5) | s[STAKE]
    seen = (seen << 5) | s[WON0]
    seen = (seen << 5) | s[WON1]
    return mix(mix(seat, seen), s[REVEALED])


def with_card(hand, rank) -> int:
    """Shift one more set bit into the rank's nibble."""
    return hand | (((hand << 1) | LOW_BITS) & (15 << (4 * rank)))


def without_card(hand, rank) -> int:
    """Shift one set bit out of the rank's nibble."""
    shift = 4 * rank
    return (hand & ~(15 << shift)) | ((hand >> 1) & (7 << shift))


def draw_card(s, rank) -> None:
    """Player 0 draws until holding a full hand, and then player 1 does."""
    if popcount(s[HAND0]) < HAND_SIZE:
        s[HAND0] = with_card(s[HAND0], rank)
        s[PILE0] -= 1
    else:
        s[HAND1] = with_card(s[HAND1], rank)
        s[PILE1] -= 1
        if popcount(s[HAND1]) == HAND_SIZE:
            s[PHASE] = PLAY
            s[TURN] = 0


def burn_card(s) -> None:
    """Player 0 burns first, while the piles are still equal."""
    s[STAKE] += 1
    if s[PILE0] == s[PILE1]:
        s[PILE0] -= 1
    else:
        s[PILE1] -= 1
        s[PHASE] = PLAY
        s[TURN] = 0


def turn_up(s, second, rewards) -> None:
    """Compare player 1's card with the waiting one. Both piles and hands are equal in size."""
    first = s[FACE_DOWN] - 1
    s[FACE_DOWN] = 0
    s[REVEALED] = (s[REVEALED] << 4) | (first << 2) | second
    s[STAKE] += 2
    if first == second:
        s[PHASE] = BURN
        goes_on = s[PILE0] > 0 and s[HAND0] != 0
    else:
        winner_slot = WON0 if first < second else WON1
        s[winner_slot] += s[STAKE]
        s[STAKE] = 0
        s[PHASE] = DRAW
        goes_on = s[PILE0] + popcount(s[HAND0]) >= HAND_SIZE
    if goes_on:
        s[TURN] = CHANCE
    else:
        end_game(s, rewards)


def end_game(s, rewards) -> None:
    """The larger win pile wins; equal piles draw."""
    s[PHASE] = OVER
    s[TURN] = TERMINAL
    if s[WON0] != s[WON1]:
        result = 1.0 if s[WON0] > s[WON1] else -1.0
        rewards[0] += result
        rewards[1] -= result
