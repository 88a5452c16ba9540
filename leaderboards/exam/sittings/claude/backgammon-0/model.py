"""Backgammon without cube or gammons, played one die per action.

The keys of a state:
    checkers  26 counts per player, in that player's own numbers: index 0 is borne off,
              1 to 24 are the points and 25 is the bar
    dice      the dice still to play, highest first; [] while a roll is awaited and at the end
    player    who is moving or about to roll; None before the opening roll and at the end
    rolls     how many rolls there have been, the opening one included
    outcome   None while the game goes on, then the scores of the two players

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from functools import lru_cache
from typing import Any, Sequence

State = dict[str, Any]
Observation = dict[str, Any]
Side = Sequence[int]  # one player's 26 counts

CHANCE = -1
GAME_OVER = -4

OFF = 0
BAR = 25
MIRROR = 25  # my point p is the opponent's point MIRROR - p
HOME_TOP = 6
POINTS_DOWNWARDS = tuple(range(24, 0, -1))
CHECKERS_EACH = 15
BLOCK_SIZE = 2
STARTING_POINTS = {24: 2, 13: 5, 8: 3, 6: 5}

MAX_TURNS = 501
DICE_IN_DOUBLE = 4
DICE_IN_LAST_DOUBLE = 2  # how many dice of a double may be played in the very last turn

FACES = range(1, 7)
OPENING_ROLLS = {f"{a}-{b}": 1 / 30 for a in FACES for b in FACES if a != b}
LATER_ROLLS = {f"{a}-{b}": (1 if a == b else 2) / 36 for a in FACES for b in FACES if a >= b}
ROLL_FACES = {f"{a}-{b}": (a, b) for a in FACES for b in FACES}

PASS = "pass"
PLACE_NAMES = ["off", *(str(point) for point in range(1, BAR)), "bar"]
MOVE_NAMES = {
    (source, die): f"{PLACE_NAMES[source]}/{PLACE_NAMES[max(source - die, OFF)]}"
    for source in range(1, BAR + 1)
    for die in FACES
}
MOVE_SOURCES = {name: source for (source, _), name in MOVE_NAMES.items()}

SYMBOLS = "xo"
STACK_HEIGHT = 5
CELL_WIDTH = 4
QUARTER_POINTS = 6


# Moving checkers


def _movable_sources(own: Side, opposing: Side, die: int) -> list[int]:
    """The places from which this die can move a checker, whatever the other dice are."""
    occupied = [BAR] if own[BAR] else [point for point in POINTS_DOWNWARDS if own[point]]
    sources = []
    for source in occupied:
        if source > die:
            if opposing[MIRROR - (source - die)] < BLOCK_SIZE:
                sources.append(source)
        # Bearing off needs everyone home, and an exact die except from the highest point.
        elif occupied[0] <= HOME_TOP and (source == die or source == occupied[0]):
            sources.append(source)
    return sources


def _move_checker(own: Side, opposing: Side, source: int, die: int) -> tuple[Side, Side]:
    """Both sides after one checker has moved, hitting any lone checker that it lands on."""
    target = max(source - die, OFF)
    moved = list(own)
    moved[source] -= 1
    moved[target] += 1
    if target == OFF or not opposing[MIRROR - target]:
        return moved, opposing
    hit = list(opposing)
    hit[MIRROR - target] = 0
    hit[BAR] += 1
    return moved, hit


def _moves_with_die(own: Side, opposing: Side, die: int) -> list[str]:
    """Every move of a single die."""
    return [MOVE_NAMES[source, die] for source in _movable_sources(own, opposing, die)]


def _moves_allowing_both(own: Side, opposing: Side, first: int, second: int) -> list[str]:
    """The moves of the first die after which the second can still be played."""
    return [
        MOVE_NAMES[source, first]
        for source in _movable_sources(own, opposing, first)
        if _movable_sources(*_move_checker(own, opposing, source, first), second)
    ]


@lru_cache(maxsize=1 << 14)
def _moves_with_two_dice(own: Side, opposing: Side, high: int, low: int) -> tuple[str, ...]:
    """First moves of two different dice: play both if possible, else the larger, else the other."""
    moves = _moves_allowing_both(own, opposing, high, low)
    moves += _moves_allowing_both(own, opposing, low, high)
    if not moves:
        moves = _moves_with_die(own, opposing, high) or _moves_with_die(own, opposing, low)
    return tuple(dict.fromkeys(moves))  # both dice may bear off the same checker


def _die_played(own: Side, dice: list[int], action: str) -> int:
    """The die that a legal move uses: the larger, if either could bear the checker off."""
    source, high, low = MOVE_SOURCES[action], dice[0], dice[-1]
    if MOVE_NAMES[source, high] != action:
        return low
    # A die larger than the point bears off only from the highest occupied point.
    if high > source and any(own[source + 1:]):
        return low
    return high


# Turns


def _roll(state: State, action: str) -> State:
    """Start a turn; the opening roll also decides whose turn it is."""
    a, b = ROLL_FACES[action]
    player = state["player"]
    if player is None:
        player = 0 if a > b else 1
    dice = [a] * DICE_IN_DOUBLE if a == b else [max(a, b), min(a, b)]
    return {**state, "dice": dice, "player": player, "rolls": state["rolls"] + 1}


def _end_game(state: State, scores: list[float]) -> State:
    """Finish the game with these scores."""
    return {**state, "dice": [], "player": None, "outcome": scores}


def _end_turn(state: State) -> State:
    """Hand the dice to the opponent, or draw the game after the last turn."""
    if state["rolls"] >= MAX_TURNS:
        return _end_game(state, [0.0, 0.0])
    return {**state, "dice": [], "player": 1 - state["player"]}


def _play_die(state: State, action: str) -> State:
    """Move one checker, then end the game or the turn if that is due."""
    player = state["player"]
    own, opposing = state["checkers"][player], state["checkers"][1 - player]
    die = _die_played(own, state["dice"], action)
    own, opposing = _move_checker(own, opposing, MOVE_SOURCES[action], die)
    dice = list(state["dice"])
    dice.remove(die)
    checkers = [own, opposing] if player == 0 else [opposing, own]
    after = {**state, "checkers": checkers, "dice": dice}

    if own[OFF] == CHECKERS_EACH:
        return _end_game(after, [1.0, -1.0] if player == 0 else [-1.0, 1.0])
    # Only a double can have two dice left after a move.
    cut_short = state["rolls"] >= MAX_TURNS and len(dice) == DICE_IN_DOUBLE - DICE_IN_LAST_DOUBLE
    if not dice or cut_short or not _movable_sources(own, opposing, dice[0]):
        return _end_turn(after)
    return after


def _possible_rolls(state: State) -> dict[str, float]:
    """The outcomes of the awaited roll, with their probabilities."""
    return LATER_ROLLS if state["rolls"] else OPENING_ROLLS


# The interface


def get_initial_state() -> State:
    """The starting position, before the opening roll."""
    checkers = [[STARTING_POINTS.get(place, 0) for place in range(BAR + 1)] for _ in range(2)]
    return {"checkers": checkers, "dice": [], "player": None, "rolls": 0, "outcome": None}


def get_current_player(state: State) -> int:
    """The player to move, CHANCE while a roll is awaited, or GAME_OVER."""
    if state["outcome"] is not None:
        return GAME_OVER
    return state["player"] if state["dice"] else CHANCE


def get_legal_actions(state: State) -> list[str]:
    """The possible rolls, or the mover's moves of one die."""
    if state["outcome"] is not None:
        return []
    dice, player = state["dice"], state["player"]
    if not dice:
        return list(_possible_rolls(state))
    own, opposing = state["checkers"][player], state["checkers"][1 - player]
    if dice[0] == dice[-1]:
        moves = _moves_with_die(own, opposing, dice[0])
    else:
        moves = list(_moves_with_two_dice(tuple(own), tuple(opposing), *dice))
    # Only a fresh roll can be without a move: otherwise the turn has already ended by itself.
    return moves or [PASS]


