def get_initial_state():
    return {"turns": 0, "gambling": False, "earned": 0}


def get_current_player(state):
    if state["turns"] == 6:
        return -4
    return -1 if state["gambling"] else state["turns"] % 3


def get_legal_actions(state):
    if state["turns"] == 6:
        return []
    return ["hit", "miss"] if state["gambling"] else ["walk", "gamble"]


def get_chance_probabilities(state):
    return {"hit": 0.2, "miss": 0.8}


def apply_action(state, action):
    if action == "gamble":
        return {"turns": state["turns"], "gambling": True, "earned": 0}
    earned = {"walk": 1, "hit": 3, "miss": 0}[action]
    return {"turns": state["turns"] + 1, "gambling": False, "earned": earned}


def get_rewards(state):
    return [float(state["earned"] * (seat == (state["turns"] - 1) % 3)) for seat in range(3)]


def get_observations(state):
    return [dict(state) for _ in range(3)]
