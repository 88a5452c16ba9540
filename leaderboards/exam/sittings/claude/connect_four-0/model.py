"""Connect four on a grid of 7 columns and 6 rows.

The keys of a state:
    board    42 characters, row by row from the top left: "x", "o", or "." if empty
    to_move  0, 1, or GAME_OVER
    winner   the player who has won; None while the game goes on and after a draw
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

GAME_OVER = -4
PLAYERS = (0, 1)

WIDTH = 7
HEIGHT = 6
CELLS = WIDTH * HEIGHT
CONNECT = 4

EMPTY = "."
DISCS = ("x", "o")
WINNING_RUNS = tuple(disc * CONNECT for disc in DISCS)
COLUMNS = {str(column + 1): column for column in range(WIDTH)}
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))  # as (rows down, columns to the right)


def _lines_through(cell: int) -> list[slice]:
    """The straight stretches of the board in which a disc on this cell could be one of four."""
    row, column = divmod(cell, WIDTH)
    lines = []
    for down, right in DIRECTIONS:
        stride = down * WIDTH + right
        cells = [
            cell + distance * stride
            for distance in range(1 - CONNECT, CONNECT)
            if 0 <= row + distance * down < HEIGHT and 0 <= column + distance * right < WIDTH
        ]
        if len(cells) >= CONNECT:
            lines.append(slice(cells[0], cells[-1] + 1, stride))
    return lines


LINES_THROUGH = [_lines_through(cell) for cell in range(CELLS)]


def _landing_cell(board: str, column: int) -> int:
    """The lowest empty cell of a column that is not full."""
    return board[column::WIDTH].rindex(EMPTY) * WIDTH + column


def _connects_four(board: str, cell: int, player: int) -> bool:
    """Whether this cell is one of four or more of the player's discs in a line."""
    run = WINNING_RUNS[player]
    for line in LINES_THROUGH[cell]:
        if run in board[line]:
            return True
    return False


def get_initial_state() -> State:
    """The empty grid, with player 0 to move."""
    return {"board": EMPTY * CELLS, "to_move": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The columns whose top cell is empty."""
    if state["to_move"] == GAME_OVER:
        return []
    board = state["board"]
    return [name for name, column in COLUMNS.items() if board[column] == EMPTY]


def apply_action(state: State, action: str) -> State:
    """The state after the mover's disc has dropped into a column."""
    board, player = state["board"], state["to_move"]
    cell = _landing_cell(board, COLUMNS[action])
    board = board[:cell] + DISCS[player] + board[cell + 1:]
    # A line wins even if its last disc also fills the grid.
    if _connects_four(board, cell, player):
        return {"board": board, "to_move": GAME_OVER, "winner": player}
    return {"board": board, "to_move": 1 - player if EMPTY in board else GAME_OVER, "winner": None}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the rows of the grid, top row first."""
    rows = [state["board"][start:start + WIDTH] for start in range(0, CELLS, WIDTH)]
    return [{"board": list(rows)} for _ in PLAYERS]


def _winning_cells(board: str) -> list[int]:
    """The cells whose discs are part of a winning line."""
    return [
        cell
        for cell, disc in enumerate(board)
        if disc != EMPTY and _connects_four(board, cell, DISCS.index(disc))
    ]


def _status_line(board: str, winning: list[int]) -> str:
    """Whose turn it is, or how the game ended."""
    if winning:
        disc = board[winning[0]]
        return f"Player {DISCS.index(disc)} ({disc}) wins with the discs in brackets."
    if EMPTY not in board:
        return "The grid is full: the game is a draw."
    player = (CELLS - board.count(EMPTY)) % len(PLAYERS)
    return f"Player {player} ({DISCS[player]}) to move. Four in a line wins."


def render(observation: Observation) -> str:
    """The grid with the column numbers below it, a key, and the state of play."""
    board = "".join(observation["board"])
    winning = _winning_cells(board)
    cells = [f"[{disc}]" if cell in winning else f" {disc} " for cell, disc in enumerate(board)]
    rows = ["".join(cells[start:start + WIDTH]) for start in range(0, CELLS, WIDTH)]
    return "\n".join([
        *(f"│{row}│" for row in rows),
        "└" + "───" * WIDTH + "┘",
        "  " + "  ".join(COLUMNS),
        "",
        f"{DISCS[0]} = player 0   {DISCS[1]} = player 1   {EMPTY} = empty",
        _status_line(board, winning),
    ])
