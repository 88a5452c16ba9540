"""Network features for Lantern fair. Players are counted from the seat that looks.

The game
    AT_NIGHT, AT_SEASON   the night, exactly and as thresholds
    AT_MOVER, AT_ORDER    whose turn it is with its phase, and my place in the turn order
    AT_SCARCE             market piles that are nearly or wholly sold out
The turn in progress (one block for my turn, one for anybody else's)
    T_COINS, T_BUDGET     coins to spend if the crew in hand is played; the same by season
    T_PURCHASES, T_DRAWS  purchases and draws, likewise
    T_POINTS              the points that this turn can still buy
    T_ROOM, T_HAND        free places on the stage, and the hand while it offers a choice
Each player's stall
    S_DECK                the cards owned, one index for each copy gained or lost since the start
    S_PILE, S_PILE_SIZE   chests and crew in the draw pile, and its size
    S_SIZE, S_CROWD       the size of the deck, and its share of crew
    S_INCOME, S_NEXT      the coins expected from an average hand, and from the next hand
    S_PASSES              how often a card gained now will still be drawn
Me against each rival
    R_LEAD, R_INCOME      my lead in points, and in income
    R_FORECAST            my forecast lead at the end, relative to the luck that is still to come

A "number" is an index for its exact value (0 to 31) and a threshold for every fourth value.
A "signed" number is two of those, one for each sign.
"""

import numpy as np
from kernel import (
    BANNER,
    BARKER,
    BEACON,
    CHEST,
    COINS,
    COST,
    CREW_COINS,
    DISCARD,
    DRAWS,
    DRUMMER,
    GILD,
    GILDER,
    HAND,
    HAND_SIZE,
    JUGGLER,
    LANES,
    MARKET,
    NIGHT,
    NIGHTS,
    PENNY,
    PHASE,
    PRANKSTER,
    PURCHASES,
    PURCHASES_PER_TURN,
    PURSE,
    RIBBON,
    SHOP,
    STAGE,
    STAGE_SIZE,
    SWEEP,
    SWEEPER,
    TURN,
    WEAVER,
    count_of,
    decorations_in,
    money_in,
    points_in,
    stall_of,
    total,
)
from options import banner_cost, beacon_cost, players, ribbon_cost

KINDS = 14
MAX_SEATS = 4
MAX_PURCHASES = 5
NUMBER = 39
SIGNED = 2 * NUMBER
SCARCE = 5  # Market piles smaller than this are shown.
COPIES = 10  # Copies of one card that are told apart in a deck.
MAX_DECK_ACTIVE = 56

# Offsets in a turn's block
T_COINS = 0
T_BUDGET = T_COINS + NUMBER
T_PURCHASES = T_BUDGET + 4 * 16
T_DRAWS = T_PURCHASES + MAX_PURCHASES + 1
T_POINTS = T_DRAWS + 8
T_ROOM = T_POINTS + 25
T_HAND = T_ROOM + STAGE_SIZE + 1
TURN_BLOCK = T_HAND + 3 * KINDS

# Offsets in a stall's block
S_DECK = 0
S_PILE = S_DECK + COPIES * KINDS
S_PILE_SIZE = S_PILE + 2 * (LANES + 1)
S_SIZE = S_PILE_SIZE + 16
S_CROWD = S_SIZE + 24
S_INCOME = S_CROWD + 12
S_NEXT = S_INCOME + NUMBER
S_PASSES = S_NEXT + NUMBER
STALL_BLOCK = S_PASSES + 16

# Offsets in a rival's block
R_LEAD = 0
R_INCOME = R_LEAD + SIGNED
R_FORECAST = R_INCOME + SIGNED
RIVAL_BLOCK = R_FORECAST + SIGNED

AT_NIGHT = 0
AT_SEASON = AT_NIGHT + NIGHTS
AT_MOVER = AT_SEASON + 3
AT_ORDER = AT_MOVER + 5 * MAX_SEATS
AT_SCARCE = AT_ORDER + MAX_SEATS
AT_TURN = AT_SCARCE + SCARCE * KINDS
AT_STALLS = AT_TURN + 2 * TURN_BLOCK
AT_RIVALS = AT_STALLS + MAX_SEATS * STALL_BLOCK

FEATURES = AT_RIVALS + (MAX_SEATS - 1) * RIVAL_BLOCK
MAX_ACTIVE = 18 + 27 + (MAX_DECK_ACTIVE + 28) * players + 24 * (players - 1)

