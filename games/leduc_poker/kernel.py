"""Leduc poker over a flat integer array.

The slots:
    TO_MOVE         0 or 1, CHANCE or GAME_OVER
    CARD_0, CARD_1  each player's card: an index into CARD_NAMES, or NO_CARD
    BOARD           the face-up card, likewise
    BETS            the moves of both rounds, two bits each, the latest lowest. No move is 0, and
                    the moves show where the first round ends, so this identifies both lists
    RAISES          the raises in the current round; the second begins when the board is dealt
    STAKE           the chips that both players have matched, which is what a loser pays

Action ids: 1 call, 2 raise, 3 fold, and DEAL + card for a deal.
"""

from bits import below, mix

CONTRACT = 1
STATE_SIZE = 7
SCRATCH_SIZE = 0
MAX_ACTIONS = 6

TO_MOVE = 0
CARD_0 = 1
CARD_1 = 2
BOARD = 3
BETS = 4
RAISES = 5
STAKE = 6

CHANCE = -1
GAME_OVER = -4
FIRST_TO_SPEAK = 0

CALL = 1
RAISE = 2
FOLD = 3
DEAL = 4
MOVE_BITS = 2
MOVE_NAMES = ("call", "raise", "fold")

CARD_NAMES = ("Js", "Jh", "Qs", "Qh", "Ks", "Kh")  # a card's rank is its index >> 1
DECK_SIZE = 6
NO_CARD = 6
PAIR_STRENGTH = 3  # above every rank

ANTE = 1
FIRST_RAISE = 2
SECOND_RAISE = 4
MAX_RAISES = 2


def encode(state) -> list[int]:
    """The slots for one of the model's states."""
    cards = [
        NO_CARD if name is None else CARD_NAMES.index(name)
        for name in (*state["cards"], state["board"])
    ]
    bets = 0
    stake = ANTE
    for moves, raise_size in zip(state["bets"], (FIRST_RAISE, SECOND_RAISE)):
        facing_raise = False
        for move in moves:
            bets = (bets << MOVE_BITS) | (CALL + MOVE_NAMES.index(move))
            if facing_raise and move != "fold":
                stake += raise_size
            facing_raise = move == "raise"
    raises = state["bets"][0 if state["board"] is None else 1].count("raise")
    return [state["to_move"], *cards, bets, raises, stake]


def action_name(s, a) -> str:
    """The model's name for an action id."""
    return f"deal {CARD_NAMES[a - DEAL]}" if a >= DEAL else MOVE_NAMES[a - CALL]


def player(s) -> int:
    """The player to move, CHANCE or GAME_OVER."""
    return s[TO_MOVE]


def legal(s, out) -> int:
    """Call always, raise below the cap, and fold when facing a raise."""
    out[0] = CALL
    count = 1
    if s[RAISES] < MAX_RAISES:
        out[count] = RAISE
        count += 1
    if s[RAISES] > 0:
        out[count] = FOLD
        count += 1
    return count


def random_action(s, bits) -> int:
    """A uniformly random legal bet."""
    if s[RAISES] == 0:
        return CALL + below(bits, 2)  # call or raise
    if s[RAISES] < MAX_RAISES:
        return CALL + below(bits, 3)  # any move
    return CALL if below(bits, 2) == 0 else FOLD


def chance(s, out, weights) -> int:
    """Every card that no player holds is equally likely; the board is always dealt last."""
    count = 0
    for card in range(DECK_SIZE):
        if card != s[CARD_0] and card != s[CARD_1]:
            out[count] = DEAL + card
            weights[count] = 1.0
            count += 1
    return count


def apply(s, a, rewards) -> None:
    """Play a deal or a bet in place."""
    if a >= DEAL:
        _deal(s, a - DEAL)
    else:
        _bet(s, a, rewards)


def observe(s, seat) -> int:
    """A key for the seat, the turn, the seat's card and the board (three bits each) and bets."""
    turn = s[TO_MOVE] - GAME_OVER  # never negative
    table = (seat << 9) | (turn << 6) | (s[CARD_0 + seat] << 3) | s[BOARD]
    return mix(0, (s[BETS] << 10) | table)


def _deal(s, card) -> None:
    """Deal to player 0, then to player 1, and later to the board."""
    if s[CARD_0] == NO_CARD:
        s[CARD_0] = card
    elif s[CARD_1] == NO_CARD:
        s[CARD_1] = card
        s[TO_MOVE] = FIRST_TO_SPEAK
    else:
        s[BOARD] = card
        s[RAISES] = 0
        s[TO_MOVE] = FIRST_TO_SPEAK


def _bet(s, move, rewards) -> None:
    """Record the move, then pass the turn, end the round or end the hand."""
    mover = s[TO_MOVE]
    raises = s[RAISES]
    first_round = s[BOARD] == NO_CARD
    s[BETS] = (s[BETS] << MOVE_BITS) | move
    if raises > 0 and move != FOLD:  # a call and a re-raise both match the last raise
        s[STAKE] += FIRST_RAISE if first_round else SECOND_RAISE

    if move == FOLD:
        s[TO_MOVE] = GAME_OVER
        _pay(rewards, mover, s[STAKE])
    elif move == RAISE:
        s[RAISES] = raises + 1
        s[TO_MOVE] = 1 - mover
    elif raises == 0 and mover == FIRST_TO_SPEAK:  # an opening call does not end the round
        s[TO_MOVE] = 1 - mover
    elif first_round:
        s[TO_MOVE] = CHANCE
    else:
        s[TO_MOVE] = GAME_OVER
        _showdown(s, rewards)


def _strength(card, board) -> int:
    """A card of the board's rank beats any other; otherwise the higher rank wins."""
    rank = card >> 1
    return PAIR_STRENGTH if rank == (board >> 1) else rank


def _showdown(s, rewards) -> None:
    """The weaker card pays; equal ranks draw."""
    lead = _strength(s[CARD_0], s[BOARD]) - _strength(s[CARD_1], s[BOARD])
    if lead != 0:
        _pay(rewards, 1 if lead > 0 else 0, s[STAKE])


def _pay(rewards, loser, stake) -> None:
    """The winner gains what the loser put in."""
    rewards[loser] -= stake
    rewards[1 - loser] += stake
