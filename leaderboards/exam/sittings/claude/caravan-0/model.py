"""Caravan: two players push their luck, loading goods onto their camels.

Nothing is hidden, so an observation is a copy of the state. Its keys:
    camels    [] at first, then [player 1's camel], then [player 0's, player 1's]
    journeys  how many journeys have ended, counting both players'
    load      the cards of the current journey, sorted by name; all others are in the deck
    drawing   False while the traveller chooses to draw or sell, and True at all other times
    earned    what the last action alone earned each player (not a running total)

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from functools import lru_cache
from typing import Any, NamedTuple

State = dict[str, Any]
Observation = dict[str, Any]


class Good(NamedTuple):
    """One kind of goods card."""

    region: str
    copies: int
    weight: int
    price: int


class Camel(NamedTuple):
    """A camel, which earns its bonus for each card sold from its favourite region."""

    carries: int
    favourite: str
    bonus: int


GOODS = {
    "Salt": Good("Desert", copies=6, weight=3, price=2),
    "Dates": Good("Desert", copies=5, weight=1, price=1),
    "Glass": Good("Desert", copies=2, weight=2, price=5),
    "Pearls": Good("Coast", copies=1, weight=0, price=7),
    "Amber": Good("Coast", copies=3, weight=1, price=3),
    "Dried fish": Good("Coast", copies=4, weight=2, price=1),
    "Copper": Good("Hills", copies=4, weight=4, price=4),
    "Tea": Good("Hills", copies=3, weight=1, price=2),
    "Marble": Good("Hills", copies=2, weight=6, price=9),
}
CAMELS = {
    "Dune": Camel(carries=9, favourite="Desert", bonus=2),
    "Spray": Camel(carries=8, favourite="Coast", bonus=3),
    "Crag": Camel(carries=11, favourite="Hills", bonus=0),
}
DECK_SIZE = sum(good.copies for good in GOODS.values())

CHANCE = -1
GAME_OVER = -4
NUM_PLAYERS = 2
TOTAL_JOURNEYS = 6

CHOOSE = "choose "
CARD = "card "
DRAW = "draw"
SELL = "sell"


# The rules


def _traveller(state: State) -> int:
    """The player who makes the current journey."""
    return state["journeys"] % NUM_PLAYERS


def _travelling_camel(state: State) -> Camel:
    """The camel of the current journey."""
    return CAMELS[state["camels"][_traveller(state)]]


def _weight(load: list[str]) -> int:
    """What a load weighs."""
    return sum(GOODS[card].weight for card in load)


def _sale_value(load: list[str], camel: Camel) -> int:
    """The price of every card, plus the camel's bonus for each from its favourite region."""
    goods = [GOODS[card] for card in load]
    favourites = sum(good.region == camel.favourite for good in goods)
    return sum(good.price for good in goods) + camel.bonus * favourites


@lru_cache(maxsize=4096)
def _card_odds(load: tuple[str, ...]) -> dict[str, float]:
    """The odds of the next card, by the copies that are left in the deck."""
    left = {card: good.copies - load.count(card) for card, good in GOODS.items()}
    return {CARD + card: count / (DECK_SIZE - len(load)) for card, count in left.items() if count}


def _end_journey(state: State, income: int) -> State:
    """Pay the traveller and return the load to the deck; the next first card needs no `draw`."""
    earned = [0.0, 0.0]
    earned[_traveller(state)] = float(income)
    journeys = state["journeys"] + 1
    return {**state, "journeys": journeys, "load": [], "drawing": True, "earned": earned}


def _add_card(state: State, card: str) -> State:
    """Load the drawn card; more weight than the camel carries ends the journey with nothing."""
    load = sorted([*state["load"], card])
    if _weight(load) > _travelling_camel(state).carries:
        return _end_journey(state, 0)
    return {**state, "load": load, "drawing": False, "earned": [0.0, 0.0]}


# The interface


def get_initial_state() -> State:
    """The state before the camels are chosen."""
    return {"camels": [], "journeys": 0, "load": [], "drawing": True, "earned": [0.0, 0.0]}


def get_current_player(state: State) -> int:
    """The player to move, CHANCE while a card is due, or GAME_OVER."""
    if len(state["camels"]) < NUM_PLAYERS:
        return 0 if state["camels"] else 1  # player 1 chooses a camel first
    if state["journeys"] == TOTAL_JOURNEYS:
        return GAME_OVER
    return CHANCE if state["drawing"] else _traveller(state)


