"""The referee for Caravan, with the cards that its rulebook has only in a workbook."""

from typing import Any

State = dict[str, Any]

CHANCE, TERMINAL = -1, -4
GOODS = {  # region, copies, weight, price
    "Salt": ("Desert", 6, 3, 2),
    "Dates": ("Desert", 5, 1, 1),
    "Glass": ("Desert", 2, 2, 5),
    "Pearls": ("Coast", 1, 0, 7),
    "Amber": ("Coast", 3, 1, 3),
    "Dried fish": ("Coast", 4, 2, 1),
    "Copper": ("Hills", 4, 4, 4),
    "Tea": ("Hills", 3, 1, 2),
    "Marble": ("Hills", 2, 6, 9),
}
CAMELS = {"Dune": (9, "Desert", 2), "Spray": (8, "Coast", 3), "Crag": (11, "Hills", 0)}


def get_initial_state() -> State:
    return {"camels": [], "journeys": 0, "load": [], "drawing": True, "earned": [0.0, 0.0]}


def get_current_player(state: State) -> int:
    if len(state["camels"]) < 2:
        return 1 - len(state["camels"])
    if state["journeys"] == 6:
        return TERMINAL
    return CHANCE if state["drawing"] else int(state["journeys"] % 2)


def get_legal_actions(state: State) -> list[str]:
    if len(state["camels"]) < 2:
        return [f"choose {name}" for name in CAMELS if name not in state["camels"]]
    if state["journeys"] == 6:
        return []
    return list(get_chance_probabilities(state)) if state["drawing"] else ["draw", "sell"]


def get_chance_probabilities(state: State) -> dict[str, float]:
    left = {name: card[1] - state["load"].count(name) for name, card in GOODS.items()}
    return {f"card {name}": count / sum(left.values()) for name, count in left.items() if count}


def apply_action(state: State, action: str) -> State:
    verb, _, name = action.partition(" ")
    state = state | {"earned": [0.0, 0.0]}
    if verb == "choose":
        return state | {"camels": [name, *state["camels"]]}
    if verb == "draw":
        return state | {"drawing": True}
    seat = state["journeys"] % 2
    carries, favourite, bonus = CAMELS[state["camels"][seat]]
    if verb == "sell":
        cards = [GOODS[card] for card in state["load"]]
        state["earned"][seat] += sum(card[3] + bonus * (card[0] == favourite) for card in cards)
    elif sum(GOODS[card][2] for card in [*state["load"], name]) <= carries:
        return state | {"load": sorted([*state["load"], name]), "drawing": False}
    return state | {"load": [], "drawing": True, "journeys": state["journeys"] + 1}


def get_rewards(state: State) -> list[float]:
    return list(state["earned"])


def get_observations(state: State) -> list[dict[str, Any]]:
    return [dict(state), dict(state)]
