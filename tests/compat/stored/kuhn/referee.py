CARDS = "JQK"
ENDINGS = ("pp", "bp", "bb", "pbp", "pbb")


def get_initial_state():
    return {"cards": "", "bets": ""}


def get_current_player(state):
    if len(state["cards"]) < 2:
        return -1
    return -4 if state["bets"] in ENDINGS else len(state["bets"]) % 2


def get_legal_actions(state):
    if len(state["cards"]) < 2:
        return [card for card in CARDS if card not in state["cards"]]
    return [] if state["bets"] in ENDINGS else ["pass", "bet"]


def apply_action(state, action):
    if action in CARDS:
        return {"cards": state["cards"] + action, "bets": ""}
    return {"cards": state["cards"], "bets": state["bets"] + action[0]}


def get_rewards(state):
    cards, bets = state["cards"], state["bets"]
    if bets not in ENDINGS:
        return [0.0, 0.0]
    if bets.endswith("bp"):
        won = 1.0 if bets == "bp" else -1.0
    else:
        stake = 2.0 if "b" in bets else 1.0
        won = stake if CARDS.index(cards[0]) > CARDS.index(cards[1]) else -stake
    return [won, -won]


def get_observations(state):
    return [{"card": state["cards"][seat : seat + 1], "bets": state["bets"]} for seat in (0, 1)]
