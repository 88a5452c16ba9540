"""A card game with much hidden, whose kernel is `whist_kernel`."""


class Whist:
    """All the cards are dealt, and players must follow suit. A card is `suit * ranks + rank`.

    With a `dummy`, all see the last seat's hand once a card has been led.
    """

    def __init__(self, ranks=13, dummy=False):
        self.players, self.ranks, self.deck = 4, ranks, 4 * ranks
        self.dummy = dummy

    def get_initial_state(self):
        start = {"held": [()] * self.players, "count": 0, "table": [], "turn": 0, "played": None}
        return start | {"ranks": self.ranks, "dummy": self.dummy}

    def get_current_player(self, state):
        if state["count"] < self.deck:
            return -1
        return state["turn"] if any(state["held"]) else -4

    def get_legal_actions(self, state):
        if state["count"] < self.deck:
            return [f"give {c}" for c in sorted(set(range(self.deck)).difference(*state["held"]))]
        hand = state["held"][state["turn"]]
        led = state["table"][0] // self.ranks if state["table"] else None
        return [f"lay {c}" for c in [c for c in hand if c // self.ranks == led] or hand]

    def apply_action(self, state, action):
        card, held = int(action.split()[1]), list(state["held"])
        if state["count"] < self.deck:
            seat = state["count"] % self.players
            held[seat] = tuple(sorted((*held[seat], card)))
            return state | {"held": held, "count": state["count"] + 1}
        turn, table = state["turn"], [*state["table"], card]
        at = held[turn].index(card)
        held[turn] = held[turn][:at] + held[turn][at + 1 :]
        turn += 1
        if len(table) == self.players:
            turn += table.index(max(c for c in table if c // self.ranks == table[0] // self.ranks))
            table = []
        return state | {"held": held, "table": table, "turn": turn % self.players, "played": card}

    def get_rewards(self, state):
        won = state["played"] is not None and not state["table"]
        return [float(won and seat == state["turn"]) for seat in range(self.players)]

    def get_observations(self, state):
        public = {key: value for key, value in state.items() if key != "held"}
        if self.dummy and state["played"] is not None:
            public["shown"] = list(state["held"][-1])
        return [public | {"hand": list(hand)} for hand in state["held"]]
