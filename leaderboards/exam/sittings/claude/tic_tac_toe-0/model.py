"""Tic-tac-toe: three in a line on a 3 x 3 grid.

The keys of a state:
    board    9 characters, row by row from a1 at the top left: "x", "o", or "." if empty
    to_move  0, 1, or GAME_OVER
    winner   the player who has won; None while the game goes on and after a draw
"""

from functools import lru_cache
from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

GAME_OVER = -4
PLAYERS = (0, 1)

SIZE = 3
CELL_COUNT = SIZE * SIZE
EMPTY = "."
MARKS = ("x", "o")

COLUMNS = "abc"
ROWS = "123"
CELL_NAMES = [column + row for row in ROWS for column in COLUMNS]
CELLS = {name: cell for cell, name in enumerate(CELL_NAMES)}
LINES = (
    (0, 1, 2), (3, 4, 5), (6, 7, 8),  # rows
    (0, 3, 6), (1, 4, 7), (2, 5, 8),  # columns
    (0, 4, 8), (2, 4, 6),  # diagonals
)


@lru_cache(maxsize=8192)
def _winner(board: str) -> int | None:
    """The player with three marks in a line, if there is one."""
    for first, second, third in LINES:
        if board[first] == board[second] == board[third] != EMPTY:
            return MARKS.index(board[first])
    return None


def get_initial_state() -> State:
    """The empty grid, with player 0 to move."""
    return {"board": EMPTY * CELL_COUNT, "to_move": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The empty cells, until the game is over."""
    if state["to_move"] == GAME_OVER:
        return []
    return [name for name, mark in zip(CELL_NAMES, state["board"]) if mark == EMPTY]


def apply_action(state: State, action: str) -> State:
    """The state after the mover has marked a cell."""
    board, player, cell = state["board"], state["to_move"], CELLS[action]
    board = board[:cell] + MARKS[player] + board[cell + 1:]
    winner = _winner(board)  # a line wins even if its last mark also fills the grid
    over = winner is not None or EMPTY not in board
    return {"board": board, "to_move": GAME_OVER if over else 1 - player, "winner": winner}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the rows of the grid, top row first."""
    rows = [state["board"][start:start + SIZE] for start in range(0, CELL_COUNT, SIZE)]
    return [{"board": list(rows)} for _ in PLAYERS]


def _status_line(board: str) -> str:
    """Whose turn it is, or how the game ended."""
    winner = _winner(board)
    if winner is not None:
        return f"Player {winner} ({MARKS[winner]}) has three in a line and wins."
    if EMPTY not in board:
        return "The grid is full: the game is a draw."
    player = (CELL_COUNT - board.count(EMPTY)) % len(PLAYERS)
    return f"Player {player} ({MARKS[player]}) to move. Three in a line wins."


def render(observation: Observation) -> str:
    """The grid with its coordinates, a key, and the state of play."""
    rows = observation["board"]
    edge = "─" * (2 * SIZE + 1)
    return "\n".join([
        "    " + " ".join(COLUMNS),
        f"  ┌{edge}┐",
        *(f"{number} │ {' '.join(row)} │" for number, row in zip(ROWS, rows)),
        f"  └{edge}┘",
        "",
        f"{MARKS[0]} = player 0   {MARKS[1]} = player 1   {EMPTY} = empty",
        _status_line("".join(rows)),
    ])
