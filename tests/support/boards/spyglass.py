from table import SEAT_COLORS, Button, Card, Column, Hand, Label, Panel, Row


def scene(observation, seat, legal):
    hand = [Card(number, id=f"card {number}") for number in observation["hand"]]
    played = [Card(number, id=f"played {number}") for number in observation["played"]]
    buttons = [Button(f"Spy on player {a[-1]}", id=a) for a in legal if a.startswith("spy")]
    if any(action.startswith("bury") for action in legal):
        buttons.append(Button("Bury", id="bury"))
    return Column(
        [
            Panel("Played", [Hand(played)]),
            Label(f"You saw a {observation['seen']}") if observation["seen"] else None,
            Panel("You", [Hand(hand)], color=SEAT_COLORS[seat], active=bool(legal)),
            Row(buttons),
        ]
    )


def clicks(observation, seat, action):
    verb, number = action.split()
    return {"spy": [action], "bury": [f"card {number}", "bury"], "play": [f"card {number}"]}[verb]
