from table import Back, Button, Card, Column, Label, Panel, Row, Slot


def scene(observation, seat, legal):
    card, bets = observation["card"], observation["bets"]
    said = [{"p": "pass", "b": "bet"}[letter] for letter in bets]
    mine = Card(card, "spades", id=f"card {card}") if card else Slot()
    return Column(
        [
            Panel(f"Player {1 - seat}", [Back()]),
            Label(", ".join(said) or "No bets yet", id="bets"),
            Panel("You", [mine], active=bool(legal)),
            Row([Button(action.title(), id=action) for action in legal]),
        ]
    )


def clicks(observation, seat, action):
    return [action]
