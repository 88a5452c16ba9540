"""Leduc poker: two players, six cards and two rounds of betting.

The keys of a state:
    to_move  0 or 1; CHANCE when a card is due; GAME_OVER at the end
    cards    player 0's card, player 1's card and the board, each None until it is dealt
    bets     the moves so far in the first round and in the second; the chips follow from them
    score    player 0's score, which is 0 until the end; player 1 scores its negative

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]
Bets = list[list[str]]

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)

RANKS = "JQK"  # from low to high
SUITS = "sh"
DEAL_PREFIX = "deal "
DEALS = {rank + suit: DEAL_PREFIX + rank + suit for rank in RANKS for suit in SUITS}
BOARD = 2  # the board's place among the state's cards

ANTE = 1
RAISE_SIZES = (2, 4)  # by round
MAX_RAISES = 2
CALL, RAISE, FOLD = "call", "raise", "fold"

TABLE_WIDTH = 44


# The rules


def _current_round(state: State) -> int:
    """0 for the first round of betting, and 1 once the board is dealt."""
    return 0 if state["cards"][BOARD] is None else 1


def _chips(bets: Bets) -> list[int]:
    """How many chips each player has put in, the first chip included."""
    chips = [ANTE, ANTE]
    for moves, raise_size in zip(bets, RAISE_SIZES):
        for turn, move in enumerate(moves):
            if move != FOLD:
                chips[turn % 2] = max(chips) + (raise_size if move == RAISE else 0)
    return chips


def _strength(card: str, board: str) -> tuple[bool, int]:
    """A card's strength at the showdown: pairing the board counts first, and then its rank."""
    return card[0] == board[0], RANKS.index(card[0])


def _showdown_score(card: str, opposing_card: str, board: str, bets: Bets) -> int:
    """The score of the first card's holder; both players have put in the same by now."""
    own, opposing = _strength(card, board), _strength(opposing_card, board)
    if own == opposing:
        return 0
    stake = _chips(bets)[0]
    return stake if own > opposing else -stake


def _ended_in_showdown(state: State) -> bool:
    """Whether the hand is over and nobody has folded."""
    return state["to_move"] == GAME_OVER and state["bets"][_current_round(state)][-1] != FOLD


def _deal(state: State, card: str) -> State:
    """Deal the next card; betting starts after player 1's card and after the board."""
    cards = list(state["cards"])
    place = cards.index(None)
    cards[place] = card
    return {**state, "cards": cards, "to_move": CHANCE if place == 0 else 0}


def _bet(state: State, move: str) -> State:
    """Make a move, which may end the round or the hand."""
    player, betting_round = state["to_move"], _current_round(state)
    bets = list(state["bets"])
    bets[betting_round] = [*bets[betting_round], move]
    if move == FOLD:
        lost = _chips(bets)[player]
        score = -lost if player == 0 else lost
        return {**state, "bets": bets, "to_move": GAME_OVER, "score": score}
    # A round ends with any call that is not its first move.
    if move == RAISE or len(bets[betting_round]) == 1:
        return {**state, "bets": bets, "to_move": 1 - player}
    if betting_round == 0:
        return {**state, "bets": bets, "to_move": CHANCE}
    score = _showdown_score(*state["cards"], bets)
    return {**state, "bets": bets, "to_move": GAME_OVER, "score": score}


# The interface


def get_initial_state() -> State:
    """The state before any card is dealt."""
    return {"to_move": CHANCE, "cards": [None, None, None], "bets": [[], []], "score": 0}


def get_current_player(state: State) -> int:
    """The player to move, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The cards that can be dealt, or the moves that the betting allows."""
    if state["to_move"] == GAME_OVER:
        return []
    if state["to_move"] == CHANCE:
        return [deal for card, deal in DEALS.items() if card not in state["cards"]]
    raises = state["bets"][_current_round(state)].count(RAISE)
    actions = [CALL]
    if raises < MAX_RAISES:
        actions.append(RAISE)
    # While a round goes on, the opponent has put in more exactly when it has had a raise.
    if raises:
        actions.append(FOLD)
    return actions


