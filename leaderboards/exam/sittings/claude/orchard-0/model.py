"""Orchard: two players plant trees from a market, and harvest coins to pay for them.

Nothing is hidden, so an observation is a copy of the state. Its keys:
    coins   each player's coins
    trees   the trees that each player has planted
    market  the cards that are face up
    deck    the cards that have not been turned up
    turns   how many turns have been taken, counting both players'

Every list of cards is sorted by name. States share the lists that an action leaves alone, so
no list is changed once it is stored.
"""

from typing import Any, NamedTuple

State = dict[str, Any]
Observation = dict[str, Any]


class Tree(NamedTuple):
    """A tree card."""

    kind: str
    cost: int
    harvest: int
    points: int


TREES = {
    "Medlar": Tree("pip", cost=2, harvest=1, points=1),
    "Quince": Tree("pip", cost=4, harvest=2, points=2),
    "Rowan": Tree("pip", cost=5, harvest=0, points=6),
    "Pear": Tree("pip", cost=8, harvest=1, points=9),
    "Sloe": Tree("stone", cost=1, harvest=0, points=2),
    "Damson": Tree("stone", cost=3, harvest=2, points=0),
    "Cherry": Tree("stone", cost=6, harvest=3, points=3),
    "Apricot": Tree("stone", cost=7, harvest=1, points=7),
    "Hazel": Tree("nut", cost=3, harvest=1, points=3),
    "Almond": Tree("nut", cost=5, harvest=2, points=4),
    "Chestnut": Tree("nut", cost=6, harvest=0, points=8),
    "Walnut": Tree("nut", cost=9, harvest=0, points=13),
}

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)

STARTING_COINS = (3, 4)
MAX_COINS = 9
MIN_PRICE = 1
BASE_HARVEST = 1
MARKET_SIZE = 3
TOTAL_TURNS = 16  # eight for each player

HARVEST = "harvest"
PLANT = "plant "
TURN = "turn "

TABLE_WIDTH = 66
NAMES_PER_LINE = 6


# The rules


def _price(name: str, owned: list[str]) -> int:
    """A tree's cost, less one coin for each owned tree of its kind, but at least one coin."""
    tree = TREES[name]
    discount = sum(TREES[other].kind == tree.kind for other in owned)
    return max(tree.cost - discount, MIN_PRICE)


def _income(owned: list[str]) -> int:
    """The coins that a harvest brings to the owner of these trees."""
    return BASE_HARVEST + sum(TREES[name].harvest for name in owned)


def _score(owned: list[str]) -> int:
    """The points of these trees."""
    return sum(TREES[name].points for name in owned)


def _is_over(state: State) -> bool:
    """Whether all turns have been taken, or the last tree has been planted."""
    return state["turns"] == TOTAL_TURNS or not (state["market"] or state["deck"])


def _turn_up(state: State, name: str) -> State:
    """Move a card from the deck to the market."""
    deck = [card for card in state["deck"] if card != name]
    return {**state, "deck": deck, "market": sorted([*state["market"], name])}


def _plant(state: State, player: int, name: str) -> State:
    """Pay for a tree from the market and plant it."""
    coins, trees = list(state["coins"]), list(state["trees"])
    coins[player] -= _price(name, trees[player])
    trees[player] = sorted([*trees[player], name])
    market = [card for card in state["market"] if card != name]
    return {**state, "coins": coins, "trees": trees, "market": market, "turns": state["turns"] + 1}


def _harvest(state: State, player: int) -> State:
    """Take the harvest; coins above the limit are lost."""
    coins = list(state["coins"])
    coins[player] = min(coins[player] + _income(state["trees"][player]), MAX_COINS)
    return {**state, "coins": coins, "turns": state["turns"] + 1}


# The interface


def get_initial_state() -> State:
    """The state before the market is turned up."""
    return {
        "coins": list(STARTING_COINS),
        "trees": [[], []],
        "market": [],
        "deck": sorted(TREES),
        "turns": 0,
    }


def get_current_player(state: State) -> int:
    """The player to move, CHANCE while the market is being filled, or GAME_OVER."""
    if _is_over(state):  # this comes first: no card is turned up after the last turn
        return GAME_OVER
    if state["deck"] and len(state["market"]) < MARKET_SIZE:
        return CHANCE
    return state["turns"] % len(PLAYERS)


