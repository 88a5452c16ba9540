"""Leduc poker: two players, six cards and two rounds of betting.

The state's keys:
    to_move  0 or 1, CHANCE or GAME_OVER
    cards    each player's face-down card, None until it is dealt
    board    the face-up card, None until it is dealt
    bets     the moves of the first round and of the second, which also determine the stakes
    rewards  what the last action earned each player
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)
FIRST_TO_SPEAK = 0

CALL = "call"
RAISE = "raise"
FOLD = "fold"

FIRST_ROUND = 0
SECOND_ROUND = 1
ANTE = 1
RAISE_SIZES = (2, 4)  # by round
MAX_RAISES = 2  # per round, by both players together

RANK_OF = {"Js": 1, "Jh": 1, "Qs": 2, "Qh": 2, "Ks": 3, "Kh": 3}
PAIR_STRENGTH = 4  # above every rank
CARD_OF_DEAL = {f"deal {card}": card for card in RANK_OF}


def get_initial_state() -> State:
    """The antes are in and no card has been dealt."""
    return {
        "to_move": CHANCE,
        "cards": [None, None],
        "board": None,
        "bets": [[], []],
        "rewards": [0.0, 0.0],
    }


def get_current_player(state: State) -> int:
    """The player to move, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The possible deals, or the bets open to the player to move."""
    if state["to_move"] == GAME_OVER:
        return []
    if state["to_move"] == CHANCE:
        return _possible_deals(state)
    raises = state["bets"][_current_round(state)].count(RAISE)
    actions = [CALL]
    # Calling a raise ends the round, so after any raise the player to move has put in less.
    if raises > 0:
        actions.append(FOLD)
    if raises < MAX_RAISES:
        actions.append(RAISE)
    return actions


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Every card not yet dealt is equally likely."""
    if state["to_move"] != CHANCE:
        return {}
    deals = _possible_deals(state)
    return dict.fromkeys(deals, 1 / len(deals))


def apply_action(state: State, action: str) -> State:
    """The new state after a legal deal or bet."""
    if state["to_move"] == CHANCE:
        return _deal(state, CARD_OF_DEAL[action])
    return _bet(state, action)


def get_rewards(state: State) -> list[float]:
    """The scores once the hand is over, and zeros until then."""
    return list(state["rewards"])


def get_observations(state: State) -> list[Observation]:
    """Each player sees everything but the opponent's card, which only a showdown reveals."""
    first, second = state["bets"]
    showdown = state["to_move"] == GAME_OVER and FOLD not in first and FOLD not in second
    return [
        {
            "seat": seat,
            "to_move": state["to_move"],
            "card": state["cards"][seat],
            "board": state["board"],
            "bets": [list(first), list(second)],
            "shown": state["cards"][1 - seat] if showdown else None,
        }
        for seat in PLAYERS
    ]


# Dealing


def _possible_deals(state: State) -> list[str]:
    """One action for each card not yet dealt."""
    dealt = (*state["cards"], state["board"])
    return [deal for deal, card in CARD_OF_DEAL.items() if card not in dealt]


def _deal(state: State, card: str) -> State:
    """Deal to player 0, then to player 1, and later to the board."""
    card_0, card_1 = state["cards"]
    if card_0 is None:
        return {**state, "cards": [card, None]}
    if card_1 is None:
        return {**state, "cards": [card_0, card], "to_move": FIRST_TO_SPEAK}
    return {**state, "board": card, "to_move": FIRST_TO_SPEAK}


# Betting


def _current_round(state: State) -> int:
    """The second round begins when the board is dealt."""
    return FIRST_ROUND if state["board"] is None else SECOND_ROUND


def _bet(state: State, move: str) -> State:
    """Record the move, then pass the turn, end the round or end the hand."""
    player = state["to_move"]
    round_index = _current_round(state)
    earlier_moves = state["bets"][round_index]
    bets = list(state["bets"])
    bets[round_index] = [*earlier_moves, move]
    after = {**state, "bets": bets}

    if move == FOLD:
        after["to_move"] = GAME_OVER
        after["rewards"] = _scores(bets, loser=player)
    elif move == RAISE or not earlier_moves:  # an opening call does not end the round
        after["to_move"] = 1 - player
    elif round_index == FIRST_ROUND:
        after["to_move"] = CHANCE
    else:
        after["to_move"] = GAME_OVER
        after["rewards"] = _showdown(after)
    return after


