"""The referee for Lily hop, with the one rule that its rulebook leaves out.

When the player to move has no legal hop, the game ends and the frog in front wins.
"""

from typing import Any

State = dict[str, Any]

TERMINAL = -4
FAR_BANK = 12


def get_initial_state() -> State:
    return {"frogs": [0, 0], "turn": 0, "last_hop": None}


def get_current_player(state: State) -> int:
    return state["turn"] if get_legal_actions(state) else TERMINAL


def get_legal_actions(state: State) -> list[str]:
    mine, theirs = state["frogs"][state["turn"]], state["frogs"][1 - state["turn"]]
    if theirs == FAR_BANK:
        return []
    return [
        str(hop)
        for hop in (1, 2, 3)
        if hop != state["last_hop"] and mine + hop != theirs and mine + hop <= FAR_BANK
    ]


def apply_action(state: State, action: str) -> State:
    frogs = list(state["frogs"])
    frogs[state["turn"]] += int(action)
    return {"frogs": frogs, "turn": 1 - state["turn"], "last_hop": int(action)}


def get_rewards(state: State) -> list[float]:
    if get_legal_actions(state):
        return [0.0, 0.0]
    return [1.0, -1.0] if state["frogs"][0] > state["frogs"][1] else [-1.0, 1.0]


def get_observations(state: State) -> list[dict[str, Any]]:
    return [dict(state), dict(state)]
