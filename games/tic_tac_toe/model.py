"""Tic-tac-toe: the first player with three marks in a straight line on a 3x3 grid wins.

The state's keys:
    board:  the nine cells as one string, row by row from the top left, each "x", "o" or "."
    player: the player to move, or GAME_OVER
    winner: the player who completed a line, or None (still playing, or a draw)
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

GAME_OVER = -4
MARKS = "xo"  # indexed by player
EMPTY = "."

SIZE = 3
COLUMN_LETTERS = "abc"  # from the left
ROW_NUMBERS = "123"  # from the top
CELL_NAMES = tuple(column + row for row in ROW_NUMBERS for column in COLUMN_LETTERS)
CELL_BY_NAME = {name: cell for cell, name in enumerate(CELL_NAMES)}

LINES = (
    (0, 1, 2), (3, 4, 5), (6, 7, 8),  # rows
    (0, 3, 6), (1, 4, 7), (2, 5, 8),  # columns
    (0, 4, 8), (2, 4, 6),  # diagonals
)
LINES_THROUGH = tuple(
    tuple(line for line in LINES if cell in line) for cell in range(SIZE * SIZE)
)


def completes_line(board: str, cell: int) -> bool:
    """Whether the mark just made in this cell is one of three in a line."""
    for first, second, third in LINES_THROUGH[cell]:
        if board[first] == board[second] == board[third]:
            return True
    return False


def get_initial_state() -> State:
    """An empty grid, with player 0 to move."""
    return {"board": EMPTY * (SIZE * SIZE), "player": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["player"]


def get_legal_actions(state: State) -> list[str]:
    """The names of the empty cells, or nothing once the game is over."""
    if state["player"] == GAME_OVER:
        return []
    return [name for name, mark in zip(CELL_NAMES, state["board"]) if mark == EMPTY]


def apply_action(state: State, action: str) -> State:
    """Mark the named cell, then end the game or hand the turn over."""
    player = state["player"]
    cell = CELL_BY_NAME[action]
    board = state["board"][:cell] + MARKS[player] + state["board"][cell + 1:]
    # A line wins even when the same move fills the grid.
    if completes_line(board, cell):
        return {"board": board, "player": GAME_OVER, "winner": player}
    next_player = 1 - player if EMPTY in board else GAME_OVER
    return {"board": board, "player": next_player, "winner": None}


def get_rewards(state: State) -> list[float]:
    """The winning move earns +1 for the winner and -1 for the loser; any other earns 0."""
    winner = state["winner"]
    if winner is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if winner == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole grid, top row first."""
    board = state["board"]
    rows = [board[start:start + SIZE] for start in range(0, SIZE * SIZE, SIZE)]
    return [{"board": rows}, {"board": rows.copy()}]


def describe_status(board: str) -> str:
    """The result or whose turn it is, worked out from the board alone."""
    for cell, mark in enumerate(board):
        if mark != EMPTY and completes_line(board, cell):
            return f"Player {MARKS.index(mark)} ({mark}) wins and scores +1; the loser scores -1."
    if EMPTY not in board:
        return "Draw: both players score 0."
    player = board.count(MARKS[0]) - board.count(MARKS[1])
    return f"Player {player} ({MARKS[player]}) to move."


def render(observation: Observation) -> str:
    """The grid with its coordinates, a key to the symbols and the game's status."""
    rows = observation["board"]
    lines = ["  " + " ".join(COLUMN_LETTERS)]
    lines += [f"{number} {' '.join(row)}" for number, row in zip(ROW_NUMBERS, rows)]
    lines += [
        "",
        f"{MARKS[0]} = player 0   {MARKS[1]} = player 1   {EMPTY} = empty",
        describe_status("".join(rows)),
    ]
    return "\n".join(lines)
