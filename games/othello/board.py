"""Othello on the table: a green felt board between the two players' counts of discs."""

from model import COLUMNS, EMPTY, PASS, SIZE, SYMBOLS
from table import Button, Cell, Column, Grid, Label, Panel, Piece

COLORS = ("black", "white")  # by seat


def _cell(symbol, name):
    """One cell of the board, with its disc if it has one."""
    holds = [] if symbol == EMPTY else [Piece(COLORS[SYMBOLS.index(symbol)])]
    return Cell(holds, id=name)


def _board(observation):
    """The board, with a1 at the top left for both players: it has no home sides."""
    rows = [
        [_cell(symbol, f"{letter}{number}") for letter, symbol in zip(COLUMNS, row)]
        for number, row in enumerate(observation["board"], start=1)
    ]
    return Grid(
        rows,
        style="felt",
        column_names=list(COLUMNS),
        row_names=[str(number) for number in range(1, SIZE + 1)],
    )


def _player(observation, player, seat):
    """A player's colour and number of discs."""
    count = sum(row.count(SYMBOLS[player]) for row in observation["board"])
    color = COLORS[player]
    return Panel(
        "You" if player == seat else f"Player {player}",
        note=f"{count} {color} {'disc' if count == 1 else 'discs'}",
        color=color,
        active=observation["to_move"] == player,
    )


def scene(observation, seat, legal):
    must_pass = PASS in legal
    return Column([
        _player(observation, 1 - seat, seat),
        _board(observation),
        _player(observation, seat, seat),
        Label("You cannot trap any disc, so you must pass.") if must_pass else None,
        Button("Pass", id=PASS) if must_pass else None,
    ])


def clicks(observation, seat, action):
    # Each cell's id is its name, and the button's id is "pass".
    return [action]
