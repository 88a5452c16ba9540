"""Liar's dice: one round for two players with two dice each, sixes wild.

The keys of a state:
    to_move  0 or 1; CHANCE while dice are thrown; GAME_OVER after the call
    dice     each player's dice thrown so far, sorted
    bids     every bid so far, oldest first, which both players have heard
    winner   the player who has won; None until the call

An observation has `seat`, `to_move`, `bids` and `winner`, the player's own `dice`, and
`shown`: the opponent's dice once the cups are lifted, and None until then.

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)

DICE_EACH = 2
TOTAL_DICE = DICE_EACH * len(PLAYERS)
FACES = range(1, 7)
WILD = 6

LIAR = "Liar"
ROLLS = {f"Roll {face}": face for face in FACES}
BIDS = {  # from the lowest bid to the highest
    f"{quantity}-{face}": (quantity, face)
    for quantity in range(1, TOTAL_DICE + 1)
    for face in FACES
}
REPLIES = {bid: [*list(BIDS)[rank + 1:], LIAR] for rank, bid in enumerate(BIDS)}

QUANTITY_WORDS = ("one", "two", "three", "four")
FACE_WORDS = ("one", "two", "three", "four", "five", "six")
FACE_PLURALS = ("ones", "twos", "threes", "fours", "fives", "sixes")
LABEL_WIDTH = 11
COLUMN_WIDTH = 22


# The rules


def _matching(dice: list[int], face: int) -> int:
    """How many dice count for a bid on this face; a six counts once for any face."""
    return sum(die in (face, WILD) for die in dice)


def _throw(state: State, face: int) -> State:
    """Throw one die: first both of player 0's, then both of player 1's."""
    dice = list(state["dice"])
    owner = 0 if len(dice[0]) < DICE_EACH else 1
    dice[owner] = sorted([*dice[owner], face])
    return {**state, "dice": dice, "to_move": 0 if len(dice[1]) == DICE_EACH else CHANCE}


def _call_liar(state: State) -> State:
    """Lift the cups: the bidder wins if the last bid stands, and otherwise the caller."""
    caller = state["to_move"]
    quantity, face = BIDS[state["bids"][-1]]
    stands = _matching(state["dice"][0] + state["dice"][1], face) >= quantity
    return {**state, "to_move": GAME_OVER, "winner": 1 - caller if stands else caller}


# The interface


def get_initial_state() -> State:
    """The state before any die is thrown."""
    return {"to_move": CHANCE, "dice": [[], []], "bids": [], "winner": None}


def get_current_player(state: State) -> int:
    """The player to move, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The throws, any opening bid, or the higher bids and the call."""
    if state["to_move"] == GAME_OVER:
        return []
    if state["to_move"] == CHANCE:
        return list(ROLLS)
    return list(REPLIES[state["bids"][-1]] if state["bids"] else BIDS)


def apply_action(state: State, action: str) -> State:
    """The state after a legal throw, bid or call."""
    if state["to_move"] == CHANCE:
        return _throw(state, ROLLS[action])
    if action == LIAR:
        return _call_liar(state)
    return {**state, "bids": [*state["bids"], action], "to_move": 1 - state["to_move"]}


def get_rewards(state: State) -> list[float]:
    """+1 for the winner and -1 for the loser, and zeros until the call."""
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    """Each player sees their own dice and the bids, and all dice after the call."""
    cups_lifted = state["to_move"] == GAME_OVER
    return [
        {
            "seat": seat,
            "to_move": state["to_move"],
            "dice": list(state["dice"][seat]),
            "shown": list(state["dice"][1 - seat]) if cups_lifted else None,
            "bids": list(state["bids"]),
            "winner": state["winner"],
        }
        for seat in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Each face is equally likely; empty once all dice are thrown."""
    return dict.fromkeys(ROLLS, 1 / len(ROLLS)) if state["to_move"] == CHANCE else {}


# Drawing


def _dice_lines(label: str, faces: list[Any]) -> list[str]:
    """A player's dice as boxes, which are blank until thrown."""
    faces = faces + [" "] * (DICE_EACH - len(faces))
    margin = " " * LABEL_WIDTH
    return [
        margin + " ".join(["┌───┐"] * DICE_EACH),
        label.ljust(LABEL_WIDTH) + " ".join(f"│ {face} │" for face in faces),
        margin + " ".join(["└───┘"] * DICE_EACH),
    ]


def _spoken(bid: str) -> str:
    """A bid with its meaning, such as `2-5 (two fives)`."""
    quantity, face = BIDS[bid]
    face_words = FACE_WORDS if quantity == 1 else FACE_PLURALS
    return f"{bid} ({QUANTITY_WORDS[quantity - 1]} {face_words[face - 1]})"


def _bidding_lines(observation: Observation) -> list[str]:
    """All that has been said, with a column for each player."""
    said = [_spoken(bid) for bid in observation["bids"]]
    if not said:
        return ["No bids yet. A bid is quantity-face: 2-5 is two fives."]
    if observation["to_move"] == GAME_OVER:
        said.append(LIAR)
    names = ["You" if player == observation["seat"] else "Opponent" for player in PLAYERS]
    rows = [names, ["─" * COLUMN_WIDTH] * len(PLAYERS)]
    rows += [said[start:start + len(PLAYERS)] for start in range(0, len(said), len(PLAYERS))]
    return ["".join(cell.ljust(COLUMN_WIDTH) for cell in row).rstrip() for row in rows]


def _status_line(observation: Observation) -> str:
    """What happens next, or how the game ended."""
    to_move, seat, bids = observation["to_move"], observation["seat"], observation["bids"]
    if to_move == CHANCE:
        return "The dice are being thrown."
    if to_move == GAME_OVER:
        count = _matching(observation["dice"] + observation["shown"], BIDS[bids[-1]][1])
        result = "You win (+1)." if observation["winner"] == seat else "You lose (-1)."
        return f"Dice that match the last bid, {_spoken(bids[-1])}: {count}. {result}"
    if to_move != seat:
        return "The opponent is to move."
    return f"Your move: answer {_spoken(bids[-1])}." if bids else "Your move: open with any bid."


def render(observation: Observation) -> str:
    """Both players' dice, the bidding, and the state of play."""
    return "\n".join([
        f"Liar's dice: you are player {observation['seat']}. Sixes are wild; ? is a hidden die.",
        *_dice_lines("Opponent", observation["shown"] or ["?"] * DICE_EACH),
        *_dice_lines("You", observation["dice"]),
        "",
        *_bidding_lines(observation),
        "",
        _status_line(observation),
    ])
