SEATS = range(3)
DEALT, BURIED, SPIED, OVER = 9, 12, 15, 21


def get_initial_state():
    return {"step": 0, "hands": [[], [], []], "seen": [0, 0, 0], "spied": [], "played": []}


def get_current_player(state):
    step = state["step"]
    return -1 if step < DEALT else -4 if step == OVER else step % 3


def get_legal_actions(state):
    step, hands = state["step"], state["hands"]
    if step < DEALT:
        return [f"deal {card}" for card in range(1, 13) if not any(card in h for h in hands)]
    if BURIED <= step < SPIED:
        return [f"spy {seat}" for seat in SEATS if seat != step % 3]
    return [f"{'bury' if step < BURIED else 'play'} {card}" for card in hands[step % 3]]


def apply_action(state, action):
    verb, number, mover = action.split()[0], int(action.split()[1]), state["step"] % 3
    new = state | {"step": state["step"] + 1}
    if verb == "spy":
        new["seen"] = [max(state["hands"][number]) if s == mover else new["seen"][s] for s in SEATS]
        return new | {"spied": [*state["spied"], number]}
    hand = sorted(set(state["hands"][mover]) ^ {number})
    new["hands"] = [hand if seat == mover else state["hands"][seat] for seat in SEATS]
    return new | {"played": state["played"] + [number] * (verb == "play")}


def get_rewards(state):
    trick = state["played"][-3:] if len(state["played"]) in (3, 6) else []
    return [float(bool(trick) and trick[seat] == max(trick)) for seat in SEATS]


def get_observations(state):
    public = {key: state[key] for key in ("step", "spied", "played")}
    return [public | {"hand": state["hands"][s], "seen": state["seen"][s]} for s in SEATS]


def render(observation):
    return f"Hand: {observation['hand']}\nPlayed: {observation['played']}"


def describe(state, action, seat):
    verb, number, mover = action.split()[0], int(action.split()[1]), state["step"] % 3
    after = apply_action(state, action)

    def does(player, deed, other_form):
        return f"You {deed}" if player == seat else f"Player {player} {other_form}"

    if verb == "deal":
        return f"You are dealt {after['hands'][seat]}." if after["step"] == DEALT else ""
    if verb == "bury":
        return does(mover, f"bury the {number}.", "buries a card.")
    if verb == "spy":
        card = after["seen"][mover]
        return does(mover, f"see player {number}'s {card}.", f"spies on player {number}.")
    words = does(mover, "play", "plays") + f" the {number}."
    if any(points := get_rewards(after)):
        words += f" {does(points.index(1), 'take', 'takes')} the trick."
    return words
