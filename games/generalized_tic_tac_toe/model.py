"""Generalized tic-tac-toe: four in a row on a 6x6 grid.

State keys:
    board:  a string of 36 cells, row by row from the top left: "x", "o" or "." (empty).
    player: the player to move, or GAME_OVER.
    winner: the player who completed a line, or None (still playing, or a draw).
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

SIZE = 6
LINE_LENGTH = 4
NUM_PLAYERS = 2
GAME_OVER = -4

MARKS = "xo"  # indexed by player
EMPTY = "."
COLUMNS = "abcdef"
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))  # (row step, column step)

CELL_NAMES = [f"{column}{row + 1}" for row in range(SIZE) for column in COLUMNS]
CELL_INDEX = {name: cell for cell, name in enumerate(CELL_NAMES)}


def _build_lines_through() -> list[list[slice]]:
    """For each cell, the straight lines of four that contain it, as slices of the board."""
    lines_through: list[list[slice]] = [[] for _ in CELL_NAMES]
    for first in range(SIZE * SIZE):
        row, column = divmod(first, SIZE)
        for row_step, column_step in DIRECTIONS:
            last_row = row + row_step * (LINE_LENGTH - 1)
            last_column = column + column_step * (LINE_LENGTH - 1)
            if 0 <= last_row < SIZE and 0 <= last_column < SIZE:
                stop = last_row * SIZE + last_column + 1
                step = row_step * SIZE + column_step
                for cell in range(first, stop, step):
                    lines_through[cell].append(slice(first, stop, step))
    return lines_through


LINES_THROUGH = _build_lines_through()


def _completes_line(board: str, cell: int) -> bool:
    """Whether the mark in `cell` is part of four in a row (any longer line contains four)."""
    four_marks = board[cell] * LINE_LENGTH
    for line in LINES_THROUGH[cell]:
        if board[line] == four_marks:
            return True
    return False


def get_initial_state() -> State:
    """The empty grid, with x to move."""
    return {"board": EMPTY * (SIZE * SIZE), "player": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["player"]


def get_legal_actions(state: State) -> list[str]:
    """The names of the empty cells, while the game lasts."""
    if state["player"] == GAME_OVER:
        return []
    return [name for name, mark in zip(CELL_NAMES, state["board"]) if mark == EMPTY]


def apply_action(state: State, action: str) -> State:
    """Mark the named cell and decide whether that ends the game."""
    player = state["player"]
    cell = CELL_INDEX[action]
    board = state["board"][:cell] + MARKS[player] + state["board"][cell + 1:]
    # A line made in the last empty cell is a win, so the win is checked before the draw.
    if _completes_line(board, cell):
        return {"board": board, "player": GAME_OVER, "winner": player}
    next_player = 1 - player if EMPTY in board else GAME_OVER
    return {"board": board, "player": next_player, "winner": None}


def get_rewards(state: State) -> list[float]:
    """+1 to the winner and -1 to the loser after the winning move; otherwise zeros."""
    winner = state["winner"]
    if winner is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if winner == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole grid, as rows from the top."""
    board = state["board"]
    rows = [board[start:start + SIZE] for start in range(0, SIZE * SIZE, SIZE)]
    return [{"board": list(rows)} for _ in range(NUM_PLAYERS)]


def _describe_status(board: str) -> str:
    """The result of the game, or whose turn it is."""
    for cell, mark in enumerate(board):
        if mark != EMPTY and _completes_line(board, cell):
            return f"{mark} wins: {mark} scores +1, {MARKS[1 - MARKS.index(mark)]} scores -1."
    if EMPTY not in board:
        return "Draw: both score 0."
    marks_made = len(board) - board.count(EMPTY)
    return f"{MARKS[marks_made % NUM_PLAYERS]} to move. Four in a row wins."


def render(observation: Observation) -> str:
    """The grid with its coordinates, a key to the symbols and the state of play."""
    rows = observation["board"]
    lines = ["  " + " ".join(COLUMNS)]
    lines += [f"{number} {' '.join(row)}" for number, row in enumerate(rows, start=1)]
    lines += ["", "x = player 0   o = player 1   . = empty", _describe_status("".join(rows))]
    return "\n".join(lines)
