"""Leduc poker: the opponent on top, the board and the pot between, your card and bets below."""

from model import ANTE, CALL, CHANCE, FOLD, GAME_OVER, MAX_RAISES, RAISE, RAISE_SIZES
from table import (
    SEAT_COLORS,
    Back,
    Button,
    Card,
    Column,
    Columns,
    Label,
    Panel,
    Row,
    Slot,
    Stack,
    Stat,
)

SUIT_NAMES = {"s": "spades", "h": "hearts"}
RANK_NAMES = {"J": "jack", "Q": "queen", "K": "king"}


def name(player, seat):
    return "You" if player == seat else f"Player {player}"


def face(card, ident, dim=False):
    return Card(card[0], SUIT_NAMES[card[1]], size="large", id=ident, dim=dim)


def current_round(observation):
    return 0 if observation["board"] is None else 1


def chips_put_in(bets):
    """What each player has put in the pot, the ante included."""
    chips = [ANTE, ANTE]
    for moves, size in zip(bets, RAISE_SIZES):
        for turn, move in enumerate(moves):
            player = turn % 2
            if move == CALL:
                chips[player] = chips[1 - player]
            elif move == RAISE:
                chips[player] = chips[1 - player] + size
    return chips


def spoken(moves, player):
    """A player's moves in one round, with a call that costs nothing named a check."""
    return [
        "check" if move == CALL and RAISE not in moves[:turn] else move
        for turn, move in enumerate(moves)
        if turn % 2 == player
    ]


def folded(observation, player):
    return any(FOLD in spoken(moves, player) for moves in observation["bets"])


def hand_name(card, board):
    rank = RANK_NAMES[card[0]]
    if board is not None and board[0] == card[0]:
        return f"Pair of {rank}s"
    return f"{rank.capitalize()}, no pair" if board else rank.capitalize()


def hole_card(observation, seat, player):
    """A player's card: face up, face down, or its empty place before the deal."""
    ident, out = f"card {player}", folded(observation, player)
    card = observation["card"] if player == seat else observation["shown"]
    if card is not None:
        return face(card, ident, dim=out)
    dealing = observation["to_move"] == CHANCE and not observation["bets"][0]
    if player == seat or dealing:
        return Slot(size="large", id=ident)
    return Back(size="large", id=ident, dim=out)


def spread(left, card, chips):
    """Three equal shares of the width, so that all three cards line up."""
    return Columns([left, Row([card]), Row([chips])])


def bets_text(observation, player):
    """What a player has said in each round."""
    return Column([
        Label(f"Round {index + 1}: {', '.join(spoken(moves, player)) or '-'}")
        for index, moves in enumerate(observation["bets"])
    ])


def player_panel(observation, seat, player, chips):
    card = observation["card"] if player == seat else observation["shown"]
    if folded(observation, player):
        note = "Folded"
    else:
        note = hand_name(card, observation["board"]) if card else ""
    things = spread(
        bets_text(observation, player),
        hole_card(observation, seat, player),
        Stack(SEAT_COLORS[player], chips[player], id=f"chips {player}", caption="Put in"),
    )
    return Panel(
        name(player, seat),
        [things],
        note=note,
        color=SEAT_COLORS[player],
        active=observation["to_move"] == player,
    )


def board_panel(observation, chips):
    board, index = observation["board"], current_round(observation)
    things = spread(
        Row([Stat("Raises made", f"{observation['bets'][index].count(RAISE)} of {MAX_RAISES}")]),
        face(board, "board") if board else Slot("Round 2", size="large", id="board"),
        Stack("yellow", sum(chips), id="pot", caption="Pot"),
    )
    if observation["to_move"] == GAME_OVER:
        note = "Showdown" if observation["shown"] else "No showdown"
    else:
        note = f"Round {index + 1}: a raise is {RAISE_SIZES[index]} chips"
    return Panel("Board", [things, Label("Pair with the board > K > Q > J")], note=note)


def buttons(observation, seat, legal, chips):
    if not legal:
        return None
    owed = chips[1 - seat] - chips[seat]
    size = RAISE_SIZES[current_round(observation)]
    texts = {
        FOLD: "Fold",
        CALL: f"Call {owed}" if owed else "Check",
        RAISE: f"Raise {size} (pay {owed + size})" if owed else f"Raise {size}",
    }
    return Row([Button(text, id=action) for action, text in texts.items() if action in legal])


def scene(observation, seat, legal):
    chips = chips_put_in(observation["bets"])
    return Column([
        player_panel(observation, seat, 1 - seat, chips),
        board_panel(observation, chips),
        player_panel(observation, seat, seat, chips),
        buttons(observation, seat, legal, chips),
    ])


def clicks(observation, seat, action):
    return [action]
