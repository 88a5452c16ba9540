"""The referee for Plimsoll. Each boat lists its crates as [owner, weight], oldest first."""

from typing import Any

State = dict[str, Any]

CHANCE = -1
TERMINAL = -4
BOATS = "ABC"
WEIGHTS = range(1, 6)
COPIES = 3
HAND_SIZE = 4
CARDS_DEALT = len(BOATS) + 2 * HAND_SIZE
LOAD_LIMIT = 10


def get_initial_state() -> State:
    return {"dealt": [], "hands": [[], []], "boats": {boat: [] for boat in BOATS}}


def get_current_player(state: State) -> int:
    if len(state["dealt"]) < CARDS_DEALT:
        return CHANCE
    first, second = map(len, state["hands"])
    return second - first if second else TERMINAL


def get_legal_actions(state: State) -> list[str]:
    player = get_current_player(state)
    if player == CHANCE:
        return list(get_chance_probabilities(state))
    if player == TERMINAL:
        return []
    return [f"{weight}{boat}" for weight in sorted(set(state["hands"][player])) for boat in BOATS]


def get_chance_probabilities(state: State) -> dict[str, float]:
    left = {weight: COPIES - state["dealt"].count(weight) for weight in WEIGHTS}
    total = sum(left.values())
    return {f"deal {weight}": count / total for weight, count in left.items() if count}


def apply_action(state: State, action: str) -> State:
    player = get_current_player(state)
    if player == CHANCE:
        dealt = [*state["dealt"], int(action[-1])]
        crates = dealt[len(BOATS) :]
        hands = [sorted(crates[:HAND_SIZE]), sorted(crates[HAND_SIZE:])]
        return {**state, "dealt": dealt, "hands": hands}
    weight, boat = int(action[0]), action[1]
    hands = [list(hand) for hand in state["hands"]]
    hands[player].remove(weight)
    boats = {**state["boats"], boat: [*state["boats"][boat], [player, weight]]}
    return {**state, "hands": hands, "boats": boats}


def points(state: State) -> list[int]:
    """Each player's total if the boats sailed now."""
    totals = [0, 0]
    for boat, ballast in zip(BOATS, state["dealt"], strict=False):
        if crates := state["boats"][boat]:
            loads = [sum(weight for owner, weight in crates if owner == seat) for seat in (0, 1)]
            captain = crates[0][0] if loads[0] == loads[1] else loads.index(max(loads))
            cargo = sum(loads)
            totals[captain] += cargo if cargo + ballast <= LOAD_LIMIT else -cargo
    return totals


def get_rewards(state: State) -> list[float]:
    if get_current_player(state) != TERMINAL:
        return [0.0, 0.0]
    first, second = points(state)
    lead = (first > second) - (first < second)
    return [float(lead), float(-lead)]


def _covered(crates: list[list[int]], hidden_owner: int) -> list[list[int | None]]:
    """A boat's crates, without the weight of the first one that `hidden_owner` loaded."""
    first = next((crate for crate in crates if crate[0] == hidden_owner), None)
    return [[crate[0], None if crate is first else crate[1]] for crate in crates]


def get_observations(state: State) -> list[dict[str, Any]]:
    player = get_current_player(state)
    return [
        {
            "player": seat,
            "to_move": player if player >= 0 else None,
            "hand": state["hands"][seat],
            "ballast": state["dealt"][: len(BOATS)],
            "boats": {
                boat: crates if player == TERMINAL else _covered(crates, 1 - seat)
                for boat, crates in state["boats"].items()
            },
        }
        for seat in (0, 1)
    ]
