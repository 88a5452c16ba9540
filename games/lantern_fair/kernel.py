"""Lantern fair over one flat int64 array.

A pile is two consecutive slots with one byte for each card's count. The first word holds the
seven basic cards (penny to moth), the second the seven crew cards. No count can reach 256.

    PLAYER     the player to move, CHANCE or GAME_OVER
    PHASE      DRAW, SHOW, SWEEP, GILD, SHOP or OVER
    TURN, NIGHT, DRAWS, COINS, PURCHASES    as in the model
    STAGE      one word, as only crew cards go on the stage
    HAND       a pile
    MARKET     a pile
    STALLS     four slots for each player: the draw pile, then the discard pile

Points are not stored: they are counted from the piles when the game ends. An empty draw pile is
refilled as soon as a draw is due, one step before the model does it, and encode does the same.

An action id is phase * 16 + card. The card PASS stands for "shop", "sweep nothing",
"gild nothing" or "end", according to the phase.
"""

import numpy as np
from bits import below, ctz, nth_bit, popcount
from options import (
    banner_cost,
    barker_cost,
    beacon_cost,
    chest_cost,
    drummer_cost,
    gilder_cost,
    juggler_cost,
    players,
    prankster_cost,
    purse_cost,
    ribbon_cost,
    sweeper_cost,
    weaver_cost,
)

# Slots
PLAYER, PHASE, TURN, NIGHT, DRAWS, COINS, PURCHASES, STAGE = range(8)
HAND = 8
MARKET = 10
STALLS = 12
STALL_SIZE = 4
DISCARD = 2  # The offset of the discard pile in a stall.

CONTRACT = 1
STATE_SIZE = STALLS + STALL_SIZE * players
SCRATCH_SIZE = 0
MAX_ACTIONS = 14

CHANCE = -1
GAME_OVER = -4

NIGHTS = 16
HAND_SIZE = 5
STAGE_SIZE = 3
PURCHASES_PER_TURN = 2

PHASES = ("draw", "show", "sweep", "gild", "shop", "over")
DRAW, SHOW, SWEEP, GILD, SHOP, OVER = range(len(PHASES))
VERBS = ("draw", "play", "sweep", "gild", "buy")
PASS_NAMES = {SHOW: "shop", SWEEP: "sweep nothing", GILD: "gild nothing", SHOP: "end"}

CARDS = (
    "penny", "purse", "chest", "ribbon", "banner", "beacon", "moth",
    "juggler", "drummer", "barker", "weaver", "sweeper", "gilder", "prankster",
)
(
    PENNY, PURSE, CHEST, RIBBON, BANNER, BEACON, MOTH,
    JUGGLER, DRUMMER, BARKER, WEAVER, SWEEPER, GILDER, PRANKSTER,
) = range(len(CARDS))
PASS = 14
LANES = 7  # Cards in each word of a pile.

# Sets of cards, with one bit for each card
PASS_BIT = 1 << PASS
SWEEPABLE = (1 << PENNY) | (1 << RIBBON) | (1 << MOTH)
GILDABLE = (1 << PENNY) | (1 << PURSE)

COSTS = {
    PURSE: purse_cost,
    CHEST: chest_cost,
    RIBBON: ribbon_cost,
    BANNER: banner_cost,
    BEACON: beacon_cost,
    JUGGLER: juggler_cost,
    DRUMMER: drummer_cost,
    BARKER: barker_cost,
    WEAVER: weaver_cost,
    SWEEPER: sweeper_cost,
    GILDER: gilder_cost,
    PRANKSTER: prankster_cost,
}
MAX_COST = max(COSTS.values())
COST = np.array([COSTS.get(card, 0) for card in range(len(CARDS))], dtype=np.int64)
# The set of cards that each number of coins can pay for.
AFFORDABLE = np.array(
    [
        sum(1 << card for card, cost in COSTS.items() if cost <= coins)
        for coins in range(MAX_COST + 1)
    ],
    dtype=np.int64,
)
CREW_COINS = np.array([0] * LANES + [1, 0, 2, 1, 1, 0, 2], dtype=np.int64)