def get_legal_actions(state: State) -> list[str]:
    """The free camels, the cards that can be drawn, or the choice to draw or sell."""
    if len(state["camels"]) < NUM_PLAYERS:
        return [CHOOSE + name for name in CAMELS if name not in state["camels"]]
    if state["journeys"] == TOTAL_JOURNEYS:
        return []
    return list(_card_odds(tuple(state["load"]))) if state["drawing"] else [DRAW, SELL]


def apply_action(state: State, action: str) -> State:
    """The state after a legal action."""
    if action == DRAW:
        return {**state, "drawing": True}
    if action == SELL:
        return _end_journey(state, _sale_value(state["load"], _travelling_camel(state)))
    if action.startswith(CARD):
        return _add_card(state, action[len(CARD):])
    # Player 0 chooses second, so putting each camel in front leaves them in seat order.
    return {**state, "camels": [action[len(CHOOSE):], *state["camels"]]}


def get_rewards(state: State) -> list[float]:
    """What the last action earned each player."""
    return list(state["earned"])


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole state."""
    return [
        {
            "camels": list(state["camels"]),
            "journeys": state["journeys"],
            "load": list(state["load"]),
            "drawing": state["drawing"],
            "earned": list(state["earned"]),
        }
        for _ in range(NUM_PLAYERS)
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """The probability of each card; empty unless a card is due."""
    if get_current_player(state) != CHANCE:
        return {}
    return dict(_card_odds(tuple(state["load"])))


# The picture


def _camel_lines(chosen: list[str]) -> list[str]:
    """The table of camels, with their owners."""
    owners = {name: f"Player {seat}" for name, seat in zip(reversed(chosen), (1, 0))}
    row = " {:<12}{:<11}{:>7}{:>7}   {}"
    lines = [row.format("Camel", "Favourite", "Carries", "Bonus", "Owner"), " " + "─" * 57]
    for name, camel in CAMELS.items():
        owner = owners.get(name, "-")
        lines.append(row.format(name, camel.favourite, camel.carries, camel.bonus, owner))
    return lines


def _goods_lines(load: list[str]) -> list[str]:
    """The table of goods, with the copies in the deck and in the load."""
    row = " {:<12}{:<11}{:>7}{:>7}{:>10}{:>10}"
    lines = [row.format("Card", "Region", "Weight", "Price", "In deck", "In load"), " " + "─" * 57]
    for card, good in GOODS.items():
        held = load.count(card)
        left = good.copies - held
        lines.append(row.format(card, good.region, good.weight, good.price, left, held or "-"))
    return lines


def _journey_lines(observation: Observation) -> list[str]:
    """The current journey: who travels, how full the camel is, and what a sale would earn."""
    player, camel = _traveller(observation), _travelling_camel(observation)
    load = observation["load"]
    weight = _weight(load)
    gauge = "█" * weight + "░" * (camel.carries - weight)
    return [
        f" Journey {observation['journeys'] + 1} of {TOTAL_JOURNEYS}: "
        f"player {player} with {observation['camels'][player]}",
        f" Load: {gauge} weighs {weight} of {camel.carries}, "
        f"and sells for {_sale_value(load, camel)}",
        " A card is being drawn." if observation["drawing"] else f" Player {player}: draw or sell?",
    ]


def _status_lines(observation: Observation) -> list[str]:
    """Any sale that was just made, and what happens next."""
    sales = [
        f" Player {player} has just sold a load for {income:g}."
        for player, income in enumerate(observation["earned"])
        if income
    ]
    player = get_current_player(observation)
    if player == GAME_OVER:
        return [*sales, f" Game over: all {TOTAL_JOURNEYS} journeys have been made."]
    if len(observation["camels"]) < NUM_PLAYERS:
        return [f" Player {player} to choose a camel."]
    return [*sales, *_journey_lines(observation)]


def render(observation: Observation) -> str:
    """The camels, the goods and the journey under way."""
    return "\n".join([
        " CARAVAN",
        "",
        *_camel_lines(observation["camels"]),
        " (the bonus is paid for each card sold from the favourite region)",
        "",
        *_goods_lines(observation["load"]),
        "",
        *_status_lines(observation),
    ])
