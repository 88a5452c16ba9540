"""One hand of gin rummy for two players.

A group of cards is a bit mask, in which bit i stands for the i-th card in card order.

The keys of a state:
    phase     the phase, named as in the rules
    player    whose turn it is; while chance deals, who moves next
    last      the action just made by a player; None at the start and after a deal
    hands     each player's cards (masks)
    shown     the cards of each hand that the other player has seen (masks)
    stock     the cards that chance has not dealt (a mask)
    upcard    the name of the upcard, or None
    pile      the names of the dead cards, oldest first
    taken     the name of the upcard taken in this turn, until the discard; otherwise None
    returned  whether the upcard was taken and discarded again in the previous turn
    takes     how many times `take` has been played in phase `draw`
    melds     the names of the melds laid by each player, in the order laid
    layoffs   the names of the cards laid off, in the order laid
    score     player 0's score, which is 0 until the end; player 1 scores its negative

States share the lists that an action leaves alone, so no list is changed once it is stored.
"""

from functools import lru_cache
from typing import Any, Iterator

State = dict[str, Any]
Observation = dict[str, Any]
Cards = int  # a bit mask

CHANCE = -1
GAME_OVER = -4
PLAYERS = (0, 1)

HAND_SIZE = 10
WALL_SIZE = 2
KNOCK_LIMIT = 10
MAX_TAKES = 50
GIN_BONUS = 25
UNDERCUT_PENALTY = 25

TAKE, DRAW, PASS, KNOCK = "take", "draw", "pass", "knock"
DEAL_PREFIX = "deal "

RANKS = "A23456789TJQK"
SUITS = "scdh"
RANK_VALUES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
CARD_NAMES = [rank + suit for suit in SUITS for rank in RANKS]
BITS = {name: 1 << index for index, name in enumerate(CARD_NAMES)}
NAMES = {card: name for name, card in BITS.items()}
VALUES = {card: RANK_VALUES[RANKS.index(name[0])] for name, card in BITS.items()}
DEALS = [(DEAL_PREFIX + name, card) for name, card in BITS.items()]

DECK = sum(BITS.values())
SUIT_SHIFTS = tuple(range(0, len(CARD_NAMES), len(RANKS)))
SPADES, CLUBS, DIAMONDS, HEARTS = (((1 << len(RANKS)) - 1) << shift for shift in SUIT_SHIFTS)
RANK_CARDS = {rank: sum(BITS[rank + suit] for suit in SUITS) for rank in RANKS}
ACES, KINGS = RANK_CARDS["A"], RANK_CARDS["K"]
RUN_STARTS = DECK & ~(RANK_CARDS["Q"] | KINGS)  # the ace is low only

CACHE_SIZE = 1 << 16
CARDS_PER_LINE = 16
LABEL_WIDTH = 19
PROMPTS = {
    "offer": "take the first upcard or pass",
    "refused": "draw, as both have passed the upcard",
    "draw": "take the upcard or draw from the stock",
    "discard": "discard, or knock if the hand allows it",
    "wall": "pass, or knock with the upcard if the hand allows it",
    "knock": "discard after knocking",
    "spread": "lay melds, then pass",
    "layoff": "lay off cards on the knocker's melds, then pass",
    "defend": "lay melds, then pass to end the hand",
}


# Cards and melds


def _each(cards: Cards) -> Iterator[Cards]:
    """The single cards of a group, in card order."""
    while cards:
        card = cards & -cards
        yield card
        cards ^= card


def _names(cards: Cards) -> list[str]:
    """The names of these cards, in card order."""
    return [NAMES[card] for card in _each(cards)]


def _parse(text: str) -> Cards:
    """The cards whose names are written one after another, as in a meld."""
    return sum(BITS[text[start:start + 2]] for start in range(0, len(text), 2))


@lru_cache(maxsize=CACHE_SIZE)
def _total(cards: Cards) -> int:
    """What these cards count together."""
    return sum(VALUES[card] for card in _each(cards))