def apply_action(state: State, action: str) -> State:
    """The state after a legal roll, pass or move."""
    if not state["dice"]:
        return _roll(state, action)
    if action == PASS:
        return _end_turn(state)
    return _play_die(state, action)


def get_rewards(state: State) -> list[float]:
    """The scores once the game is over, and zeros until then."""
    return list(state["outcome"] or (0.0, 0.0))


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole position."""
    return [
        {
            "checkers": [list(side) for side in state["checkers"]],
            "dice": list(state["dice"]),
            "player": state["player"],
            "rolls": state["rolls"],
        }
        for _ in range(2)
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """The probability of each roll; empty unless a roll is awaited."""
    return dict(_possible_rolls(state)) if get_current_player(state) == CHANCE else {}


# Drawing


def _stack(checkers: list[Side], viewer: int, point: int) -> list[str]:
    """The cells of one of the viewer's points, from the edge of the board inwards."""
    own, opposing = checkers[viewer][point], checkers[1 - viewer][MIRROR - point]
    count = own or opposing
    symbol = SYMBOLS[viewer if own else 1 - viewer]
    if count > STACK_HEIGHT:
        return [symbol] * (STACK_HEIGHT - 1) + [str(count)]
    return ([symbol] * count or ["·"]) + [""] * (STACK_HEIGHT - max(count, 1))


