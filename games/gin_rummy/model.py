"""One hand of gin rummy for two players.

A group of cards is a bit mask: bit 13 * suit + rank, so that bit order is card order.

State keys:
    phase     the phase, named as in the observation
    turn      the player who acts, or who acts next once chance has dealt
    last      the action just made by a player, or None
    hands     each player's cards (masks)
    shown     the cards in either hand that the other player has seen (mask)
    stock     the cards that chance has not dealt (mask)
    upcard    the upcard's name, or None
    pile      the names of the dead cards, oldest first
    melds     the names of each player's melds, in the order laid
    layoffs   the names of the cards laid off, in the order laid
    taken     the upcard picked up in this turn, or None
    returned  whether the previous turn took the upcard and discarded that same card
    takes     how many times `take` was chosen in phase `draw`
    score     player 0's score; 0 until the hand is over
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Dict, Iterator

State = Dict[str, Any]
Observation = Dict[str, Any]

CHANCE = -1
TERMINAL = -4

HAND_SIZE = 10
KNOCK_LIMIT = 10
WALL_STOCK = 2
MAX_TAKES = 50
GIN_BONUS = 25
UNDERCUT_PENALTY = 25
RUN_LENGTHS = (5, 4, 3)  # in the knock test's order

RANKS = "A23456789TJQK"
SUITS = "scdh"
SUIT_LABELS = ("♠ s", "♣ c", "♦ d", "♥ h")
RANK_VALUES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
CARDS = [rank + suit for suit in SUITS for rank in RANKS]
BIT = {card: 1 << index for index, card in enumerate(CARDS)}
DEALS = [("deal " + card, bit) for card, bit in BIT.items()]

DECK = (1 << len(CARDS)) - 1
ONE_SUIT = (1 << len(RANKS)) - 1
ACE_S, ACE_C, ACE_D, ACE_H = (BIT["A" + suit] for suit in SUITS)
ACES = ACE_S | ACE_C | ACE_D | ACE_H
KINGS = ACES << (len(RANKS) - 1)

# The total value of every possible holding within one suit.
SUIT_POINTS = [0]
for _value in RANK_VALUES:
    SUIT_POINTS += [total + _value for total in SUIT_POINTS]


# ---------------------------------------------------------------- Cards and melds


def indices(cards: int) -> Iterator[int]:
    """The positions of the bits in a mask, lowest first."""
    while cards:
        lowest = cards & -cards
        yield lowest.bit_length() - 1
        cards ^= lowest


def names(cards: int) -> list[str]:
    """The names of the cards, in card order."""
    return [CARDS[index] for index in indices(cards)]


def count(cards: int) -> int:
    """How many cards there are."""
    return bin(cards).count("1")


def points(cards: int) -> int:
    """The total value of the cards."""
    return (
        SUIT_POINTS[cards & ONE_SUIT]
        + SUIT_POINTS[cards >> 13 & ONE_SUIT]
        + SUIT_POINTS[cards >> 26 & ONE_SUIT]
        + SUIT_POINTS[cards >> 39]
    )


def meld_name(meld: int) -> str:
    """A meld in the notation of moves."""
    return "".join(names(meld))


@lru_cache(maxsize=512)
def parse_cards(text: str) -> int:
    """The mask of cards that are written with nothing between them."""
    return sum(BIT[text[start:start + 2]] for start in range(0, len(text), 2))


def one_below(cards: int) -> int:
    """The next lower card of the same suit, for each card that has one."""
    return (cards & ~ACES) >> 1


def one_above(cards: int) -> int:
    """The next higher card of the same suit, for each card that has one."""
    return (cards & ~KINGS) << 1


def sets_in(hand: int) -> list[int]:
    """Every set in the hand, in the knock test's order."""
    s, c, d, h = hand & ONE_SUIT, hand >> 13 & ONE_SUIT, hand >> 26 & ONE_SUIT, hand >> 39
    ranks_held_thrice = (s & c & (d | h)) | (d & h & (s | c))
    first: list[int] = []
    others: list[int] = []
    for rank in indices(ranks_held_thrice):
        four = ACES << rank
        if hand & four == four:
            first += [four, four ^ (ACE_D << rank), four ^ (ACE_C << rank)]  # scdh, sch, sdh
            others += [four ^ (ACE_H << rank), four ^ (ACE_S << rank)]  # scd, cdh
        else:
            others.append(hand & four)
    return first + others


