"""Kuhn poker for three players, with four cards and at most one bet each.

The keys of a state:
    to_move  0, 1 or 2; CHANCE during the deal; GAME_OVER at the end
    cards    the cards dealt so far, player 0's first
    moves    the betting so far, oldest first; move i was made by player i modulo 3
    winner   the player who took the pot; None until the end

An observation has `seat`, `to_move`, `moves`, `winner` and the player's own `card`, which is
None until it is dealt. The other cards are never shown.

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
GAME_OVER = -4
NUM_PLAYERS = 3
PLAYERS = range(NUM_PLAYERS)

CARDS = range(4)
DEALS = {f"Deal:{card}": card for card in CARDS}
PASS, BET = "Pass", "Bet"
ANTE = 1
BET_SIZE = 1

COLUMN_WIDTHS = (10, 6, 14, 27)


# The rules


def _bettors(moves: list[str]) -> list[int]:
    """The players who have bet, calls included."""
    return [turn % NUM_PLAYERS for turn, move in enumerate(moves) if move == BET]


def _betting_is_over(moves: list[str]) -> bool:
    """Whether all have passed, or both other players have answered the first bet."""
    first_bet = moves.index(BET) if BET in moves else 0
    return len(moves) == first_bet + NUM_PLAYERS


def _chips_put_in(moves: list[str]) -> list[int]:
    """How many chips each player has put in the pot."""
    bettors = _bettors(moves)
    return [ANTE + BET_SIZE if player in bettors else ANTE for player in PLAYERS]


def _scores(moves: list[str], winner: int) -> list[int]:
    """The chips that each player takes, less those that they put in."""
    chips = _chips_put_in(moves)
    return [(sum(chips) if player == winner else 0) - chips[player] for player in PLAYERS]


def _deal(state: State, card: int) -> State:
    """Deal a card to the next player; after the third, player 0 speaks."""
    cards = [*state["cards"], card]
    return {**state, "cards": cards, "to_move": 0 if len(cards) == NUM_PLAYERS else CHANCE}


def _speak(state: State, move: str) -> State:
    """Pass or bet. At the end the highest card wins, among the bettors if there are any."""
    moves = [*state["moves"], move]
    if not _betting_is_over(moves):
        return {**state, "moves": moves, "to_move": len(moves) % NUM_PLAYERS}
    winner = max(_bettors(moves) or PLAYERS, key=lambda player: state["cards"][player])
    return {**state, "moves": moves, "to_move": GAME_OVER, "winner": winner}


# The interface


def get_initial_state() -> State:
    """The state before any card is dealt."""
    return {"to_move": CHANCE, "cards": [], "moves": [], "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The cards that can be dealt, or the two moves."""
    if state["to_move"] == GAME_OVER:
        return []
    if state["to_move"] == CHANCE:
        return [deal for deal, card in DEALS.items() if card not in state["cards"]]
    return [PASS, BET]


def apply_action(state: State, action: str) -> State:
    """The state after a legal deal or move."""
    return _deal(state, DEALS[action]) if state["to_move"] == CHANCE else _speak(state, action)


def get_rewards(state: State) -> list[float]:
    """The scores once the hand is over, and zeros until then."""
    if state["winner"] is None:
        return [0.0] * NUM_PLAYERS
    return [float(score) for score in _scores(state["moves"], state["winner"])]


def get_observations(state: State) -> list[Observation]:
    """Each player sees their own card, all the betting, and who took the pot."""
    cards = state["cards"]
    return [
        {
            "seat": seat,
            "to_move": state["to_move"],
            "card": cards[seat] if seat < len(cards) else None,
            "moves": list(state["moves"]),
            "winner": state["winner"],
        }
        for seat in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Each card still in the deck is equally likely; empty once the deal is complete."""
    if state["to_move"] != CHANCE:
        return {}
    deals = get_legal_actions(state)
    return dict.fromkeys(deals, 1 / len(deals))


# Drawing


def _row(*cells: object) -> str:
    """One row of the table."""
    texts = [f" {cell}".ljust(width) for cell, width in zip(cells, COLUMN_WIDTHS)]
    return "│" + "│".join(texts) + "│"


def _rule(left: str, joint: str, right: str) -> str:
    """A horizontal line of the table."""
    return left + joint.join("─" * width for width in COLUMN_WIDTHS) + right


def _move_label(moves: list[str], turn: int) -> str:
    """A move, with its meaning if it answers a bet."""
    if BET not in moves[:turn]:
        return moves[turn]
    return f"{BET} (call)" if moves[turn] == BET else f"{PASS} (fold)"


def _player_row(observation: Observation, player: int) -> str:
    """A player's card, chips and moves."""
    moves, card = observation["moves"], observation["card"]
    if player == observation["seat"]:
        name, face = f"{player} (you)", " " if card is None else card
    else:
        name, face = player, "?"
    said = [_move_label(moves, turn) for turn in range(player, len(moves), NUM_PLAYERS)]
    return _row(name, f"[{face}]", _chips_put_in(moves)[player], ", ".join(said))


def _status_line(observation: Observation) -> str:
    """What happens next, or how the hand ended."""
    to_move, moves, winner = observation["to_move"], observation["moves"], observation["winner"]
    if to_move == CHANCE:
        return "The cards are being dealt."
    if to_move == GAME_OVER:
        scores = ", ".join(f"P{p} {score:+}" for p, score in enumerate(_scores(moves, winner)))
        return f"Player {winner} takes the pot. Scores: {scores}."
    if to_move != observation["seat"]:
        return f"Player {to_move} is to move."
    if BET in moves:
        return "Your move: Bet to call for one chip, or Pass to fold."
    return "Your move: Bet one chip, or Pass and stay in for free."


def render(observation: Observation) -> str:
    """The three players, the pot, and the state of play."""
    return "\n".join([
        f"Kuhn poker for three: cards {CARDS[0]} (lowest) to {CARDS[-1]} (highest); ? is hidden",
        _rule("┌", "┬", "┐"),
        _row("Player", "Card", "Chips put in", "Moves"),
        _rule("├", "┼", "┤"),
        *(_player_row(observation, player) for player in PLAYERS),
        _rule("└", "┴", "┘"),
        f"Pot: {sum(_chips_put_in(observation['moves']))} chips",
        _status_line(observation),
    ])
