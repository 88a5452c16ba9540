"""Backgammon for two players, one die per action, without doubling cube or gammons.

The state's keys:
    checkers  26 counts per player, in that player's own numbers: 0 is off, 25 is the bar
    dice      the dice still to play, highest first; [] while a roll is awaited and at the end
    player    who moves or is about to roll; None before the opening roll and at the end
    rolls     how many rolls there have been, the opening one included
    rewards   the final scores once the game is over; None until then
"""

from typing import Any, Optional

State = dict[str, Any]
Observation = dict[str, Any]
Side = list[int]  # one player's 26 counts
Move = tuple[int, int]  # the point that a checker leaves, and the die that moves it

CHANCE = -1
TERMINAL = -4

OFF = 0
BAR = 25  # also the mirror of the board: my point p is the opponent's point BAR - p
HOME_TOP = 6
NUM_CHECKERS = 15
BLOCK_SIZE = 2
STARTING_POINTS = {24: 2, 13: 5, 8: 3, 6: 5}
MAX_TURNS = 501
DICE_IN_DOUBLE = 4
UNPLAYED_IN_LAST_DOUBLE = 2
PASS = "pass"

FACES = range(1, 7)
OPENING_PROBABILITIES = {f"{a}-{b}": 1 / 30 for a in FACES for b in FACES if a != b}
ROLL_PROBABILITIES = {
    f"{a}-{b}": (1 if a == b else 2) / 36 for a in FACES for b in FACES if a >= b
}
ROLL_FACES = {f"{a}-{b}": (a, b) for a in FACES for b in FACES}

POINT_NAMES = ["off"] + [str(point) for point in range(1, BAR)] + ["bar"]
MOVE_NAMES = {
    (source, die): f"{POINT_NAMES[source]}/{POINT_NAMES[max(source - die, OFF)]}"
    for source in range(1, BAR + 1)
    for die in FACES
}
MOVE_ENDS = {name: (source, max(source - die, OFF)) for (source, die), name in MOVE_NAMES.items()}

SYMBOLS = ("x", "o")
STACK_HEIGHT = 5
CELL_WIDTH = 4
QUARTER_POINTS = 6


# ---------------------------------------------------------------- Moving checkers


def _highest_point(own: Side) -> int:
    """The place of the rearmost checker; OFF if all are borne off."""
    point = BAR
    while not own[point]:
        point -= 1
    return point


def _sources(own: Side, opponent: Side, die: int) -> list[int]:
    """The places from which this die, taken alone, can move a checker."""
    if own[BAR]:
        # The entry point BAR - die is the opponent's point `die`.
        return [BAR] if opponent[die] < BLOCK_SIZE else []
    highest = _highest_point(own)
    sources = [
        point
        for point in range(die + 1, highest + 1)
        if own[point] and opponent[BAR - (point - die)] < BLOCK_SIZE
    ]
    if OFF < highest <= HOME_TOP:
        # A die bears off from its own point, or from the highest one if that is lower.
        point = min(die, highest)
        if own[point]:
            sources.append(point)
    return sources


def _move_checker(own: Side, opponent: Side, source: int, target: int) -> tuple[Side, Side]:
    """Both sides after one checker has moved, hitting a lone opposing checker if it meets one."""
    own = own[:]
    own[source] -= 1
    own[target] += 1
    if target != OFF and opponent[BAR - target]:
        opponent = opponent[:]
        opponent[BAR - target] = 0
        opponent[BAR] += 1
    return own, opponent


def _leaves_die_playable(own: Side, opponent: Side, move: Move, other_die: int) -> bool:
    """Whether the other die can be played after this move; never so after the winning move."""
    source, die = move
    own, opponent = _move_checker(own, opponent, source, max(source - die, OFF))
    return bool(_sources(own, opponent, other_die))


