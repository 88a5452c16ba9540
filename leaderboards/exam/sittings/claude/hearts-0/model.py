"""One deal of Hearts for four players.

The keys of a state (cards are sorted by suit and then rank, except within tricks):
    phase      "deal", "pass", "play" or "over"
    to_move    the player to act, CHANCE or GAME_OVER
    direction  the way of passing; None before chance has picked it
    undealt    the cards that have not been dealt yet
    hands      the cards that each player holds
    passed     the cards that each player has picked to pass
    tricks     every trick that has begun, each with its cards in the order played
    leaders    who led each of those tricks
    points     the penalty points in the tricks that each player has taken

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
GAME_OVER = -4
NUM_PLAYERS = 4
PLAYERS = range(NUM_PLAYERS)
NUM_TRICKS = 13
CARDS_TO_PASS = 3

RANKS = "23456789TJQKA"
SUITS = {"c": "Clubs", "d": "Diamonds", "h": "Hearts", "s": "Spades"}
HEARTS = "h"
DECK = [rank + suit for suit in SUITS for rank in RANKS]
ORDER = {card: index for index, card in enumerate(DECK)}
OPENING_LEAD = "2c"
PENALTIES = {**{rank + HEARTS: 1 for rank in RANKS}, "Qs": 13}
ALL_POINTS = sum(PENALTIES.values())

HOLD = "hold"
PASS_OFFSETS = {HOLD: 0, "left": 1, "across": 2, "right": 3}  # from giver to receiver
DEAL_ACTIONS = {card: f"deal {card}" for card in DECK}
PASS_ACTIONS = {card: f"pass {card}" for card in DECK}

TRICKS_SHOWN = 2
LABEL_WIDTH = 12
COLUMN_WIDTH = 10


# Cards


def _sorted(cards: list[str]) -> list[str]:
    """The cards by suit, and within a suit from low to high."""
    return sorted(cards, key=ORDER.__getitem__)


def _without(cards: list[str], card: str) -> list[str]:
    """A copy of a list of cards with one card taken out."""
    rest = cards.copy()
    rest.remove(card)
    return rest


def _replaced(by_player: list[Any], player: int, value: Any) -> list[Any]:
    """A copy of a per-player list with one player's entry replaced."""
    changed = by_player.copy()
    changed[player] = value
    return changed


# Dealing and passing


def _chance_outcomes(state: State) -> list[str]:
    """The ways of passing, and after that the cards that can be dealt; all equally likely."""
    if state["direction"] is None:
        return list(PASS_OFFSETS)
    return [DEAL_ACTIONS[card] for card in state["undealt"]]


def _start_play(state: State) -> State:
    """Give the first lead to the holder of the two of clubs."""
    leader = next(player for player in PLAYERS if OPENING_LEAD in state["hands"][player])
    return {**state, "phase": "play", "to_move": leader}


def _deal(state: State, card: str) -> State:
    """Deal a card to the next player; after the last one, passing or play begins."""
    player = (len(DECK) - len(state["undealt"])) % NUM_PLAYERS
    hands = _replaced(state["hands"], player, _sorted([*state["hands"][player], card]))
    after = {**state, "hands": hands, "undealt": _without(state["undealt"], card)}
    if after["undealt"]:
        return after
    if state["direction"] == HOLD:
        return _start_play(after)
    return {**after, "phase": "pass", "to_move": 0}


def _received(state: State, player: int) -> list[str]:
    """The cards given to a player: none until all twelve are picked."""
    if len(state["passed"][-1]) < CARDS_TO_PASS:
        return []
    return state["passed"][(player - PASS_OFFSETS[state["direction"]]) % NUM_PLAYERS]


def _pick(state: State, card: str) -> State:
    """Pick a card to pass; after the twelfth, the picked cards join their new hands."""
    player = state["to_move"]
    picked = _sorted([*state["passed"][player], card])
    after = {
        **state,
        "hands": _replaced(state["hands"], player, _without(state["hands"][player], card)),
        "passed": _replaced(state["passed"], player, picked),
    }
    if len(picked) < CARDS_TO_PASS:
        return after
    if player + 1 < NUM_PLAYERS:
        return {**after, "to_move": player + 1}
    hands = [_sorted(after["hands"][seat] + _received(after, seat)) for seat in PLAYERS]
    return _start_play({**after, "hands": hands})


# Tricks


