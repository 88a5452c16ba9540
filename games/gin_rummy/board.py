"""Gin rummy: the opponent on top, the dead cards, stock and upcard between, your hand below."""

from model import (
    CARDS,
    HAND_SIZE,
    KNOCK_LIMIT,
    RANKS,
    SUITS,
    WALL_STOCK,
    best_deadwood,
    melds_in,
    names,
    parse_cards,
    points,
)
from table import Back, Button, Card, Column, Columns, Hand, Label, Panel, Row, Sheet, Slot

SUIT_NAMES = {"s": "spades", "c": "clubs", "d": "diamonds", "h": "hearts"}
PASS_TEXTS = {"spread": "Done melding", "layoff": "Done laying off", "defend": "End the hand"}
AFTER_DRAWING = ("wall", "knock", "spread", "layoff", "defend", "over")


# ---------------------------------------------------------------- Cards


def mask(cards):
    return parse_cards("".join(cards))


def split(meld):
    """The cards of a meld that is written as a move."""
    return [meld[start:start + 2] for start in range(0, len(meld), 2)]


def rank_text(card):
    return "10" if card[0] == "T" else card[0]


def face(card, ident, size="normal", **extra):
    return Card(rank_text(card), SUIT_NAMES[card[1]], size=size, id=ident, **extra)


def is_set(meld):
    return meld[0][0] == meld[1][0]


def partition(cards):
    """Melds that use up exactly these cards (masks), or None if there are none."""
    if not cards:
        return []
    for meld in melds_in(cards):
        rest = partition(cards ^ meld)
        if rest is not None:
            return [meld] + rest
    return None


def arranged(cards):
    """The melds of the best arrangement, and all the cards: melds first, then deadwood."""
    whole = mask(cards)
    deadwood = best_deadwood(whole)
    melds = [names(meld) for meld in partition(whole ^ deadwood) or []]
    melded = [card for meld in melds for card in meld]
    return melds, melded + [card for card in cards if card not in melded]


def meld_text(meld):
    if is_set(meld):
        return f"{'three' if len(meld) == 3 else 'four'} {rank_text(meld[0])}'s"
    return f"{rank_text(meld[0])}-{rank_text(meld[-1])} of {SUIT_NAMES[meld[0][1]]}"


def with_layoffs(melds, layoffs):
    """The melds as lists of cards, with each laid-off card on a meld that it fits."""
    groups = [split(meld) for meld in melds]
    for card in layoffs:
        rank = RANKS.index(card[0])
        runs = [
            group for group in groups
            if not is_set(group)
            and group[0][1] == card[1]
            and any(abs(RANKS.index(other[0]) - rank) == 1 for other in group)
        ]
        sets = [group for group in groups if is_set(group) and group[0][0] == card[0]]
        (runs or sets or groups)[0].append(card)
    return [sorted(group, key=CARDS.index) for group in groups]


# ---------------------------------------------------------------- Totals