def runs_in(hand: int) -> list[int]:
    """Every run in the hand, in the knock test's order."""
    runs: list[int] = []
    for length in RUN_LENGTHS:
        lowest_cards = hand
        for _ in range(length - 1):
            lowest_cards = hand & one_below(lowest_cards)
        if lowest_cards:
            runs += [((1 << length) - 1) << index for index in indices(lowest_cards)]
    return runs


def melds_in(hand: int) -> list[int]:
    """Every meld in the hand, in the knock test's order."""
    return sets_in(hand) + runs_in(hand)


def arrange(hand: int, melds: list[int]) -> int:
    """The deadwood cards left by the best choice among the given melds."""
    best, best_points = hand, points(hand)
    for position, meld in enumerate(melds):
        later = [other for other in melds[position + 1:] if not other & meld]
        deadwood = arrange(hand ^ meld, later)
        total = points(deadwood)
        if total < best_points:  # strictly lower, so that ties go to the earliest melds
            best, best_points = deadwood, total
    return best


@lru_cache(maxsize=1 << 16)
def best_deadwood(hand: int) -> int:
    """The deadwood cards of the hand's best arrangement."""
    return arrange(hand, melds_in(hand))


def within_limit(hand: int) -> bool:
    """Whether the cards can be arranged with deadwood of 10 or less."""
    return points(best_deadwood(hand)) <= KNOCK_LIMIT


@lru_cache(maxsize=1 << 16)
def passes_knock_test(hand: int) -> bool:
    """Only the best arrangement of all 11 cards is tried, less its highest deadwood card."""
    values = [RANK_VALUES[index % len(RANKS)] for index in indices(best_deadwood(hand))]
    return sum(values) - max(values, default=0) <= KNOCK_LIMIT


def layoff_cards(melds: list[str], layoffs: list[str]) -> int:
    """The cards that fit the knocker's melds, for an opponent who still holds them."""
    laid_off = sum(BIT[card] for card in layoffs)
    cards = 0
    for name in melds:
        meld = parse_cards(name)
        if name[0] == name[2]:  # the first two ranks agree: a set
            cards |= (ACES << RANKS.index(name[0])) & ~meld
        else:
            below, above = one_below(meld) & ~meld, one_above(meld) & ~meld
            # A second step needs the card between, even if that was laid off on another meld.
            cards |= below | above | one_below(below & laid_off) | one_above(above & laid_off)
    return cards


def knocker_score(knocker_hand: int, opponent_hand: int) -> int:
    """The knocker's score, given the cards left in the two hands."""
    difference = points(opponent_hand) - points(knocker_hand)
    if not knocker_hand:
        return difference + GIN_BONUS
    return difference if difference >= 0 else difference - UNDERCUT_PENALTY


# ---------------------------------------------------------------- Moves
# These change a shallow copy of the state, so they replace lists and never edit them.


def add_to_hand(state: State, player: int, cards: int) -> None:
    hands = state["hands"][:]
    hands[player] |= cards
    state["hands"] = hands


def remove_from_hand(state: State, cards: int) -> None:
    hands = state["hands"][:]
    hands[state["turn"]] &= ~cards
    state["hands"] = hands
    state["shown"] &= ~cards


def hand_over_turn(state: State, phase: str) -> None:
    state["turn"] = 1 - state["turn"]
    state["phase"] = phase


def pick_up_upcard(state: State) -> None:
    card = BIT[state["upcard"]]
    add_to_hand(state, state["turn"], card)
    state["shown"] |= card
    state["upcard"] = None


def take(state: State) -> None:
    state["taken"] = state["upcard"]
    pick_up_upcard(state)
    state["phase"] = "discard"


def knock(state: State) -> None:
    state["shown"] |= state["hands"][state["turn"]]
    state.update(phase="knock", taken=None, returned=False)


def lay_meld(state: State, name: str) -> None:
    remove_from_hand(state, parse_cards(name))
    melds = [laid[:] for laid in state["melds"]]
    melds[state["turn"]].append(name)
    state["melds"] = melds


