"""Undertow: four in a line on a 5 x 5 board, where each new stone drags enemy stones toward it.

Nothing is hidden, so an observation is a copy of the state. Its keys:
    board   25 characters, row by row from a1, b1, ... to e5: "x", "o", or "." if empty
    turn    whose turn it is; it passes to the opponent after the last move too
    winner  the player who has won; None while the game goes on and after a draw
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

GAME_OVER = -4
PLAYERS = (0, 1)

SIZE = 5
SQUARE_COUNT = SIZE * SIZE
LINE_LENGTH = 4

EMPTY = "."
STONES = ("x", "o")
WINNING_RUNS = tuple(stone * LINE_LENGTH for stone in STONES)

COLUMNS = "abcde"
ROWS = "12345"
SQUARE_NAMES = [column + row for row in ROWS for column in COLUMNS]
SQUARES = {name: square for square, name in enumerate(SQUARE_NAMES)}

# As (rows up, columns to the right).
DRAG_DIRECTIONS = ((0, -1), (0, 1), (1, 0), (-1, 0))
LINE_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def _ray(square: int, up: int, right: int) -> list[int]:
    """The squares seen from this one in one direction, nearest first."""
    row, column = divmod(square, SIZE)
    return [
        square + distance * (up * SIZE + right)
        for distance in range(1, SIZE)
        if 0 <= row + distance * up < SIZE and 0 <= column + distance * right < SIZE
    ]


def _long_lines() -> list[slice]:
    """Every whole row, column and diagonal that has room for four stones."""
    lines = []
    for square in range(SQUARE_COUNT):
        for up, right in LINE_DIRECTIONS:
            ahead, behind = _ray(square, up, right), _ray(square, -up, -right)
            if not behind and 1 + len(ahead) >= LINE_LENGTH:
                lines.append(slice(square, ahead[-1] + 1, up * SIZE + right))
    return lines


DRAG_RAYS = [
    [_ray(square, up, right) for up, right in DRAG_DIRECTIONS] for square in range(SQUARE_COUNT)
]
LINES = _long_lines()


# The rules


def _drop(board: str, square: int, player: int) -> str:
    """The board after a stone is dropped and has dragged the enemy stones that it sees."""
    squares, enemy = list(board), STONES[1 - player]
    squares[square] = STONES[player]
    for ray in DRAG_RAYS[square]:
        for seen in ray:
            if squares[seen] == EMPTY:
                continue
            if squares[seen] == enemy:
                squares[seen] = EMPTY
                squares[ray[0]] = enemy
            break  # the first stone, of either player, shields whatever is behind it
    return "".join(squares)


def _winner(board: str, mover: int) -> int | None:
    """Who has four in a line; the opponent is tried first, as the mover loses if both have."""
    lines = " ".join([board[line] for line in LINES])
    for player in (1 - mover, mover):
        if WINNING_RUNS[player] in lines:
            return player
    return None


def _is_over(state: State) -> bool:
    """Whether somebody has won or the board is full."""
    return state["winner"] is not None or EMPTY not in state["board"]


# The interface


def get_initial_state() -> State:
    """The empty board, with player 0 to move."""
    return {"board": EMPTY * SQUARE_COUNT, "turn": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return GAME_OVER if _is_over(state) else state["turn"]


def get_legal_actions(state: State) -> list[str]:
    """The empty squares, until somebody has won."""
    if state["winner"] is not None:
        return []
    return [name for name, stone in zip(SQUARE_NAMES, state["board"]) if stone == EMPTY]


def apply_action(state: State, action: str) -> State:
    """The state after a stone has been dropped on an empty square."""
    player = state["turn"]
    board = _drop(state["board"], SQUARES[action], player)
    return {"board": board, "turn": 1 - player, "winner": _winner(board, player)}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole state."""
    return [dict(state) for _ in PLAYERS]


# Drawing


def _status_line(observation: Observation) -> str:
    """Whose turn it is, or how the game ended."""
    turn, winner = observation["turn"], observation["winner"]
    if winner is not None:
        return f"Game over: player {winner} ({STONES[winner]}) wins with four in a line."
    if _is_over(observation):
        return "Game over: the board is full, and the game is a draw."
    return f"Player {turn} ({STONES[turn]}) to move. Four in a line wins."


def render(observation: Observation) -> str:
    """The board with row 5 on top, a key, and the state of play."""
    board = observation["board"]
    rows = ["  ".join(board[start:start + SIZE]) for start in range(0, SQUARE_COUNT, SIZE)]
    edge = "───" * SIZE
    return "\n".join([
        f"  ┌{edge}┐",
        *(f"{ROWS[row]} │ {rows[row]} │" for row in reversed(range(SIZE))),
        f"  └{edge}┘",
        "    " + "  ".join(COLUMNS),
        "",
        f"{STONES[0]} = player 0   {STONES[1]} = player 1   {EMPTY} = empty",
        "A new stone drags in the enemy stones that it sees along its row and column.",
        _status_line(observation),
    ])
