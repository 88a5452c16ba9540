"""Generalized chess: capture the enemy general on a 5 x 5 board.

The state's keys:
    board    25 characters, rank 5 first, each rank from file a to e. Capital letters are
             player 0's pieces, small letters are player 1's, and "." is an empty square.
    to_move  0 or 1; None once the game is over.
    plies    how many plies have been played, passes included.
    winner   the player who captured the enemy general; None during play and after a draw.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

SIZE = 5
FILES = "abcde"
EMPTY = "."
PASS = "pass"
MAX_PLIES = 100
GAME_OVER = -4

INITIAL_BOARD = (
    "cigic"
    "....."
    "....."
    "....."
    "CIGIC"
)
PIECES = ("GIC", "gic")  # by player
GENERALS = "Gg"

# Each piece's jumps as (forward, right), seen from the mover's own side.
JUMPS = {
    "G": ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 2), (0, -2)),
    "I": ((1, 0), (2, 0), (1, 1), (1, -1), (-1, 0)),
    "C": ((0, 3), (1, 2), (2, 1), (3, 0)),
}

SQUARE_NAMES = [f"{file}{rank}" for rank in range(SIZE, 0, -1) for file in FILES]
SQUARE_INDEX = {name: square for square, name in enumerate(SQUARE_NAMES)}


def _jumps_from(piece: str, origin: int) -> list[tuple[int, str]]:
    """The (target square, action) of each of the piece's jumps that stays on the board."""
    facing = 1 if piece in PIECES[0] else -1  # player 1 sits opposite: both axes are reversed
    row, column = divmod(origin, SIZE)
    jumps = []
    for forward, right in JUMPS[piece.upper()]:
        target_row = row - facing * forward  # row 0 is rank 5
        target_column = column + facing * right
        if 0 <= target_row < SIZE and 0 <= target_column < SIZE:
            target = target_row * SIZE + target_column
            jumps.append((target, SQUARE_NAMES[origin] + SQUARE_NAMES[target]))
    return jumps


MOVES = {
    piece: [_jumps_from(piece, origin) for origin in range(SIZE * SIZE)]
    for piece in "".join(PIECES)
}


def _move_piece(board: str, origin: int, target: int) -> str:
    """The board after a move; whatever stood on the target leaves the game."""
    squares = list(board)
    squares[target] = squares[origin]
    squares[origin] = EMPTY
    return "".join(squares)


def get_initial_state() -> State:
    return {"board": INITIAL_BOARD, "to_move": 0, "plies": 0, "winner": None}


def get_current_player(state: State) -> int:
    player = state["to_move"]
    return GAME_OVER if player is None else player


def get_legal_actions(state: State) -> list[str]:
    player = state["to_move"]
    if player is None:
        return []
    board = state["board"]
    own = PIECES[player]
    moves = [
        action
        for origin, piece in enumerate(board)
        if piece in own
        for target, action in MOVES[piece][origin]
        if board[target] not in own
    ]
    return moves or [PASS]  # passing is allowed only when no piece can move


def apply_action(state: State, action: str) -> State:
    board = state["board"]
    player = state["to_move"]
    plies = state["plies"] + 1
    winner = None
    if action != PASS:
        origin, target = SQUARE_INDEX[action[:2]], SQUARE_INDEX[action[2:]]
        if board[target] in GENERALS:  # this wins even on the last ply
            winner = player
        board = _move_piece(board, origin, target)
    is_over = winner is not None or plies >= MAX_PLIES
    to_move = None if is_over else 1 - player
    return {"board": board, "to_move": to_move, "plies": plies, "winner": winner}


def get_rewards(state: State) -> list[float]:
    winner = state["winner"]
    if winner is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if winner == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    board = state["board"]
    return [
        {
            "board": [board[start:start + SIZE] for start in range(0, SIZE * SIZE, SIZE)],
            "to_move": state["to_move"],
            "plies": state["plies"],
        }
        for _ in range(2)
    ]


def _status(observation: Observation) -> str:
    """Whose turn it is, or how the game ended."""
    if observation["to_move"] is not None:
        return f"Player {observation['to_move']} to move."
    board = "".join(observation["board"])
    for player, general in enumerate(GENERALS):
        if general not in board:
            return f"Player {1 - player} wins by capturing the general."
    return f"Draw: no general was captured in {MAX_PLIES} plies."


def render(observation: Observation) -> str:
    ranks = [f"{SIZE - row}  {' '.join(rank)}" for row, rank in enumerate(observation["board"])]
    return "\n".join([
        *ranks,
        f"   {' '.join(FILES)}",
        "",
        f"Plies played: {observation['plies']} of {MAX_PLIES}",
        _status(observation),
        "",
        "Player 0: G I C   forward is toward rank 5, right is toward file e",
        "Player 1: g i c   forward is toward rank 1, right is toward file a",
        "",
        "G general    1 forward or back; 1 or 2 to either side",
        "I infantry   1 or 2 forward; 1 diagonally forward; 1 back",
        "C cavalry    3 steps in all, each forward or to the right",
    ])
