"""Plimsoll: two merchants load crates, some of them face down, onto three boats.

The keys of a state:
    to_move  0 or 1; CHANCE during the deal; GAME_OVER at the end
    ballast  the ballast dealt so far, for boats A, B and C in that order
    hands    the weights of each player's crates still in hand, sorted
    boats    for each boat, its crates as [owner, weight] in the order loaded
    winner   the player who has won; None while the game goes on and after a draw

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]
Crates = list[list[Any]]  # [owner, weight]; in an observation, a hidden weight is None

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)

WEIGHTS = range(1, 6)
COPIES = 3
DECK_SIZE = len(WEIGHTS) * COPIES
HAND_SIZE = 4
BOATS = "ABC"
CAPACITY = 10

DEALS = {f"deal {weight}": weight for weight in WEIGHTS}
LOADS = {weight: [f"{weight}{boat}" for boat in BOATS] for weight in WEIGHTS}

LABEL_WIDTH = 15
COLUMN_WIDTH = 18


# Dealing and loading


def _deal_odds(state: State) -> dict[str, float]:
    """The odds of the next card; during the deal, every dealt card is ballast or in a hand."""
    dealt = state["ballast"] + state["hands"][0] + state["hands"][1]
    left = {action: COPIES - dealt.count(weight) for action, weight in DEALS.items()}
    return {action: count / (DECK_SIZE - len(dealt)) for action, count in left.items() if count}


def _deal(state: State, weight: int) -> State:
    """Deal one card: first the ballast, then player 0's crates, then player 1's."""
    if len(state["ballast"]) < len(BOATS):
        return {**state, "ballast": [*state["ballast"], weight]}
    hands = list(state["hands"])
    player = 0 if len(hands[0]) < HAND_SIZE else 1
    hands[player] = sorted([*hands[player], weight])
    return {**state, "hands": hands, "to_move": 0 if len(hands[1]) == HAND_SIZE else CHANCE}


def _load(state: State, weight: int, boat: str) -> State:
    """Put a crate on a boat; after the last crate, the boats sail."""
    player, hands = state["to_move"], list(state["hands"])
    hands[player] = list(hands[player])
    hands[player].remove(weight)
    boats = {**state["boats"], boat: [*state["boats"][boat], [player, weight]]}
    if hands[1 - player]:
        return {**state, "hands": hands, "boats": boats, "to_move": 1 - player}
    winner = _winner(_totals(boats, state["ballast"]))
    return {**state, "hands": hands, "boats": boats, "to_move": GAME_OVER, "winner": winner}


def _seen_crates(crates: Crates, viewer: int, sailed: bool) -> Crates:
    """A boat's crates as a player sees them: the opponent's first is hidden until sailing."""
    seen = [list(crate) for crate in crates]
    if not sailed:
        for crate in seen:
            if crate[0] != viewer:
                crate[1] = None
                break
    return seen


# Sailing


def _settle(crates: Crates, ballast: int) -> tuple[int, int]:
    """A loaded boat's captain, and the points that they gain (negative if it sinks)."""
    shipped = [0, 0]
    for owner, weight in crates:
        shipped[owner] += weight
    first = crates[0][0]  # whoever loaded the boat first wins a tie
    captain = first if shipped[first] >= shipped[1 - first] else 1 - first
    cargo = sum(shipped)
    return captain, cargo if cargo + ballast <= CAPACITY else -cargo


def _totals(boats: dict[str, Crates], ballast: list[int]) -> list[int]:
    """Each player's points from all boats; a boat without crates scores nothing."""
    totals = [0, 0]
    for boat, weight in zip(BOATS, ballast):
        if boats[boat]:
            captain, points = _settle(boats[boat], weight)
            totals[captain] += points
    return totals


def _winner(totals: list[int]) -> int | None:
    """The player with the higher total, or None for a draw."""
    return None if totals[0] == totals[1] else totals.index(max(totals))


# The interface


def get_initial_state() -> State:
    """The state before any card is dealt."""
    return {
        "to_move": CHANCE,
        "ballast": [],
        "hands": [[], []],
        "boats": {boat: [] for boat in BOATS},
        "winner": None,
    }


def get_current_player(state: State) -> int:
    """The player to move, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The cards that can be dealt, or any weight in hand onto any boat."""
    if state["to_move"] == GAME_OVER:
        return []
    if state["to_move"] == CHANCE:
        return list(_deal_odds(state))
    weights = dict.fromkeys(state["hands"][state["to_move"]])
    return [action for weight in weights for action in LOADS[weight]]


