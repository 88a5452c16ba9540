"""The referee for Orchard, with the cards that its rulebook has only as a picture."""

from typing import Any

State = dict[str, Any]

CHANCE, TERMINAL = -1, -4
TREES = {  # kind, cost, harvest, points
    "Medlar": ("pip", 2, 1, 1),
    "Quince": ("pip", 4, 2, 2),
    "Rowan": ("pip", 5, 0, 6),
    "Pear": ("pip", 8, 1, 9),
    "Sloe": ("stone", 1, 0, 2),
    "Damson": ("stone", 3, 2, 0),
    "Cherry": ("stone", 6, 3, 3),
    "Apricot": ("stone", 7, 1, 7),
    "Hazel": ("nut", 3, 1, 3),
    "Almond": ("nut", 5, 2, 4),
    "Chestnut": ("nut", 6, 0, 8),
    "Walnut": ("nut", 9, 0, 13),
}


def get_initial_state() -> State:
    return {"coins": [3, 4], "trees": [[], []], "market": [], "deck": sorted(TREES), "turns": 0}


def get_current_player(state: State) -> int:
    if state["turns"] == 16 or not (state["market"] or state["deck"]):
        return TERMINAL
    return CHANCE if state["deck"] and len(state["market"]) < 3 else int(state["turns"] % 2)


def _price(state: State, seat: int, name: str) -> int:
    kind, cost, _, _ = TREES[name]
    return max(cost - sum(TREES[own][0] == kind for own in state["trees"][seat]), 1)


def get_legal_actions(state: State) -> list[str]:
    seat = get_current_player(state)
    if seat < 0:
        return [f"turn {name}" for name in state["deck"] if seat == CHANCE]
    cheap = [name for name in state["market"] if _price(state, seat, name) <= state["coins"][seat]]
    return ["harvest", *(f"plant {name}" for name in cheap)]


def get_chance_probabilities(state: State) -> dict[str, float]:
    return dict.fromkeys(get_legal_actions(state), 1 / len(state["deck"]))


def apply_action(state: State, action: str) -> State:
    verb, _, name = action.partition(" ")
    if verb == "turn":
        deck = [other for other in state["deck"] if other != name]
        return state | {"deck": deck, "market": sorted([*state["market"], name])}
    seat, coins, trees = state["turns"] % 2, list(state["coins"]), list(state["trees"])
    if verb == "harvest":
        coins[seat] = min(coins[seat] + 1 + sum(TREES[own][2] for own in trees[seat]), 9)
    else:
        coins[seat] -= _price(state, seat, name)
        trees[seat] = sorted([*trees[seat], name])
    market = [other for other in state["market"] if other != name]
    return state | {"coins": coins, "trees": trees, "market": market, "turns": state["turns"] + 1}


def get_rewards(state: State) -> list[float]:
    first, second = (sum(TREES[name][3] for name in own) for own in state["trees"])
    lead = float(first - second) if get_current_player(state) == TERMINAL else 0.0
    return [lead, -lead]


def get_observations(state: State) -> list[dict[str, Any]]:
    return [dict(state), dict(state)]
