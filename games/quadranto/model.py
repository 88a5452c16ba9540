"""Quadranto: two players hunt each other on a 4 x 4 grid, seeing only each other's quadrant.

The state's keys:
    cells:   each player's cell, such as "b3"; None until that player is placed
    moves:   how many moves both players have made in all; placements do not count
    current: who acts next: 0, 1, CHANCE or TERMINAL
    winner:  the player who made the catch; otherwise None
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

PLAYERS = (0, 1)
CHANCE = -1
TERMINAL = -4
MAX_MOVES = 20

COLUMNS = "abcd"  # left to right
ROWS = "1234"  # bottom to top
QUADRANTS = {
    "top-left": ("a4", "b4", "a3", "b3"),
    "top-right": ("c4", "d4", "c3", "d3"),
    "bottom-left": ("a2", "b2", "a1", "b1"),
    "bottom-right": ("c2", "d2", "c1", "d1"),
}
QUADRANT_OF = {cell: name for name, cells in QUADRANTS.items() for cell in cells}
START_QUADRANTS = ("top-left", "bottom-right")  # by player

# Each move's change of (column, row).
STEPS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1), "Stay": (0, 0)}


def _destinations(cell: str) -> dict[str, str]:
    """Where each legal move leads from a cell. A step off the grid is illegal."""
    column, row = COLUMNS.index(cell[0]), ROWS.index(cell[1])
    return {
        move: COLUMNS[column + right] + ROWS[row + up]
        for move, (right, up) in STEPS.items()
        if 0 <= column + right < len(COLUMNS) and 0 <= row + up < len(ROWS)
    }


DESTINATIONS = {cell: _destinations(cell) for cell in QUADRANT_OF}


def get_initial_state() -> State:
    """The empty grid, before either player is placed."""
    return {"cells": [None, None], "moves": 0, "current": CHANCE, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, CHANCE during the setup, or TERMINAL after the end."""
    return state["current"]


def _player_to_place(state: State) -> int:
    """Chance places player 0 first, and then player 1."""
    return 0 if state["cells"][0] is None else 1


def _starting_cells(state: State) -> tuple[str, ...]:
    """The cells on which chance may place the next player."""
    return QUADRANTS[START_QUADRANTS[_player_to_place(state)]]


def get_legal_actions(state: State) -> list[str]:
    """The starting cells during the setup, and then the moves that stay on the grid."""
    player = state["current"]
    if player == TERMINAL:
        return []
    if player == CHANCE:
        return list(_starting_cells(state))
    return list(DESTINATIONS[state["cells"][player]])


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Each cell of the starting quadrant is equally likely."""
    if state["current"] != CHANCE:
        return {}
    cells = _starting_cells(state)
    return {cell: 1 / len(cells) for cell in cells}


def _place(state: State, cell: str) -> State:
    """Place the next player. Once both are placed, player 0 moves first."""
    cells = list(state["cells"])
    cells[_player_to_place(state)] = cell
    return {**state, "cells": cells, "current": CHANCE if None in cells else 0}


def _move(state: State, move: str) -> State:
    """Make the current player's move, and decide whether it ends the game."""
    player = state["current"]
    opponent = 1 - player
    cells = list(state["cells"])
    cells[player] = DESTINATIONS[cells[player]][move]
    moves = state["moves"] + 1
    # A catch on the last move still wins: it takes precedence over the draw.
    winner = player if cells[player] == cells[opponent] else None
    current = TERMINAL if winner is not None or moves == MAX_MOVES else opponent
    return {"cells": cells, "moves": moves, "current": current, "winner": winner}


def apply_action(state: State, action: str) -> State:
    """The new state after a placement or a move."""
    if state["current"] == CHANCE:
        return _place(state, action)
    return _move(state, action)


def get_rewards(state: State) -> list[float]:
    """A catch earns +1 and costs the opponent 1. Nothing else is rewarded."""
    winner = state["winner"]
    if winner is None:
        return [0.0, 0.0]
    return [1.0 if player == winner else -1.0 for player in PLAYERS]


def get_observations(state: State) -> list[Observation]:
    """Each player sees their own cell but only the opponent's quadrant, even after the end."""
    cells = state["cells"]
    to_move = state["current"] if state["current"] in PLAYERS else None
    return [
        {
            "player": player,
            "cell": cells[player],
            "opponent_quadrant": QUADRANT_OF.get(cells[1 - player]),  # None until placed
            "moves": state["moves"],
            "to_move": to_move,
            "winner": state["winner"],
        }
        for player in PLAYERS
    ]


def _symbol(observation: Observation, cell: str) -> str:
    """How one cell is drawn."""
    if cell == observation["cell"]:
        return "@"
    return "?" if QUADRANT_OF[cell] == observation["opponent_quadrant"] else "."


def _draw_row(observation: Observation, row: str) -> str:
    """One row of the grid, with its number and the line between the quadrants."""
    a, b, c, d = (_symbol(observation, column + row) for column in COLUMNS)
    return f" {row} │ {a}  {b} │ {c}  {d} │"


def _status(observation: Observation) -> str:
    """Whose turn it is, or how the game ended."""
    player, to_move, winner = observation["player"], observation["to_move"], observation["winner"]
    if winner is not None:
        return "You caught your opponent: you win." if winner == player else "Caught: you lose."
    if observation["moves"] == MAX_MOVES:
        return "Nobody was caught: the game is drawn."
    if to_move is None:
        return "The players are being placed."
    return "Your move." if to_move == player else "Your opponent's move."


def render(observation: Observation) -> str:
    """The grid as one player sees it, with a key beside it and the move count beneath."""
    cell = observation["cell"] or "not placed yet"
    quadrant = observation["opponent_quadrant"] or "not placed yet"
    lines = [
        f"Quadranto: you are player {observation['player']}",
        "",
        "   ┌──────┬──────┐",
        _draw_row(observation, "4") + f"    @  you ({cell})",
        _draw_row(observation, "3") + f"    ?  your opponent's quadrant ({quadrant})",
        "   ├──────┼──────┤    .  any other cell",
        _draw_row(observation, "2"),
        _draw_row(observation, "1"),
        "   └──────┴──────┘",
        "     a  b   c  d",
        "",
        f"Moves made: {observation['moves']} of {MAX_MOVES}",
        _status(observation),
    ]
    return "\n".join(lines)
