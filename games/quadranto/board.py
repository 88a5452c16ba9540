"""Quadranto: the grid with your piece, and a "?" wherever the opponent may be.

The grid is not turned, because directions and quadrants have the same names for both players.
"""

from model import COLUMNS, DESTINATIONS, MAX_MOVES, QUADRANT_OF, QUADRANTS, ROWS
from table import SEAT_COLORS, At, Cell, Column, Grid, Label, Panel, Piece, Row, Stat, Wall


def pieces_on(observation, seat, cell):
    if cell != observation["cell"]:
        return []
    other = 1 - seat
    own = Piece(SEAT_COLORS[seat], shape="pawn", label="You")
    if observation["winner"] is not None:  # both players stand on this cell
        return [own, Piece(SEAT_COLORS[other], shape="pawn", label=f"Player {other}")]
    return [own]


def markers(observation, seat):
    """A small "?" on each cell where the opponent may be. With no id, clicks pass through it."""
    other, quadrant = 1 - seat, observation["opponent_quadrant"]
    if quadrant is None or observation["winner"] is not None:
        return []
    return [
        At(
            COLUMNS.index(cell[0]),
            len(ROWS) - 1 - ROWS.index(cell[1]),
            Piece(SEAT_COLORS[other], text="?", label=f"Player {other} may be on {cell}"),
            size=0.5,
        )
        for cell in QUADRANTS[quadrant]
        if cell != observation["cell"]
    ]


def grid(observation, seat):
    rows = list(reversed(ROWS))  # row 4 on top
    return Grid(
        [
            [Cell(pieces_on(observation, seat, column + row), id=column + row) for column in COLUMNS]
            for row in rows
        ],
        column_names=list(COLUMNS),
        row_names=rows,
        cell_width=76,
        cell_height=76,
        over=[
            Wall((1.5, -0.5), (1.5, 3.5), label="border between left and right quadrants"),
            Wall((-0.5, 1.5), (3.5, 1.5), label="border between top and bottom quadrants"),
            *markers(observation, seat),
        ],
    )


def opponent_panel(observation, seat):
    other, quadrant = 1 - seat, observation["opponent_quadrant"]
    if quadrant is None:
        note = "Not placed yet"
    elif observation["winner"] is not None:
        note = f"On {observation['cell']}, {quadrant}"
    else:
        note = f"On one of the ? cells, {quadrant}"
    return Panel(
        f"Player {other}",
        note=note,
        color=SEAT_COLORS[other],
        active=observation["to_move"] == other,
    )


def own_panel(observation, seat):
    cell = observation["cell"]
    return Panel(
        "You",
        note=f"On {cell}, {QUADRANT_OF[cell]}" if cell else "Not placed yet",
        color=SEAT_COLORS[seat],
        active=observation["to_move"] == seat,
    )


def counters(observation, seat):
    moves = observation["moves"]
    made = (moves + 1 - seat) // 2  # player 0 moves first
    left = 0 if observation["winner"] is not None else MAX_MOVES // 2 - made
    return Row([Stat("Moves made", f"{moves} of {MAX_MOVES}"), Stat("Your moves left", left)])


def scene(observation, seat, legal):
    return Column([
        opponent_panel(observation, seat),
        grid(observation, seat),
        own_panel(observation, seat),
        counters(observation, seat),
        Label("Click a neighbouring cell, or your pawn to stay.") if legal else None,
    ])


def clicks(observation, seat, action):
    return [DESTINATIONS[observation["cell"]][action]]
