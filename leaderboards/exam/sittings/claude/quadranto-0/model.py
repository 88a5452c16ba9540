"""Quadranto: two players hunt each other on a 4 x 4 grid, seeing only the other's quadrant.

The keys of a state:
    cells    each player's cell, such as "b3"; None until that player is placed
    moves    how many moves both players have made in all
    to_move  0 or 1; CHANCE until both are placed; GAME_OVER at the end
    winner   the player who has made a catch; otherwise None
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)
MAX_MOVES = 20

COLUMNS = "abcd"
ROWS = "1234"
HALF = 2  # the side of a quadrant
QUADRANTS = {
    "top-left": ("a4", "b4", "a3", "b3"),
    "top-right": ("c4", "d4", "c3", "d3"),
    "bottom-left": ("a2", "b2", "a1", "b1"),
    "bottom-right": ("c2", "d2", "c1", "d1"),
}
QUADRANT_OF = {cell: quadrant for quadrant, cells in QUADRANTS.items() for cell in cells}
STARTING_QUADRANTS = ("top-left", "bottom-right")  # by player

# As (columns to the right, rows up).
DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1), "Stay": (0, 0)}


def _steps_from(cell: str) -> dict[str, str]:
    """The moves from a cell that stay on the grid, each with the cell that it reaches."""
    column, row = COLUMNS.index(cell[0]), ROWS.index(cell[1])
    return {
        move: COLUMNS[column + right] + ROWS[row + up]
        for move, (right, up) in DIRECTIONS.items()
        if 0 <= column + right < len(COLUMNS) and 0 <= row + up < len(ROWS)
    }


STEPS = {cell: _steps_from(cell) for cell in QUADRANT_OF}


# The rules


def _starting_cells(state: State) -> tuple[str, ...]:
    """The cells on which chance may place the next player."""
    return QUADRANTS[STARTING_QUADRANTS[state["cells"].index(None)]]


def _place(state: State, cell: str) -> State:
    """Place player 0, or after that player 1."""
    if state["cells"][0] is None:
        return {**state, "cells": [cell, None]}
    return {**state, "cells": [state["cells"][0], cell], "to_move": 0}


def _step(state: State, move: str) -> State:
    """Step or stay; a catch wins even on the last move."""
    player, cells, moves = state["to_move"], list(state["cells"]), state["moves"] + 1
    cells[player] = STEPS[cells[player]][move]
    if cells[0] == cells[1]:
        return {"cells": cells, "moves": moves, "to_move": GAME_OVER, "winner": player}
    to_move = 1 - player if moves < MAX_MOVES else GAME_OVER
    return {"cells": cells, "moves": moves, "to_move": to_move, "winner": None}


# The interface


def get_initial_state() -> State:
    """The state before the players are placed."""
    return {"cells": [None, None], "moves": 0, "to_move": CHANCE, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The starting cells, or the moves that stay on the grid."""
    if state["to_move"] == GAME_OVER:
        return []
    if state["to_move"] == CHANCE:
        return list(_starting_cells(state))
    return list(STEPS[state["cells"][state["to_move"]]])


def apply_action(state: State, action: str) -> State:
    """The state after a legal placement or move."""
    return _place(state, action) if state["to_move"] == CHANCE else _step(state, action)


def get_rewards(state: State) -> list[float]:
    """+1 for a catch and -1 for being caught, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Each player sees their own cell, but only the quadrant of the opponent's."""
    return [
        {
            "player": player,
            "cell": state["cells"][player],
            "opponent_quadrant": QUADRANT_OF.get(state["cells"][1 - player]),
            "moves": state["moves"],
            "to_move": state["to_move"] if state["to_move"] in PLAYERS else None,
            "winner": state["winner"],
        }
        for player in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Each starting cell is equally likely; empty once both players are placed."""
    if state["to_move"] != CHANCE:
        return {}
    cells = _starting_cells(state)
    return dict.fromkeys(cells, 1 / len(cells))


# Drawing


def _symbol(observation: Observation, cell: str) -> str:
    """What the observer knows of a cell."""
    if cell == observation["cell"]:
        return "@"
    return "?" if QUADRANT_OF[cell] == observation["opponent_quadrant"] else "."


def _halves(symbols: list[str], wall: str) -> str:
    """A row of the grid, with walls around its two quadrants."""
    left, right = "  ".join(symbols[:HALF]), "  ".join(symbols[HALF:])
    return f"{wall} {left} {wall} {right} {wall}"


def _grid_lines(observation: Observation) -> list[str]:
    """The grid with row 4 on top, its coordinates, and lines between the quadrants."""
    rows = [
        f"{row} " + _halves([_symbol(observation, column + row) for column in COLUMNS], "│")
        for row in reversed(ROWS)
    ]
    edge = "───" * HALF
    return [
        f"  ┌{edge}┬{edge}┐",
        *rows[:HALF],
        f"  ├{edge}┼{edge}┤",
        *rows[HALF:],
        f"  └{edge}┴{edge}┘",
        "  " + _halves(list(COLUMNS), " ").rstrip(),
    ]


def _status_line(observation: Observation) -> str:
    """What happens next, or how the game ended."""
    player, winner = observation["player"], observation["winner"]
    if winner == player:
        return "Game over: you caught your opponent, and win."
    if winner is not None:
        return "Game over: your opponent caught you, and wins."
    if observation["moves"] == MAX_MOVES:
        return "Game over: a draw, as nobody was caught."
    if observation["to_move"] is None:
        return "The players are being placed."
    return "Your move." if observation["to_move"] == player else "Your opponent is to move."


def render(observation: Observation) -> str:
    """The grid as the observer knows it, the moves made, a key, and the state of play."""
    cell = observation["cell"] or "not placed yet"
    quadrant = observation["opponent_quadrant"] or "not placed yet"
    return "\n".join([
        f"Quadranto: you are player {observation['player']}. Step onto your opponent to win.",
        *_grid_lines(observation),
        f"Moves made: {observation['moves']} of {MAX_MOVES}",
        "",
        f"@ you ({cell})   ? your opponent's quadrant ({quadrant})",
        _status_line(observation),
    ])