STARTING = np.array([8, 0, 0, 2] + [0] * 10, dtype=np.int64)
# The crew that is assumed to be played first when the stage cannot hold it all.
PRIORITY = np.array([WEAVER, PRANKSTER, BARKER, JUGGLER, DRUMMER, GILDER, SWEEPER], dtype=np.int64)

# What coins are worth in points

MAX_COINS = 40
EXACT, NARROW, WIDE = range(3)  # How uncertain the number of coins is.
POINT = 64  # One point in the table WORTH.


def best_points(stock, purchases):
    """The most points that each number of coins buys. See stock_code for the stock."""
    digits = (stock % 3, stock // 3 % 3, stock // 9)
    limits = [purchases if digit == 2 else digit for digit in digits]
    best = np.zeros(MAX_COINS + 2)
    for ribbons in range(limits[0] + 1):
        for banners in range(limits[1] + 1):
            for beacons in range(limits[2] + 1):
                if ribbons + banners + beacons <= purchases:
                    cost = ribbons * ribbon_cost + banners * banner_cost + beacons * beacon_cost
                    best[cost:] = np.maximum(best[cost:], ribbons + 4 * banners + 8 * beacons)
    return best


def blur(base, slope):
    """For each mean, a bell curve over the coins, with deviation base + slope * mean."""
    coins = np.arange(MAX_COINS + 2)
    means = coins.reshape(-1, 1)
    weights = np.exp(-0.5 * np.minimum(((coins - means) / (base + slope * means)) ** 2, 100.0))
    return weights / weights.sum(axis=1, keepdims=True)


def worth_table():
    """The expected points, by stock, purchases, uncertainty and mean coins."""
    blurs = (np.eye(MAX_COINS + 2), blur(1.2, 0.0), blur(0.5, 0.25))
    table = np.zeros((27, MAX_PURCHASES + 1, len(blurs), MAX_COINS + 2))
    for stock in range(27):
        for purchases in range(MAX_PURCHASES + 1):
            best = best_points(stock, purchases)
            for spread, weights in enumerate(blurs):
                table[stock, purchases, spread] = (weights * best).sum(axis=1)
    return np.rint(POINT * table)


WORTH = np.array(worth_table(), dtype=np.int64)


def stock_code(market):
    """Three digits in base 3: none, one or several ribbons, banners and beacons for sale."""
    ribbons = min(count_of(market, RIBBON), 2)
    banners = min(count_of(market, BANNER), 2)
    beacons = min(count_of(market, BEACON), 2)
    return ribbons + 3 * banners + 9 * beacons


def worth(stock, purchases, spread, coins):
    """The points expected from a mean number of coins, which may be fractional."""
    capped = min(coins, 1.0 * MAX_COINS)
    whole = int(capped)
    low = WORTH[stock, purchases, spread, whole]
    high = WORTH[stock, purchases, spread, whole + 1]
    return (low + (high - low) * (capped - whole)) / POINT


# Piles


def copies(basics, crew, card):
    if card < LANES:
        return count_of(basics, card)
    return count_of(crew, card - LANES)


def crew_count(crew, card):
    return count_of(crew, card - LANES)


def draw_value(basics, crew):
    """The coins that one draw from these cards brings on average, with the draws it leads to."""
    members = total(crew)
    size = total(basics) + members
    if size == 0:
        return 0.0
    share = 1.0 / size
    if members == 0:
        return money_in(basics) * share
    crowd = HAND_SIZE * members * share
    played = 1.0 / (1.0 + 0.03 * crowd * crowd)  # The part of the crew that fits on the stage.
    jugglers = crew_count(crew, JUGGLER)
    coins = (
        jugglers
        + crew_count(crew, SWEEPER)
        + 2 * (crew_count(crew, BARKER) + crew_count(crew, PRANKSTER))
        + 1.4 * crew_count(crew, GILDER)
        + crew_count(crew, WEAVER) * (1.0 + 4.0 * decorations_in(basics) * share)
    )
    redraws = min(played * (jugglers + 2 * crew_count(crew, DRUMMER)) * share, 0.5)
    return (money_in(basics) + played * coins) * share / (1.0 - redraws)


def gild_gain(hand, market):
    """The most coins that one gilding adds to the hand."""
    if count_of(hand, PURSE) > 0 and count_of(market, CHEST) > 0:
        return 2
    if count_of(hand, PENNY) > 0 and count_of(market, PURSE) > 0:
        return 1
    return 0


# Writing indices


def put(out, n, index):
    out[n] = index
    return n + 1


def put_number(out, n, base, value):
    level = min(max(value, 0), 31)
    out[n] = base + level
    steps = level >> 2
    for step in range(steps):
        out[n + 1 + step] = base + 32 + step
    return n + 1 + steps


def put_signed(out, n, base, value):
    side = NUMBER if value < 0 else 0
    return put_number(out, n, base + side, abs(value))


# The groups


def game_features(s, seat, out):
    night = s[NIGHT] - 1
    n = put(out, 0, AT_NIGHT + night)
    for season in range(night >> 2):
        n = put(out, n, AT_SEASON + season)
    n = put(out, n, AT_MOVER + 5 * ((s[TURN] + players - seat) % players) + s[PHASE])
    n = put(out, n, AT_ORDER + players - 1 - seat)
    basics = s[MARKET]
    crew = s[MARKET + 1]
    for card in range(KINDS):
        left = copies(basics, crew, card)
        if left < SCARCE and COST[card] > 0:
            n = put(out, n, AT_SCARCE + SCARCE * card + left)
    return n


def plan_turn(s):
    """The coins, purchases and draws of this turn, if the crew now in the hand is played."""
    coins = s[COINS]
    purchases = s[PURCHASES]
    draws = s[DRAWS]
    if s[PHASE] != SHOP:
        hand = s[HAND]
        crew = s[HAND + 1]
        coins += money_in(hand)
        if s[PHASE] == GILD:
            coins += gild_gain(hand, s[MARKET])
        if crew != 0:
            room = STAGE_SIZE - total(s[STAGE])
            for rank in range(LANES):
                card = PRIORITY[rank]
                played = min(crew_count(crew, card), room)
                room -= played
                coins += played * CREW_COINS[card]
                if card == WEAVER:
                    coins += played * decorations_in(hand)
                elif card == BARKER:
                    purchases += played
                elif card == JUGGLER:
                    draws += played
                elif card == DRUMMER:
                    draws += 2 * played
                elif card == GILDER:
                    coins += played * gild_gain(hand, s[MARKET])
    elif purchases == 0:
        coins = 0
    return coins, min(purchases, MAX_PURCHASES), draws


def turn_points(s, stock, coins, purchases, draws):
    """The points that this turn is expected to buy, if it goes for points."""
    expected = 1.0 * coins
    spread = EXACT
    if draws > 0:
        spread = NARROW if draws <= 2 else WIDE
        stall = stall_of(s[TURN])
        first = min(draws, total(s[stall]) + total(s[stall + 1]))
        expected += first * draw_value(s[stall], s[stall + 1])
        if first < draws:
            expected += (draws - first) * draw_value(s[stall + DISCARD], s[stall + DISCARD + 1])
    return worth(stock, purchases, spread, expected)


def turn_features(s, base, stock, out, n):
    """Returns the new count, the points that the turn should bring, and its draws to come."""
    coins, purchases, draws = plan_turn(s)
    points = turn_points(s, stock, coins, purchases, draws)
    n = put(out, n, base + T_PURCHASES + purchases)
    if purchases > 0:
        n = put_number(out, n, base + T_COINS, coins)
        n = put(out, n, base + T_BUDGET + 16 * ((s[NIGHT] - 1) >> 2) + min(coins, 15))
        n = put(out, n, base + T_POINTS + min(int(points + 0.5), 24))
    if draws > 0:
        n = put(out, n, base + T_DRAWS + min(draws, 7))
    phase = s[PHASE]
    if phase != SHOP:
        room = STAGE_SIZE - total(s[STAGE])
        n = put(out, n, base + T_ROOM + room)
        hand = s[HAND]
        crew = s[HAND + 1] if room > 0 else 0
        if crew != 0 or phase == SWEEP or phase == GILD:
            for card in range(KINDS):
                held = copies(hand, crew, card)
                if held > 0:
                    n = put(out, n, base + T_HAND + 3 * card + min(held, 3) - 1)
    return n, points, draws


def deck_features(basics, crew, base, out, n):
    """One index for each level between a card's starting count and its count now."""
    limit = n + MAX_DECK_ACTIVE
    for card in range(KINDS):
        owned = min(copies(basics, crew, card), COPIES)
        low = min(owned, STARTING[card])
        steps = min(abs(owned - STARTING[card]), limit - n)
        for step in range(steps):
            out[n + step] = base + COPIES * card + low + step
        n += steps
    return n


def pile_features(basics, crew, base, out, n):
    """One or several of each crew card, and of chests, in a draw pile."""
    for lane in range(LANES + 1):
        count = count_of(crew, lane) if lane < LANES else count_of(basics, CHEST)
        if count > 0:
            n = put(out, n, base + 2 * lane + min(count, 2) - 1)
    return n


def stall_features(s, who, base, stock, draws, out, n):
    """Returns the new count and the player's points, turns to come, income and future points."""
    stall = stall_of(who)
    pile_basics = s[stall]
    pile_crew = s[stall + 1]
    rest_basics = s[stall + DISCARD]
    rest_crew = s[stall + DISCARD + 1]
    pile_size = total(pile_basics) + total(pile_crew)
    turns = NIGHTS - s[NIGHT]
    if who == s[TURN]:
        rest_basics += s[HAND]
        rest_crew += s[HAND + 1] + s[STAGE]
        pile_size = max(pile_size - draws, 0)  # What this turn will leave of it.
    elif who > s[TURN]:
        turns += 1
    basics = pile_basics + rest_basics
    crew = pile_crew + rest_crew
    size = max(total(basics) + total(crew), 1)
    income = HAND_SIZE * draw_value(basics, crew)

    n = deck_features(basics, crew, base + S_DECK, out, n)
    future = 0.0
    if turns > 0:
        pile_value = draw_value(pile_basics, pile_crew)
        first = min(pile_size, HAND_SIZE)
        next_coins = first * pile_value
        if first < HAND_SIZE:
            next_coins += (HAND_SIZE - first) * draw_value(rest_basics, rest_crew)
        # After the next hand, some hands come from the draw pile, the rest from the whole deck.
        from_pile = min((pile_size - first) / HAND_SIZE, turns - 1.0)
        future = worth(stock, PURCHASES_PER_TURN, WIDE, next_coins)
        future += from_pile * worth(stock, PURCHASES_PER_TURN, WIDE, HAND_SIZE * pile_value)
        future += (turns - 1.0 - from_pile) * worth(stock, PURCHASES_PER_TURN, WIDE, income)
        passes = (3 * max(HAND_SIZE * turns - pile_size, 0) + size - 1) // size  # In thirds.

        n = pile_features(pile_basics, pile_crew, base + S_PILE, out, n)
        n = put(out, n, base + S_PILE_SIZE + min(pile_size, 15))
        n = put(out, n, base + S_SIZE + min(size >> 1, 23))
        n = put(out, n, base + S_CROWD + min(16 * total(crew) // size, 11))
        n = put_number(out, n, base + S_INCOME, int(3.0 * income - 8.5))
        n = put_number(out, n, base + S_NEXT, int(next_coins + 0.5))
        n = put(out, n, base + S_PASSES + min(passes, 15))
    return n, points_in(basics), turns, income, future


def features(s, seat, out):
    turn = s[TURN]
    stock = stock_code(s[MARKET])
    n = game_features(s, seat, out)
    turn_base = AT_TURN if turn == seat else AT_TURN + TURN_BLOCK
    n, pending, draws = turn_features(s, turn_base, stock, out, n)
    n, my_points, my_turns, my_income, my_future = stall_features(
        s, seat, AT_STALLS, stock, draws, out, n
    )
    supply = 2.0 * points_in(s[MARKET]) / players  # Two players' share of the points for sale.
    for offset in range(1, players):
        rival = (seat + offset) % players
        n, points, turns, income, future = stall_features(
            s, rival, AT_STALLS + offset * STALL_BLOCK, stock, draws, out, n
        )
        forecast = my_future - future
        if my_future + future > supply:
            forecast *= supply / (my_future + future)
        forecast += my_points - points
        variance = 0.1 + 5.0 * (my_turns + turns)
        if turn == seat:
            forecast += pending
            variance += draws
        elif turn == rival:
            forecast -= pending
            variance += draws
        base = AT_RIVALS + (offset - 1) * RIVAL_BLOCK
        n = put_signed(out, n, base + R_LEAD, my_points - points)
        n = put_signed(out, n, base + R_FORECAST, int(10.0 * forecast / variance ** 0.5))
        if my_turns + turns > 0:
            n = put_signed(out, n, base + R_INCOME, int(5.0 * (my_income - income)))
    return n