def _legal_moves(own: Side, opponent: Side, dice: list[int]) -> list[Move]:
    """The moves that obey the duty to play as many dice as possible."""
    high, low = dice[0], dice[-1]
    high_moves = [(source, high) for source in _sources(own, opponent, high)]
    if high == low:  # a double, or the one die that is left
        return high_moves
    low_moves = [(source, low) for source in _sources(own, opponent, low)]
    playing_both = [move for move in high_moves if _leaves_die_playable(own, opponent, move, low)]
    playing_both += [move for move in low_moves if _leaves_die_playable(own, opponent, move, high)]
    return playing_both or high_moves or low_moves


def _die_played(own: Side, dice: list[int], source: int, target: int) -> int:
    """The die that a move uses up: the larger one if either could bear the checker off."""
    if target != OFF:
        return source - target
    high, low = dice[0], dice[-1]
    return high if source == min(high, _highest_point(own)) else low


# ---------------------------------------------------------------- The course of a turn


def _roll(state: State, outcome: str) -> State:
    """Start a turn with this roll."""
    first, second = ROLL_FACES[outcome]
    player = state["player"]
    if player is None:  # the opening roll: the higher die starts
        player = 0 if first > second else 1
    if first == second:
        dice = [first] * DICE_IN_DOUBLE
    else:
        dice = [max(first, second), min(first, second)]
    return {**state, "dice": dice, "player": player, "rolls": state["rolls"] + 1}


def _end_game(state: State, rewards: list[float]) -> State:
    """Finish the game with these scores."""
    return {**state, "dice": [], "player": None, "rewards": rewards}


def _end_turn(state: State) -> State:
    """Hand the dice to the opponent, or draw the game if this was the last turn."""
    if state["rolls"] >= MAX_TURNS:
        return _end_game(state, [0.0, 0.0])
    return {**state, "dice": [], "player": 1 - state["player"]}


def _play_die(state: State, action: str) -> State:
    """Move one checker, and end the turn or the game if that is due."""
    player = state["player"]
    own, opponent = state["checkers"][player], state["checkers"][1 - player]
    source, target = MOVE_ENDS[action]
    dice = state["dice"][:]
    dice.remove(_die_played(own, dice, source, target))
    own, opponent = _move_checker(own, opponent, source, target)
    checkers = [own, opponent] if player == 0 else [opponent, own]
    moved = {**state, "checkers": checkers, "dice": dice}

    if own[OFF] == NUM_CHECKERS:
        return _end_game(moved, [1.0, -1.0] if player == 0 else [-1.0, 1.0])
    # Only a double can have two dice left after a move; in the last turn they are not played.
    cut_short = state["rolls"] >= MAX_TURNS and len(dice) == UNPLAYED_IN_LAST_DOUBLE
    # Any dice that remain show the same number, so it is enough to try one.
    if cut_short or not dice or not _sources(own, opponent, dice[0]):
        return _end_turn(moved)
    return moved


# ---------------------------------------------------------------- The interface


def get_initial_state() -> State:
    """The starting position, before the opening roll."""
    side = [STARTING_POINTS.get(point, 0) for point in range(BAR + 1)]
    return {"checkers": [side, side[:]], "dice": [], "player": None, "rolls": 0, "rewards": None}


def get_current_player(state: State) -> int:
    """The player to move, CHANCE while a roll is awaited, or TERMINAL."""
    if state["rewards"] is not None:
        return TERMINAL
    return state["player"] if state["dice"] else CHANCE


def get_legal_actions(state: State) -> list[str]:
    """The legal moves, or the possible rolls at a chance node."""
    player = get_current_player(state)
    if player == TERMINAL:
        return []
    if player == CHANCE:
        return list(get_chance_probabilities(state))
    moves = _legal_moves(state["checkers"][player], state["checkers"][1 - player], state["dice"])
    # Two dice that bear off the same checker make one action.
    return list(dict.fromkeys(MOVE_NAMES[move] for move in moves)) or [PASS]


def apply_action(state: State, action: str) -> State:
    """The state after a legal roll, move or pass."""
    if not state["dice"]:
        return _roll(state, action)
    if action == PASS:
        return _end_turn(state)
    return _play_die(state, action)


