"""The table for Hand of war: the opponent, the battle, your hand, and the cards seen so far."""

from model import BURN, CARDS_PER_RANK, HAND_SIZE, OVER, PILE_SIZE, PLAY, RANKS, STRENGTH
from table import SEAT_COLORS, Back, Card, Column, Columns, Label, Panel, Piece, Row, Sheet, Slot

MOST_PLAYS = PILE_SIZE - HAND_SIZE + 1  # the most cards that one player can turn up in a game


def name(player, seat):
    return "You" if player == seat else f"Player {player}"


def hand_id(rank, copy):
    return f"hand {rank} {copy}"


def pile(count, caption, size="small", dim=False):
    """A face-down pile with its size, or its empty place."""
    label = f"{caption} pile: {count} cards"
    if not count:
        return Slot("0", size=size, caption=caption, label=label)
    return Back(count=count, size=size, caption=caption, label=label, dim=dim)


def hand_cards(observation, seat, player):
    """A hand, with empty places for the cards that it lacks."""
    if player == seat:
        hand, size = observation["hand"], "large"
        cards = [
            Card(rank, size=size, id=hand_id(rank, hand[:index].count(rank)))
            for index, rank in enumerate(hand)
        ]
    else:
        size = "normal"
        cards = [Back(size=size) for _ in range(observation["hand_sizes"][player])]
    return cards + [Slot(size=size) for _ in range(HAND_SIZE - len(cards))]


def player_panel(observation, seat, player):
    won = observation["win_piles"][player]
    things = [
        pile(observation["draw_piles"][player], "Draw"),
        *hand_cards(observation, seat, player),
        pile(won, "Won"),
    ]
    return Panel(
        name(player, seat),
        [Row(things)],
        note=f"{won} cards won",
        color=SEAT_COLORS[player],
        active=observation["to_move"] == player,
    )


def pair_winner(observation, index):
    """Who played the higher card of a turned-up pair, or None for a tie."""
    first, second = (STRENGTH[cards[index]] for cards in observation["revealed"])
    if first == second:
        return None
    return 0 if first > second else 1


def battle_card(observation, seat, player):
    """A player's place in the middle: the waiting card, or else the last one turned up."""
    caption, size = name(player, seat), "large"
    revealed = observation["revealed"][player]
    if observation["to_move"] == 1:  # player 0's card is waiting
        if player == 1:
            return Slot(size=size, caption=caption)
        waiting_id = f"waiting {len(revealed)}"
        rank = observation["face_down"]
        if rank is None:
            return Back(size=size, id=waiting_id, caption=caption, label="Player 0's face-down card")
        return Card(rank, size=size, id=waiting_id, caption="Face down", label=f"Your face-down {rank}")
    if not revealed:
        return Slot(size=size, caption=caption)
    beaten = pair_winner(observation, -1) == 1 - player
    return Card(revealed[-1], size=size, id=f"battle {player} {len(revealed)}", caption=caption, dim=beaten)


def battle_text(observation, seat):
    """One line that explains the cards in the middle."""
    if observation["to_move"] == 1:
        if seat == 0:
            return "Player 1 cannot see your card."
        return "Click a card to meet Player 0's hidden one."
    revealed = observation["revealed"]
    if not revealed[0]:
        if observation["to_move"] == seat:
            return "Click a card. The higher one takes the stake."
        return "The higher card takes the stake."
    winner = pair_winner(observation, -1)
    if winner is not None:
        high, low = revealed[winner][-1], revealed[1 - winner][-1]
        return f"{high} beat {low}: {name(winner, seat)} took the stake."
    if observation["phase"] == OVER:
        return "A last tie: the stake goes to nobody."
    if observation["phase"] == BURN:
        return "A tie: each player burns a card."
    return "A tie: play again for the larger stake."


def battle_note(observation):
    """What is being fought for, and whether the game is about to end."""
    stake, phase = observation["stake"], observation["phase"]
    note = f"War for {stake} cards" if stake and phase != OVER else "A > K > Q > J"
    if phase == PLAY:
        left = observation["hand_sizes"][1] - 1  # in each hand, once both have played
        if observation["draw_piles"][1] < HAND_SIZE - left:
            return f"Last battle! {note}"
        if left == 0:
            return f"{note}; a tie ends the game"
    return note


def battle_panel(observation, seat):
    things = [
        battle_card(observation, seat, 1 - seat),
        pile(observation["stake"], "Stake", size="normal", dim=observation["phase"] == OVER),
        battle_card(observation, seat, seat),
    ]
    return Panel(
        "Battle",
        [Columns([Row([thing]) for thing in things]), Label(battle_text(observation, seat))],
        note=battle_note(observation),
    )


def revealed_row(observation, seat, player):
    """A player's turned-up cards, oldest first, with the beaten ones dimmed."""
    # The piece has no caption, so that both rows are equally wide and the pairs line up.
    owner = Piece(SEAT_COLORS[player], label=name(player, seat))
    cards = [
        Card(
            rank,
            size="small",
            id=f"revealed {player} {index}",
            dim=pair_winner(observation, index) == 1 - player,
        )
        for index, rank in enumerate(observation["revealed"][player])
    ]
    return Row([owner] + cards + [Slot(size="small") for _ in range(MOST_PLAYS - len(cards))])


def revealed_panel(observation, seat):
    rows = [revealed_row(observation, seat, player) for player in (1 - seat, seat)]
    return Panel("Turned up", rows, note="Grey cards were beaten")


def unseen_sheet(observation):
    """How many cards of each rank the viewer has not seen."""
    seen = observation["hand"] + (observation["face_down"] or "") + "".join(observation["revealed"])
    return Sheet([
        ["Rank", *RANKS],
        ["Unseen", *(str(CARDS_PER_RANK - seen.count(rank)) for rank in RANKS)],
    ])


def scene(observation, seat, legal):
    return Column([
        player_panel(observation, seat, 1 - seat),
        battle_panel(observation, seat),
        player_panel(observation, seat, seat),
        revealed_panel(observation, seat),
        unseen_sheet(observation),
    ])


def clicks(observation, seat, action):
    return [hand_id(action, 0)]