def _lead_is_due(tricks: list[list[str]]) -> bool:
    """Whether the next card begins a new trick."""
    return not tricks or len(tricks[-1]) == NUM_PLAYERS


def _legal_leads(state: State, hand: list[str]) -> list[str]:
    """The cards with which a trick may be led."""
    if not state["tricks"]:
        return [OPENING_LEAD]
    # Between tricks, a penalty card has been played exactly when somebody has points.
    if any(state["points"]):
        return list(hand)
    return [card for card in hand if card[1] != HEARTS] or list(hand)


def _legal_follows(tricks: list[list[str]], hand: list[str]) -> list[str]:
    """The cards that may be played to the trick under way."""
    suit_led = tricks[-1][0][1]
    cards = [card for card in hand if card[1] == suit_led]
    if not cards and len(tricks) == 1:
        cards = [card for card in hand if card not in PENALTIES]
    return cards or list(hand)


def _trick_winner(trick: list[str], leader: int) -> int:
    """The player of the highest card of the suit that was led."""
    highest = max((card for card in trick if card[1] == trick[0][1]), key=ORDER.__getitem__)
    return (leader + trick.index(highest)) % NUM_PLAYERS


def _take_trick(state: State) -> State:
    """Give the complete trick's points and the next lead to its winner, or end the game."""
    trick = state["tricks"][-1]
    winner = _trick_winner(trick, state["leaders"][-1])
    penalty = sum(PENALTIES.get(card, 0) for card in trick)
    points = _replaced(state["points"], winner, state["points"][winner] + penalty)
    if len(state["tricks"]) == NUM_TRICKS:
        return {**state, "points": points, "phase": "over", "to_move": GAME_OVER}
    return {**state, "points": points, "to_move": winner}


def _play(state: State, card: str) -> State:
    """Lead a card, or add it to the trick under way."""
    player, tricks, leaders = state["to_move"], state["tricks"], state["leaders"]
    if _lead_is_due(tricks):
        tricks, leaders = [*tricks, [card]], [*leaders, player]
    else:
        tricks = [*tricks[:-1], [*tricks[-1], card]]
    after = {
        **state,
        "to_move": (player + 1) % NUM_PLAYERS,
        "hands": _replaced(state["hands"], player, _without(state["hands"][player], card)),
        "tricks": tricks,
        "leaders": leaders,
    }
    return _take_trick(after) if len(tricks[-1]) == NUM_PLAYERS else after


def _final_scores(points: list[int]) -> list[int]:
    """26 minus each player's points; shooting the moon counts 0, and 26 for the others."""
    if ALL_POINTS in points:
        points = [0 if taken == ALL_POINTS else ALL_POINTS for taken in points]
    return [ALL_POINTS - counted for counted in points]


# The interface


def get_initial_state() -> State:
    """The state before chance picks the way of passing."""
    return {
        "phase": "deal",
        "to_move": CHANCE,
        "direction": None,
        "undealt": list(DECK),
        "hands": [[] for _ in PLAYERS],
        "passed": [[] for _ in PLAYERS],
        "tricks": [],
        "leaders": [],
        "points": [0] * NUM_PLAYERS,
    }


def get_current_player(state: State) -> int:
    """The player to act, CHANCE or GAME_OVER."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """Chance's outcomes, or the cards that the mover may pass or play."""
    phase = state["phase"]
    if phase == "over":
        return []
    if phase == "deal":
        return _chance_outcomes(state)
    hand = state["hands"][state["to_move"]]
    if phase == "pass":
        return [PASS_ACTIONS[card] for card in hand]
    if _lead_is_due(state["tricks"]):
        return _legal_leads(state, hand)
    return _legal_follows(state["tricks"], hand)


def apply_action(state: State, action: str) -> State:
    """The state after a legal action."""
    if state["phase"] == "play":
        return _play(state, action)
    if state["direction"] is None:
        return {**state, "direction": action}
    card = action.split()[1]
    return _deal(state, card) if state["phase"] == "deal" else _pick(state, card)


def get_rewards(state: State) -> list[float]:
    """The final scores after the last trick, and zeros until then."""
    if state["phase"] != "over":
        return [0.0] * NUM_PLAYERS
    return [float(score) for score in _final_scores(state["points"])]


