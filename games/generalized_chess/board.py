"""Generalized chess: the board with the viewer's side at the bottom, and a key to the pieces."""

from model import (
    EMPTY,
    FILES,
    GENERALS,
    INITIAL_BOARD,
    JUMPS,
    MAX_PLIES,
    MOVES,
    PASS,
    PIECES,
    SIZE,
    SQUARE_NAMES,
)
from table import Button, Cell, Column, Columns, Grid, Label, Panel, Piece, Row

COLORS = ("white", "black")
SHAPES = {"G": "king", "I": "pawn", "C": "knight"}
NAMES = {"G": "general", "I": "infantry", "C": "cavalry"}

# The part of the plane that each diagram shows: steps forward (top row first), steps to the right.
WINDOWS = {
    "G": ((2, 1, 0, -1), (-2, -1, 0, 1, 2)),
    "I": ((2, 1, 0, -1), (-2, -1, 0, 1, 2)),
    "C": ((3, 2, 1, 0), (-1, 0, 1, 2, 3)),
}


def figure(letter):
    color = COLORS[0 if letter in PIECES[0] else 1]
    kind = letter.upper()
    return Piece(color, shape=SHAPES[kind], label=f"{color} {NAMES[kind]}")


def board_grid(board, seat):
    """The board, turned so that forward is up and right is right for the viewer."""
    order = list(range(SIZE)) if seat == 0 else list(range(SIZE - 1, -1, -1))

    def cell(row, column):
        square = row * SIZE + column
        letter = board[square]
        return Cell([] if letter == EMPTY else [figure(letter)], id=SQUARE_NAMES[square])

    return Grid(
        [[cell(row, column) for column in order] for row in order],
        style="checkered",
        column_names=[FILES[column] for column in order],
        row_names=[str(SIZE - row) for row in order],
        cell_width=60,
        cell_height=60,
    )


def general_attacked(board, player):
    """Whether an enemy piece could jump onto the player's general."""
    general = board.find(GENERALS[player])
    return any(
        target == general
        for origin, letter in enumerate(board)
        if letter in PIECES[1 - player]
        for target, _ in MOVES[letter][origin]
    )


def losses(board, player):
    lost = []
    for letter in PIECES[player]:
        missing = INITIAL_BOARD.count(letter) - board.count(letter)
        if missing > 0:
            kind = letter.upper()
            lost.append(NAMES[kind] if kind == "G" else f"{missing} {NAMES[kind]}")
    return "Lost: " + ", ".join(lost) if lost else "No losses"


def player_panel(observation, board, seat, player):
    return Panel(
        "You" if player == seat else f"Player {player}",
        note=losses(board, player),
        color=COLORS[player],
        active=observation["to_move"] == player,
    )


def status(observation, board, seat, legal):
    plies = f"Plies: {observation['plies']} of {MAX_PLIES}."
    if PASS in legal:
        return f"{plies} No piece can move."
    if observation["to_move"] is not None and general_attacked(board, seat):
        return f"{plies} Your general is attacked!"
    if legal:
        return f"{plies} Click a piece, then a square."
    return plies


def diagram(kind, seat):
    """One of the viewer's pieces, with a mark on each square that it can jump to."""
    letter = kind if seat == 0 else kind.lower()
    forwards, rights = WINDOWS[kind]

    def cell(forward, right):
        if (forward, right) == (0, 0):
            holds = [figure(letter)]
        elif (forward, right) in JUMPS[kind]:
            holds = [Piece("green", label="can jump here")]
        else:
            holds = []
        return Cell(holds, label=f"{NAMES[kind]} key, {forward} forward, {right} right")

    grid = Grid(
        [[cell(forward, right) for right in rights] for forward in forwards],
        style="checkered",
        cell_width=18,
        cell_height=18,
    )
    return Column([grid, Label(NAMES[kind].capitalize())])


def key_panel(seat):
    return Panel(
        "Your jumps",
        [Columns([diagram(kind, seat) for kind in "GIC"])],
        note="The enemy's are turned half round",
    )


def scene(observation, seat, legal):
    board = "".join(observation["board"])
    return Column([
        player_panel(observation, board, seat, 1 - seat),
        board_grid(board, seat),
        player_panel(observation, board, seat, seat),
        Label(status(observation, board, seat, legal)),
        key_panel(seat),
        Row([Button("Pass", id="pass")]) if PASS in legal else None,
    ])


def clicks(observation, seat, action):
    if action == PASS:
        return ["pass"]
    return [action[:2], action[2:]]
