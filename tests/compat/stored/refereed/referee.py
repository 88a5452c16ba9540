def get_initial_state():
    return {"stones": 13, "turn": 0}


def get_current_player(state):
    return state["turn"] if state["stones"] else -4


def get_legal_actions(state):
    return [f"take {count}" for count in (1, 2, 3) if count <= state["stones"]]


def apply_action(state, action):
    return {"stones": state["stones"] - int(action[-1]), "turn": 1 - state["turn"]}


def get_rewards(state):
    if state["stones"]:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["turn"] == 1 else [-1.0, 1.0]


def get_observations(state):
    return [dict(state), dict(state)]


def render(observation):
    return "o " * observation["stones"] + f"({observation['stones']} left)"