def _row(cells: Sequence[object], wall: str = "│") -> str:
    """Twelve cells side by side, split in the middle."""
    texts = [f"{cell} ".rjust(CELL_WIDTH) for cell in cells]
    left, right = "".join(texts[:QUARTER_POINTS]), "".join(texts[QUARTER_POINTS:])
    return f"{wall}{left} {wall}{right} {wall}".rstrip()


def _board_lines(checkers: list[Side], viewer: int) -> list[str]:
    """The board from the viewer's side, with the viewer's point numbers."""
    top, bottom = range(13, 25), range(12, 0, -1)
    top_rows = [_row(cells) for cells in zip(*(_stack(checkers, viewer, p) for p in top))]
    bottom_rows = [_row(cells) for cells in zip(*(_stack(checkers, viewer, p) for p in bottom))]
    edge = "─" * (QUARTER_POINTS * CELL_WIDTH + 1)
    return [
        _row(top, wall=" "),
        f"┌{edge}┬{edge}┐ {SYMBOLS[1 - viewer]}'s home",
        *top_rows,
        _row([""] * len(top)),
        *reversed(bottom_rows),
        f"└{edge}┴{edge}┘ {SYMBOLS[viewer]}'s home",
        _row(bottom, wall=" "),
    ]


def _player_name(player: int) -> str:
    """A player's number and symbol."""
    return f"Player {player} ({SYMBOLS[player]})"


def _side_line(player: int, side: Side) -> str:
    """One player's checkers on the bar and off, and the distance still to go."""
    pips = sum(place * count for place, count in enumerate(side))
    return (
        f"{_player_name(player)}   bar: {side[BAR]:>2}   "
        f"off: {side[OFF]:>2} of {CHECKERS_EACH}   pips to go: {pips:>3}"
    )


def _status_line(observation: Observation) -> str:
    """Who has what to play, or how the game ended."""
    player, rolls = observation["player"], observation["rolls"]
    if observation["dice"]:
        dice = " ".join(f"[{die}]" for die in observation["dice"])
        return f"Turn {rolls} of at most {MAX_TURNS}: {_player_name(player)} to play {dice}"
    if player is not None:
        return f"Turn {rolls + 1} of at most {MAX_TURNS}: {_player_name(player)} to roll."
    if rolls == 0:
        return "Opening roll: each player rolls one die, and the higher starts."
    for candidate, side in enumerate(observation["checkers"]):
        if side[OFF] == CHECKERS_EACH:
            return f"Game over: {_player_name(candidate)} wins."
    return f"Game over: a draw after {MAX_TURNS} turns."


def render(observation: Observation) -> str:
    """The board from the side of the player whose turn it is, or of player 0 if there is none."""
    checkers, viewer = observation["checkers"], observation["player"] or 0
    return "\n".join([
        f"Backgammon, seen by {_player_name(viewer)}, who moves from 24 down to 1",
        "",
        *_board_lines(checkers, viewer),
        "(· is an empty point; a number on a tall stack is its total)",
        "",
        *(_side_line(player, side) for player, side in enumerate(checkers)),
        "",
        _status_line(observation),
    ])
