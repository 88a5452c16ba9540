"""Hand of war: the card game War, played from a hand of three.

The keys of a state (every list has player 0's entry first):
    phase       what happens next: "draw", "burn", "play" or "over"
    undrawn     the cards that have not yet left either draw pile, highest rank first
    draw_piles  how many cards are left in each draw pile
    hands       each hand as a string, highest rank first
    face_down   player 0's card while it waits for player 1's; otherwise None
    revealed    each player's turned-up cards as a string, oldest first
    stake       how many turned-up and burned cards are at stake
    win_piles   how many cards each player has won

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from functools import lru_cache
from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)

RANKS = "AKQJ"  # from highest to lowest
COPIES = 4
DECK = "".join(rank * COPIES for rank in RANKS)
PILE_SIZE = 8
HAND_SIZE = 3

DRAW, BURN, PLAY, OVER = "draw", "burn", "play", "over"

TABLE_WIDTH = 56


# The rules


def _replaced(pair: list[Any], player: int, value: Any) -> list[Any]:
    """A copy of a per-player list with one player's entry replaced."""
    return [value, pair[1]] if player == 0 else [pair[0], value]


def _to_move(state: State) -> int | None:
    """Who plays a card next, if anyone does."""
    if state["phase"] != PLAY:
        return None
    return 0 if state["face_down"] is None else 1


@lru_cache(maxsize=2048)
def _odds(phase: str, undrawn: str) -> dict[str, float]:
    """The outcomes of a draw or a burn, with their probabilities."""
    return {
        f"{phase} {rank}": undrawn.count(rank) / len(undrawn) for rank in RANKS if rank in undrawn
    }


def _take_from_pile(state: State, player: int, rank: str) -> State:
    """A new state in which a card of this rank has left the player's draw pile."""
    piles = _replaced(state["draw_piles"], player, state["draw_piles"][player] - 1)
    return {**state, "draw_piles": piles, "undrawn": state["undrawn"].replace(rank, "", 1)}


def _draw(state: State, rank: str) -> State:
    """Draw one card: player 0's hand is filled first, and then player 1's."""
    hands = state["hands"]
    player = 0 if len(hands[0]) < HAND_SIZE else 1
    hands = _replaced(hands, player, "".join(sorted(hands[player] + rank, key=RANKS.index)))
    after = _take_from_pile(state, player, rank)
    after.update(hands=hands, phase=PLAY if len(hands[1]) == HAND_SIZE else DRAW)
    return after


def _burn(state: State, rank: str) -> State:
    """Burn one card; the piles are equal when a war starts, and player 0 burns first."""
    player = 0 if state["draw_piles"][0] == state["draw_piles"][1] else 1
    after = _take_from_pile(state, player, rank)
    after.update(stake=state["stake"] + 1, phase=BURN if player == 0 else PLAY)
    return after


def _play(state: State, rank: str) -> State:
    """Play a card: player 0's waits face down, and player 1's turns both up."""
    player = _to_move(state)
    hands = _replaced(state["hands"], player, state["hands"][player].replace(rank, "", 1))
    if player == 0:
        return {**state, "hands": hands, "face_down": rank}
    return _turn_up({**state, "hands": hands, "face_down": None}, state["face_down"], rank)


def _turn_up(state: State, first: str, second: str) -> State:
    """Add both played cards to the stake, then start a war or award the battle."""
    revealed = [state["revealed"][0] + first, state["revealed"][1] + second]
    stake = state["stake"] + len(PLAYERS)
    # Both draw piles are the same size now, and so are both hands.
    in_pile, in_hand = state["draw_piles"][0], len(state["hands"][0])
    if first == second:
        phase = BURN if in_pile and in_hand else OVER
        return {**state, "phase": phase, "revealed": revealed, "stake": stake}
    winner = 0 if RANKS.index(first) < RANKS.index(second) else 1
    win_piles = _replaced(state["win_piles"], winner, state["win_piles"][winner] + stake)
    phase = DRAW if in_hand + in_pile >= HAND_SIZE else OVER
    return {**state, "phase": phase, "revealed": revealed, "stake": 0, "win_piles": win_piles}


# The interface


