"""Tic-tac-toe on the table: click an empty cell to mark it."""

from model import CELL_NAMES, COLUMN_LETTERS, EMPTY, LINES, MARKS, ROW_NUMBERS, SIZE
from table import SEAT_COLORS, Cell, Column, Grid, Line, Panel, Piece

SHAPES = ("cross", "ring")  # indexed by player


def mark_piece(player):
    """The player's X or O."""
    return Piece(SEAT_COLORS[player], shape=SHAPES[player], label=MARKS[player].upper())


def winning_lines(board):
    """Every completed line: the last move can make two at once."""
    return [
        (first, second, third)
        for first, second, third in LINES
        if board[first] != EMPTY and board[first] == board[second] == board[third]
    ]


def centre(index):
    """A cell's centre in the grid's units."""
    return (index % SIZE, index // SIZE)


def scene(observation, seat, legal):
    board = "".join(observation["board"])
    won = winning_lines(board)
    finished = bool(won) or EMPTY not in board
    to_move = None if finished else board.count(MARKS[0]) - board.count(MARKS[1])

    def cell(index):
        mark = board[index]
        holds = [] if mark == EMPTY else [mark_piece(MARKS.index(mark))]
        return Cell(holds, id=CELL_NAMES[index])

    def panel(player):
        return Panel(
            "You" if player == seat else f"Player {player}",
            [mark_piece(player)],
            note=f"playing {MARKS[player].upper()}",
            active=player == to_move,
        )

    strikes = [
        Line(
            centre(first),
            centre(last),
            color=SEAT_COLORS[MARKS.index(board[first])],
            label=f"Three in a row from {CELL_NAMES[first]} to {CELL_NAMES[last]}",
        )
        for first, _, last in won
    ]
    grid = Grid(
        [[cell(row * SIZE + column) for column in range(SIZE)] for row in range(SIZE)],
        column_names=list(COLUMN_LETTERS),
        row_names=list(ROW_NUMBERS),
        cell_width=96,
        over=strikes,
    )
    return Column([panel(1 - seat), grid, panel(seat)])


def clicks(observation, seat, action):
    return [action]