def get_rewards(state: State) -> list[float]:
    """What the last action earned each player."""
    return list(state["rewards"] or (0.0, 0.0))


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole position."""
    return [
        {
            "checkers": [side[:] for side in state["checkers"]],
            "dice": state["dice"][:],
            "player": state["player"],
            "rolls": state["rolls"],
        }
        for _ in range(2)
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """The probability of each roll; empty unless a roll is awaited."""
    if get_current_player(state) != CHANCE:
        return {}
    return dict(ROLL_PROBABILITIES if state["rolls"] else OPENING_PROBABILITIES)


# ---------------------------------------------------------------- Drawing


def _player_name(player: int) -> str:
    return f"Player {player} ({SYMBOLS[player]})"


def _cell(checkers: list[Side], viewer: int, point: int, level: int) -> str:
    """What stands on the viewer's point at this level, counted from the edge of the board."""
    owner = viewer if checkers[viewer][point] else 1 - viewer
    count = checkers[owner][point if owner == viewer else BAR - point]
    if count <= level:
        return "·" if level == 0 else ""
    if level == STACK_HEIGHT - 1 and count > STACK_HEIGHT:
        return str(count)
    return SYMBOLS[owner]


def _row(cells: list[str], wall: str = "│") -> str:
    """Twelve cells in a line, split in the middle."""
    padded = [f"{cell} ".rjust(CELL_WIDTH) for cell in cells]
    left, right = "".join(padded[:QUARTER_POINTS]), "".join(padded[QUARTER_POINTS:])
    return f"{wall}{left} {wall}{right} {wall}".rstrip()


def _board_lines(checkers: list[Side], viewer: int) -> list[str]:
    """The board from the viewer's side, with the viewer's home at the bottom right."""
    top, bottom = range(13, 25), range(12, 0, -1)
    levels = range(STACK_HEIGHT)
    edge = "─" * (QUARTER_POINTS * CELL_WIDTH + 1)

    def stacks(points: range, level: int) -> str:
        return _row([_cell(checkers, viewer, point, level) for point in points])

    return [
        _row([str(point) for point in top], " "),
        f"┌{edge}┬{edge}┐",
        *(stacks(top, level) for level in levels),
        _row([""] * len(top)),
        *(stacks(bottom, level) for level in reversed(levels)),
        f"└{edge}┴{edge}┘",
        _row([str(point) for point in bottom], " "),
    ]


def _status(observation: Observation) -> str:
    """Who has which dice to play, or how the game ended."""
    player: Optional[int] = observation["player"]
    if player is not None:
        if observation["dice"]:
            dice = " ".join(f"[{die}]" for die in observation["dice"])
            return f"{_player_name(player)} to play {dice}"
        return f"{_player_name(player)} to roll."
    if observation["rolls"] == 0:
        return "Opening roll: each player rolls one die, and the higher starts."
    for owner, side in enumerate(observation["checkers"]):
        if side[OFF] == NUM_CHECKERS:
            return f"Game over: {_player_name(owner)} wins."
    return f"Game over: a draw after {MAX_TURNS} turns."


def render(observation: Observation) -> str:
    """The board from the side of the player whose turn it is, then the tallies and the dice."""
    viewer = observation["player"] or 0
    checkers = observation["checkers"]
    lines = [
        f"Backgammon, seen by {_player_name(viewer)}   Rolls: {observation['rolls']}/{MAX_TURNS}",
        "",
        *_board_lines(checkers, viewer),
        "",
        f"{SYMBOLS[viewer]} moves from 24 down to 1, {SYMBOLS[1 - viewer]} the other way. "
        "A number is a tall stack's total.",
        "",
    ]
    for player, side in enumerate(checkers):
        lines.append(
            f"{_player_name(player)}   bar: {side[BAR]:>2}   off: {side[OFF]:>2}/{NUM_CHECKERS}"
        )
    lines += ["", _status(observation)]
    return "\n".join(lines)
