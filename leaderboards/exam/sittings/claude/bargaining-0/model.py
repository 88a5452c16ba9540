"""Bargaining: two players with private values try to share books, hats and balls.

The keys of a state (every triple is in the order books, hats, balls):
    to_move  0 or 1; CHANCE during the deal; GAME_OVER at the end
    pool     how many items there are of each kind; None until dealt
    values   the value triples dealt so far: player 0's, then player 1's
    offers   every offer so far, oldest first, each as what its maker would take
    agreed   whether the game has ended with `agree`
    rewards  what the last action earned each player

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from itertools import product
from typing import Any, Sequence

State = dict[str, Any]
Observation = dict[str, Any]
Triple = tuple[int, ...]

CHANCE = -1
GAME_OVER = -4
NUM_PLAYERS = 2

KINDS = ("books", "hats", "balls")
MIN_ITEMS = 5
MAX_ITEMS = 7
POOL_WORTH = 10
MAX_OFFERS = 10
AGREE = "agree"

LABEL_WIDTH = 24
COLUMN_WIDTH = 7
SCORE_WIDTH = 12


# Notation and scoring


def _action(word: str, numbers: Sequence[int]) -> str:
    """An action such as `take 1 0 2`."""
    return " ".join([word, *map(str, numbers)])


def _numbers(action: str) -> list[int]:
    """The three numbers of a `pool`, `values` or `take` action."""
    return [int(number) for number in action.split()[1:]]


def _worth(items: Sequence[int], values: Sequence[int]) -> int:
    """What these items are worth to a player with these values."""
    return items[0] * values[0] + items[1] * values[1] + items[2] * values[2]


def _share(pool: list[int], offers: list[list[int]], index: int, player: int) -> list[int]:
    """The items that a player would get by the offer with this index."""
    if index % NUM_PLAYERS == player:  # the player made this offer
        return offers[index]
    return [count - taken for count, taken in zip(pool, offers[index])]


# The deal


def _possible_values(pool: Triple) -> list[Triple]:
    """All values by which the whole pool is worth exactly POOL_WORTH."""
    ranges = [range(POOL_WORTH // count + 1) for count in pool]
    return [values for values in product(*ranges) if _worth(pool, values) == POOL_WORTH]


def _values_fit(first: Triple, second: Triple) -> bool:
    """Whether every kind is wanted by someone, and at least one kind by both."""
    pairs = list(zip(first, second))
    return all(a > 0 or b > 0 for a, b in pairs) and any(a > 0 and b > 0 for a, b in pairs)


def _valid_deals(pool: Triple) -> dict[Triple, list[Triple]]:
    """Player 0's possible values, each with those of player 1 that complete a valid deal."""
    candidates = _possible_values(pool)
    deals = {
        first: [second for second in candidates if _values_fit(first, second)]
        for first in candidates
    }
    return {first: seconds for first, seconds in deals.items() if seconds}


def _odds(word: str, deal_counts: dict[Triple, int]) -> dict[str, float]:
    """Chance outcomes, each as likely as the number of valid deals that it belongs to."""
    total = sum(deal_counts.values())
    return {_action(word, key): count / total for key, count in deal_counts.items() if count}


POOLS = [
    pool
    for pool in product(range(1, MAX_ITEMS + 1), repeat=len(KINDS))
    if MIN_ITEMS <= sum(pool) <= MAX_ITEMS
]
DEALS = {pool: _valid_deals(pool) for pool in POOLS}
POOL_ODDS = _odds("pool", {pool: sum(map(len, DEALS[pool].values())) for pool in POOLS})
FIRST_VALUES_ODDS = {
    pool: _odds("values", {first: len(seconds) for first, seconds in DEALS[pool].items()})
    for pool in POOLS
}
SECOND_VALUES_ODDS = {
    (pool, first): _odds("values", dict.fromkeys(seconds, 1))
    for pool in POOLS
    for first, seconds in DEALS[pool].items()
}
OFFERS = {
    pool: [_action("take", taken) for taken in product(*(range(count + 1) for count in pool))]
    for pool in POOLS
}


def _next_odds(state: State) -> dict[str, float]:
    """The outcomes of the next step of the deal, with their probabilities."""
    if state["pool"] is None:
        return POOL_ODDS
    pool = tuple(state["pool"])
    if not state["values"]:
        return FIRST_VALUES_ODDS[pool]
    return SECOND_VALUES_ODDS[pool, tuple(state["values"][0])]


# Actions


def _deal(state: State, numbers: list[int]) -> State:
    """Reveal the pool, or the next player's values."""
    if state["pool"] is None:
        return {**state, "pool": numbers}
    values = [*state["values"], numbers]
    return {**state, "values": values, "to_move": 0 if len(values) == NUM_PLAYERS else CHANCE}


def _offer(state: State, taken: list[int]) -> State:
    """Make an offer; the tenth ends the game at once and cannot be accepted."""
    offers = [*state["offers"], taken]
    to_move = GAME_OVER if len(offers) == MAX_OFFERS else 1 - state["to_move"]
    return {**state, "offers": offers, "to_move": to_move}


