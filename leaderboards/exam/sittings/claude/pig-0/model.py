"""Pig: two players race to bank 50 points with one die.

Nothing is hidden, so an observation is a copy of the state. Its keys:
    to_move     0 or 1; CHANCE while the die is thrown; GAME_OVER at the end
    turn        whose turn it is, also while the die is thrown
    banks       each player's bank
    turn_total  the points made in this turn and not yet banked
    die         the face shown by the last action, if that was a throw; otherwise None
    choices     how many times the players have chosen to roll or stop
    winner      the player who has won; None while the game goes on and after a draw

States share the list of banks until it changes, so it is never changed once it is stored.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)

GOAL = 50
MAX_CHOICES = 1000
LOSING_FACE = 1

ROLL, STOP = "roll", "stop"
THROWS = {f"Roll {face}": face for face in range(1, 7)}


# The rules


def _throw(state: State, face: int) -> State:
    """Add the face to the turn total; a 1 loses the total and ends the turn instead."""
    if face == LOSING_FACE:
        turn, total = 1 - state["turn"], 0
    else:
        turn, total = state["turn"], state["turn_total"] + face
    return {**state, "to_move": turn, "turn": turn, "turn_total": total, "die": face}


def _stop(state: State) -> State:
    """Bank the turn total, and win or begin the opponent's turn."""
    player, banks = state["turn"], list(state["banks"])
    banks[player] += state["turn_total"]
    if banks[player] >= GOAL:
        return {**state, "to_move": GAME_OVER, "banks": banks, "turn_total": 0, "winner": player}
    return {**state, "to_move": 1 - player, "turn": 1 - player, "banks": banks, "turn_total": 0}


def _choose(state: State, action: str) -> State:
    """Roll or stop. The last choice ends the game: a stop may still win, but no die is thrown."""
    after = _stop(state) if action == STOP else {**state, "to_move": CHANCE}
    after["die"] = None
    after["choices"] += 1
    if after["choices"] == MAX_CHOICES:
        after["to_move"] = GAME_OVER
    return after


# The interface


def get_initial_state() -> State:
    """Empty banks, with player 0 to choose."""
    return {
        "to_move": 0,
        "turn": 0,
        "banks": [0, 0],
        "turn_total": 0,
        "die": None,
        "choices": 0,
        "winner": None,
    }


def get_current_player(state: State) -> int:
    """The player to choose, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The throws of the die, or the choices; a player who could bank the goal must stop."""
    to_move = state["to_move"]
    if to_move == GAME_OVER:
        return []
    if to_move == CHANCE:
        return list(THROWS)
    return [STOP] if state["banks"][to_move] + state["turn_total"] >= GOAL else [ROLL, STOP]


def apply_action(state: State, action: str) -> State:
    """The state after a legal choice or throw."""
    if state["to_move"] == CHANCE:
        return _throw(state, THROWS[action])
    return _choose(state, action)


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole state."""
    return [{**state, "banks": list(state["banks"])} for _ in PLAYERS]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Each face is equally likely; empty unless the die is being thrown."""
    return dict.fromkeys(THROWS, 1 / len(THROWS)) if state["to_move"] == CHANCE else {}


# Drawing


def _track_line(observation: Observation, player: int) -> str:
    """A player's way to the goal: the bank, and then any turn total."""
    bank = observation["banks"][player]
    at_risk = observation["turn_total"] if player == observation["turn"] else 0
    track = ("█" * bank + "░" * at_risk).ljust(GOAL, "·")[:GOAL]
    return f"Player {player} │{track}│ bank {bank:>2}" + (f" + {at_risk}" if at_risk else "")


def _die_line(observation: Observation) -> str:
    """The turn total, and the throw that has just been made."""
    line, die = f"Turn total: {observation['turn_total']}", observation["die"]
    if die is None:
        return line
    if die == LOSING_FACE:
        return f"{line}   Player {1 - observation['turn']} threw [{die}] and lost the turn."
    return f"{line}   Player {observation['turn']} threw [{die}]."


def _status_line(observation: Observation) -> str:
    """What happens next, or how the game ended."""
    to_move, winner = observation["to_move"], observation["winner"]
    if to_move == GAME_OVER:
        return "Game over: a draw." if winner is None else f"Game over: player {winner} wins."
    if to_move == CHANCE:
        return f"The die is being thrown for player {observation['turn']}."
    reachable = observation["banks"][to_move] + observation["turn_total"]
    if reachable >= GOAL:
        return f"Player {to_move} must stop, and wins with {reachable}."
    return f"Player {to_move}: roll, or stop with a bank of {reachable}?"


def render(observation: Observation) -> str:
    """Both players' progress, the turn total and last throw, and the state of play."""
    return "\n".join([
        f"Pig: the first to bank {GOAL} wins",
        "",
        *(_track_line(observation, player) for player in PLAYERS),
        f"          █ banked   ░ turn total, lost on a {LOSING_FACE}",
        "",
        _die_line(observation),
        f"Choices made: {observation['choices']} of at most {MAX_CHOICES}",
        _status_line(observation),
    ])
