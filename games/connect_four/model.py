"""Connect four: drop discs into a grid of 7 columns and 6 rows; four in a line wins.

The state's keys:
    board:  the 42 cells as one string, row by row from the top left ("x", "o" or ".").
    player: the player to move, or GAME_OVER.
    winner: the player who has made a line, or None (during play and after a draw).
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

ROWS = 6
COLUMNS = 7
CELLS = ROWS * COLUMNS
LINE_LENGTH = 4
GAME_OVER = -4

EMPTY = "."
DISCS = ("x", "o")  # by player
WINNING_LINES = tuple(disc * LINE_LENGTH for disc in DISCS)

ACTIONS = tuple(str(column + 1) for column in range(COLUMNS))
COLUMN_OF_ACTION = {action: column for column, action in enumerate(ACTIONS)}

# (row step, column step): along a row, down a column and down both diagonals.
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def _build_lines_through_cells() -> list[list[slice]]:
    """For each cell, every straight line of four that contains it, as a slice of the board."""
    lines: list[list[slice]] = [[] for _ in range(CELLS)]
    for first in range(CELLS):
        row, column = divmod(first, COLUMNS)
        for row_step, column_step in DIRECTIONS:
            last_row = row + row_step * (LINE_LENGTH - 1)
            last_column = column + column_step * (LINE_LENGTH - 1)
            if last_row < ROWS and 0 <= last_column < COLUMNS:
                stop = last_row * COLUMNS + last_column + 1
                step = row_step * COLUMNS + column_step
                for cell in range(first, stop, step):
                    lines[cell].append(slice(first, stop, step))
    return lines


LINES_THROUGH_CELL = _build_lines_through_cells()


def _landing_cell(board: str, column: int) -> int:
    """The lowest empty cell of a column that is not full."""
    return board[column::COLUMNS].rindex(EMPTY) * COLUMNS + column


def _has_line_through(board: str, cell: int, player: int) -> bool:
    """Whether the cell is in a line of four of the player's discs (longer lines contain one)."""
    winning_line = WINNING_LINES[player]
    for line in LINES_THROUGH_CELL[cell]:
        if board[line] == winning_line:
            return True
    return False


def get_initial_state() -> State:
    """An empty grid, with player 0 to move."""
    return {"board": EMPTY * CELLS, "player": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["player"]


def get_legal_actions(state: State) -> list[str]:
    """The columns whose top cell is empty; none once the game is over."""
    if state["player"] == GAME_OVER:
        return []
    return [action for action, top in zip(ACTIONS, state["board"]) if top == EMPTY]


def apply_action(state: State, action: str) -> State:
    """Drop the mover's disc into the chosen column and decide whether the game ends."""
    board, player = state["board"], state["player"]
    cell = _landing_cell(board, COLUMN_OF_ACTION[action])
    board = board[:cell] + DISCS[player] + board[cell + 1:]
    # A line wins even when it is made by the disc that fills the grid.
    if _has_line_through(board, cell, player):
        return {"board": board, "player": GAME_OVER, "winner": player}
    next_player = 1 - player if EMPTY in board else GAME_OVER
    return {"board": board, "player": next_player, "winner": None}


def get_rewards(state: State) -> list[float]:
    """+1 to the winner and -1 to the loser after a winning move; otherwise zeros."""
    winner = state["winner"]
    if winner is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if winner == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole grid as rows, top row first."""
    board = state["board"]
    rows = [board[start:start + COLUMNS] for start in range(0, CELLS, COLUMNS)]
    return [{"board": rows}, {"board": rows.copy()}]


def _describe_status(board: str) -> str:
    """The result, or whose turn it is, worked out from the board alone."""
    for player, disc in enumerate(DISCS):
        if any(_has_line_through(board, cell, player) for cell in range(CELLS)):
            return f"Player {player} ({disc}) wins, +1 to -1."
    if EMPTY not in board:
        return "Draw: the grid is full, and both score 0."
    player = (CELLS - board.count(EMPTY)) % 2
    return f"Player {player} ({DISCS[player]}) to move."


def render(observation: Observation) -> str:
    """The grid with the column numbers below it, a key and the status of the game."""
    rows = observation["board"]
    lines = ["│ " + " ".join(row) + " │" for row in rows]
    lines += [
        "└" + "─" * (2 * COLUMNS + 1) + "┘",
        "  " + " ".join(ACTIONS),
        "",
        f"{DISCS[0]} = player 0   {DISCS[1]} = player 1   {EMPTY} = empty",
        _describe_status("".join(rows)),
    ]
    return "\n".join(lines)