def apply_action(state: State, action: str) -> State:
    """The state after a legal deal or move."""
    if state["to_move"] == CHANCE:
        return _deal(state, DEALS[action])
    return _load(state, int(action[0]), action[1])


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros otherwise."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Each player sees their own crates, the ballast and the opponent's face-up crates."""
    to_move, boats = state["to_move"], state["boats"]
    sailed = to_move == GAME_OVER
    return [
        {
            "player": player,
            "to_move": to_move if to_move in PLAYERS else None,
            "hand": list(state["hands"][player]),
            "ballast": list(state["ballast"]),
            "boats": {boat: _seen_crates(boats[boat], player, sailed) for boat in BOATS},
        }
        for player in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """The probability of each weight; empty once the deal is complete."""
    return _deal_odds(state) if state["to_move"] == CHANCE else {}


# Drawing


def _row(label: str, cells: list[str]) -> str:
    """One row of the table, with a cell for each boat."""
    columns = "│".join(f" {cell:<{COLUMN_WIDTH - 1}}" for cell in cells)
    return f"│ {label:<{LABEL_WIDTH - 1}}│{columns}│"


def _rule(left: str, joint: str, right: str) -> str:
    """A horizontal line of the table."""
    return left + joint.join(["─" * LABEL_WIDTH] + ["─" * COLUMN_WIDTH] * len(BOATS)) + right


def _who(player: int, viewer: int) -> str:
    """How a player is named to the viewer."""
    return "you" if player == viewer else "opponent"


def _crates_cell(crates: Crates, player: int, sailed: bool) -> str:
    """One player's crates on a boat, with the face-down one in brackets."""
    weights = [str(weight or "?") for owner, weight in crates if owner == player]
    if weights and not sailed:
        weights[0] = f"[{weights[0]}]"
    return " ".join(weights) or "-"


def _weight_cell(crates: Crates, ballast: int) -> str:
    """What a boat is seen to weigh, with its ballast."""
    weights = [weight for _, weight in crates]
    known = ballast + sum(weight or 0 for weight in weights)
    hidden = " + ?" if None in weights else ""
    return f"{known}{hidden}" + (" (sinks)" if known > CAPACITY else "")


def _result_cell(crates: Crates, ballast: int, viewer: int) -> str:
    """A boat's captain and points."""
    if not crates:
        return "-"
    captain, points = _settle(crates, ballast)
    return f"{_who(captain, viewer)} {points:+}"


def _table_lines(observation: Observation, sailed: bool) -> list[str]:
    """The three boats side by side."""
    viewer, boats = observation["player"], [observation["boats"][boat] for boat in BOATS]
    ballast = observation["ballast"] + [0] * (len(BOATS) - len(observation["ballast"]))
    loads = list(zip(boats, ballast))
    lines = [
        _rule("┌", "┬", "┐"),
        _row("", [f"Boat {boat}" for boat in BOATS]),
        _rule("├", "┼", "┤"),
        _row("Ballast", [str(weight or "-") for weight in ballast]),
        _row("Opponent", [_crates_cell(crates, 1 - viewer, sailed) for crates in boats]),
        _row("You", [_crates_cell(crates, viewer, sailed) for crates in boats]),
        _rule("├", "┼", "┤"),
        _row("Total weight", [_weight_cell(crates, weight) for crates, weight in loads]),
        _row("Loaded first", [_who(crates[0][0], viewer) if crates else "-" for crates in boats]),
    ]
    if sailed:
        lines.append(_row("Captain", [_result_cell(*load, viewer) for load in loads]))
    return [*lines, _rule("└", "┴", "┘")]


def _status_line(observation: Observation, sailed: bool) -> str:
    """What happens next, or how the game ended."""
    viewer, to_move = observation["player"], observation["to_move"]
    if sailed:
        totals = _totals(observation["boats"], observation["ballast"])
        result = {None: "a draw", viewer: "you win", 1 - viewer: "you lose"}[_winner(totals)]
        return f"Game over: {result}, with {totals[viewer]} points to {totals[1 - viewer]}."
    if to_move is None:
        return "The cards are being dealt."
    return "Your turn: load a crate." if to_move == viewer else "The opponent is to load a crate."


def render(observation: Observation) -> str:
    """The boats, a key, the observer's hand, and the state of play."""
    sailed = sum(map(len, observation["boats"].values())) == HAND_SIZE * len(PLAYERS)
    return "\n".join([
        f"Plimsoll: you are player {observation['player']}",
        *_table_lines(observation, sailed),
        f"[ ] is face down; ? is hidden from you. A boat floats up to a weight of {CAPACITY}.",
        "",
        "Your hand: " + (" ".join(map(str, observation["hand"])) or "-"),
        _status_line(observation, sailed),
    ])