# For each card: which word of a pile counts it, and what one copy adds to that word.
WORD = np.array([card // LANES for card in range(len(CARDS))], dtype=np.int64)
UNIT = np.array([1 << (8 * (card % LANES)) for card in range(len(CARDS))], dtype=np.int64)

ONES = sum(1 << (8 * lane) for lane in range(LANES))
SEVEN_BITS = 0x7F * ONES
GATHER = sum(1 << (48 - 7 * lane) for lane in range(LANES))


# Plain Python


def pack(pile):
    """The two words of one of the model's piles."""
    return [
        sum(pile[first + lane] << (8 * lane) for lane in range(LANES)) for first in (0, LANES)
    ]


def encode(state):
    phase = PHASES.index(state["phase"])
    turn = state["turn"]
    mover = {DRAW: CHANCE, OVER: GAME_OVER}.get(phase, turn)
    slots = [mover, phase, turn, state["night"], state["draws"], state["coins"]]
    slots += [state["purchases"], pack(state["stage"])[1]]
    slots += pack(state["hand"]) + pack(state["market"])
    for seat in range(players):
        pile, discard = state["piles"][seat], state["discards"][seat]
        if phase == DRAW and seat == turn and not any(pile):
            pile, discard = discard, pile
        slots += pack(pile) + pack(discard)
    return slots


def action_name(s, a):
    phase, card = divmod(a, 16)
    if card == PASS:
        return PASS_NAMES[phase]
    return f"{VERBS[phase]} {CARDS[card]}"


# Words of counts


def count_of(word, lane):
    return (word >> (8 * lane)) & 0xFF


def total(word):
    """The number of cards in a word: the product sums all its bytes into the seventh."""
    return ((word * ONES) >> 48) & 0xFF


def present(word):
    """One bit for each lane that is not empty. The counts must be at most 128."""
    # Adding 127 sets the top bit of each nonzero byte. The product moves flag i to bit 48 + i.
    flags = ((word + SEVEN_BITS) >> 7) & ONES
    return ((flags * GATHER) >> 48) & 0x7F


def money_in(word):
    return count_of(word, PENNY) + 2 * count_of(word, PURSE) + 4 * count_of(word, CHEST)


def decorations_in(word):
    return count_of(word, RIBBON) + count_of(word, BANNER) + count_of(word, BEACON)


def points_in(word):
    earned = count_of(word, RIBBON) + 4 * count_of(word, BANNER) + 8 * count_of(word, BEACON)
    return earned - count_of(word, MOTH)


def stall_of(seat):
    """The first slot of a player's draw pile."""
    return STALLS + STALL_SIZE * seat


# Moves


def player(s):
    return s[PLAYER]


def choices(s):
    """The set of cards that the player to move may choose, PASS included."""
    phase = s[PHASE]
    cards = 0
    if phase == SHOP:
        if s[PURCHASES] > 0:
            in_stock = present(s[MARKET]) | (present(s[MARKET + 1]) << LANES)
            cards = in_stock & AFFORDABLE[min(s[COINS], MAX_COST)]
    elif phase == SHOW:
        if total(s[STAGE]) < STAGE_SIZE:
            cards = present(s[HAND + 1]) << LANES
    elif phase == SWEEP:
        cards = present(s[HAND]) & SWEEPABLE
    else:
        # A card gilds into the next one, which must be in stock.
        cards = present(s[HAND]) & (present(s[MARKET]) >> 1) & GILDABLE
    return cards | PASS_BIT


def legal(s, out):
    cards = choices(s)
    base = s[PHASE] << 4
    n = 0
    while cards != 0:
        out[n] = base + ctz(cards)
        cards &= cards - 1
        n += 1
    return n


def random_action(s, bits):
    cards = choices(s)
    return (s[PHASE] << 4) + nth_bit(cards, below(bits, popcount(cards)))


def chance(s, out, weights):
    stall = stall_of(s[TURN])
    basics = s[stall]
    crew = s[stall + 1]
    n = 0
    # No branch for each card: an entry is always written, and kept only if its count is not 0.
    for lane in range(LANES):
        count = count_of(basics, lane)
        out[n] = lane
        weights[n] = count
        n += (count + 0xFF) >> 8
    if crew != 0:
        for lane in range(LANES):
            count = count_of(crew, lane)
            out[n] = LANES + lane
            weights[n] = count
            n += (count + 0xFF) >> 8
    return n


# The steps of a turn


def await_draws(s, count):
    """Wait for that many draws. With none due, or no card left to draw, go to the show."""
    turn = s[TURN]
    stall = stall_of(turn)
    if count > 0 and (s[stall] | s[stall + 1]) == 0:
        s[stall] = s[stall + DISCARD]
        s[stall + 1] = s[stall + DISCARD + 1]
        s[stall + DISCARD] = 0
        s[stall + DISCARD + 1] = 0
    if count > 0 and (s[stall] | s[stall + 1]) != 0:
        s[PLAYER] = CHANCE
        s[PHASE] = DRAW
        s[DRAWS] = count
    else:
        s[PLAYER] = turn
        s[PHASE] = SHOW
        s[DRAWS] = 0


def play(s, card):
    """Put a crew card on the stage. Returns the number of cards that it draws."""
    unit = UNIT[card]
    s[HAND + 1] -= unit
    s[STAGE] += unit
    s[COINS] += CREW_COINS[card]
    draws = 0
    if card == JUGGLER:
        draws = 1
    elif card == DRUMMER:
        draws = 2
    elif card == BARKER:
        s[PURCHASES] += 1
    elif card == WEAVER:
        s[COINS] += decorations_in(s[HAND])
    elif card == SWEEPER:
        s[PHASE] = SWEEP
    elif card == GILDER:
        s[PHASE] = GILD
    else:
        for seat in range(players):
            if seat != s[TURN]:
                s[stall_of(seat) + DISCARD] += UNIT[MOTH]
    return draws


def final_points(s, seat):
    """A player's points, once the hand has been discarded."""
    stall = stall_of(seat)
    return points_in(s[stall] + s[stall + DISCARD])


def finish(s, rewards):
    s[PLAYER] = GAME_OVER
    s[PHASE] = OVER
    s[PURCHASES] = 0
    for seat in range(players):
        own = final_points(s, seat)
        balance = 0
        for rival in range(players):
            other = final_points(s, rival)
            if other < own:
                balance += 1
            elif other > own:
                balance -= 1
        rewards[seat] += balance / (players - 1)


def end_turn(s):
    """Discard the hand and stage, and pass the turn on. Returns False after the last turn."""
    turn = s[TURN]
    discard = stall_of(turn) + DISCARD
    s[discard] += s[HAND]
    s[discard + 1] += s[HAND + 1] + s[STAGE]
    s[HAND] = 0
    s[HAND + 1] = 0
    s[STAGE] = 0
    s[COINS] = 0
    s[PURCHASES] = PURCHASES_PER_TURN
    if turn < players - 1:
        s[TURN] = turn + 1
    elif s[NIGHT] < NIGHTS:
        s[NIGHT] += 1
        s[TURN] = 0
    else:
        return False
    return True


def apply(s, a, rewards):
    phase = a >> 4
    card = a & 15
    if phase == DRAW:
        word = WORD[card]
        unit = UNIT[card]
        s[stall_of(s[TURN]) + word] -= unit
        s[HAND + word] += unit
        await_draws(s, s[DRAWS] - 1)
    elif phase == SHOP:
        if card != PASS:
            word = WORD[card]
            unit = UNIT[card]
            s[PURCHASES] -= 1
            s[COINS] -= COST[card]
            s[MARKET + word] -= unit
            s[stall_of(s[TURN]) + DISCARD + word] += unit
        elif end_turn(s):
            await_draws(s, HAND_SIZE)
        else:
            finish(s, rewards)
    elif phase == SHOW:
        if card == PASS:
            s[COINS] += money_in(s[HAND])
            s[PHASE] = SHOP
        else:
            draws = play(s, card)
            if draws > 0:
                await_draws(s, draws)
    else:
        # Sweeping and gilding both remove a basic card. Gilding replaces it with the next one.
        if card != PASS:
            s[HAND] -= UNIT[card]
            if phase == GILD:
                better = UNIT[card + 1]
                s[MARKET] -= better
                s[HAND] += better
        s[PHASE] = SHOW
