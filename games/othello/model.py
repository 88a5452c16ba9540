"""Othello on 8 by 8 cells: player 0 plays x (black) and moves first, player 1 plays o (white).

A set of cells is an integer with one bit per cell: bit 8 * row + column, counted from 0,
so that a1 is bit 0, h1 is bit 7 and h8 is bit 63.

The keys of a state:
    discs:    for each player, the set of cells that hold their discs
    to_move:  0 or 1, or GAME_OVER
    playable: the set of cells where the player to move may place a disc (none: they must pass)
    winner:   0 or 1; None during the game and after a draw
"""

from functools import lru_cache
from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

SIZE = 8
COLUMNS = "abcdefgh"
BLACK, WHITE = 0, 1
GAME_OVER = -4
PASS = "pass"
EMPTY = "."
SYMBOLS = ("x", "o")
PLAYER_NAMES = ("Player 0 (x, black)", "Player 1 (o, white)")
DIRECTIONS = ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1))

ALL_CELLS = (1 << SIZE * SIZE) - 1
ONE_ROW = (1 << SIZE) - 1
INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E  # columns b to g

# For rows, columns and both diagonals: the distance in bits between neighbours, and the cells
# that a trapped line may cover. A disc in column a or h can be trapped only along its column;
# leaving these out elsewhere also stops lines from wrapping round the side of the board.
AXES = (
    (1, INNER_COLUMNS),
    (SIZE, ALL_CELLS),
    (SIZE - 1, INNER_COLUMNS),
    (SIZE + 1, INNER_COLUMNS),
)


def _rays_from(row: int, column: int) -> list[list[int]]:
    """The cells seen in each direction, nearest first, where there is room to trap a disc."""
    rays = []
    for row_step, column_step in DIRECTIONS:
        ray = []
        r, c = row + row_step, column + column_step
        while 0 <= r < SIZE and 0 <= c < SIZE:
            ray.append(1 << (SIZE * r + c))
            r, c = r + row_step, c + column_step
        if len(ray) >= 2:
            rays.append(ray)
    return rays


CELL_NAMES = [f"{letter}{row + 1}" for row in range(SIZE) for letter in COLUMNS]
CELLS = {name: 1 << index for index, name in enumerate(CELL_NAMES)}
RAYS = {name: _rays_from(*divmod(index, SIZE)) for index, name in enumerate(CELL_NAMES)}


# The rules


def _playable_cells(own: int, opposing: int) -> int:
    """The empty cells from which the owner of `own` would trap at least one disc."""
    reached = 0
    for step, allowed in AXES:
        trappable = opposing & allowed
        # Walk from all own discs at once over lines of opposing discs: one way, then the other.
        front = (own << step) & trappable
        while front:
            front <<= step
            reached |= front
            front &= trappable
        front = (own >> step) & trappable
        while front:
            front >>= step
            reached |= front
            front &= trappable
    empty = ALL_CELLS ^ (own | opposing)
    return reached & empty


def _trapped_discs(cell_name: str, own: int, opposing: int) -> int:
    """The opposing discs that are trapped by a disc placed on the named cell."""
    trapped = 0
    for ray in RAYS[cell_name]:
        line = 0
        for cell in ray:
            if not cell & opposing:
                if cell & own:
                    trapped |= line
                break
            line |= cell
    return trapped


def _winner(discs: list[int]) -> int | None:
    """The player with more discs, or None if the numbers are equal."""
    black, white = (bin(cells).count("1") for cells in discs)
    if black == white:
        return None
    return BLACK if black > white else WHITE


def _begin_turn(discs: list[int], player: int) -> State:
    """The state with `player` to move, or the final state if neither could place a disc."""
    own, opposing = discs[player], discs[1 - player]
    playable = _playable_cells(own, opposing)
    if playable or _playable_cells(opposing, own):
        return {"discs": discs, "to_move": player, "playable": playable, "winner": None}
    return {"discs": discs, "to_move": GAME_OVER, "playable": 0, "winner": _winner(discs)}


def get_initial_state() -> State:
    """Four discs in the centre, with black to move."""
    return _begin_turn([CELLS["d5"] | CELLS["e4"], CELLS["d4"] | CELLS["e5"]], BLACK)


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The playable cells; a pass only if there are none and the game goes on."""
    if state["to_move"] == GAME_OVER:
        return []
    actions = []
    remaining = state["playable"]
    while remaining:
        lowest = remaining & -remaining
        actions.append(CELL_NAMES[lowest.bit_length() - 1])
        remaining ^= lowest
    return actions or [PASS]


def apply_action(state: State, action: str) -> State:
    """Place a disc and turn the trapped lines, or pass; then it is the opponent's turn."""
    player = state["to_move"]
    opponent = 1 - player
    discs = list(state["discs"])
    if action != PASS:
        # All lines are found before any disc turns, so a turned disc traps nothing more.
        trapped = _trapped_discs(action, discs[player], discs[opponent])
        discs[player] |= CELLS[action] | trapped
        discs[opponent] ^= trapped
    return _begin_turn(discs, opponent)


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser after the last move; otherwise zeros."""
    winner = state["winner"]
    if winner is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if winner == BLACK else [-1.0, 1.0]


# What the players see


@lru_cache(maxsize=8192)
def _row_text(black: int, white: int) -> str:
    """One row as a string, from the eight bits that each player has in it."""
    return "".join(
        SYMBOLS[BLACK] if (black >> column) & 1
        else SYMBOLS[WHITE] if (white >> column) & 1
        else EMPTY
        for column in range(SIZE)
    )


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole board and whose turn it is."""
    black, white = state["discs"]
    rows = [
        _row_text((black >> start) & ONE_ROW, (white >> start) & ONE_ROW)
        for start in range(0, SIZE * SIZE, SIZE)
    ]
    return [{"board": list(rows), "to_move": state["to_move"]} for _ in (BLACK, WHITE)]


def _status(to_move: int, counts: list[int]) -> str:
    """Whose turn it is, or how the game ended."""
    if to_move != GAME_OVER:
        return f"{PLAYER_NAMES[to_move]} to move."
    if counts[BLACK] == counts[WHITE]:
        return "Game over: a draw."
    return f"Game over: {PLAYER_NAMES[counts.index(max(counts))]} wins."


def render(observation: Observation) -> str:
    """The grid with its coordinates, each player's count of discs, and the turn or result."""
    board = observation["board"]
    counts = ["".join(board).count(symbol) for symbol in SYMBOLS]
    border = "─" * (2 * SIZE + 1)
    lines = ["    " + " ".join(COLUMNS), f"  ┌{border}┐"]
    lines += [f"{number} │ {' '.join(row)} │" for number, row in enumerate(board, start=1)]
    lines += [f"  └{border}┘", ""]
    lines += [f"{name} discs: {count:2}" for name, count in zip(PLAYER_NAMES, counts)]
    lines += ["", _status(observation["to_move"], counts)]
    return "\n".join(lines)
