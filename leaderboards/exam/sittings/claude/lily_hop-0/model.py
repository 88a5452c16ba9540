"""Lily hop: two frogs race across a pond.

The keys of a state:
    frogs     where each frog sits: 0 is the near bank, 1 to 11 the pads, 12 the far bank
    turn      whose turn it is; it passes to the opponent after the last hop too
    last_hop  the distance just hopped; None at the start
    winner    the player who has won; None while the game goes on

An observation has the same keys, except `winner`.

The race also ends when the frog whose turn it is has no legal hop, and the frog in front wins.
The rules text leaves this out. The true game confirms it for a frog stuck in front, on pad 11;
it is assumed for a frog stuck behind, on pad 10 after the opponent's hop of 2 to pad 11.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

GAME_OVER = -4
PLAYERS = (0, 1)

NEAR_BANK = 0
FAR_BANK = 12
HOPS = {"1": 1, "2": 2, "3": 3}

FROG_SYMBOLS = ("A", "B")
CELL_WIDTH = 5
LABEL_WIDTH = 10


def _legal_hops(frogs: list[int], player: int, last_hop: int | None) -> list[str]:
    """The hops that do not copy the opponent's, land on the opponent or pass the far bank."""
    own, opposing = frogs[player], frogs[1 - player]
    return [
        action
        for action, distance in HOPS.items()
        if distance != last_hop and own + distance != opposing and own + distance <= FAR_BANK
    ]


def _winner(frogs: list[int], turn: int, last_hop: int | None) -> int | None:
    """The frog in front, once the far bank is reached or the player to move has no hop."""
    if FAR_BANK in frogs or not _legal_hops(frogs, turn, last_hop):
        return frogs.index(max(frogs))  # there is no tie, as a pad bears only one frog
    return None


def get_initial_state() -> State:
    """Both frogs on the near bank, with player 0 to hop."""
    return {"frogs": [NEAR_BANK, NEAR_BANK], "turn": 0, "last_hop": None, "winner": None}


def get_current_player(state: State) -> int:
    """The player to hop, or GAME_OVER."""
    return state["turn"] if state["winner"] is None else GAME_OVER


def get_legal_actions(state: State) -> list[str]:
    """The distances that the mover may hop."""
    if state["winner"] is not None:
        return []
    return _legal_hops(state["frogs"], state["turn"], state["last_hop"])


def apply_action(state: State, action: str) -> State:
    """The state after a legal hop."""
    distance, frogs = HOPS[action], list(state["frogs"])
    frogs[state["turn"]] += distance
    turn = 1 - state["turn"]
    winner = _winner(frogs, turn, distance)
    return {"frogs": frogs, "turn": turn, "last_hop": distance, "winner": winner}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros until then."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Both players see the whole position."""
    return [
        {"frogs": list(state["frogs"]), "turn": state["turn"], "last_hop": state["last_hop"]}
        for _ in PLAYERS
    ]


def _row(label: str, cells: list[str]) -> str:
    """A labelled row with one cell for each place in the pond."""
    text = "".join(cell.center(CELL_WIDTH) for cell in cells)
    return (label.ljust(LABEL_WIDTH) + text).rstrip()


def _lane(player: int, frog: int) -> str:
    """The banks and pads, with one player's frog on them."""
    cells = []
    for place in range(NEAR_BANK, FAR_BANK + 1):
        symbol = FROG_SYMBOLS[player] if place == frog else " "
        cells.append(f"[{symbol}]" if place in (NEAR_BANK, FAR_BANK) else f"({symbol})")
    return _row(f"Player {player}", cells)


def _name(player: int) -> str:
    """A player's number and frog."""
    return f"Player {player} ({FROG_SYMBOLS[player]})"


def _status_line(observation: Observation) -> str:
    """Whose turn it is and which distance is barred, or how the game ended."""
    frogs, turn, last_hop = observation["frogs"], observation["turn"], observation["last_hop"]
    winner = _winner(frogs, turn, last_hop)
    if winner is None:
        barred = f", but not by {last_hop}, as the opponent just did" if last_hop else ""
        return f"{_name(turn)} to hop{barred}."
    if frogs[winner] == FAR_BANK:
        return f"{_name(winner)} has reached the far bank and wins."
    return f"{_name(turn)} cannot hop, so the race ends. {_name(winner)} is in front and wins."


def render(observation: Observation) -> str:
    """The pond with a row for each frog, a key, and the state of play."""
    return "\n".join([
        f"Lily hop: the first frog to land exactly on {FAR_BANK} wins",
        "",
        _row("", [str(place) for place in range(NEAR_BANK, FAR_BANK + 1)]),
        *(_lane(player, frog) for player, frog in enumerate(observation["frogs"])),
        "",
        "[ ] bank   ( ) lily pad, which bears only one frog",
        _status_line(observation),
    ])
