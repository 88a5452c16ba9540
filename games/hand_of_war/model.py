"""Hand of war: the card game War for two players, with a hand to choose from.

Cards are held in strings of ranks. Every list has player 0's entry first. The state's keys:

    phase       what happens next: "draw", "burn", "play" or "over"
    deck        the cards that have not yet left either draw pile, highest first
    draw_piles  how many cards are left in each draw pile
    hands       each player's hand, highest first
    face_down   player 0's card while it waits for player 1's, otherwise None
    revealed    each player's cards turned up so far, oldest first
    stake       how many cards have been turned up or burned in this battle
    win_piles   how many cards each player has won
    winner      who won the game; None before the end and after a draw
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

RANKS = "AKQJ"  # highest first
STRENGTH = {rank: len(RANKS) - index for index, rank in enumerate(RANKS)}
CARDS_PER_RANK = 4
PILE_SIZE = 8
HAND_SIZE = 3

PLAYERS = (0, 1)
CHANCE = -1
TERMINAL = -4

DRAW, BURN, PLAY, OVER = "draw", "burn", "play", "over"
OUTCOMES = {phase: {rank: f"{phase} {rank}" for rank in RANKS} for phase in (DRAW, BURN)}

TABLE_WIDTH = 60


def get_initial_state() -> State:
    """The position before the first card is drawn."""
    return {
        "phase": DRAW,
        "deck": "".join(rank * CARDS_PER_RANK for rank in RANKS),
        "draw_piles": [PILE_SIZE, PILE_SIZE],
        "hands": ["", ""],
        "face_down": None,
        "revealed": ["", ""],
        "stake": 0,
        "win_piles": [0, 0],
        "winner": None,
    }


def get_current_player(state: State) -> int:
    """The player to move, CHANCE or TERMINAL."""
    if state["phase"] == PLAY:
        return 0 if state["face_down"] is None else 1
    return TERMINAL if state["phase"] == OVER else CHANCE


def get_legal_actions(state: State) -> list[str]:
    """The ranks in the mover's hand, or chance's possible outcomes."""
    phase = state["phase"]
    if phase == OVER:
        return []
    if phase == PLAY:
        hand = state["hands"][get_current_player(state)]
        return [rank for rank in RANKS if rank in hand]
    deck = state["deck"]
    return [outcome for rank, outcome in OUTCOMES[phase].items() if rank in deck]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Every card that has not yet left either draw pile is equally likely."""
    if state["phase"] not in OUTCOMES:
        return {}
    deck = state["deck"]
    return {
        outcome: deck.count(rank) / len(deck)
        for rank, outcome in OUTCOMES[state["phase"]].items()
        if rank in deck
    }


