"""Models for tests that run the planner in their own process."""


class Guess:
    """Player 0 knows a coin, and either concedes half a point or lets player 1 guess it."""

    def get_current_player(self, state):
        return {(): 0, ("hide",): 1}.get(tuple(state["moves"]), -4)

    def get_legal_actions(self, state):
        return {(): ["hide", "concede"], ("hide",): ["H", "T"]}.get(tuple(state["moves"]), [])

    def apply_action(self, state, action):
        return state | {"moves": [*state["moves"], action]}

    def get_rewards(self, state):
        last = state["moves"][-1]
        won = {"hide": 0, "concede": -0.5, state["coin"]: -1}.get(last, 1)
        return [won, -won]

    def get_observations(self, state):
        return [state, {"moves": state["moves"]}]


class Cards:
    """Each player is dealt `hand` of `deck` cards face down, and plays them in turn face up."""

    def __init__(self, deck=6, hand=3):
        self.deck, self.hand = deck, hand

    def get_initial_state(self):
        return {"hands": [[], []], "played": [], "dealt": 0}

    def get_current_player(self, state):
        if state["dealt"] < 2 * self.hand:
            return -1
        return len(state["played"]) % 2 if any(state["hands"]) else -4

    def get_legal_actions(self, state):
        mover = self.get_current_player(state)
        if mover == -1:
            held = state["hands"][0] + state["hands"][1]
            return [f"deal {card}" for card in range(self.deck) if card not in held]
        return [] if mover == -4 else [f"play {card}" for card in state["hands"][mover]]

    def apply_action(self, state, action):
        verb, card = action.split()
        hands = [list(hand) for hand in state["hands"]]
        if verb == "deal":
            seat = state["dealt"] // self.hand
            hands[seat] = sorted([*hands[seat], int(card)])
            return {"hands": hands, "played": [], "dealt": state["dealt"] + 1}
        hands[len(state["played"]) % 2].remove(int(card))
        return state | {"hands": hands, "played": [*state["played"], int(card)]}

    def get_rewards(self, state):
        return [0.0, 0.0]

    def get_observations(self, state):
        return [{"hand": hand, "played": state["played"]} for hand in state["hands"]]