def apply_action(state: State, action: str) -> State:
    """The state after a legal deal or move."""
    if state["to_move"] == CHANCE:
        return _deal(state, action[len(DEAL_PREFIX):])
    return _bet(state, action)


def get_rewards(state: State) -> list[float]:
    """The scores once the hand is over, and zeros until then."""
    return [float(state["score"]), float(-state["score"])]


def get_observations(state: State) -> list[Observation]:
    """Each player sees everything but the opponent's card, which only a showdown reveals."""
    cards, showdown = state["cards"], _ended_in_showdown(state)
    return [
        {
            "seat": seat,
            "to_move": state["to_move"],
            "card": cards[seat],
            "board": cards[BOARD],
            "bets": [list(moves) for moves in state["bets"]],
            "shown": cards[1 - seat] if showdown else None,
        }
        for seat in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Every card not yet dealt is equally likely; empty unless a card is due."""
    if state["to_move"] != CHANCE:
        return {}
    deals = get_legal_actions(state)
    return dict.fromkeys(deals, 1 / len(deals))


# Drawing


def _table_row(label: str, card: str | None, chips_label: str, chips: int) -> str:
    """One line of the table: a card, or an empty place for it, and a number of chips."""
    face = card or "  "
    text = f" {label:<10}[{face}]     {chips_label:<14}{chips:>2}"
    return f"│{text:<{TABLE_WIDTH}}│"


def _round_lines(observation: Observation, betting_round: int) -> list[str]:
    """A round's moves, saying who made them."""
    moves = [
        f"you {move}" if turn % 2 == observation["seat"] else f"opponent {move}s"
        for turn, move in enumerate(observation["bets"][betting_round])
    ]
    heading = f"Round {betting_round + 1} (a raise is {RAISE_SIZES[betting_round]} chips):"
    return [heading, "  " + (", ".join(moves) or "-")]


def _result_line(observation: Observation, own: int, opposing: int) -> str:
    """How the hand ended, given the chips that each player has put in."""
    if observation["shown"] is None:  # whoever folded has put in less
        if own < opposing:
            return f"You folded, and score {-own}."
        return f"The opponent folded, and you score +{opposing}."
    card, shown, board = observation["card"], observation["shown"], observation["board"]
    score = _showdown_score(card, shown, board, observation["bets"])
    return f"Showdown: you score {score:+}." if score else "Showdown: a draw, and both score 0."


def _status_line(observation: Observation, own: int, opposing: int) -> str:
    """What happens next, or how the hand ended."""
    to_move = observation["to_move"]
    if to_move == GAME_OVER:
        return _result_line(observation, own, opposing)
    if to_move == CHANCE:
        return "A card is being dealt."
    if to_move != observation["seat"]:
        return "The opponent is to move."
    if opposing > own:
        return f"Your move: a call costs {opposing - own} chips."
    return "Your move: a call is a free check."


def render(observation: Observation) -> str:
    """The three cards with the chips put in, each round's moves, and the state of play."""
    seat, chips = observation["seat"], _chips(observation["bets"])
    own, opposing = chips[seat], chips[1 - seat]
    return "\n".join([
        f"Leduc poker: you are player {seat}",
        "┌" + "─" * TABLE_WIDTH + "┐",
        _table_row("Opponent", observation["shown"] or "??", "chips put in", opposing),
        _table_row("Board", observation["board"], "pot", own + opposing),
        _table_row("You", observation["card"], "chips put in", own),
        "└" + "─" * TABLE_WIDTH + "┘",
        "Pairing the board wins; otherwise K > Q > J.",
        "",
        *_round_lines(observation, 0),
        *_round_lines(observation, 1),
        "",
        _status_line(observation, own, opposing),
    ])
