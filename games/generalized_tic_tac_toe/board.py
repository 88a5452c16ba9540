"""Generalized tic-tac-toe: crosses and rings on a 6 x 6 grid, with the winning line picked out."""

from model import CELL_NAMES, COLUMNS, EMPTY, LINE_LENGTH, LINES_THROUGH, MARKS, SIZE
from table import SEAT_COLORS, Cell, Column, Grid, Panel, Piece

SHAPES = ("cross", "ring")  # by player
SHAPE_NAMES = ("crosses", "rings")


def winning_cells(board):
    """Every cell that is part of four equal marks in a line."""
    return {
        cell
        for cell, mark in enumerate(board)
        if mark != EMPTY and any(board[line] == mark * LINE_LENGTH for line in LINES_THROUGH[cell])
    }


def grid(board, winning):
    def cell(index):
        mark, holds = board[index], []
        if mark != EMPTY:
            player = MARKS.index(mark)
            holds = [Piece(SEAT_COLORS[player], shape=SHAPES[player])]
        return Cell(holds, color="yellow" if index in winning else None, id=CELL_NAMES[index])

    return Grid(
        [[cell(row * SIZE + column) for column in range(SIZE)] for row in range(SIZE)],
        column_names=list(COLUMNS),
        row_names=[str(row + 1) for row in range(SIZE)],
    )


def player_panel(seat, player, to_move):
    name = "You" if player == seat else f"Player {player}"
    return Panel(
        f"{name} ({MARKS[player].upper()})",
        note=f"{SEAT_COLORS[player].capitalize()} {SHAPE_NAMES[player]}",
        color=SEAT_COLORS[player],
        active=to_move == player,
    )


def scene(observation, seat, legal):
    board = "".join(observation["board"])
    winning = winning_cells(board)
    over = bool(winning) or EMPTY not in board
    to_move = None if over else (len(board) - board.count(EMPTY)) % 2
    return Column([
        player_panel(seat, 1 - seat, to_move),
        grid(board, winning),
        player_panel(seat, seat, to_move),
    ])


def clicks(observation, seat, action):
    return [action]
