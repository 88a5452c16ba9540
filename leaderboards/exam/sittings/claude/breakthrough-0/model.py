"""Breakthrough on a 6 x 6 board: the first pawn to reach the far row wins.

The keys of a state:
    board    36 characters, row by row from a1, b1, ... to f6: "b", "w", or "." if empty
    to_move  0 (Black), 1 (White), or GAME_OVER
    winner   the player who has won, or None while the game goes on

An observation has the same keys, but its board is a list of six rows, row 6 first.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]
Step = tuple[int, str, str | None]  # target square, plain move, capture (None if straight ahead)

GAME_OVER = -4
BLACK, WHITE = 0, 1
PLAYERS = (BLACK, WHITE)

SIZE = 6
STARTING_ROWS = 2
COLUMNS = "abcdef"
EMPTY = "."
CAPTURE_MARK = "*"

# By player. Rows are counted from 0 at the bottom.
NAMES = ("Black", "White")
PAWNS = ("b", "w")
FORWARD = (-1, 1)
FAR_ROW = (0, SIZE - 1)

SQUARE_NAMES = [f"{column}{row + 1}" for row in range(SIZE) for column in COLUMNS]
SQUARES = {name: square for square, name in enumerate(SQUARE_NAMES)}


def _steps_from(player: int, square: int) -> list[Step]:
    """The steps that this player's pawn could take from a square, whatever stands in the way."""
    row, column = divmod(square, SIZE)
    if row == FAR_ROW[player]:
        return []
    steps = []
    for new_column in range(max(column - 1, 0), min(column + 2, SIZE)):
        target = (row + FORWARD[player]) * SIZE + new_column
        move = SQUARE_NAMES[square] + SQUARE_NAMES[target]
        # A pawn never captures straight ahead.
        steps.append((target, move, None if new_column == column else move + CAPTURE_MARK))
    return steps


STEPS = [[_steps_from(player, square) for square in range(SIZE * SIZE)] for player in PLAYERS]


def _move_pawn(board: str, source: int, target: int) -> str:
    """The board after a pawn has moved, replacing whatever stood on the target."""
    board = board[:target] + board[source] + board[target + 1:]
    return board[:source] + EMPTY + board[source + 1:]


def _has_won(board: str, player: int, target: int) -> bool:
    """Whether the move to this target reached the far row or took the last enemy pawn."""
    return target // SIZE == FAR_ROW[player] or PAWNS[1 - player] not in board


def get_initial_state() -> State:
    """White fills rows 1 and 2, Black fills rows 5 and 6, and Black moves first."""
    army = STARTING_ROWS * SIZE
    board = PAWNS[WHITE] * army + EMPTY * (SIZE * SIZE - 2 * army) + PAWNS[BLACK] * army
    return {"board": board, "to_move": BLACK, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """Every step forward onto an empty square, and every diagonal capture."""
    board, player = state["board"], state["to_move"]
    if player == GAME_OVER:
        return []
    own, enemy, steps = PAWNS[player], PAWNS[1 - player], STEPS[player]
    actions = []
    for square, occupant in enumerate(board):
        if occupant == own:
            for target, move, capture in steps[square]:
                if board[target] == EMPTY:
                    actions.append(move)
                elif capture and board[target] == enemy:
                    actions.append(capture)
    return actions


def apply_action(state: State, action: str) -> State:
    """The state after a legal move."""
    player = state["to_move"]
    source, target = SQUARES[action[:2]], SQUARES[action[2:4]]
    board = _move_pawn(state["board"], source, target)
    if _has_won(board, player, target):
        return {"board": board, "to_move": GAME_OVER, "winner": player}
    return {"board": board, "to_move": 1 - player, "winner": None}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros until then."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == BLACK else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole position."""
    rows = [state["board"][row * SIZE:(row + 1) * SIZE] for row in reversed(range(SIZE))]
    return [{**state, "board": list(rows)} for _ in PLAYERS]


def _rule(left: str, joint: str, right: str) -> str:
    """A horizontal line of the grid."""
    return "   " + left + joint.join(["───"] * SIZE) + right


def _board_lines(rows: list[str]) -> list[str]:
    """The grid with its coordinates, row 6 at the top."""
    letters = "     " + "   ".join(COLUMNS)
    lines = [letters, _rule("┌", "┬", "┐")]
    for number, row in zip(range(SIZE, 0, -1), rows):
        cells = " │ ".join(row.replace(EMPTY, " "))
        lines.append(f" {number} │ {cells} │ {number}")
        lines.append(_rule("├", "┼", "┤") if number > 1 else _rule("└", "┴", "┘"))
    return [*lines, letters]


def _army_line(rows: list[str], player: int) -> str:
    """The key to one player's symbol, with that player's goal and strength."""
    direction = "up" if FORWARD[player] > 0 else "down"
    pawns = "".join(rows).count(PAWNS[player])
    return (
        f" {PAWNS[player]} = {NAMES[player]} (player {player})   pawns: {pawns:>2}   "
        f"moves {direction} to row {FAR_ROW[player] + 1}"
    )


def _status_line(observation: Observation) -> str:
    """Whose turn it is, or who has won."""
    winner = observation["winner"]
    if winner is None:
        return f" {NAMES[observation['to_move']]} to move."
    return f" Game over: {NAMES[winner]} wins (+1) and {NAMES[1 - winner]} loses (-1)."


def render(observation: Observation) -> str:
    """The board, a key to the pawns, and the state of play."""
    rows = observation["board"]
    armies = [_army_line(rows, player) for player in PLAYERS]
    return "\n".join([*_board_lines(rows), "", *armies, "", _status_line(observation)])