def get_initial_state() -> State:
    """The state before any card is drawn."""
    return {
        "phase": DRAW,
        "undrawn": DECK,
        "draw_piles": [PILE_SIZE, PILE_SIZE],
        "hands": ["", ""],
        "face_down": None,
        "revealed": ["", ""],
        "stake": 0,
        "win_piles": [0, 0],
    }


def get_current_player(state: State) -> int:
    """The player to move, CHANCE for a draw or a burn, or GAME_OVER."""
    if state["phase"] == PLAY:
        return _to_move(state)
    return GAME_OVER if state["phase"] == OVER else CHANCE


def get_legal_actions(state: State) -> list[str]:
    """The ranks in the mover's hand, or chance's outcomes."""
    if state["phase"] == PLAY:
        return list(dict.fromkeys(state["hands"][_to_move(state)]))
    return [] if state["phase"] == OVER else list(_odds(state["phase"], state["undrawn"]))


def apply_action(state: State, action: str) -> State:
    """The state after a legal action, whose last character is always a rank."""
    rank = action[-1]
    if state["phase"] == PLAY:
        return _play(state, rank)
    return _draw(state, rank) if state["phase"] == DRAW else _burn(state, rank)


def get_rewards(state: State) -> list[float]:
    """At the end, +1 for the larger win pile and -1 for the smaller; zeros otherwise."""
    first, second = state["win_piles"]
    if state["phase"] != OVER or first == second:
        return [0.0, 0.0]
    return [1.0, -1.0] if first > second else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Each player sees their own cards, the turned-up cards and the size of every pile."""
    return [
        {
            "player": player,
            "phase": state["phase"],
            "to_move": _to_move(state),
            "hand": state["hands"][player],
            "face_down": state["face_down"] if player == 0 else None,
            "hand_sizes": [len(hand) for hand in state["hands"]],
            "draw_piles": list(state["draw_piles"]),
            "revealed": list(state["revealed"]),
            "stake": state["stake"],
            "win_piles": list(state["win_piles"]),
        }
        for player in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """The probability of each outcome; empty unless a card is to be drawn or burned."""
    if state["phase"] not in (DRAW, BURN):
        return {}
    return dict(_odds(state["phase"], state["undrawn"]))


# The picture


def _side_lines(observation: Observation, player: int) -> list[str]:
    """One player's hand, revealed cards and piles."""
    own = player == observation["player"]
    hand = observation["hand"] if own else "?" * observation["hand_sizes"][player]
    return [
        f"{'You' if own else 'Opponent'} (player {player})",
        "  Hand       " + (" ".join(f"[{card}]" for card in hand) or "-"),
        f"  Revealed   {' '.join(observation['revealed'][player]) or '-'}",
        f"  Draw pile  {observation['draw_piles'][player]:<6}"
        f"Win pile  {observation['win_piles'][player]}",
    ]


def _stake_line(observation: Observation) -> str:
    """The middle of the table: the stake and any face-down card."""
    line = f"  Stake      {observation['stake']} cards"
    if observation["face_down"]:
        return f"{line}    Your face-down card: [{observation['face_down']}]"
    if observation["to_move"] == 1:
        return f"{line}    Opponent's face-down card: [?]"
    return line


def _status_line(observation: Observation) -> str:
    """What happens next, or how the game ended."""
    phase, player = observation["phase"], observation["player"]
    if phase == DRAW:
        return "Cards are being drawn."
    if phase == BURN:
        return "War! Each player burns a card."
    if phase == PLAY:
        return "Your turn: play a card." if observation["to_move"] == player else "Opponent's turn."
    own, opposing = observation["win_piles"][player], observation["win_piles"][1 - player]
    result = "a draw" if own == opposing else "you win" if own > opposing else "you lose"
    return f"Game over: {result}, with {own} cards to {opposing}."


def render(observation: Observation) -> str:
    """The opponent's side, the stake, and then the observer's side."""
    player, rule = observation["player"], "─" * TABLE_WIDTH
    return "\n".join([
        f"Hand of war   ({' > '.join(RANKS)}; ? is a hidden card)",
        "",
        *_side_lines(observation, 1 - player),
        rule,
        _stake_line(observation),
        rule,
        *_side_lines(observation, player),
        "",
        _status_line(observation),
    ])