def get_observations(state: State) -> list[Observation]:
    """Each player sees their own cards, and all cards that have been played."""
    return [
        {
            "seat": seat,
            "to_move": state["to_move"],
            "phase": state["phase"],
            "direction": state["direction"],
            "hand": list(state["hands"][seat]),
            "passed": list(state["passed"][seat]),
            "received": list(_received(state, seat)),
            "tricks": [list(trick) for trick in state["tricks"]],
            "leaders": list(state["leaders"]),
            "points": list(state["points"]),
        }
        for seat in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """The probability of each outcome; empty once the deal is complete."""
    if state["phase"] != "deal":
        return {}
    outcomes = _chance_outcomes(state)
    return dict.fromkeys(outcomes, 1 / len(outcomes))


# Drawing


def _line(label: str, text: str) -> str:
    """A labelled line, with a dash if there is nothing to show."""
    return f"{label:<{LABEL_WIDTH}}{text or '-'}".rstrip()


def _columns(cells: list[Any]) -> str:
    """One cell for each player, side by side."""
    return "".join(f"{cell:<{COLUMN_WIDTH}}" for cell in cells)


def _trick_line(number: int, trick: list[str], leader: int) -> str:
    """A trick, with each card in the column of its player."""
    cells = ["·"] * NUM_PLAYERS
    for position, card in enumerate(trick):
        cells[(leader + position) % NUM_PLAYERS] = card if position else f"{card} (led)"
    result = f"taken by P{_trick_winner(trick, leader)}" if len(trick) == NUM_PLAYERS else ""
    return _line(f"Trick {number}", _columns(cells) + result)


def _table_lines(observation: Observation) -> list[str]:
    """The points and the last two tricks, with a column for each player."""
    names = [f"P{p} (you)" if p == observation["seat"] else f"P{p}" for p in PLAYERS]
    rule = "─" * (LABEL_WIDTH + NUM_PLAYERS * COLUMN_WIDTH)
    lines = [_line("", _columns(names)), rule, _line("Points", _columns(observation["points"]))]
    if observation["phase"] == "over":
        lines.append(_line("Reward", _columns(_final_scores(observation["points"]))))
    tricks = list(enumerate(zip(observation["tricks"], observation["leaders"]), start=1))
    for number, (trick, leader) in tricks[-TRICKS_SHOWN:]:
        lines.append(_trick_line(number, trick, leader))
    return [*lines, rule]


def _passing_lines(observation: Observation) -> list[str]:
    """The way of passing, and the cards passed and received."""
    seat, direction = observation["seat"], observation["direction"]
    if direction is None:
        return [_line("Passing", "not picked yet")]
    if direction == HOLD:
        return [_line("Passing", "hold (nobody passes)")]
    offset = PASS_OFFSETS[direction]
    receiver, giver = (seat + offset) % NUM_PLAYERS, (seat - offset) % NUM_PLAYERS
    return [
        _line("Passing", f"{direction} (you give to P{receiver} and get from P{giver})"),
        _line("Passed", " ".join(observation["passed"])),
        _line("Received", " ".join(observation["received"])),
    ]


def _hand_lines(hand: list[str]) -> list[str]:
    """The hand, with one suit on each line."""
    return [
        _line(f"  {name}", " ".join(card for card in hand if card[1] == suit))
        for suit, name in SUITS.items()
    ]


def _status_line(observation: Observation) -> str:
    """Who has to do what, or how the game ended."""
    phase, to_move, points = observation["phase"], observation["to_move"], observation["points"]
    if phase == "deal":
        return "The cards are being dealt."
    if phase == "over":
        moon = f" P{points.index(ALL_POINTS)} shot the moon!" if ALL_POINTS in points else ""
        return f"Game over.{moon}"
    mover = "Your turn" if to_move == observation["seat"] else f"P{to_move}'s turn"
    if phase == "pass":
        return f"{mover} to pick a card to pass ({CARDS_TO_PASS} in all)."
    tricks = observation["tricks"]
    if _lead_is_due(tricks):
        return f"{mover} to lead trick {len(tricks) + 1} of {NUM_TRICKS}."
    return f"{mover} to play. {SUITS[tricks[-1][0][1]]} were led."


def render(observation: Observation) -> str:
    """The passing, the points and latest tricks, the hand, and the state of play."""
    return "\n".join([
        "Hearts: avoid penalty points (each heart is 1, and Qs is 13)",
        "",
        *_passing_lines(observation),
        "",
        *_table_lines(observation),
        "",
        "Your hand",
        *_hand_lines(observation["hand"]),
        "",
        _status_line(observation),
    ])
