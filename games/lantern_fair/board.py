"""Lantern fair on the table: the other stalls, the market, the cards in play, and your stall."""

from model import CARD_NAMED, CARDS, COSTS, HAND_SIZE, MONEY_COINS, NIGHTS, STAGE_SIZE
from table import SEAT_COLORS, Button, Column, Columns, Label, Panel, Row, Slot, Stat, TextCard

CREW_COLOR = "purple"
COLORS = {
    "penny": "yellow",
    "purse": "yellow",
    "chest": "yellow",
    "ribbon": "green",
    "banner": "green",
    "beacon": "green",
    "moth": "gray",
}

MARKET_TEXT = {
    "purse": "2 coins",
    "chest": "4 coins",
    "ribbon": "1 point",
    "banner": "4 points",
    "beacon": "8 points",
    "juggler": "Draw 1 card, +1 coin",
    "drummer": "Draw 2 cards",
    "barker": "+1 purchase, +2 coins",
    "weaver": "+1 coin, plus 1 for each decoration",
    "sweeper": "+1 coin, sweep penny, ribbon, moth",
    "gilder": "Upgrade a penny or purse",
    "prankster": "+2 coins, others get a moth",
}

# Cards in the hand are narrower, so their words are shorter.
HAND_TEXT = {
    **MARKET_TEXT,
    "penny": "1 coin",
    "moth": "-1 point",
    "juggler": "+1 coin, draw 1",
    "drummer": "Draw 2",
    "barker": "+2 coins, +1 buy",
    "weaver": "+1 coin, +1/decor",
    "sweeper": "+1 coin, sweep 1",
    "gilder": "Upgrade money",
    "prankster": "+2 coins, give moth",
}

BUTTONS = {
    "shop": "Go shopping",
    "sweep nothing": "Sweep nothing",
    "gild nothing": "Gild nothing",
    "end": "End turn",
}


def plural(count, word):
    return f"{count} {word}" if abs(count) == 1 else f"{count} {word}s"


def hand_id(player, name, number):
    return f"hand {player} {name} {number}"


def each_card(pile):
    """A pile's cards in order, as (name, its number among equal cards)."""
    return [(name, number) for name in CARDS for number in range(1, pile.get(name, 0) + 1)]


def money_in(hand):
    return sum(hand.get(CARDS[card], 0) * coins for card, coins in MONEY_COINS.items())


def pile_label(title, pile):
    """A pile's size and all that it holds."""
    items = [
        name if pile[name] == 1 else f"{name}×{pile[name]}" for name in CARDS if pile.get(name)
    ]
    if not items:
        return Label(f"{title}: empty", size="small")
    return Label(f"{title} ({sum(pile.values())}): {', '.join(items)}", size="small")


def stall_panel(observation, player, seat):
    stall = observation["stalls"][player]
    points = stall["points"]
    narrow = player != seat and len(observation["stalls"]) > 3
    return Panel(
        "You" if player == seat else f"Player {player}",
        [pile_label("Draw pile", stall["pile"]), pile_label("Discard", stall["discard"])],
        note=f"{points} pt" if narrow else plural(points, "point"),
        color=SEAT_COLORS[player],
        active=observation["phase"] != "over" and observation["turn"] == player,
    )


def market_panel(observation):
    cards = []
    for card, cost in COSTS.items():
        name = CARDS[card]
        left = observation["market"].get(name, 0)
        cards.append(TextCard(
            name.capitalize(),
            MARKET_TEXT[name] if left else "Sold out",
            cost=cost,
            color=COLORS.get(name, CREW_COLOR),
            count=left if left else None,
            id=f"market {name}",
            dim=not left,
        ))
    return Panel("Market", [Row(cards)], note=f"Night {observation['night']} of {NIGHTS}")


def play_panel(observation, seat):
    """The stage, coins, purchases and hand of the player whose turn it is."""
    player = observation["turn"]
    phase = observation["phase"]
    stall = observation["stalls"][player]

    stage = [
        TextCard(
            name.capitalize(),
            color=CREW_COLOR,
            size="small",
            id=f"stage {player} {name} {number}",
            label=f"{name.capitalize()} on the stage",
        )
        for name, number in each_card(stall["stage"])
    ]
    stage += [Slot("crew", size="small") for _ in range(STAGE_SIZE - len(stage))]

    hand = [
        TextCard(
            name.capitalize(),
            HAND_TEXT[name],
            color=COLORS.get(name, CREW_COLOR),
            size="small",
            id=hand_id(player, name, number),
            dim=phase == "shop" and CARD_NAMED[name] in MONEY_COINS,
        )
        for name, number in each_card(stall["hand"])
    ]
    hand += [Slot(size="small") for _ in range(observation["draws"])]
    if not hand:
        hand = [Slot(size="small") for _ in range(HAND_SIZE)]

    # Until the shopping starts, the money in the hand is shown as still to be added.
    coins = observation["coins"]
    money = 0 if phase == "shop" else money_in(stall["hand"])
    stats = [
        Stat("Coins", f"{coins}+{money}" if money else coins),
        Stat("Purchases", observation["purchases"]),
    ]

    if phase == "over":
        note, color = "The fair has closed", None
    else:
        owner = "Your cards" if player == seat else f"Player {player}'s cards"
        note = f"{owner}: {phase}"
        color = SEAT_COLORS[player]
    return Panel("Stage and hand", [Row(stage + stats), Row(hand)], note=note, color=color)


def hint(observation, legal):
    phase = observation["phase"]
    choice = any(action not in BUTTONS for action in legal)
    if phase == "show":
        return "Click a crew card in your hand, or shop." if choice else "No crew can be played."
    if phase == "sweep":
        return "Click a penny, ribbon or moth to remove it." if choice else "Nothing to remove."
    if phase == "gild":
        return "Click a penny or purse in hand to upgrade it." if choice else "Nothing to upgrade."
    if choice:
        return f"Click a market card: {plural(observation['coins'], 'coin')} to spend."
    return "Nothing you can afford." if observation["purchases"] else "No purchases left."


def button(observation, action):
    text = BUTTONS[action]
    if action == "shop":
        hand = observation["stalls"][observation["turn"]]["hand"]
        text = f"Shop with {plural(observation['coins'] + money_in(hand), 'coin')}"
    return Button(text, id=action)


def scene(observation, seat, legal):
    others = [
        stall_panel(observation, player, seat)
        for player in range(len(observation["stalls"]))
        if player != seat
    ]
    buttons = [button(observation, action) for action in BUTTONS if action in legal]
    return Column([
        Columns(others, per_row=len(others)),
        market_panel(observation),
        play_panel(observation, seat),
        stall_panel(observation, seat, seat),
        Label(hint(observation, legal)) if legal else None,
        Row(buttons) if buttons else None,
    ])


def clicks(observation, seat, action):
    if action in BUTTONS:
        return [action]
    verb, name = action.split()
    if verb == "buy":
        return [f"market {name}"]
    return [hand_id(observation["turn"], name, 1)]  # play, sweep or gild
