"""Bargaining: the offers so far, the split on the table, the pool, and the keys for your offer."""

from model import AGREE, GAME_OVER, KINDS, MAX_OFFERS, POOL_WORTH
from table import Button, Column, Columns, Keys, Label, Panel, Piece, Row, Sheet, Stack

KIND_COLORS = ("blue", "purple", "orange")  # books, hats, balls


def name(player, seat):
    return "You" if player == seat else f"Player {player}"


def failed(observation):
    """Whether the game has ended without agreement."""
    return observation["to_move"] == GAME_OVER and not observation["agreed"]


def share(observation, index, player):
    """The items that a player gets by the offer with this index."""
    offer = observation["offers"][index]
    if index % 2 == player:
        return list(offer)
    return [total - taken for total, taken in zip(observation["pool"], offer)]


def score(observation, index, seat):
    """What the viewer scores by the offer with this index."""
    items = share(observation, index, seat)
    return sum(count * value for count, value in zip(items, observation["values"]))


def counter(kind, count, place):
    """How many items of one kind lie in one place. The count is None while it is not known."""
    return Piece(
        KIND_COLORS[kind],
        text="-" if count is None else str(count),
        id=f"{place} {KINDS[kind]}",
        caption=KINDS[kind].capitalize(),
        dim=not count,
    )


def heap(kind, count):
    """The pool's items of one kind."""
    if not count:
        return counter(kind, count, "pool")
    return Stack(
        KIND_COLORS[kind],
        count,
        id=f"pool {KINDS[kind]}",
        caption=KINDS[kind].capitalize(),
        label=f"{count} {KINDS[kind]}",
    )


def history_panel(observation, seat):
    """Every offer, as what its maker asked for, with a row for each pair of offers."""
    offers = observation["offers"]

    def entry(index):
        if index >= len(offers):
            return "-"
        asked = ", ".join(str(count) for count in offers[index])
        return f"{asked} (you: {score(observation, index, seat)})"

    rows = [["Round", f"{name(0, seat)} asked", f"{name(1, seat)} asked"]]
    for first in range(0, MAX_OFFERS, 2):
        rows.append([str(first // 2 + 1), entry(first), entry(first + 1)])
    return Panel("Offers", [Sheet(rows)], note="books, hats, balls (your score)")


def table_text(observation, seat):
    """One line that says what the split below it is."""
    made = len(observation["offers"])
    if not made:
        return "No offer is on the table yet."
    if observation["agreed"]:
        return f"The agreed split, offer {made}:"
    if failed(observation):
        return f"No agreement in {made} offers: nothing is shared."
    maker = (made - 1) % 2
    whose = "Your" if maker == seat else f"Player {maker}'s"
    return f"{whose} offer ({made} of {MAX_OFFERS}):"


def share_panel(observation, seat, player):
    """One side of the last offer, or nothing once the talks have failed."""
    last = len(observation["offers"]) - 1
    if last < 0:
        items, note = [None] * len(KINDS), ""
    elif failed(observation):
        items, note = [0] * len(KINDS), "worth 0"
    else:
        items, note = share(observation, last, player), f"worth {score(observation, last, seat)}"
    own = player == seat
    return Panel(
        "You get" if own else f"Player {player} gets",
        [Row([counter(kind, count, f"share {player}") for kind, count in enumerate(items)])],
        note=note if own else "",
    )


def pool_panel(observation):
    pool = observation["pool"] or [None] * len(KINDS)
    values = observation["values"] or ["?"] * len(KINDS)
    kinds = [
        Column([Row([heap(kind, count)]), Label(f"worth {values[kind]} each")])
        for kind, count in enumerate(pool)
    ]
    return Panel("Pool", [Columns(kinds)], note=f"Your own values, {POOL_WORTH} in all")


def controls(observation, seat, legal):
    """The keys for a new offer, and the buttons."""
    if not legal:
        return []
    made = len(observation["offers"])
    final = made == MAX_OFFERS - 1
    keys = [
        Keys(kind.capitalize(), f"{kind} ", list(range(count + 1)))
        for kind, count in zip(KINDS, observation["pool"])
    ]
    agree = None
    if AGREE in legal:
        agree = Button(f"Agree: score {score(observation, made - 1, seat)}", id="agree")
    note = "It would end the game at 0 each" if final else "Pick what you take, top row first"
    return [
        Panel("Your new offer", keys, note=note, active=True),
        Row([agree, Button("Offer: score 0" if final else "Make offer", id="offer")]),
    ]


def scene(observation, seat, legal):
    return Column([
        history_panel(observation, seat),
        Label(table_text(observation, seat)),
        Columns([share_panel(observation, seat, player) for player in (1 - seat, seat)]),
        pool_panel(observation),
        *controls(observation, seat, legal),
    ])


def clicks(observation, seat, action):
    if action == AGREE:
        return ["agree"]
    counts = action.split()[1:]  # "take 1 0 2"
    return [f"{kind} {count}" for kind, count in zip(KINDS, counts)] + ["offer"]
