"""The referee for Quadranto. `cells` lists where the players stand, as far as they are placed."""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
TERMINAL = -4
MAX_MOVES = 20
QUADRANTS = {
    "top-left": ("a4", "b4", "a3", "b3"),
    "top-right": ("c4", "d4", "c3", "d3"),
    "bottom-left": ("a2", "b2", "a1", "b1"),
    "bottom-right": ("c2", "d2", "c1", "d1"),
}
HOMES = ("top-left", "bottom-right")
QUADRANT_OF = {cell: name for name, cells in QUADRANTS.items() for cell in cells}
STEPS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1), "Stay": (0, 0)}


def _exits(cell: str) -> dict[str, str]:
    """Where each legal move from `cell` leads."""
    column, row = ord(cell[0]), int(cell[1])
    reached = {move: f"{chr(column + right)}{row + up}" for move, (right, up) in STEPS.items()}
    return {move: target for move, target in reached.items() if target in QUADRANT_OF}


EXITS = {cell: _exits(cell) for cell in QUADRANT_OF}


def get_initial_state() -> State:
    return {"cells": [], "moves": 0, "winner": None}


def get_current_player(state: State) -> int:
    if len(state["cells"]) < 2:
        return CHANCE
    moves: int = state["moves"]
    return TERMINAL if state["winner"] is not None or moves == MAX_MOVES else moves % 2


def get_legal_actions(state: State) -> list[str]:
    player = get_current_player(state)
    if player == CHANCE:
        return list(QUADRANTS[HOMES[len(state["cells"])]])
    return [] if player == TERMINAL else list(EXITS[state["cells"][player]])


def apply_action(state: State, action: str) -> State:
    player = get_current_player(state)
    if player == CHANCE:
        return {**state, "cells": [*state["cells"], action]}
    cells = list(state["cells"])
    cells[player] = EXITS[cells[player]][action]
    winner = player if cells[0] == cells[1] else None
    return {"cells": cells, "moves": state["moves"] + 1, "winner": winner}


def get_rewards(state: State) -> list[float]:
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    player = get_current_player(state)
    cells: list[Any] = [*state["cells"], None, None]
    return [
        {
            "player": seat,
            "cell": cells[seat],
            "opponent_quadrant": QUADRANT_OF.get(cells[1 - seat]),
            "moves": state["moves"],
            "to_move": player if player >= 0 else None,
            "winner": state["winner"],
        }
        for seat in (0, 1)
    ]


def render(observation: Observation) -> str:
    marks = dict.fromkeys(QUADRANTS.get(observation["opponent_quadrant"], ()), "?")
    marks[observation["cell"]] = "@"
    rows = [
        "{}  {} {} | {} {}".format(row, *(marks.get(column + row, ".") for column in "abcd"))
        for row in "4321"
    ]
    moves = f"Moves: {observation['moves']} of {MAX_MOVES}"
    return "\n".join([*rows[:2], "   ----+----", *rows[2:], "   a b   c d", moves])
