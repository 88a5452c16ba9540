"""Bargaining: two players with private values try to share a pool of books, hats and balls.

Every list of three numbers is in the order books, hats, balls. The state's keys are:

    to_move  0 or 1, CHANCE during the deal, or GAME_OVER
    pool     the number of items of each kind; None until it is dealt
    values   per player, what one item of each kind is worth; None until dealt
    offers   every offer so far, oldest first, each as what its maker would take
    agreed   whether the game has ended with "agree"
    rewards  per player, what the last action earned
"""

from functools import lru_cache
from itertools import product
from typing import Any, Iterable, Sequence

State = dict[str, Any]
Observation = dict[str, Any]
Triple = tuple[int, ...]  # books, hats, balls

NUM_PLAYERS = 2
CHANCE = -1
GAME_OVER = -4

KINDS = ("books", "hats", "balls")
MIN_ITEMS = 5
MAX_ITEMS = 7
POOL_WORTH = 10
MAX_OFFERS = 10
AGREE = "agree"

LABEL_WIDTH = 26
CELL_WIDTH = 7
SCORE_WIDTH = 14


# Items and notation


def _worth(items: Sequence[int], values: Sequence[int]) -> int:
    """What the items are worth to a player with these values."""
    return items[0] * values[0] + items[1] * values[1] + items[2] * values[2]


def _score(
    seat: int, values: Sequence[int], maker: int, offer: Sequence[int]
) -> int:
    """What `seat` scores by an offer: its maker gets the items named, the opponent the rest."""
    taken = _worth(offer, values)
    # The whole pool is always worth POOL_WORTH, so the rest is worth the difference.
    return taken if seat == maker else POOL_WORTH - taken


def _notation(verb: str, numbers: Sequence[int]) -> str:
    """An action such as "take 1 0 2"."""
    return f"{verb} {numbers[0]} {numbers[1]} {numbers[2]}"


@lru_cache(maxsize=1024)
def _numbers(action: str) -> Triple:
    """The three numbers of a "pool", "values" or "take" action."""
    return tuple(int(word) for word in action.split()[1:])


# The deal


def _are_compatible(first: Triple, second: Triple) -> bool:
    """Whether every kind has worth to someone, and at least one kind has worth to both."""
    pairs = list(zip(first, second))
    return all(a > 0 or b > 0 for a, b in pairs) and any(a > 0 and b > 0 for a, b in pairs)


