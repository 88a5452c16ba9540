"""Hearts: the others at the top, the trick as a cross in the middle, your hand below."""

from model import (
    ALL_POINTS,
    HEARTS,
    NUM_PLAYERS,
    NUM_TRICKS,
    PASS_OFFSETS,
    PASS_SIZE,
    PENALTIES,
    trick_winner,
)
from table import At, Back, Canvas, Card, Column, Columns, Hand, Label, Panel, Row, Slot

SUITS = {"c": "clubs", "d": "diamonds", "s": "spades", "h": "hearts"}
RANKS = "23456789TJQKA"
SUIT_ORDER = "cdsh"  # black and red take turns in the hand

TABLE_WIDTH = 348
TABLE_HEIGHT = 190
# Where each card of a trick lies, clockwise from the viewer: bottom, left, top, right.
PLACES = [(174, 137), (80, 92), (174, 46), (268, 92)]


# ---------------------------------------------------------------- Words and cards


def name(player, seat):
    return "You" if player == seat else f"Player {player}"


def counted(number, word):
    return f"{number} {word}" if number == 1 else f"{number} {word}s"


def face(card, prefix="card", **keywords):
    """A face-up card. It keeps its id from the hand to the trick."""
    rank = "10" if card[0] == "T" else card[0]
    return Card(rank, SUITS[card[1]], id=f"{prefix} {card}", **keywords)


def arranged(cards):
    return sorted(cards, key=lambda card: (SUIT_ORDER.index(card[1]), RANKS.index(card[0])))


# ---------------------------------------------------------------- What follows from the tricks


def winner_of(trick, leader):
    """Who took a trick, or None while it is unfinished."""
    return trick_winner(trick, leader) if len(trick) == NUM_PLAYERS else None


def trick_points(trick):
    return sum(PENALTIES.get(card, 0) for card in trick)


def penalty_cards(observation, player):
    """The penalty cards that a player has taken, sorted."""
    return arranged([
        card
        for trick, leader in zip(observation["tricks"], observation["leaders"])
        if winner_of(trick, leader) == player
        for card in trick
        if card in PENALTIES
    ])


def penalties_taken(observation, player):
    """The same in a few words."""
    cards = penalty_cards(observation, player)
    hearts = sum(card[1] == HEARTS for card in cards)
    if "Qs" in cards:
        return f"Took queen + {hearts}" if hearts else "Took the queen"
    return f"Took {counted(hearts, 'heart')}" if hearts else "No penalties"


def cards_held(observation, player):
    """The size of another player's hand, as far as the viewer can tell."""
    if observation["phase"] == "deal":
        return len(observation["hand"])
    if observation["phase"] == "pass":
        return NUM_TRICKS - (PASS_SIZE if player < observation["to_move"] else 0)
    played = sum(
        (player - leader) % NUM_PLAYERS < len(trick)
        for trick, leader in zip(observation["tricks"], observation["leaders"])
    )
    return NUM_TRICKS - played


# ---------------------------------------------------------------- Parts of the table


def penalty_piles(observation, player):
    """The queen, and the hearts as one pile."""
    cards = penalty_cards(observation, player)
    hearts = [card for card in cards if card[1] == HEARTS]
    piles = [face("Qs", "taken", size="small")] if "Qs" in cards else []
    if hearts:
        piles.append(face(hearts[-1], "taken", size="small", count=len(hearts)))
    return Row(piles or [Slot(size="small")])


def opponent(observation, player):
    held = cards_held(observation, player)
    if observation["phase"] == "over":
        cards = penalty_piles(observation, player)
    elif held:
        cards = Hand([Back(size="small") for _ in range(held)])
    else:
        cards = Slot(size="small")
    return Panel(
        f"Player {player}",
        [cards, Label(penalties_taken(observation, player))],
        note=counted(observation["points"][player], "pt"),
        active=observation["to_move"] == player,
    )


def current_trick(observation, seat):
    """Each card lies before its player. A finished trick stays until the next lead."""
    played, leader, winner = {}, None, None
    if observation["tricks"]:
        trick, leader = observation["tricks"][-1], observation["leaders"][-1]
        played = {(leader + i) % NUM_PLAYERS: card for i, card in enumerate(trick)}
        winner = winner_of(trick, leader)
    things = []
    for offset, (x, y) in enumerate(PLACES):
        player = (seat + offset) % NUM_PLAYERS
        caption = name(player, seat)
        if player == winner:
            caption += " took it"
        elif player == leader:
            caption += " led"
        elif observation["phase"] == "play" and player == observation["to_move"]:
            caption += " next"
        thing = face(played[player], caption=caption) if player in played else Slot(caption=caption)
        things.append(At(x, y, thing))
    return Canvas(TABLE_WIDTH, TABLE_HEIGHT, things)


