"""Connect four: two players drop discs into a grid, and four or more in a line wins.

The state's keys:
    cells:  the grid as one string of 42 characters, row by row, top row first.
    player: the player to move, or GAME_OVER.
    winner: the player who has made a line, or None (still playing, or a draw).
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

NUM_PLAYERS = 2
GAME_OVER = -4

ROWS = 6
COLUMNS = 7
NUM_CELLS = ROWS * COLUMNS
LINE_LENGTH = 4

EMPTY = "."
DISCS = ("x", "o")  # by player
WINNING_LINES = tuple(disc * LINE_LENGTH for disc in DISCS)  # by player
COLUMN_OF_ACTION = {str(column + 1): column for column in range(COLUMNS)}
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))  # (down, right): row, column, both diagonals


def _lines_through(cell: int) -> list[slice]:
    """The row, column and diagonals through a cell that can hold a win, as slices of the grid."""
    row, column = divmod(cell, COLUMNS)
    lines = []
    for down, right in DIRECTIONS:
        stride = down * COLUMNS + right
        line = [
            cell + step * stride
            for step in range(1 - LINE_LENGTH, LINE_LENGTH)
            if 0 <= row + step * down < ROWS and 0 <= column + step * right < COLUMNS
        ]
        if len(line) >= LINE_LENGTH:
            lines.append(slice(line[0], line[-1] + 1, stride))
    return lines


LINES_THROUGH = [_lines_through(cell) for cell in range(NUM_CELLS)]


def _lowest_empty_cell(cells: str, column: int) -> int:
    """Where a disc lands in a column that is not full."""
    return cells[column::COLUMNS].rindex(EMPTY) * COLUMNS + column


def _makes_line(cells: str, cell: int, player: int) -> bool:
    """Whether the player's disc in this cell is one of four or more in a line."""
    winning_line = WINNING_LINES[player]
    for line in LINES_THROUGH[cell]:
        if winning_line in cells[line]:
            return True
    return False


def get_initial_state() -> State:
    """An empty grid, with player 0 to move."""
    return {"cells": EMPTY * NUM_CELLS, "player": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["player"]


def get_legal_actions(state: State) -> list[str]:
    """The columns whose top cell is empty; none once the game is over."""
    if state["player"] == GAME_OVER:
        return []
    cells = state["cells"]
    return [action for action, column in COLUMN_OF_ACTION.items() if cells[column] == EMPTY]


def apply_action(state: State, action: str) -> State:
    """Drop the mover's disc into a column, and decide whether that ends the game."""
    player = state["player"]
    before = state["cells"]
    cell = _lowest_empty_cell(before, COLUMN_OF_ACTION[action])
    cells = before[:cell] + DISCS[player] + before[cell + 1:]
    # A line made by the disc that fills the grid is a win, not a draw.
    if _makes_line(cells, cell, player):
        return {"cells": cells, "player": GAME_OVER, "winner": player}
    next_player = 1 - player if EMPTY in cells else GAME_OVER
    return {"cells": cells, "player": next_player, "winner": None}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser after the winning move; otherwise zeros."""
    winner = state["winner"]
    if winner is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if winner == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole grid, top row first."""
    cells = state["cells"]
    rows = [cells[start:start + COLUMNS] for start in range(0, NUM_CELLS, COLUMNS)]
    return [{"board": list(rows)} for _ in range(NUM_PLAYERS)]


def _describe_status(cells: str) -> str:
    """The result, or whose turn it is, worked out from the grid alone."""
    for cell, disc in enumerate(cells):
        if disc != EMPTY and _makes_line(cells, cell, DISCS.index(disc)):
            winner = DISCS.index(disc)
            return f"Player {winner} ({disc}) wins and scores +1; player {1 - winner} scores -1."
    if EMPTY not in cells:
        return "The grid is full: a draw. Both players score 0."
    player = (NUM_CELLS - cells.count(EMPTY)) % NUM_PLAYERS
    return f"Player {player} ({DISCS[player]}) to move. Four in a line wins."


def render(observation: Observation) -> str:
    """The grid with the column numbers below it, then a key and the state of play."""
    rows = observation["board"]
    border = "─" * (2 * COLUMNS + 1)
    return "\n".join([
        f"┌{border}┐",
        *(f"│ {' '.join(row)} │" for row in rows),
        f"└{border}┘",
        "  " + " ".join(COLUMN_OF_ACTION),
        "",
        f"{DISCS[0]} = player 0   {DISCS[1]} = player 1   {EMPTY} = empty",
        _describe_status("".join(rows)),
    ])