def _sets_in(cards: Cards) -> list[Cards]:
    """Every set among these cards, in the tie-breaking order of the knock test."""
    # Each suit is shifted onto the spades, so that a spade stands for its whole rank.
    s, c, d, h = [(cards >> shift) & SPADES for shift in SUIT_SHIFTS]
    fours = s & c & d & h
    three_or_more = (s & c & (d | h)) | (d & h & (s | c))
    sets = []
    for spade in _each(fours):
        held = spade * ACES  # all four cards of that rank
        sets += [held, held & ~DIAMONDS, held & ~CLUBS]
    for spade in _each(three_or_more):
        held = cards & (spade * ACES)
        sets += [held & ~HEARTS, held & ~SPADES] if spade & fours else [held]
    return sets


def _runs_in(cards: Cards) -> list[Cards]:
    """Every run among these cards: of five, then four, then three, each by its lowest card."""
    starts_of_three = cards & (cards >> 1) & (cards >> 2) & RUN_STARTS
    if not starts_of_three:
        return []
    starts_of_four = starts_of_three & (starts_of_three >> 1)
    starts_of_five = starts_of_four & (starts_of_four >> 1)
    return [
        (lowest << length) - lowest  # that many cards from the lowest upwards
        for length, starts in ((5, starts_of_five), (4, starts_of_four), (3, starts_of_three))
        for lowest in _each(starts)
    ]


def _melds_in(cards: Cards) -> list[Cards]:
    """Every meld among these cards, in the tie-breaking order of the knock test."""
    return _sets_in(cards) + _runs_in(cards)


def _arrange(cards: Cards, melds: list[Cards]) -> Cards:
    """The deadwood left by the best choice of these melds; ties go to the earliest melds."""
    best = cards
    for index, meld in enumerate(melds):
        if cards & meld == meld:
            deadwood = _arrange(cards ^ meld, melds[index + 1:])
            if _total(deadwood) < _total(best):
                best = deadwood
    return best


@lru_cache(maxsize=CACHE_SIZE)
def _best_deadwood(cards: Cards) -> Cards:
    """The cards that are left over by the best arrangement."""
    return _arrange(cards, _melds_in(cards))


def _within_limit(cards: Cards) -> bool:
    """Whether these cards can be arranged with deadwood of 10 or less."""
    return _total(_best_deadwood(cards)) <= KNOCK_LIMIT


def _passes_knock_test(cards: Cards) -> bool:
    """Only the best arrangement of all 11 cards is tried, less its highest deadwood card."""
    values = [VALUES[card] for card in _each(_best_deadwood(cards))]
    return sum(values) - max(values, default=0) <= KNOCK_LIMIT


def _neighbours(cards: Cards) -> Cards:
    """The cards that are next in their suit, below or above, to any of these."""
    return ((cards & ~ACES) >> 1) | ((cards & ~KINGS) << 1)


def _layoffs_on(meld_name: str, laid_off: Cards) -> Cards:
    """The cards that may be laid off on one of the knocker's melds."""
    meld = _parse(meld_name)
    same_rank = RANK_CARDS[meld_name[0]]
    if meld & same_rank == meld:  # a set
        return same_rank & ~meld
    # A run grows by at most two cards at each end, the second only after the first.
    next_cards = _neighbours(meld) & ~meld
    return (next_cards | _neighbours(next_cards & laid_off)) & ~meld


# Legal actions


def _knock_option(cards: Cards) -> list[str]:
    """`knock`, if these 11 cards allow it."""
    return [KNOCK] if _passes_knock_test(cards) else []


def _spread_actions(hand: Cards) -> list[str]:
    """The melds that keep the knocker within the limit, and `pass` once the hand is within it."""
    melds = ["".join(_names(meld)) for meld in _melds_in(hand) if _within_limit(hand ^ meld)]
    return [*melds, PASS] if _total(hand) <= KNOCK_LIMIT else melds


