"""Bargaining over three integers.

Pools, values and offers are numbered from 1 in their lists, so that 0 means "none yet".

    TO_MOVE  0 or 1, CHANCE or GAME_OVER
    DEAL     bits 0-5: how many different offers the pool allows; 6-10: the pool's number;
             11-15: the number of player 0's values; 16-20: the number of player 1's
    HISTORY  the offers' numbers, 6 bits each, the newest lowest. None of them is 0, so the
             size of this slot also tells how many offers have been made

A player's action id is AGREE (0) or an offer's number. A chance action's id is the bits that it
adds to DEAL. The compiled functions call no helpers on arrays, and an offer needs no table.
"""

from itertools import product

import numpy as np
from bits import below, mix

CONTRACT = 1
STATE_SIZE = 3
SCRATCH_SIZE = 0
MAX_ACTIONS = 37  # the 36 offers of pool 2 2 3, and "agree"; chance has at most 31 outcomes

TO_MOVE = 0
DEAL = 1
HISTORY = 2

CHANCE = -1
GAME_OVER = -4
AGREE = 0

MIN_ITEMS = 5
MAX_ITEMS = 7
POOL_WORTH = 10
MAX_OFFERS = 10

OFFER_BITS = 6
OFFER_MASK = (1 << OFFER_BITS) - 1
FULL_HISTORY = 1 << (OFFER_BITS * (MAX_OFFERS - 1))  # only ten offers reach this

FIELD_BITS = 5  # there are 31 pools, each with at most 26 lists of values
FIELD_MASK = (1 << FIELD_BITS) - 1
POOL_SHIFT = OFFER_BITS
FIRST_SHIFT = POOL_SHIFT + FIELD_BITS
SECOND_SHIFT = FIRST_SHIFT + FIELD_BITS
POOL_FIELD = FIELD_MASK << POOL_SHIFT
FIRST_FIELD = FIELD_MASK << FIRST_SHIFT
SECOND_FIELD = FIELD_MASK << SECOND_SHIFT


# Tables, built in plain Python


def _worth(items, values):
    """What the items are worth to a player with these values."""
    return items[0] * values[0] + items[1] * values[1] + items[2] * values[2]


def _are_compatible(first, second):
    """Whether every kind has worth to someone, and at least one kind has worth to both."""
    pairs = list(zip(first, second))
    return all(a > 0 or b > 0 for a, b in pairs) and any(a > 0 and b > 0 for a, b in pairs)