def _chips_put_in(bets: list[list[str]]) -> list[int]:
    """What each player has put in the pot, the ante included."""
    chips = [ANTE, ANTE]
    for moves, raise_size in zip(bets, RAISE_SIZES):
        for turn, move in enumerate(moves):
            player = turn % 2
            if move == CALL:
                chips[player] = chips[1 - player]
            elif move == RAISE:
                chips[player] = chips[1 - player] + raise_size
    return chips


# Scoring


def _strength(card: str, board: str) -> int:
    """A card of the board's rank beats any other; otherwise the higher rank wins."""
    return PAIR_STRENGTH if RANK_OF[card] == RANK_OF[board] else RANK_OF[card]


def _showdown(state: State) -> list[float]:
    """The scores when nobody has folded."""
    strengths = [_strength(card, state["board"]) for card in state["cards"]]
    if strengths[0] == strengths[1]:
        return [0.0, 0.0]
    return _scores(state["bets"], loser=0 if strengths[0] < strengths[1] else 1)


def _scores(bets: list[list[str]], loser: int) -> list[float]:
    """The winner gains exactly the chips that the loser put in."""
    stake = float(_chips_put_in(bets)[loser])
    return [-stake if player == loser else stake for player in PLAYERS]


# Drawing


def render(observation: Observation) -> str:
    """The table, each round's moves, and whose turn it is or how the hand ended."""
    seat = observation["seat"]
    opponent = 1 - seat
    chips = _chips_put_in(observation["bets"])
    rows = [
        (f"Opponent (P{opponent})", observation["shown"] or "??", "put in", chips[opponent]),
        ("Board", observation["board"] or "--", "pot", sum(chips)),
        (f"You (P{seat})", observation["card"] or "--", "put in", chips[seat]),
    ]
    table = [f"{name:<15}[{card}]   {label:<6} {count:>2}" for name, card, label, count in rows]
    border = "─" * (len(table[0]) + 2)
    return "\n".join([
        f"┌{' Leduc poker ':─^{len(border)}}┐",
        *(f"│ {line} │" for line in table),
        f"└{border}┘",
        "?? hidden   -- not dealt   J < Q < K < a pair with the board",
        "",
        _describe_round(observation, FIRST_ROUND),
        _describe_round(observation, SECOND_ROUND),
        "",
        _describe_status(observation, chips),
    ])


def _describe_round(observation: Observation, round_index: int) -> str:
    """One round's moves, saying who made them."""
    moves = ", ".join(
        f"you {move}" if turn % 2 == observation["seat"] else f"opponent {move}s"
        for turn, move in enumerate(observation["bets"][round_index])
    )
    return f"Round {round_index + 1} (raise {RAISE_SIZES[round_index]}): {moves or '-'}"


def _describe_status(observation: Observation, chips: list[int]) -> str:
    """What happens next, or the result."""
    seat, to_move = observation["seat"], observation["to_move"]
    if to_move == GAME_OVER:
        return _describe_result(observation, chips)
    if to_move == CHANCE:
        return "A card is about to be dealt."
    if to_move != seat:
        return "Opponent to move."
    owed = chips[1 - seat] - chips[seat]
    return f"Your move: {owed} chips to call." if owed else "Your move: a call is a free check."


def _describe_result(observation: Observation, chips: list[int]) -> str:
    """How the hand ended, and the player's score."""
    seat = observation["seat"]
    win, loss = f"win {chips[1 - seat]}", f"lose {chips[seat]}"
    if observation["shown"] is None:
        first, second = observation["bets"]
        folder = (second or first).index(FOLD) % 2
        return f"You fold and {loss}." if folder == seat else f"Opponent folds: you {win}."
    yours = _strength(observation["card"], observation["board"])
    theirs = _strength(observation["shown"], observation["board"])
    if yours == theirs:
        return "Showdown: a draw."
    return f"Showdown: you {win if yours > theirs else loss}."