def apply_action(state: State, action: str) -> State:
    """The state after a legal action."""
    successor = dict(state)
    rank = action[-1]
    if state["phase"] == DRAW:
        _draw(successor, rank)
    elif state["phase"] == BURN:
        _burn(successor, rank)
    elif state["face_down"] is None:
        _play_face_down(successor, rank)
    else:
        _play_and_turn_up(successor, rank)
    return successor


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser at the end; otherwise zeros."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """What each player sees now."""
    hands = state["hands"]
    to_move = get_current_player(state) if state["phase"] == PLAY else None
    return [
        {
            "player": player,
            "phase": state["phase"],
            "to_move": to_move,
            "hand": hands[player],
            "face_down": state["face_down"] if player == 0 else None,
            "hand_sizes": [len(hands[0]), len(hands[1])],
            "draw_piles": list(state["draw_piles"]),
            "revealed": list(state["revealed"]),
            "stake": state["stake"],
            "win_piles": list(state["win_piles"]),
        }
        for player in PLAYERS
    ]


# The steps of the game. Each updates a shallow copy of the state, so it replaces lists
# rather than changing them in place.


def _draw(state: State, rank: str) -> None:
    """Player 0 draws until holding a full hand, and then player 1 does."""
    hands = list(state["hands"])
    player = 0 if len(hands[0]) < HAND_SIZE else 1
    _take_from_draw_pile(state, player, rank)
    hands[player] = "".join(sorted(hands[player] + rank, key=RANKS.index))
    state["hands"] = hands
    if len(hands[1]) == HAND_SIZE:
        state["phase"] = PLAY


def _burn(state: State, rank: str) -> None:
    """Player 0 and then player 1 each add one unseen card to the stake."""
    piles = state["draw_piles"]
    player = 0 if piles[0] == piles[1] else 1  # the piles are equal when a war begins
    _take_from_draw_pile(state, player, rank)
    state["stake"] += 1
    if player == 1:
        state["phase"] = PLAY


def _take_from_draw_pile(state: State, player: int, rank: str) -> None:
    piles = list(state["draw_piles"])
    piles[player] -= 1
    state["draw_piles"] = piles
    state["deck"] = state["deck"].replace(rank, "", 1)


def _play_face_down(state: State, rank: str) -> None:
    """Player 0 plays a card, which is not yet part of the stake."""
    hands = state["hands"]
    state["hands"] = [hands[0].replace(rank, "", 1), hands[1]]
    state["face_down"] = rank


def _play_and_turn_up(state: State, rank: str) -> None:
    """Player 1 plays a card; both cards join the stake and are compared."""
    waiting, hands, revealed = state["face_down"], state["hands"], state["revealed"]
    state["hands"] = [hands[0], hands[1].replace(rank, "", 1)]
    state["face_down"] = None
    state["revealed"] = [revealed[0] + waiting, revealed[1] + rank]
    state["stake"] += 2
    if waiting == rank:
        _start_war(state)
    else:
        _win_battle(state, 0 if STRENGTH[waiting] > STRENGTH[rank] else 1)


def _start_war(state: State) -> None:
    """A war needs a card to burn and one to play; otherwise the stake goes to nobody."""
    # Both piles are the same size here, and so are both hands.
    if state["draw_piles"][0] > 0 and state["hands"][0]:
        state["phase"] = BURN
    else:
        _end_game(state)


def _win_battle(state: State, player: int) -> None:
    """The player takes the stake; play goes on only if the hands can be fully refilled."""
    win_piles = list(state["win_piles"])
    win_piles[player] += state["stake"]
    state["win_piles"] = win_piles
    state["stake"] = 0
    # Both piles are the same size here, and so are both hands.
    if state["draw_piles"][0] >= HAND_SIZE - len(state["hands"][0]):
        state["phase"] = DRAW
    else:
        _end_game(state)


def _end_game(state: State) -> None:
    """The larger win pile wins; equal piles draw."""
    state["phase"] = OVER
    won = state["win_piles"]
    if won[0] != won[1]:
        state["winner"] = 0 if won[0] > won[1] else 1


# Drawing the table.


def render(observation: Observation) -> str:
    """The table, with the opponent at the top and the observer at the bottom."""
    player = observation["player"]
    sections = [
        _seat_lines(observation, 1 - player),
        _stake_lines(observation),
        _seat_lines(observation, player),
    ]
    border = "─" * (TABLE_WIDTH + 2)
    boxes = ["\n".join(f"│ {line:<{TABLE_WIDTH}} │" for line in lines) for lines in sections]
    return "\n".join([
        "HAND OF WAR    A > K > Q > J    [?] = hidden card",
        f"┌{border}┐",
        f"\n├{border}┤\n".join(boxes),
        f"└{border}┘",
        _status(observation),
    ])


def _cards(ranks: str) -> str:
    return " ".join(f"[{rank}]" for rank in ranks) or "-"


def _seat_lines(observation: Observation, seat: int) -> list[str]:
    is_own = seat == observation["player"]
    name = f"{'You' if is_own else 'Opponent'} (player {seat})"
    hand = observation["hand"] if is_own else "?" * observation["hand_sizes"][seat]
    draw_pile, win_pile = observation["draw_piles"][seat], observation["win_piles"][seat]
    return [
        f"{name:<28}Draw pile: {draw_pile}    Win pile: {win_pile:>2}",
        f"  Hand:      {_cards(hand)}",
        f"  Revealed:  {_cards(observation['revealed'][seat])}",
    ]


def _stake_lines(observation: Observation) -> list[str]:
    stake = f"  Stake:     {observation['stake']} cards"
    if observation["phase"] == OVER and observation["stake"]:
        stake += " (won by nobody)"
    lines = [stake]
    if observation["to_move"] == 1:
        card = observation["face_down"]
        owner = "yours" if card else "your opponent's"
        lines.append(f"  Face down: {_cards(card or '?')} ({owner})")
    return lines


def _status(observation: Observation) -> str:
    phase, player = observation["phase"], observation["player"]
    if phase == DRAW:
        return "Drawing cards until both hands hold three."
    if phase == BURN:
        return "War! Each player burns one card."
    if phase == PLAY:
        turn = "Your turn" if observation["to_move"] == player else "Your opponent's turn"
        return f"{'War! ' if observation['stake'] else ''}{turn} to play a card."
    own, other = observation["win_piles"][player], observation["win_piles"][1 - player]
    if own == other:
        return f"Game over: a draw, {own} to {other}."
    return f"Game over: you {'win' if own > other else 'lose'}, {own} to {other}."
