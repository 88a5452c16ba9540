"""Othello on a board of 8 by 8 cells.

A set of cells is a bit mask, with bit `row * STRIDE + column` for each cell. Every row is
followed by one unused bit, so that a line which leaves the board cannot wrap into another row.

The keys of a state:
    discs    the cells that hold player 0's discs, and those that hold player 1's (masks)
    to_move  0, 1, or GAME_OVER
    options  the cells on which the mover may place a disc (a mask); 0 if they must pass
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]
Cells = int  # a bit mask

GAME_OVER = -4
PLAYERS = (0, 1)
PASS = "pass"

COLUMNS = "abcdefgh"
ROWS = "12345678"
STRIDE = len(COLUMNS) + 1
# Shifting a mask by these, up or down, moves its cells one step in each of the eight directions.
STEPS = (1, STRIDE - 1, STRIDE, STRIDE + 1)

BITS = {
    letter + number: 1 << (row * STRIDE + column)
    for row, number in enumerate(ROWS)
    for column, letter in enumerate(COLUMNS)
}
NAMES = {cell: name for name, cell in BITS.items()}
BOARD = sum(BITS.values())
GRID = [[BITS[letter + number] for letter in COLUMNS] for number in ROWS]
STARTING_DISCS = (BITS["d5"] | BITS["e4"], BITS["d4"] | BITS["e5"])

EMPTY = "."
SYMBOLS = ("x", "o")
COLOURS = ("black", "white")


def _rays_from(cell: Cells) -> list[list[Cells]]:
    """The lines of cells from this one to the edge that are long enough to trap a disc."""
    rays = []
    for step in STEPS:
        distances = range(1, len(COLUMNS))
        for line in ([cell << step * n for n in distances], [cell >> step * n for n in distances]):
            ray = []
            for other in line:
                if not other & BOARD:
                    break
                ray.append(other)
            if len(ray) > 1:
                rays.append(ray)
    return rays


RAYS = {name: _rays_from(cell) for name, cell in BITS.items()}


# The rules


def _placements(own: Cells, opposing: Cells) -> Cells:
    """The empty cells that lie just beyond a line of opposing discs which starts at an own disc."""
    beyond = 0
    for step in STEPS:
        front = (own << step) & opposing
        while front:
            front <<= step
            beyond |= front
            front &= opposing
        front = (own >> step) & opposing
        while front:
            front >>= step
            beyond |= front
            front &= opposing
    return beyond & BOARD & ~(own | opposing)


def _trapped(own: Cells, opposing: Cells, name: str) -> Cells:
    """The opposing discs that a disc placed on the named cell traps, in all directions."""
    trapped = 0
    for ray in RAYS[name]:
        line = 0
        for cell in ray:
            if not cell & opposing:
                if cell & own:
                    trapped |= line
                break
            line |= cell
    return trapped


def _position(discs: list[Cells], player: int) -> State:
    """The state with this player to move, or the end if neither player could place a disc."""
    own, opposing = discs[player], discs[1 - player]
    options = _placements(own, opposing)
    goes_on = options or _placements(opposing, own)
    return {"discs": discs, "to_move": player if goes_on else GAME_OVER, "options": options}


# The interface


def get_initial_state() -> State:
    """The four central discs, with player 0 to move."""
    return _position(list(STARTING_DISCS), 0)


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The cells that trap a disc; a pass only if there is none."""
    if state["to_move"] == GAME_OVER:
        return []
    options, actions = state["options"], []
    while options:
        lowest = options & -options
        actions.append(NAMES[lowest])
        options ^= lowest
    return actions or [PASS]


def apply_action(state: State, action: str) -> State:
    """The state after a legal placement or pass."""
    discs, player = list(state["discs"]), state["to_move"]
    if action != PASS:
        turned = _trapped(discs[player], discs[1 - player], action)
        discs[player] |= BITS[action] | turned
        discs[1 - player] &= ~turned
    return _position(discs, 1 - player)


def get_rewards(state: State) -> list[float]:
    """At the end, +1 for more discs and -1 for fewer; zeros otherwise."""
    if state["to_move"] != GAME_OVER:
        return [0.0, 0.0]
    black, white = (bin(cells).count("1") for cells in state["discs"])
    if black == white:
        return [0.0, 0.0]
    return [1.0, -1.0] if black > white else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the rows of the board, row 1 first, and whose turn it is."""
    black, white = state["discs"]
    rows = [
        "".join([SYMBOLS[0] if c & black else SYMBOLS[1] if c & white else EMPTY for c in cells])
        for cells in GRID
    ]
    return [{"board": list(rows), "to_move": state["to_move"]} for _ in PLAYERS]


# Drawing


def _status_line(to_move: int, counts: list[int]) -> str:
    """Whose turn it is, or how the game ended."""
    if to_move != GAME_OVER:
        return f"Player {to_move} ({SYMBOLS[to_move]}) to move."
    if counts[0] == counts[1]:
        return "Game over: a draw."
    winner = counts.index(max(counts))
    return f"Game over: player {winner} ({SYMBOLS[winner]}) wins, {max(counts)} to {min(counts)}."


def render(observation: Observation) -> str:
    """The board with its coordinates, each player's count of discs, and the state of play."""
    rows = observation["board"]
    counts = ["".join(rows).count(symbol) for symbol in SYMBOLS]
    edge = "─" * (2 * len(COLUMNS) + 1)
    return "\n".join([
        "    " + " ".join(COLUMNS),
        f"  ┌{edge}┐",
        *(f"{number} │ {' '.join(row)} │" for number, row in zip(ROWS, rows)),
        f"  └{edge}┘",
        *(f"{SYMBOLS[p]} = player {p} ({COLOURS[p]})   discs: {counts[p]:>2}" for p in PLAYERS),
        "",
        _status_line(observation["to_move"], counts),
    ])
