"""Generalized chess on a 5 x 5 board: capture the enemy general to win.

The keys of a state:
    board    25 characters, rank 5 first, each rank from file a to e; "." is an empty square,
             capitals are player 0's pieces and small letters are player 1's
    to_move  0 or 1; None once the game is over
    plies    how many plies have been played, passes included
    winner   the player who has won; None while the game goes on and after a draw
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]
Jump = tuple[int, str]  # the square reached, and the move's name

GAME_OVER = -4
PLAYERS = (0, 1)
MAX_PLIES = 100
PASS = "pass"

SIZE = 5
FILES = "abcde"
RANKS = "54321"
EMPTY = "."
STARTING_BOARD = "cigic" + EMPTY * (3 * SIZE) + "CIGIC"

# By player.
PIECES = ("GIC", "gic")
GENERALS = ("G", "g")
FACING = (1, -1)  # player 1 sits opposite, so both forward and right are reversed

OFFSETS = {  # as (forward, right), seen from the mover's own side
    "G": ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 2), (0, -2)),
    "I": ((1, 0), (2, 0), (1, 1), (1, -1), (-1, 0)),
    "C": ((0, 3), (1, 2), (2, 1), (3, 0)),
}

SQUARE_NAMES = [file + rank for rank in RANKS for file in FILES]
SQUARES = {name: square for square, name in enumerate(SQUARE_NAMES)}

PIECE_KEY = (
    "G g  general   1 forward or back; 1 or 2 to either side",
    "I i  infantry  1 or 2 forward; 1 diagonally forward; 1 back",
    "C c  cavalry   3 steps in all, each forward or to its right",
    "Player 0 (capitals): forward is up, and right is toward file e.",
    "Player 1 (small letters): forward is down, and right is toward file a.",
    "Every move is a jump. Capture the enemy general to win.",
)


def _jumps_from(player: int, piece: str, square: int) -> list[Jump]:
    """The jumps of a piece from this square that stay on the board."""
    row, column = divmod(square, SIZE)
    jumps = []
    for forward, right in OFFSETS[piece.upper()]:
        new_row = row - forward * FACING[player]  # rows are counted from the top
        new_column = column + right * FACING[player]
        if 0 <= new_row < SIZE and 0 <= new_column < SIZE:
            target = new_row * SIZE + new_column
            jumps.append((target, SQUARE_NAMES[square] + SQUARE_NAMES[target]))
    return jumps


JUMPS = {
    piece: [_jumps_from(player, piece, square) for square in range(SIZE * SIZE)]
    for player in PLAYERS
    for piece in PIECES[player]
}


def _move_piece(board: str, source: int, target: int) -> str:
    """The board after a piece has jumped, capturing whatever stood on the target."""
    board = board[:target] + board[source] + board[target + 1:]
    return board[:source] + EMPTY + board[source + 1:]


def get_initial_state() -> State:
    """Both sides on their home ranks, with player 0 to move."""
    return {"board": STARTING_BOARD, "to_move": 0, "plies": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return GAME_OVER if state["to_move"] is None else state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """Every jump that does not land on the mover's own piece; a pass only if there is none."""
    if state["to_move"] is None:
        return []
    board, own = state["board"], PIECES[state["to_move"]]
    moves = [
        move
        for square, piece in enumerate(board)
        if piece in own
        for target, move in JUMPS[piece][square]
        if board[target] not in own
    ]
    return moves or [PASS]


def apply_action(state: State, action: str) -> State:
    """The state after a legal move or pass."""
    board, player, plies = state["board"], state["to_move"], state["plies"] + 1
    if action != PASS:
        board = _move_piece(board, SQUARES[action[:2]], SQUARES[action[2:]])
    # Capturing the general wins even on the last ply.
    if GENERALS[1 - player] not in board:
        return {"board": board, "to_move": None, "plies": plies, "winner": player}
    to_move = 1 - player if plies < MAX_PLIES else None
    return {"board": board, "to_move": to_move, "plies": plies, "winner": None}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole position."""
    rows = [state["board"][start:start + SIZE] for start in range(0, SIZE * SIZE, SIZE)]
    return [
        {"board": list(rows), "to_move": state["to_move"], "plies": state["plies"]}
        for _ in PLAYERS
    ]


def _status_line(observation: Observation) -> str:
    """Whose turn it is, or how the game ended."""
    to_move = observation["to_move"]
    if to_move is not None:
        return f"Player {to_move} ({' '.join(PIECES[to_move])}) to move."
    board = "".join(observation["board"])
    for player in PLAYERS:
        if GENERALS[1 - player] not in board:
            return f"Game over: player {player} has captured the enemy general and wins."
    return "Game over: a draw, as no general was captured."


def render(observation: Observation) -> str:
    """The board with its coordinates, the plies played, the state of play and a key."""
    return "\n".join([
        *(f"{rank}  {' '.join(row)}" for rank, row in zip(RANKS, observation["board"])),
        f"   {' '.join(FILES)}",
        "",
        f"Plies played: {observation['plies']} of {MAX_PLIES}",
        _status_line(observation),
        "",
        *PIECE_KEY,
    ])