def _agree(state: State) -> State:
    """Accept the last offer, and score each player's share."""
    pool, offers = state["pool"], state["offers"]
    rewards = [
        float(_worth(_share(pool, offers, len(offers) - 1, player), values))
        for player, values in enumerate(state["values"])
    ]
    return {**state, "to_move": GAME_OVER, "agreed": True, "rewards": rewards}


# The interface


def get_initial_state() -> State:
    """The state before the deal."""
    return {
        "to_move": CHANCE,
        "pool": None,
        "values": [],
        "offers": [],
        "agreed": False,
        "rewards": [0.0] * NUM_PLAYERS,
    }


def get_current_player(state: State) -> int:
    """The player to move, CHANCE during the deal, or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The outcomes of the deal, or every offer and, after the first move, `agree`."""
    if state["to_move"] == GAME_OVER:
        return []
    if state["to_move"] == CHANCE:
        return list(_next_odds(state))
    offers = OFFERS[tuple(state["pool"])]
    return [AGREE, *offers] if state["offers"] else list(offers)


def apply_action(state: State, action: str) -> State:
    """The state after a legal action."""
    if state["to_move"] == CHANCE:
        return _deal(state, _numbers(action))
    if action == AGREE:
        return _agree(state)
    return _offer(state, _numbers(action))


def get_rewards(state: State) -> list[float]:
    """The scores after `agree`, and zeros otherwise."""
    return list(state["rewards"])


def get_observations(state: State) -> list[Observation]:
    """Each player sees everything except the opponent's values."""
    pool, values = state["pool"], state["values"]
    return [
        {
            "seat": seat,
            "to_move": state["to_move"],
            "pool": None if pool is None else list(pool),
            "values": list(values[seat]) if seat < len(values) else None,
            "offers": [list(offer) for offer in state["offers"]],
            "agreed": state["agreed"],
        }
        for seat in range(NUM_PLAYERS)
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """The probability of each outcome; empty once the deal is complete."""
    return dict(_next_odds(state)) if state["to_move"] == CHANCE else {}


# Drawing


def _row(label: str, cells: Sequence[object], score: object = "") -> str:
    """One row of the table."""
    columns = "".join(f"{cell:>{COLUMN_WIDTH - 1}} " for cell in cells)
    return f"│ {label:<{LABEL_WIDTH - 1}}│{columns}│{score:>{SCORE_WIDTH - 1}} │"


def _rule(left: str, joint: str, right: str) -> str:
    """A horizontal line of the table."""
    widths = (LABEL_WIDTH, COLUMN_WIDTH * len(KINDS), SCORE_WIDTH)
    return left + joint.join("─" * width for width in widths) + right


def _own_score(observation: Observation, index: int) -> int:
    """What the observer would score by the offer with this index."""
    share = _share(observation["pool"], observation["offers"], index, observation["seat"])
    return _worth(share, observation["values"])


def _offer_rows(observation: Observation) -> list[str]:
    """A row for each offer: who made it, what they would take, and the observer's score."""
    rows = []
    for index, offer in enumerate(observation["offers"]):
        maker = "You take" if index % NUM_PLAYERS == observation["seat"] else "Opponent takes"
        rows.append(_row(f"{index + 1:>2}. {maker}", offer, _own_score(observation, index)))
    return rows or [_row("No offers yet", [""] * len(KINDS))]


def _status_lines(observation: Observation) -> list[str]:
    """Whose move it is and what is at stake, or how the game ended."""
    to_move, made = observation["to_move"], len(observation["offers"])
    if to_move == CHANCE:
        return ["Dealing..."]
    if observation["agreed"]:
        score = _own_score(observation, made - 1)
        return [f"Game over: offer {made} was accepted. You score {score} of {POOL_WORTH}."]
    if to_move == GAME_OVER:
        return [f"Game over: no agreement after {MAX_OFFERS} offers. Both score 0."]
    if to_move != observation["seat"]:
        turn = "The opponent is to move."
    elif made:
        turn = f"Your move: agree and score {_own_score(observation, made - 1)}, or make an offer."
    else:
        turn = "Your move: make the first offer."
    return [
        turn,
        "An offer lists what its maker would take; the other player gets the rest.",
        f"Offers made: {made}. Offer {MAX_OFFERS} ends the game at once, and both score 0.",
    ]


def render(observation: Observation) -> str:
    """A table of the pool, the observer's values and the offers."""
    undealt = ["?"] * len(KINDS)
    return "\n".join([
        f"Bargaining: you are player {observation['seat']}",
        _rule("┌", "┬", "┐"),
        _row("", KINDS, "your score"),
        _rule("├", "┼", "┤"),
        _row("Pool", observation["pool"] or undealt),
        _row("Your value per item", observation["values"] or undealt),
        _rule("├", "┼", "┤"),
        *_offer_rows(observation),
        _rule("└", "┴", "┘"),
        *_status_lines(observation),
    ])