def _layoff_actions(state: State) -> list[str]:
    """The cards that the knocker's opponent may lay off, and `pass`."""
    player, laid_off = state["player"], _parse("".join(state["layoffs"]))
    fitting = 0
    for meld_name in state["melds"][1 - player]:
        fitting |= _layoffs_on(meld_name, laid_off)
    return [*_names(state["hands"][player] & fitting), PASS]


def _deal_actions(state: State) -> list[str]:
    """A deal of any card that is still in the stock."""
    stock = state["stock"]
    return [action for action, card in DEALS if stock & card]


# Playing. These functions update the fresh copy of the state that apply_action makes.


def _set_for(state: State, key: str, player: int, value: Any) -> None:
    """Replace one player's entry of a per-player list, leaving the old list unchanged."""
    state[key] = [value, state[key][1]] if player == 0 else [state[key][0], value]


def _add_to_hand(state: State, player: int, card: Cards) -> None:
    """Give a card to a player."""
    _set_for(state, "hands", player, state["hands"][player] | card)


def _remove_from_hand(state: State, cards: Cards) -> None:
    """Take cards out of the mover's hand."""
    player = state["player"]
    for key in ("hands", "shown"):
        _set_for(state, key, player, state[key][player] & ~cards)


def _show_hand(state: State) -> None:
    """Show the mover's whole hand to the opponent."""
    _set_for(state, "shown", state["player"], state["hands"][state["player"]])


def _pick_up_upcard(state: State) -> None:
    """Move the upcard into the mover's hand, in sight of the opponent."""
    player, card = state["player"], BITS[state["upcard"]]
    _add_to_hand(state, player, card)
    _set_for(state, "shown", player, state["shown"][player] | card)
    state["upcard"] = None


def _lay_meld(state: State, meld_name: str) -> None:
    """Lay a meld from the mover's hand on the table."""
    player = state["player"]
    _remove_from_hand(state, _parse(meld_name))
    _set_for(state, "melds", player, [*state["melds"][player], meld_name])


def _stock_size(state: State) -> int:
    """How many cards chance has not dealt."""
    return bin(state["stock"]).count("1")


def _take(state: State) -> None:
    """Take the upcard and go on to discard."""
    state.update(phase="discard", taken=state["upcard"])
    _pick_up_upcard(state)


def _knock(state: State) -> None:
    """Knock, which shows the knocker's hand."""
    _show_hand(state)
    state.update(phase="knock", taken=None, returned=False)


def _knocker_score(knocker_hand: Cards, opposing_hand: Cards) -> int:
    """The knocker's score, from the cards that both players are left holding."""
    difference = _total(opposing_hand) - _total(knocker_hand)
    if not knocker_hand:
        return difference + GIN_BONUS
    return difference if difference >= 0 else difference - UNDERCUT_PENALTY


