"""Mancala: two players sow 48 seeds, and each tries to gather more than half.

Nothing is hidden, so an observation is a copy of the state. Its keys:
    board    the seeds in 14 places: 1 to 6 are player 0's pits and 7 is player 0's store;
             8 to 13 are player 1's pits and 0 is player 1's store
    to_move  0, 1, or GAME_OVER
    moves    how many moves have been made, extra moves included
    winner   the player who has won; None while the game goes on and after a draw
"""

from typing import Any, Iterable

State = dict[str, Any]
Observation = dict[str, Any]

GAME_OVER = -4
PLAYERS = (0, 1)
MAX_MOVES = 1001

PLACES = 14  # pit p faces pit PLACES - p
PITS_EACH = 6
SEEDS_PER_PIT = 4

# By player.
STORES = (7, 0)
PITS = (range(1, 7), range(8, 14))
ROWS = tuple(slice(pits.start, pits.stop) for pits in PITS)
PIT_NAMES = tuple([(pit, str(pit)) for pit in pits] for pits in PITS)

CELL_WIDTH = 6


def _next_place(player: int, place: int) -> int:
    """The place that this player sows next, going anticlockwise past the opponent's store."""
    following = (place + 1) % PLACES
    return following + 1 if following == STORES[1 - player] else following


NEXT_PLACE = [[_next_place(player, place) for place in range(PLACES)] for player in PLAYERS]


# The rules


def _sow(board: list[int], player: int, pit: int) -> int:
    """Sow a pit's seeds, changing the board, and return where the last one fell."""
    seeds, board[pit] = board[pit], 0
    place, next_place = pit, NEXT_PLACE[player]
    for _ in range(seeds):
        place = next_place[place]
        board[place] += 1
    return place


def _capture(board: list[int], player: int, last: int) -> None:
    """Capture on the board if the last seed is alone in an own pit that faces some seeds."""
    facing = PLACES - last
    if last in PITS[player] and board[last] == 1 and board[facing]:
        board[STORES[player]] += board[last] + board[facing]
        board[last] = board[facing] = 0


def _total(board: list[int], player: int) -> int:
    """The seeds in a player's own store and own pits."""
    return board[STORES[player]] + sum(board[ROWS[player]])


def _leader(board: list[int]) -> int | None:
    """The player with the higher total, or None if the totals are equal."""
    first, second = _total(board, 0), _total(board, 1)
    if first == second:
        return None
    return 0 if first > second else 1


# The interface


def get_initial_state() -> State:
    """Four seeds in every pit and empty stores, with player 0 to move."""
    board = [0 if place in STORES else SEEDS_PER_PIT for place in range(PLACES)]
    return {"board": board, "to_move": 0, "moves": 0, "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The mover's pits that are not empty."""
    if state["to_move"] == GAME_OVER:
        return []
    board = state["board"]
    return [name for pit, name in PIT_NAMES[state["to_move"]] if board[pit]]


def apply_action(state: State, action: str) -> State:
    """The state after a pit has been sown and any capture made."""
    board, player, moves = list(state["board"]), state["to_move"], state["moves"] + 1
    last = _sow(board, player, int(action))
    _capture(board, player, last)
    # Either empty row ends the game, no matter who would move next.
    if moves == MAX_MOVES or not any(board[ROWS[0]]) or not any(board[ROWS[1]]):
        return {"board": board, "to_move": GAME_OVER, "moves": moves, "winner": _leader(board)}
    to_move = player if last == STORES[player] else 1 - player
    return {"board": board, "to_move": to_move, "moves": moves, "winner": None}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole state."""
    return [{**state, "board": list(state["board"])} for _ in PLAYERS]


# Drawing


def _cells(items: Iterable[object], wall: str) -> str:
    """Cells side by side, with a wall between each two."""
    return wall.join(f"{item:>2}".center(CELL_WIDTH) for item in items)


def _pit_rule(joint: str) -> str:
    """A horizontal line along a row of pits."""
    return joint.join(["─" * CELL_WIDTH] * PITS_EACH)


def _board_lines(board: list[int]) -> list[str]:
    """The pits with their numbers outside them, and the stores at both ends."""
    top, bottom = PITS[1][::-1], PITS[0]
    top_seeds, bottom_seeds = (_cells([board[pit] for pit in row], "│") for row in (top, bottom))
    left, right = (_cells([board[STORES[player]]], "") for player in (1, 0))
    edge, label = "─" * CELL_WIDTH, "pit".center(CELL_WIDTH)
    width = (PITS_EACH + 2) * (CELL_WIDTH + 1) + 1
    return [
        "← Player 1".center(width).rstrip(),
        f" {label} {_cells(top, ' ')}".rstrip(),
        f"┌{edge}┬{_pit_rule('┬')}┬{edge}┐",
        f"│ P1's │{top_seeds}│ P0's │",
        f"│{left}├{_pit_rule('┼')}┤{right}│",
        f"│store │{bottom_seeds}│store │",
        f"└{edge}┴{_pit_rule('┴')}┴{edge}┘",
        f" {label} {_cells(bottom, ' ')}".rstrip(),
        "Player 0 →".center(width).rstrip(),
    ]


def _status_line(observation: Observation) -> str:
    """Whose turn it is, or how the game ended."""
    to_move, winner = observation["to_move"], observation["winner"]
    if to_move != GAME_OVER:
        number, pits = observation["moves"] + 1, PITS[to_move]
        return f"Move {number}: player {to_move} to sow one of pits {pits[0]} to {pits[-1]}."
    return "Game over: a draw." if winner is None else f"Game over: player {winner} wins."


def render(observation: Observation) -> str:
    """The board, each player's seeds, and the state of play."""
    board = observation["board"]
    return "\n".join([
        *_board_lines(board),
        "",
        "The boxes hold seeds; a move is the pit number written outside its box.",
        f"Seeds in store and pits: player 0 has {_total(board, 0)}, "
        f"player 1 has {_total(board, 1)}.",
        _status_line(observation),
    ])
