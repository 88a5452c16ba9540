"""Generalized tic-tac-toe: four in a line on a 6 x 6 grid.

The keys of a state:
    board    36 characters, row by row from a1 at the top left: "x", "o", or "." if empty
    to_move  0, 1, or GAME_OVER
    winner   the player who has won; None while the game goes on and after a draw
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

GAME_OVER = -4
PLAYERS = (0, 1)

SIZE = 6
CELL_COUNT = SIZE * SIZE
LINE_LENGTH = 4

EMPTY = "."
MARKS = ("x", "o")
WINNING_RUNS = tuple(mark * LINE_LENGTH for mark in MARKS)
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))  # as (rows down, columns to the right)

COLUMNS = "abcdef"
ROWS = "123456"
CELL_NAMES = [column + row for row in ROWS for column in COLUMNS]
CELLS = {name: cell for cell, name in enumerate(CELL_NAMES)}


def _lines_through(cell: int) -> list[slice]:
    """The straight stretches of the board in which a mark on this cell could be one of four."""
    row, column = divmod(cell, SIZE)
    lines = []
    for down, right in DIRECTIONS:
        stride = down * SIZE + right
        cells = [
            cell + distance * stride
            for distance in range(1 - LINE_LENGTH, LINE_LENGTH)
            if 0 <= row + distance * down < SIZE and 0 <= column + distance * right < SIZE
        ]
        if len(cells) >= LINE_LENGTH:
            lines.append(slice(cells[0], cells[-1] + 1, stride))
    return lines


LINES_THROUGH = [_lines_through(cell) for cell in range(CELL_COUNT)]


def _in_winning_line(board: str, cell: int, player: int) -> bool:
    """Whether this cell is one of four or more of the player's marks in a line."""
    run = WINNING_RUNS[player]
    for line in LINES_THROUGH[cell]:
        if run in board[line]:
            return True
    return False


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
    # A line wins even if its last mark also fills the grid.
    if _in_winning_line(board, cell, player):
        return {"board": board, "to_move": GAME_OVER, "winner": player}
    return {"board": board, "to_move": 1 - player if EMPTY in board else GAME_OVER, "winner": None}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the rows of the grid, top row first."""
    rows = [state["board"][start:start + SIZE] for start in range(0, CELL_COUNT, SIZE)]
    return [{"board": list(rows)} for _ in PLAYERS]


def _winning_cells(board: str) -> list[int]:
    """The cells whose marks are part of a winning line."""
    return [
        cell
        for cell, mark in enumerate(board)
        if mark != EMPTY and _in_winning_line(board, cell, MARKS.index(mark))
    ]


def _status_line(board: str, winning: list[int]) -> str:
    """Whose turn it is, or how the game ended."""
    if winning:
        mark = board[winning[0]]
        return f"Player {MARKS.index(mark)} ({mark}) wins with the marks in brackets."
    if EMPTY not in board:
        return "The grid is full: the game is a draw."
    player = (CELL_COUNT - board.count(EMPTY)) % len(PLAYERS)
    return f"Player {player} ({MARKS[player]}) to move. Four in a line wins."


def render(observation: Observation) -> str:
    """The grid with its coordinates, a key, and the state of play."""
    board = "".join(observation["board"])
    winning = _winning_cells(board)
    cells = [f"[{mark}]" if cell in winning else f" {mark} " for cell, mark in enumerate(board)]
    rows = ["".join(cells[start:start + SIZE]) for start in range(0, CELL_COUNT, SIZE)]
    edge = "───" * SIZE
    return "\n".join([
        "    " + "  ".join(COLUMNS),
        f"  ┌{edge}┐",
        *(f"{number} │{row}│" for number, row in zip(ROWS, rows)),
        f"  └{edge}┘",
        "",
        f"{MARKS[0]} = player 0   {MARKS[1]} = player 1   {EMPTY} = empty",
        _status_line(board, winning),
    ])