def hidden_count(observation):
    """How many cards of the opponent's hand the viewer has not seen."""
    seen = sum(len(observation[key]) for key in ("hand", "known", "pile", "layoffs"))
    seen += sum(len(meld) // 2 for laid in observation["melds"] for meld in laid)
    seen += 1 if observation["upcard"] else 0
    return max(0, len(CARDS) - observation["stock"] - seen)


def knocker(observation):
    """Who knocked, or None if nobody did or a finished hand does not tell."""
    phase = observation["phase"]
    if phase in ("knock", "spread"):
        return observation["to_move"]
    if phase in ("layoff", "defend"):
        return 1 - observation["to_move"]
    if phase != "over":
        return None
    possible = []
    for player, melds in enumerate(observation["melds"]):
        cards = observation["hand" if player == observation["seat"] else "known"]
        total = len(cards) + sum(len(meld) // 2 for meld in melds)  # short after a layoff
        if melds and total == HAND_SIZE and points(mask(cards)) <= KNOCK_LIMIT:
            possible.append(player)
    return possible[0] if len(possible) == 1 else None


def settled(observation, player):
    """Whether the player has finished melding, so that all cards still in hand count."""
    if observation["phase"] == "over":
        return any(observation["melds"])
    return observation["phase"] in ("layoff", "defend") and observation["to_move"] != player


def deadwood_note(observation, player, cards):
    knocked = knocker(observation) == player
    if settled(observation, player):
        total = points(mask(cards))
        if knocked:
            return f"Knocked, deadwood {total}" if cards else "Gin! Deadwood 0"
        return f"Deadwood {total}"
    least = points(best_deadwood(mask(cards)))
    if knocked:
        return f"Knocked, least deadwood {least}"
    if observation["phase"] in AFTER_DRAWING:
        return f"Least deadwood {least}"
    return f"Least deadwood {least} (knock at {KNOCK_LIMIT})"


# ---------------------------------------------------------------- Parts of the table


def laid_melds(observation, player):
    """A player's melds on the table, with any layoffs on them, and a line that names them."""
    melds = observation["melds"][player]
    if not melds:
        return []
    layoffs = observation["layoffs"] if knocker(observation) == player else []
    groups = Columns([
        Hand([face(card, f"meld {card}", "small") for card in group])
        for group in with_layoffs(melds, layoffs)
    ])
    text = "Melds laid"
    if layoffs:
        listed = ", ".join(f"{rank_text(card)} of {SUIT_NAMES[card[1]]}" for card in layoffs)
        text = f"Melds, with {listed} laid off"
    return [groups, Label(text)]


def opponent_panel(observation, seat):
    other = 1 - seat
    known, hidden = observation["known"], hidden_count(observation)
    if hidden:
        total = hidden + len(known)
        note = "1 card" if total == 1 else f"{total} cards"
        if known:
            note += f", {len(known)} seen"
        order = known
    else:
        started = known or observation["melds"][other]
        note = deadwood_note(observation, other, known) if started else ""
        order = arranged(known)[1]
    cards = [Back(size="small") for _ in range(hidden)]
    cards += [face(card, f"known {card}", "small") for card in order]
    return Panel(
        f"Player {other}",
        [Hand(cards) if cards else Slot(size="small"), *laid_melds(observation, other)],
        note=note,
        active=observation["to_move"] == other,
    )


def dead_sheet(observation):
    """Every dead card, with a row for each suit."""
    pile = sorted(observation["pile"], key=CARDS.index)
    rows = [["Suit", "Dead cards"]]
    for suit in SUITS:
        ranks = " ".join(rank_text(card) for card in pile if card[1] == suit)
        rows.append([SUIT_NAMES[suit].capitalize(), ranks or "-"])
    return Sheet(rows)


def centre(observation):
    upcard, pile, stock = observation["upcard"], observation["pile"], observation["stock"]
    closed = observation["phase"] in AFTER_DRAWING
    draws = stock - WALL_STOCK
    caption = "Stock"
    if not closed and 0 < draws <= 5:
        caption = "1 draw" if draws == 1 else f"{draws} draws"
    things = [
        Back(count=stock, id="stock", caption=caption, label=f"Stock: {stock} cards", dim=closed),
        face(upcard, "upcard", caption="Upcard") if upcard else Slot(id="upcard", caption="Upcard"),
        face(pile[-1], "dead", count=len(pile), caption="Dead", dim=True)
        if pile else Slot(id="dead", caption="Dead"),
    ]
    return Columns([Row([thing]) for thing in things])


def own_panel(observation, seat):
    hand = observation["hand"]
    melds, order = arranged(hand)
    cards = [face(card, f"hand {card}") for card in order]
    summary = None
    if hand and not settled(observation, seat):
        listed = ", ".join(meld_text(meld) for meld in melds)
        summary = Label(f"Melds in hand: {listed or 'none'}")
    started = hand or observation["melds"][seat]
    return Panel(
        "You",
        [*laid_melds(observation, seat), Hand(cards) if cards else Slot(), summary],
        note=deadwood_note(observation, seat, hand) if started else "",
        active=observation["to_move"] == seat,
    )


def hint(observation, legal):
    phase = observation["phase"]
    more_than_pass = any(action != "pass" for action in legal)
    if phase == "offer":
        return "Click the upcard to take it, or pass."
    if phase == "refused":
        return "Both passed. Click the stock to draw."
    if phase == "draw":
        return "Click the stock or the upcard."
    if phase == "discard":
        if "knock" in legal:
            return "Click a card to discard it, or knock first."
        return "Click a card to discard it."
    if phase == "wall":
        if more_than_pass:
            return "No more draws. Knock with the upcard, or pass for no score."
        return "No more draws. Passing ends the hand with no score."
    if phase == "knock":
        return f"Click a discard that leaves deadwood of {KNOCK_LIMIT} or less."
    if phase == "layoff":
        if more_than_pass:
            return "Click a card to lay it off. Your own melds come next."
        return "Nothing to lay off. Your own melds come next."
    left = points(mask(observation["hand"]))
    if more_than_pass:
        return f"Click a meld's cards from left to right, then Lay meld. Cards in hand count {left}."
    return f"No meld to lay. Your deadwood is {left}."


def buttons(observation, legal):
    phase = observation["phase"]
    row = []
    if phase in ("spread", "defend") and any(action != "pass" for action in legal):
        row.append(Button("Lay meld", id="lay"))
    if "knock" in legal:
        row.append(Button("Take and knock" if phase == "wall" else "Knock", id="knock"))
    if "pass" in legal:
        row.append(Button(PASS_TEXTS.get(phase, "Pass"), id="pass"))
    return Row(row) if row else None


# ---------------------------------------------------------------- The contract


def scene(observation, seat, legal):
    return Column([
        opponent_panel(observation, seat),
        dead_sheet(observation),
        centre(observation),
        own_panel(observation, seat),
        Label(hint(observation, legal)) if legal else None,
        buttons(observation, legal),
    ])


def clicks(observation, seat, action):
    if action == "take":
        return ["upcard"]
    if action == "draw":
        return ["stock"]
    if action in ("pass", "knock"):
        return [action]
    if len(action) == 2:  # a discard or a layoff
        return [f"hand {action}"]
    meld = split(action)
    order = arranged(observation["hand"])[1]
    return [f"hand {card}" for card in order if card in meld] + ["lay"]