def _value_list(pool):
    """All values by which the pool is worth exactly POOL_WORTH."""
    ranges = [range(POOL_WORTH // count + 1) for count in pool]
    return [values for values in product(*ranges) if _worth(pool, values) == POOL_WORTH]


POOLS = [
    pool
    for pool in product(range(1, MAX_ITEMS + 1), repeat=3)
    if MIN_ITEMS <= sum(pool) <= MAX_ITEMS
]
VALUE_LISTS = {pool: _value_list(pool) for pool in POOLS}
OFFER_LISTS = {pool: list(product(*(range(count + 1) for count in pool))) for pool in POOLS}


def _pool_bits(pool):
    """The bits that a pool adds to DEAL."""
    return ((POOLS.index(pool) + 1) << POOL_SHIFT) | len(OFFER_LISTS[pool])


def _chance_nodes():
    """By DEAL >> POOL_SHIFT: each outcome's id, with the number of valid deals that it leaves."""
    nodes = [[] for _ in range(1 << (2 * FIELD_BITS))]
    for number, pool in enumerate(POOLS, 1):
        for i, first in enumerate(VALUE_LISTS[pool], 1):
            completions = [
                (j << SECOND_SHIFT, 1)
                for j, second in enumerate(VALUE_LISTS[pool], 1)
                if _are_compatible(first, second)
            ]
            if completions:
                nodes[(i << FIELD_BITS) | number] = completions
                nodes[number].append((i << FIRST_SHIFT, len(completions)))
        nodes[0].append((_pool_bits(pool), sum(deals for _, deals in nodes[number])))
    return nodes


def _chance_tables():
    """Where each chance node's outcomes start, and all their ids and weights, end to end."""
    starts, ids, weights = [0], [], []
    for outcomes in _chance_nodes():
        ids.extend(outcome for outcome, _ in outcomes)
        weights.extend(deals for _, deals in outcomes)
        starts.append(len(ids))
    return [np.array(table, dtype=np.int64) for table in (starts, ids, weights)]


def _worth_table():
    """The worth of the items that an offer names, by offer, pool and values, packed as in DEAL."""
    table = np.zeros(1 << SECOND_SHIFT, dtype=np.int64)
    for number, pool in enumerate(POOLS, 1):
        for i, values in enumerate(VALUE_LISTS[pool], 1):
            for j, offer in enumerate(OFFER_LISTS[pool], 1):
                table[(i << FIRST_SHIFT) | (number << POOL_SHIFT) | j] = _worth(offer, values)
    return table


OUTCOME_STARTS, OUTCOME_IDS, OUTCOME_WEIGHTS = _chance_tables()
WORTH = _worth_table()


# The link to the model, in plain Python


def encode(state):
    """The slots for one of the model's states."""
    if state["pool"] is None:
        return [CHANCE, 0, 0]
    pool = tuple(state["pool"])
    deal = _pool_bits(pool)
    for values, shift in zip(state["values"], (FIRST_SHIFT, SECOND_SHIFT)):
        if values is not None:
            deal |= (VALUE_LISTS[pool].index(tuple(values)) + 1) << shift
    history = 0
    for offer in state["offers"]:
        history = (history << OFFER_BITS) | (OFFER_LISTS[pool].index(tuple(offer)) + 1)
    return [state["to_move"], deal, history]


def action_name(s, a):
    """The model's name for action a."""
    if s[DEAL] == 0:
        return "pool {} {} {}".format(*POOLS[(a >> POOL_SHIFT) - 1])
    pool = POOLS[((s[DEAL] & POOL_FIELD) >> POOL_SHIFT) - 1]
    if s[TO_MOVE] == CHANCE:
        number = a >> (SECOND_SHIFT if a & SECOND_FIELD else FIRST_SHIFT)
        return "values {} {} {}".format(*VALUE_LISTS[pool][number - 1])
    if a == AGREE:
        return "agree"
    return "take {} {} {}".format(*OFFER_LISTS[pool][a - 1])


# Compiled


def player(s):
    """0 or 1, CHANCE or GAME_OVER."""
    return s[TO_MOVE]


def legal(s, out):
    """List every offer, and "agree" on every move but the first."""
    lowest = 1 if s[HISTORY] == 0 else 0
    n = (s[DEAL] & OFFER_MASK) + 1 - lowest
    for i in range(n):
        out[i] = lowest + i
    return n


def random_action(s, bits):
    """A uniformly chosen legal move."""
    lowest = 1 if s[HISTORY] == 0 else 0
    return lowest + below(bits, (s[DEAL] & OFFER_MASK) + 1 - lowest)


def chance(s, out, weights):
    """List the outcomes of the deal's next step, each weighted by its valid deals."""
    node = s[DEAL] >> POOL_SHIFT
    start = OUTCOME_STARTS[node]
    n = OUTCOME_STARTS[node + 1] - start
    for i in range(n):
        out[i] = OUTCOME_IDS[start + i]
        weights[i] = OUTCOME_WEIGHTS[start + i]
    return n


def apply(s, a, rewards):
    """Play action a in place."""
    history = s[HISTORY]
    deal = s[DEAL]
    mover = s[TO_MOVE]
    if mover == CHANCE:
        s[DEAL] = deal | a
        s[TO_MOVE] = 0 if (a & SECOND_FIELD) != 0 else CHANCE
    elif a != AGREE:
        # The tenth offer ends the game at once.
        history = (history << OFFER_BITS) | a
        s[HISTORY] = history
        s[TO_MOVE] = GAME_OVER if history >= FULL_HISTORY else 1 - mover
    else:
        # The last offer's maker gets the items named, and the mover the rest.
        offer = (deal & POOL_FIELD) | (history & OFFER_MASK)
        first = WORTH[offer | (deal & FIRST_FIELD)]
        second = WORTH[offer | ((deal & SECOND_FIELD) >> FIELD_BITS)]
        rewards[0] += POOL_WORTH - first if mover == 0 else first
        rewards[1] += second if mover == 0 else POOL_WORTH - second
        s[TO_MOVE] = GAME_OVER


def observe(s, seat):
    """A key for everything but the opponent's values."""
    visible = s[DEAL] & (POOL_FIELD | (FIRST_FIELD if seat == 0 else SECOND_FIELD))
    # The mask frees the low six bits, which take the player to move and the seat.
    fields = visible | ((s[TO_MOVE] - GAME_OVER) << 1) | seat
    return mix(mix(0, fields), s[HISTORY])