def _play_deal(state: State, action: str) -> None:
    """Deal a card: ten to each player, then the upcard, and later one for each `draw`."""
    name = action[len(DEAL_PREFIX):]
    dealt = len(CARD_NAMES) - _stock_size(state)
    state.update(stock=state["stock"] ^ BITS[name], last=None)
    if dealt < 2 * HAND_SIZE:
        _add_to_hand(state, dealt // HAND_SIZE, BITS[name])
    elif dealt == 2 * HAND_SIZE:
        state.update(phase="offer", upcard=name)
    else:
        _add_to_hand(state, state["player"], BITS[name])
        state["phase"] = "discard"


def _play_offer(state: State, action: str) -> None:
    """Take or pass the first upcard; this take does not count towards the fifty."""
    if action == TAKE:
        _take(state)
    elif state["player"] == 0:
        state["player"] = 1
    else:
        state.update(phase="refused", player=0)


def _play_draw(state: State, action: str) -> None:
    """Draw from the stock, which kills the upcard, or take the upcard."""
    if action == DRAW:
        pile = [*state["pile"], state["upcard"]]
        state.update(phase="deal", pile=pile, upcard=None, returned=False)
        return
    state["takes"] += 1
    if state["takes"] == MAX_TAKES:
        state["phase"] = "over"  # the card is not picked up
    else:
        _take(state)


def _play_discard(state: State, action: str) -> None:
    """Knock, or discard a new upcard and end the turn."""
    if action == KNOCK:
        _knock(state)
        return
    _remove_from_hand(state, BITS[action])
    returned = action == state["taken"]
    if returned and state["returned"]:
        phase = "over"  # repetition
    else:
        phase = "wall" if _stock_size(state) == WALL_SIZE else "draw"
    opponent = 1 - state["player"]
    state.update(phase=phase, player=opponent, upcard=action, taken=None, returned=returned)


def _play_wall(state: State, action: str) -> None:
    """Knock with the upcard, or end the hand with no score."""
    if action == KNOCK:
        _pick_up_upcard(state)
        _knock(state)
    else:
        state["phase"] = "over"


def _play_knock(state: State, action: str) -> None:
    """The knocker discards onto the pile."""
    _remove_from_hand(state, BITS[action])
    state.update(phase="spread", pile=[*state["pile"], action])


def _play_spread(state: State, action: str) -> None:
    """The knocker lays a meld or passes; nothing may be laid off against gin."""
    if action == PASS:
        knocker = state["player"]
        state.update(phase="layoff" if state["hands"][knocker] else "defend", player=1 - knocker)
    else:
        _lay_meld(state, action)


def _play_layoff(state: State, action: str) -> None:
    """The opponent lays off a card or goes on to defend."""
    if action == PASS:
        state["phase"] = "defend"
    else:
        _remove_from_hand(state, BITS[action])
        state["layoffs"] = [*state["layoffs"], action]


def _play_defend(state: State, action: str) -> None:
    """The opponent lays a meld, or passes to have the hand scored."""
    if action == PASS:
        knocker = 1 - state["player"]
        score = _knocker_score(state["hands"][knocker], state["hands"][1 - knocker])
        _show_hand(state)
        state.update(phase="over", score=score if knocker == 0 else -score)
    else:
        _lay_meld(state, action)


PLAY_BY_PHASE = {
    "deal": _play_deal,
    "offer": _play_offer,
    "refused": _play_draw,
    "draw": _play_draw,
    "discard": _play_discard,
    "wall": _play_wall,
    "knock": _play_knock,
    "spread": _play_spread,
    "layoff": _play_layoff,
    "defend": _play_defend,
}


# The interface


def get_initial_state() -> State:
    """The state before the first card is dealt."""
    return {
        "phase": "deal",
        "player": 0,
        "last": None,
        "hands": [0, 0],
        "shown": [0, 0],
        "stock": DECK,
        "upcard": None,
        "pile": [],
        "taken": None,
        "returned": False,
        "takes": 0,
        "melds": [[], []],
        "layoffs": [],
        "score": 0,
    }


def get_current_player(state: State) -> int:
    """The player to move, CHANCE while a card is due, or GAME_OVER."""
    if state["phase"] == "deal":
        return CHANCE
    return GAME_OVER if state["phase"] == "over" else state["player"]


def get_legal_actions(state: State) -> list[str]:
    """The actions that the current phase allows."""
    phase, hand = state["phase"], state["hands"][state["player"]]
    if phase == "deal":
        return _deal_actions(state)
    if phase == "draw":
        return [TAKE, DRAW]
    if phase == "discard":
        return _names(hand) + _knock_option(hand)
    if phase == "offer":
        return [TAKE, PASS]
    if phase == "refused":
        return [DRAW]
    if phase == "wall":
        return [PASS, *_knock_option(hand | BITS[state["upcard"]])]
    if phase == "knock":
        return [NAMES[card] for card in _each(hand) if _within_limit(hand ^ card)]
    if phase == "spread":
        return _spread_actions(hand)
    if phase == "layoff":
        return _layoff_actions(state)
    if phase == "defend":
        return [*("".join(_names(meld)) for meld in _melds_in(hand)), PASS]
    return []


def apply_action(state: State, action: str) -> State:
    """The state after a legal action."""
    after = {**state, "last": action}
    PLAY_BY_PHASE[state["phase"]](after, action)
    return after


def get_rewards(state: State) -> list[float]:
    """The scores once the hand is over, and zeros until then."""
    return [float(state["score"]), float(-state["score"])]


def get_observations(state: State) -> list[Observation]:
    """Each player sees the table, their own hand and the shown part of the opponent's."""
    return [
        {
            "seat": seat,
            "to_move": get_current_player(state),
            "phase": state["phase"],
            "last": state["last"],
            "hand": _names(state["hands"][seat]),
            "known": _names(state["shown"][1 - seat]),
            "upcard": state["upcard"],
            "pile": list(state["pile"]),
            "stock": _stock_size(state),
            "melds": [list(melds) for melds in state["melds"]],
            "layoffs": list(state["layoffs"]),
        }
        for seat in PLAYERS
    ]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """Every card in the stock is equally likely; empty unless a card is due."""
    if state["phase"] != "deal":
        return {}
    deals = _deal_actions(state)
    return dict.fromkeys(deals, 1 / len(deals))


# Drawing


def _labelled(label: str, items: list[str]) -> list[str]:
    """A list of cards or melds after its label, wrapped onto further lines if it is long."""
    starts = range(0, len(items), CARDS_PER_LINE)
    rows = [" ".join(items[start:start + CARDS_PER_LINE]) for start in starts] or ["-"]
    return [("" if index else label).ljust(LABEL_WIDTH) + row for index, row in enumerate(rows)]


def _table_lines(observation: Observation) -> list[str]:
    """Everything outside the observer's hand."""
    seat, melds, upcard = observation["seat"], observation["melds"], observation["upcard"]
    lines = _labelled("Opponent shows", observation["known"])
    if any(melds):
        lines += _labelled("Opponent's melds", melds[1 - seat])
        lines += _labelled("Your melds", melds[seat])
        lines += _labelled("Laid off", observation["layoffs"])
    lines += _labelled("Pile (dead cards)", observation["pile"])
    lines += _labelled("Stock", [f"{observation['stock']} cards"])
    return lines + _labelled("Upcard", [f"[{upcard}]"] if upcard else [])


def _hand_lines(hand: list[str]) -> list[str]:
    """The hand as a grid of suits and ranks, and the least deadwood that it can have."""
    edge = "─" * (4 * len(RANKS))
    lines = ["Your hand", "    " + "   ".join(RANKS), f"  ┌{edge}┐"]
    for suit in SUITS:
        cells = "".join(f" {rank}{suit} " if rank + suit in hand else " ·  " for rank in RANKS)
        lines.append(f"{suit} │{cells}│")
    deadwood = _best_deadwood(_parse("".join(hand)))
    summary = f"Least deadwood: {_total(deadwood)}"
    if deadwood:
        summary += f" ({' '.join(_names(deadwood))})"
    return [*lines, f"  └{edge}┘", summary]


def _status_line(observation: Observation) -> str:
    """Who has to do what, or how the hand ended."""
    phase = observation["phase"]
    if phase == "deal":
        return "A card is being dealt."
    if phase != "over":
        mover = "Your turn" if observation["to_move"] == observation["seat"] else "Opponent's turn"
        return f"{mover}: {PROMPTS[phase]}."
    if not any(observation["melds"]):  # a knocker always has to lay a meld
        return "The hand is over without a knock: no score."
    own, opposing = (_total(_parse("".join(observation[key]))) for key in ("hand", "known"))
    return f"The hand is over. Deadwood counted: you {own}, the opponent {opposing}."


def render(observation: Observation) -> str:
    """The table, then the observer's hand, then the state of play."""
    return "\n".join([
        f"Gin rummy: you are player {observation['seat']}   "
        f"(knock at {KNOCK_LIMIT} or less, gin +{GIN_BONUS}, undercut -{UNDERCUT_PENALTY})",
        "",
        *_table_lines(observation),
        "",
        *_hand_lines(observation["hand"]),
        "",
        f"Phase: {observation['phase']}   Last move: {observation['last'] or '-'}",
        _status_line(observation),
    ])