def _valid_deals(pool: Triple) -> dict[Triple, list[Triple]]:
    """Map each of player 0's possible values to player 1's values that complete a valid deal."""
    ranges = [range(POOL_WORTH // count + 1) for count in pool]
    candidates = [values for values in product(*ranges) if _worth(pool, values) == POOL_WORTH]
    deals = {}
    for first in candidates:
        completions = [second for second in candidates if _are_compatible(first, second)]
        if completions:
            deals[first] = completions
    return deals


POOLS = [
    pool
    for pool in product(range(1, MAX_ITEMS + 1), repeat=len(KINDS))
    if MIN_ITEMS <= sum(pool) <= MAX_ITEMS
]
DEALS = {pool: _valid_deals(pool) for pool in POOLS}
POOL_DEAL_COUNTS = {
    _notation("pool", pool): sum(map(len, deals.values())) for pool, deals in DEALS.items()
}
OFFERS = {
    pool: [_notation("take", offer) for offer in product(*(range(count + 1) for count in pool))]
    for pool in POOLS
}


def _deal_counts(state: State) -> dict[str, int]:
    """For each outcome of the deal's next step, the number of valid deals that it leaves."""
    if state["pool"] is None:
        return POOL_DEAL_COUNTS
    deals = DEALS[tuple(state["pool"])]
    first = state["values"][0]
    if first is None:
        return {_notation("values", values): len(rest) for values, rest in deals.items()}
    return {_notation("values", values): 1 for values in deals[tuple(first)]}


# Actions


def _deal(state: State, numbers: list[int]) -> State:
    """Reveal the pool, then player 0's values, then player 1's."""
    if state["pool"] is None:
        return {**state, "pool": numbers}
    first = state["values"][0]
    if first is None:
        return {**state, "values": [numbers, None]}
    return {**state, "values": [first, numbers], "to_move": 0}


def _make_offer(state: State, offer: list[int]) -> State:
    """Record an offer. The tenth ends the game at once: it cannot be accepted."""
    offers = state["offers"] + [offer]
    to_move = GAME_OVER if len(offers) == MAX_OFFERS else 1 - state["to_move"]
    return {**state, "offers": offers, "to_move": to_move}


def _agree(state: State) -> State:
    """Accept the opponent's last offer and score it."""
    maker = 1 - state["to_move"]
    offer = state["offers"][-1]
    rewards = [
        float(_score(seat, values, maker, offer)) for seat, values in enumerate(state["values"])
    ]
    return {**state, "to_move": GAME_OVER, "agreed": True, "rewards": rewards}


# The game's interface


def get_initial_state() -> State:
    """The position before the deal."""
    return {
        "to_move": CHANCE,
        "pool": None,
        "values": [None, None],
        "offers": [],
        "agreed": False,
        "rewards": [0.0, 0.0],
    }


def get_current_player(state: State) -> int:
    """0 or 1, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The mover's actions, or chance's outcomes during the deal."""
    if state["to_move"] == GAME_OVER:
        return []
    if state["to_move"] == CHANCE:
        return list(_deal_counts(state))
    offers = OFFERS[tuple(state["pool"])]
    return [AGREE, *offers] if state["offers"] else list(offers)


def apply_action(state: State, action: str) -> State:
    """The state after a legal action."""
    if action == AGREE:
        return _agree(state)
    numbers = list(_numbers(action))
    if state["to_move"] == CHANCE:
        return _deal(state, numbers)
    return _make_offer(state, numbers)


def get_rewards(state: State) -> list[float]:
    """What the last action earned each player; only "agree" earns anything."""
    return list(state["rewards"])


def get_observations(state: State) -> list[Observation]:
    """Each player sees everything but the opponent's values."""
    pool = state["pool"]
    return [
        {
            "seat": seat,
            "to_move": state["to_move"],
            "pool": None if pool is None else list(pool),
            "values": None if values is None else list(values),
            "offers": [list(offer) for offer in state["offers"]],
            "agreed": state["agreed"],
        }
        for seat, values in enumerate(state["values"])
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """The odds of the deal's next step, such that all valid deals are equally likely."""
    if state["to_move"] != CHANCE:
        return {}
    counts = _deal_counts(state)
    total = sum(counts.values())
    return {outcome: count / total for outcome, count in counts.items()}


# Drawing


def _row(label: str, cells: Iterable[object], score: object = "") -> str:
    """One line of the table: a label, a cell for each kind, and a score."""
    middle = "".join(f"{cell:^{CELL_WIDTH}}" for cell in cells)
    return f"│ {label:<{LABEL_WIDTH - 1}}│{middle}│{score:^{SCORE_WIDTH}}│"


def _border(left: str, joint: str, right: str) -> str:
    """A horizontal line of the table."""
    widths = (LABEL_WIDTH, CELL_WIDTH * len(KINDS), SCORE_WIDTH)
    return left + joint.join("─" * width for width in widths) + right


def _offer_score(observation: Observation, index: int) -> int:
    """What the observer would score by the offer with this index."""
    offer = observation["offers"][index]
    return _score(observation["seat"], observation["values"], index % NUM_PLAYERS, offer)


def _offer_row(observation: Observation, index: int) -> str:
    """An offer, with who made it and what the observer would score by it."""
    maker = "You take" if index % NUM_PLAYERS == observation["seat"] else "Opponent takes"
    label = f"{index + 1:>2}. {maker}"
    return _row(label, observation["offers"][index], _offer_score(observation, index))


def _status(observation: Observation) -> str:
    """Whose move it is and what is at stake, or how the game ended."""
    to_move = observation["to_move"]
    made = len(observation["offers"])
    if to_move == CHANCE:
        return "Dealing..."
    if observation["agreed"]:
        return f"Offer {made} was accepted: you score {_offer_score(observation, made - 1)}."
    if to_move == GAME_OVER:
        return f"No agreement after {MAX_OFFERS} offers: both players score 0."
    if to_move != observation["seat"]:
        return "The opponent is to move."
    if made == 0:
        return "Your move: make the first offer."
    agree = f"Your move: agree and score {_offer_score(observation, made - 1)}"
    if made == MAX_OFFERS - 1:
        return f"{agree}. Another offer ends the game at 0 each."
    return f"{agree}, or make offer {made + 1}."


def render(observation: Observation) -> str:
    """A table of the pool, the observer's values and the offers, with the game's status."""
    undealt = ["?"] * len(KINDS)
    made = len(observation["offers"])
    lines = [
        f"Bargaining: you are player {observation['seat']}. Offers made: {made} of {MAX_OFFERS}.",
        _border("┌", "┬", "┐"),
        _row("", KINDS, "you'd score"),
        _border("├", "┼", "┤"),
        _row("Pool", observation["pool"] or undealt),
        _row("Your value per item", observation["values"] or undealt),
    ]
    if made:
        lines.append(_border("├", "┼", "┤"))
        lines.extend(_offer_row(observation, index) for index in range(made))
    lines += [
        _border("└", "┴", "┘"),
        "take <books> <hats> <balls>: the mover gets these, the other player the rest.",
        f"The pool is worth {POOL_WORTH} to each. Offer {MAX_OFFERS} ends the game at 0 each.",
        "",
        _status(observation),
    ]
    return "\n".join(lines)
