"""Connect four on the table: an upright frame of holes, with red and yellow discs."""

from model import COLUMN_OF_ACTION, COLUMNS, DIRECTIONS, DISCS, EMPTY, LINE_LENGTH, NUM_PLAYERS, ROWS
from table import Cell, Column, Grid, Label, Panel, Piece, Wall

COLORS = ("red", "yellow")  # by player
DISCS_EACH = ROWS * COLUMNS // NUM_PLAYERS


def _cell_id(row, column):
    """A hole's name, with rows counted from the bottom."""
    return f"column {column + 1}, row {ROWS - row}"


def _winning_lines(board):
    """The two ends, each as (x, y), of every run of four or more."""

    def at(row, column):
        return board[row][column] if 0 <= row < ROWS and 0 <= column < COLUMNS else EMPTY

    lines = []
    for row in range(ROWS):
        for column in range(COLUMNS):
            disc = board[row][column]
            if disc == EMPTY:
                continue
            for down, right in DIRECTIONS:
                if at(row - down, column - right) == disc:
                    continue  # the run starts earlier
                length = 1
                while at(row + length * down, column + length * right) == disc:
                    length += 1
                if length >= LINE_LENGTH:
                    steps = length - 1
                    lines.append(((column, row), (column + steps * right, row + steps * down)))
    return lines


def scene(observation, seat, legal):
    board = observation["board"]
    winning = _winning_lines(board)
    played = ["".join(board).count(disc) for disc in DISCS]
    finished = bool(winning) or sum(played) == ROWS * COLUMNS
    mover = None if finished else sum(played) % NUM_PLAYERS

    def hole(row, column):
        disc = board[row][column]
        holds = [] if disc == EMPTY else [Piece(COLORS[DISCS.index(disc)])]
        return Cell(holds, id=_cell_id(row, column))

    def panel(player):
        left = DISCS_EACH - played[player]
        return Panel(
            "You" if player == seat else f"Player {player}",
            note="1 disc left" if left == 1 else f"{left} discs left",
            color=COLORS[player],
            active=player == mover,
        )

    return Column([
        panel(1 - seat),
        Grid(
            [[hole(row, column) for column in range(COLUMNS)] for row in range(ROWS)],
            style="holes",
            column_names=list(COLUMN_OF_ACTION),
            over=[Wall(start, end, color="green", label="Winning line") for start, end in winning],
        ),
        panel(seat),
        Label("Click the lowest empty hole of a column.") if legal else None,
    ])


def clicks(observation, seat, action):
    """The hole in which the disc will land."""
    board = observation["board"]
    column = COLUMN_OF_ACTION[action]
    row = max(r for r in range(ROWS) if board[r][column] == EMPTY)
    return [_cell_id(row, column)]