def play_deal(state: State, action: str) -> None:
    card = action[-2:]
    dealt = len(CARDS) - count(state["stock"])
    state["stock"] ^= BIT[card]
    if dealt < 2 * HAND_SIZE:
        add_to_hand(state, dealt // HAND_SIZE, BIT[card])
    elif dealt == 2 * HAND_SIZE:
        state.update(phase="offer", upcard=card)
    else:
        add_to_hand(state, state["turn"], BIT[card])
        state["phase"] = "discard"


def play_offer(state: State, action: str) -> None:
    if action == "take":
        take(state)
    else:
        hand_over_turn(state, "offer" if state["turn"] == 0 else "refused")


def play_draw(state: State, action: str) -> None:
    if action == "draw":
        state["pile"] = state["pile"] + [state["upcard"]]
        state.update(phase="deal", upcard=None, returned=False)
        return
    state["takes"] += 1
    if state["takes"] == MAX_TAKES:
        state["phase"] = "over"  # the card stays the upcard
    else:
        take(state)


def play_discard(state: State, action: str) -> None:
    if action == "knock":
        knock(state)
        return
    remove_from_hand(state, BIT[action])
    returned = action == state["taken"]
    if returned and state["returned"]:
        state["phase"] = "over"  # repetition
    else:
        hand_over_turn(state, "wall" if count(state["stock"]) == WALL_STOCK else "draw")
    state.update(upcard=action, taken=None, returned=returned)


def play_wall(state: State, action: str) -> None:
    if action == "knock":
        pick_up_upcard(state)
        knock(state)
    else:
        state["phase"] = "over"


def play_knock(state: State, action: str) -> None:
    remove_from_hand(state, BIT[action])
    state["pile"] = state["pile"] + [action]
    state["phase"] = "spread"


def play_spread(state: State, action: str) -> None:
    if action == "pass":
        gin = not state["hands"][state["turn"]]
        hand_over_turn(state, "defend" if gin else "layoff")
    else:
        lay_meld(state, action)


def play_layoff(state: State, action: str) -> None:
    if action == "pass":
        state["phase"] = "defend"
    else:
        remove_from_hand(state, BIT[action])
        state["layoffs"] = state["layoffs"] + [action]


def play_defend(state: State, action: str) -> None:
    if action != "pass":
        lay_meld(state, action)
        return
    hands, knocker = state["hands"], 1 - state["turn"]
    score = knocker_score(hands[knocker], hands[1 - knocker])
    state.update(phase="over", shown=hands[0] | hands[1], score=score if knocker == 0 else -score)


PLAY = {
    "deal": play_deal,
    "offer": play_offer,
    "refused": play_draw,
    "draw": play_draw,
    "discard": play_discard,
    "wall": play_wall,
    "knock": play_knock,
    "spread": play_spread,
    "layoff": play_layoff,
    "defend": play_defend,
}


# ---------------------------------------------------------------- The interface


def get_initial_state() -> State:
    return {
        "phase": "deal",
        "turn": 0,
        "last": None,
        "hands": [0, 0],
        "shown": 0,
        "stock": DECK,
        "upcard": None,
        "pile": [],
        "melds": [[], []],
        "layoffs": [],
        "taken": None,
        "returned": False,
        "takes": 0,
        "score": 0,
    }


def get_current_player(state: State) -> int:
    if state["phase"] == "deal":
        return CHANCE
    return TERMINAL if state["phase"] == "over" else state["turn"]


def get_legal_actions(state: State) -> list[str]:
    phase, hand = state["phase"], state["hands"][state["turn"]]
    if phase == "deal":
        stock = state["stock"]
        return [action for action, card in DEALS if stock & card]
    if phase == "draw":
        return ["take", "draw"]
    if phase == "discard":
        return names(hand) + (["knock"] if passes_knock_test(hand) else [])
    if phase == "offer":
        return ["take", "pass"]
    if phase == "refused":
        return ["draw"]
    if phase == "wall":
        return ["knock", "pass"] if passes_knock_test(hand | BIT[state["upcard"]]) else ["pass"]
    if phase == "knock":
        return [card for card in names(hand) if within_limit(hand ^ BIT[card])]
    if phase == "spread":
        melds = [meld_name(meld) for meld in melds_in(hand) if within_limit(hand ^ meld)]
        return melds + (["pass"] if points(hand) <= KNOCK_LIMIT else [])
    if phase == "layoff":
        knocker_melds = state["melds"][1 - state["turn"]]
        return names(hand & layoff_cards(knocker_melds, state["layoffs"])) + ["pass"]
    if phase == "defend":
        return [meld_name(meld) for meld in melds_in(hand)] + ["pass"]
    return []


def apply_action(state: State, action: str) -> State:
    successor = dict(state)
    successor["last"] = None if state["phase"] == "deal" else action
    PLAY[state["phase"]](successor, action)
    return successor


def get_rewards(state: State) -> list[float]:
    return [float(state["score"]), float(-state["score"])]


def get_chance_probabilities(state: State) -> dict[str, float]:
    if state["phase"] != "deal":
        return {}
    outcomes = get_legal_actions(state)
    return dict.fromkeys(outcomes, 1 / len(outcomes))


def get_observations(state: State) -> list[Observation]:
    return [
        {
            "seat": seat,
            "to_move": get_current_player(state),
            "phase": state["phase"],
            "last": state["last"],
            "hand": names(state["hands"][seat]),
            "known": names(state["hands"][1 - seat] & state["shown"]),
            "upcard": state["upcard"],
            "pile": state["pile"][:],
            "stock": count(state["stock"]),
            "melds": [laid[:] for laid in state["melds"]],
            "layoffs": state["layoffs"][:],
        }
        for seat in (0, 1)
    ]


# ---------------------------------------------------------------- Drawing

WIDTH = 64
LABEL_WIDTH = 18
ITEMS_PER_ROW = 15
PHASE_HINTS = {
    "offer": "take the first upcard, or pass",
    "refused": "both passed, so draw from the stock",
    "draw": "take the upcard, or draw from the stock",
    "discard": "discard a card, or knock if allowed",
    "wall": "no more draws; pass, or knock if allowed",
    "knock": "discard a card to complete the knock",
    "spread": "lay melds, then pass",
    "layoff": "lay off on the knocker's melds, then pass",
    "defend": "lay melds, then pass to end the hand",
}


def outcome_line(observation: Observation) -> str:
    """How a finished hand ended."""
    if not any(observation["melds"]):  # a knocker always has to lay a meld
        if observation["last"] == "pass":
            return "Hand over with no score: the stock ran down to the wall."
        if observation["last"] == "take":
            return "Hand over with no score: fifty takes."
        return "Hand over with no score: repetition."
    mine = points(parse_cards("".join(observation["hand"])))
    theirs = points(parse_cards("".join(observation["known"])))
    return f"Hand over. Deadwood: yours {mine}, your opponent's {theirs}."


def status_line(observation: Observation) -> str:
    """Who is to do what."""
    phase = observation["phase"]
    if phase == "over":
        return outcome_line(observation)
    if phase == "deal":
        return "A card is being dealt."
    mover = "Your" if observation["to_move"] == observation["seat"] else "Opponent's"
    return f"{mover} move ({phase}): {PHASE_HINTS[phase]}."


def labelled(label: str, items: list[str]) -> list[str]:
    """A label and its cards or melds, wrapped over as many lines as they need."""
    rows = [" ".join(items[i:i + ITEMS_PER_ROW]) for i in range(0, len(items), ITEMS_PER_ROW)]
    return [
        (label if number == 0 else "").ljust(LABEL_WIDTH) + row
        for number, row in enumerate(rows or ["-"])
    ]


def table_lines(observation: Observation) -> list[str]:
    """The opponent's known cards and everything on the table."""
    seat, melds = observation["seat"], observation["melds"]
    lines = labelled("Opponent's known", observation["known"])
    for label, items in (
        ("Opponent's melds", melds[1 - seat]),
        ("Your melds", melds[seat]),
        ("Laid off", observation["layoffs"]),
    ):
        if items:
            lines += labelled(label, items)
    lines += labelled("Pile (dead)", observation["pile"])
    indent = " " * LABEL_WIDTH
    return lines + [
        indent + "┌────┐          ┌────┐",
        "Stock".ljust(LABEL_WIDTH)
        + f"│ {observation['stock']:>2} │   Upcard │ {observation['upcard'] or '--'} │",
        indent + "└────┘          └────┘",
    ]


def hand_lines(cards: list[str]) -> list[str]:
    """The hand as a grid of suits and ranks, with its least deadwood."""
    border = "─" * (4 * len(RANKS))
    lines = ["Your hand", "      " + "   ".join(RANKS), f"    ┌{border}┐"]
    for suit, label in zip(SUITS, SUIT_LABELS):
        cells = [rank + suit if rank + suit in cards else "· " for rank in RANKS]
        lines.append(f"{label} │ {'  '.join(cells)} │")
    lines.append(f"    └{border}┘")
    deadwood = best_deadwood(sum(BIT[card] for card in cards))
    unmelded = f" ({' '.join(names(deadwood))})" if deadwood else ""
    return lines + [f"Least deadwood: {points(deadwood)}{unmelded}"]


def render(observation: Observation) -> str:
    rule = "─" * WIDTH
    return "\n".join([
        f" Gin rummy: you are player {observation['seat']} ".center(WIDTH, "═"),
        *table_lines(observation),
        rule,
        *hand_lines(observation["hand"]),
        f"A = 1, T J Q K = 10. Knock with {KNOCK_LIMIT} or less. "
        f"Gin +{GIN_BONUS}, undercut -{UNDERCUT_PENALTY}.",
        rule,
        f"Last move: {observation['last'] or '-'}",
        status_line(observation),
    ])
