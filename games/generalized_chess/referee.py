"""The referee for generalized chess. The board is one string of 25 squares, a1 to e5 by ranks."""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

TERMINAL = -4
SIZE = 5
MAX_PLIES = 100
SQUARES = [file + rank for rank in "12345" for file in "abcde"]
INDEX = {name: square for square, name in enumerate(SQUARES)}
ARMIES = ("GIC", "gic")
# As (forward, right), from the mover's side.
OFFSETS = {
    "G": ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 2), (0, -2)),
    "I": ((1, 0), (2, 0), (1, 1), (1, -1), (-1, 0)),
    "C": ((0, 3), (1, 2), (2, 1), (3, 0)),
}


def _jumps(piece: str, square: int) -> list[tuple[int, str]]:
    """Each square that `piece` reaches on an empty board, with the name of the move."""
    facing = 1 if piece in ARMIES[0] else -1
    jumps = []
    for forward, right in OFFSETS[piece.upper()]:
        rank, file = square // SIZE + facing * forward, square % SIZE + facing * right
        if 0 <= rank < SIZE and 0 <= file < SIZE:
            target = rank * SIZE + file
            jumps.append((target, SQUARES[square] + SQUARES[target]))
    return jumps


JUMPS = {piece: [_jumps(piece, square) for square in INDEX.values()] for piece in "".join(ARMIES)}


def get_initial_state() -> State:
    return {"board": "CIGIC" + "." * 15 + "cigic", "plies": 0}


def get_current_player(state: State) -> int:
    plies: int = state["plies"]
    if plies == MAX_PLIES or "G" not in state["board"] or "g" not in state["board"]:
        return TERMINAL
    return plies % 2


def get_legal_actions(state: State) -> list[str]:
    player = get_current_player(state)
    if player == TERMINAL:
        return []
    board, army = state["board"], ARMIES[player]
    moves = [
        move
        for square, piece in enumerate(board)
        if piece in army
        for target, move in JUMPS[piece][square]
        if board[target] not in army
    ]
    return moves or ["pass"]


def apply_action(state: State, action: str) -> State:
    board = list(state["board"])
    if action != "pass":
        source, target = INDEX[action[:2]], INDEX[action[2:]]
        board[target], board[source] = board[source], "."
    return {"board": "".join(board), "plies": state["plies"] + 1}


def get_rewards(state: State) -> list[float]:
    lead = ("G" in state["board"]) - ("g" in state["board"])
    return [float(lead), float(-lead)]


def get_observations(state: State) -> list[Observation]:
    player = get_current_player(state)
    return [
        {
            "board": [state["board"][start : start + SIZE] for start in (20, 15, 10, 5, 0)],
            "to_move": None if player == TERMINAL else player,
            "plies": state["plies"],
        }
        for _ in ARMIES
    ]


def render(observation: Observation) -> str:
    ranks = [f"{SIZE - row}  {' '.join(rank)}" for row, rank in enumerate(observation["board"])]
    return "\n".join([*ranks, "   a b c d e", f"Plies: {observation['plies']} of {MAX_PLIES}"])
