"""The referee for Undertow. The board is one string of 25 squares, a1 to e5 by rows."""

from typing import Any

State = dict[str, Any]

TERMINAL = -4
SIZE = 5
STONES = "xo"
SQUARES = [column + row for row in "12345" for column in "abcde"]


def _ray(square: int, right: int, up: int) -> list[int]:
    """The squares from `square` itself to the edge of the board."""
    steps = [(square % SIZE + n * right, square // SIZE + n * up) for n in range(SIZE)]
    return [row * SIZE + column for column, row in steps if 0 <= column < SIZE and 0 <= row < SIZE]


SIGHTS = [
    [_ray(square, *direction)[1:] for direction in ((-1, 0), (1, 0), (0, 1), (0, -1))]
    for square in range(SIZE * SIZE)
]
LINES = [
    ray[:4]
    for square in range(SIZE * SIZE)
    for direction in ((1, 0), (0, 1), (1, 1), (1, -1))
    if len(ray := _ray(square, *direction)) >= 4
]


def get_initial_state() -> State:
    return {"board": "." * SIZE * SIZE, "turn": 0, "winner": None}


def get_current_player(state: State) -> int:
    return state["turn"] if state["winner"] is None and "." in state["board"] else TERMINAL


def get_legal_actions(state: State) -> list[str]:
    if state["winner"] is not None:
        return []
    return [name for name, stone in zip(SQUARES, state["board"], strict=True) if stone == "."]


def apply_action(state: State, action: str) -> State:
    mover, opponent = state["turn"], 1 - state["turn"]
    board, square = list(state["board"]), SQUARES.index(action)
    board[square] = STONES[mover]
    for sight in SIGHTS[square]:
        first = next((seen for seen in sight if board[seen] != "."), None)
        if first is not None and board[first] == STONES[opponent]:
            board[first] = "."
            board[sight[0]] = STONES[opponent]
    lined_up = {board[a] for a, b, c, d in LINES if board[a] == board[b] == board[c] == board[d]}
    winner = next((seat for seat in (opponent, mover) if STONES[seat] in lined_up), None)
    return {"board": "".join(board), "turn": opponent, "winner": winner}


def get_rewards(state: State) -> list[float]:
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[dict[str, Any]]:
    return [dict(state), dict(state)]