def previous_trick(observation, seat):
    """The trick before the one in the middle, in the order played."""
    if len(observation["tricks"]) < 2:
        things = [Slot(size="small", caption=place) for place in ("Lead", "2nd", "3rd", "4th")]
        note = "none yet"
    else:
        trick, leader = observation["tricks"][-2], observation["leaders"][-2]
        things = [
            face(card, size="small", caption=name((leader + i) % NUM_PLAYERS, seat) + ("" if i else " led"))
            for i, card in enumerate(trick)
        ]
        winner = name(trick_winner(trick, leader), seat)
        note = f"{winner} took it, {counted(trick_points(trick), 'pt')}"
    places = Columns([Row([thing]) for thing in things], per_row=NUM_PLAYERS)
    return Panel("Previous trick", [places], note=note)


def status(observation, seat, legal):
    """One line on where the deal stands, or on what to click."""
    phase, tricks = observation["phase"], observation["tricks"]
    if phase == "deal":
        return "Dealing the cards"
    if phase == "pass":
        direction = observation["direction"]
        if not legal:
            return f"Everybody passes three cards {direction}"
        left = PASS_SIZE - len(observation["passed"])
        return f"Click a card to pass it {direction} ({left} to go)"
    if phase == "over":
        points = observation["points"]
        if sum(points) > ALL_POINTS:
            return f"{name(points.index(0), seat)} shot the moon!"
        return "The penalty cards taken lie face up"
    if not tricks:
        return "Click the 2 of clubs to lead the first trick" if legal else "The 2 of clubs leads the first trick"
    broken = any(card in PENALTIES for trick in tricks for card in trick)
    hearts = "hearts are broken" if broken else "hearts not broken"
    if len(tricks[-1]) < NUM_PLAYERS:
        return f"Trick {len(tricks)} of {NUM_TRICKS} · {SUITS[tricks[-1][0][1]]} led · {hearts}"
    if legal:
        return f"Lead trick {len(tricks) + 1} of {NUM_TRICKS} · {hearts}"
    return f"Trick {len(tricks)} of {NUM_TRICKS} taken · {hearts}"


def own_hand(observation, seat):
    taken = penalty_cards(observation, seat)
    if observation["phase"] == "over":
        cards = [face(card, "taken") for card in taken]
    else:
        cards = [face(card) for card in arranged(observation["hand"])]
    note = counted(observation["points"][seat], "pt")
    if taken:
        note = f"{penalties_taken(observation, seat)} · {note}"
    return Panel(
        "You",
        [Hand(cards) if cards else Slot()],
        note=note,
        active=observation["to_move"] == seat,
    )


def three_cards(cards, prefix):
    faces = [face(card, prefix, size="small") for card in arranged(cards)]
    return Row(faces + [Slot(size="small") for _ in range(PASS_SIZE - len(faces))])


def passing(observation, seat):
    """The cards given away, and those received."""
    direction = observation["direction"]
    if direction is None:
        return None
    if direction == "hold":
        return Label("Hold: nobody passes in this deal")
    receiver = (seat + PASS_OFFSETS[direction]) % NUM_PLAYERS
    giver = (seat - PASS_OFFSETS[direction]) % NUM_PLAYERS
    return Columns(
        [
            Panel("Passed", [three_cards(observation["passed"], "passed")], note=f"to Player {receiver}"),
            Panel("Received", [three_cards(observation["received"], "received")], note=f"from Player {giver}"),
        ],
        per_row=2,
    )


# ---------------------------------------------------------------- Interface


def scene(observation, seat, legal):
    others = [opponent(observation, (seat + offset) % NUM_PLAYERS) for offset in range(1, NUM_PLAYERS)]
    return Column([
        Columns(others),
        current_trick(observation, seat),
        Label(status(observation, seat, legal)),
        own_hand(observation, seat),
        passing(observation, seat),
        previous_trick(observation, seat),
    ])


def clicks(observation, seat, action):
    return [f"card {action.split()[-1]}"]  # "7d" or "pass 7d"