def get_legal_actions(state: State) -> list[str]:
    """The cards that can be turned up, or the harvest and the trees that the mover can afford."""
    player = get_current_player(state)
    if player == GAME_OVER:
        return []
    if player == CHANCE:
        return [TURN + name for name in state["deck"]]
    coins, owned = state["coins"][player], state["trees"][player]
    return [HARVEST] + [PLANT + name for name in state["market"] if _price(name, owned) <= coins]


def apply_action(state: State, action: str) -> State:
    """The state after a legal action."""
    if action.startswith(TURN):
        return _turn_up(state, action[len(TURN):])
    player = state["turns"] % len(PLAYERS)
    if action == HARVEST:
        return _harvest(state, player)
    return _plant(state, player, action[len(PLANT):])


def get_rewards(state: State) -> list[float]:
    """At the end, each player's score minus the other's; zeros until then."""
    if not _is_over(state):
        return [0.0, 0.0]
    lead = _score(state["trees"][0]) - _score(state["trees"][1])
    return [float(lead), float(-lead)]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole state."""
    return [
        {
            "coins": list(state["coins"]),
            "trees": [list(owned) for owned in state["trees"]],
            "market": list(state["market"]),
            "deck": list(state["deck"]),
            "turns": state["turns"],
        }
        for _ in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Each card of the deck is equally likely; empty unless a card is to be turned up."""
    if get_current_player(state) != CHANCE:
        return {}
    return {TURN + name: 1 / len(state["deck"]) for name in state["deck"]}


# Drawing


def _row(name: str, kind: str, *numbers: object) -> str:
    """One row of a table of trees."""
    return f"  {name:<10}{kind:<7}" + "".join(f"{number:>9}" for number in numbers)


def _heading(text: str) -> str:
    """The heading of one part of the table."""
    return f"── {text} ".ljust(TABLE_WIDTH, "─")


def _market_lines(observation: Observation) -> list[str]:
    """The market, with what each player would pay for each tree."""
    rows = [
        _row(name, *TREES[name], *(_price(name, owned) for owned in observation["trees"]))
        for name in observation["market"]
    ]
    return [_heading("Market"), *(rows or ["  (empty)"])]


def _player_lines(observation: Observation, player: int) -> list[str]:
    """One player's coins, harvest, score and trees."""
    owned, coins = observation["trees"][player], observation["coins"][player]
    summary = f"coins {coins} of {MAX_COINS}, harvest +{_income(owned)}, score {_score(owned)}"
    rows = [_row(name, *TREES[name]) for name in owned]
    return [_heading(f"Player {player}: {summary}"), *(rows or ["  (no trees)"])]


def _deck_lines(deck: list[str]) -> list[str]:
    """The cards that may still be turned up."""
    starts = range(0, len(deck), NAMES_PER_LINE)
    rows = ["  " + "  ".join(deck[start:start + NAMES_PER_LINE]) for start in starts]
    return [_heading(f"Deck: {len(deck)} left"), *rows]


def _status_line(observation: Observation) -> str:
    """What happens next, or how the game ended."""
    player = get_current_player(observation)
    if player == CHANCE:
        return "A card is being turned up."
    if player != GAME_OVER:
        return f"Turn {observation['turns'] + 1} of {TOTAL_TURNS}: player {player} to move."
    first, second = (_score(owned) for owned in observation["trees"])
    if first == second:
        return f"Game over: a draw, with {first} points each."
    return f"Game over: player {0 if first > second else 1} wins by {abs(first - second)}."


def render(observation: Observation) -> str:
    """The market, both orchards, the deck and the state of play."""
    return "\n".join([
        "Orchard (each tree that you own takes 1 off the cost of its kind)",
        "",
        _row("Tree", "Kind", "Cost", "Harvest", "Points", "P0 pays", "P1 pays"),
        *_market_lines(observation),
        *_player_lines(observation, 0),
        *_player_lines(observation, 1),
        *_deck_lines(observation["deck"]),
        "",
        _status_line(observation),
    ])
