"""Draw Hearts worlds from the exact posterior, given opponents who move uniformly at random.

Before play begins nothing is known about the unseen cards, so they are dealt uniformly.

During play, the hands as they were after passing are drawn first. Once the holder of Qs is
fixed, the likelihood of an opponent's plays is a product with one factor per suit, which depends
only on how many cards of that suit the opponent has. So every way to split a suit's hidden cards
among the opponents gets a weight, and convolving the suits gives the exact odds of the splits
that fill all three hands. Within a suit the hidden cards are then dealt uniformly. Passes are
uniform, so an unseen pass is any three of the cards with which its receiver began to play.

A split is three card counts, one per opponent, packed into an integer so that splits can be added.
"""

import random
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from math import factorial
from typing import Iterable, NamedTuple, Optional, Sequence

from model import (
    DEAL_ACTIONS,
    DECK,
    HEARTS,
    NUM_PLAYERS,
    NUM_TRICKS,
    OPENING_LEAD,
    PASS_ACTIONS,
    PASS_OFFSETS,
    PASS_SIZE,
    PENALTIES,
    PLAYERS,
    SUIT_NAMES,
    Observation,
    State,
    received_cards,
    sort_cards,
)

View = list[tuple[Observation, Optional[str]]]
Piles = list[list[str]]  # one list of cards per player
Splits = dict[int, float]  # the weight of each possible split

QUEEN = "Qs"
HAND_SIZE = NUM_TRICKS
SPLIT_BASE = 64  # above any sum of counts, so adding splits never carries
STATES_BEFORE_CARDS = 2  # the initial state, and the one after the direction is picked


class Seen(NamedTuple):
    """The hashable part of an observation that says where cards can be during play."""

    seat: int
    receiver: int
    to_move: int
    hand: tuple[str, ...]
    passed: tuple[str, ...]
    tricks: tuple[tuple[str, ...], ...]
    leaders: tuple[int, ...]


class Play(NamedTuple):
    """One played card, and the situation in which it was chosen."""

    card: str
    trick: int  # counted from 0
    led: Optional[str]  # the suit to follow, or None for a lead
    broken: bool


class Layout(NamedTuple):
    """The odds of the splits for one placement of Qs."""

    known: Piles  # the cards that each player is known to have had after passing
    room: int  # the split that all hidden cards must add up to
    suits: list[Splits]  # clubs, diamonds, hearts and spades


class Analysis(NamedTuple):
    """Everything needed to draw hands for one observation."""

    opponents: list[int]
    played: frozenset[str]
    hidden: list[list[str]]  # per suit, the cards without a known holder, Qs excluded
    options: list[tuple[Layout, int]]  # a layout, and the split of clubs and diamonds together
    cumulative: list[float]  # the running total of the options' weights


# ---------------------------------------------------------------- What has been seen


def plays_by_player(tricks: Sequence[Sequence[str]], leaders: Sequence[int]) -> list[list[Play]]:
    """Each player's plays, in order."""
    plays: list[list[Play]] = [[] for _ in PLAYERS]
    broken = False
    for number, (trick, leader) in enumerate(zip(tricks, leaders)):
        for position, card in enumerate(trick):
            led = trick[0][1] if position else None
            plays[(leader + position) % NUM_PLAYERS].append(Play(card, number, led, broken))
            broken = broken or card in PENALTIES
    return plays


def summarize(observation: Observation) -> Seen:
    """The key under which an observation's analysis is kept."""
    seat = observation["seat"]
    return Seen(
        seat=seat,
        receiver=(seat + PASS_OFFSETS[observation["direction"]]) % NUM_PLAYERS,
        to_move=observation["to_move"],
        hand=tuple(observation["hand"]),
        passed=tuple(observation["passed"]),
        tricks=tuple(map(tuple, observation["tricks"])),
        leaders=tuple(observation["leaders"]),
    )


def known_cards(seen: Seen, plays: list[list[Play]]) -> Piles:
    """The cards that each player certainly had after passing."""
    known = [[play.card for play in own] for own in plays]
    known[seen.seat] += seen.hand
    known[seen.receiver] += [card for card in seen.passed if card not in known[seen.receiver]]
    if not seen.tricks and OPENING_LEAD not in known[seen.to_move]:
        known[seen.to_move].append(OPENING_LEAD)
    return known


def queen_placements(known: Piles) -> list[Piles]:
    """The known cards, extended by each possible holder of Qs."""
    if any(QUEEN in cards for cards in known):
        return [known]
    return [
        [known[p] + [QUEEN] if p == holder else known[p] for p in PLAYERS]
        for holder in PLAYERS
        if len(known[holder]) < HAND_SIZE
    ]


# ---------------------------------------------------------------- Odds


def play_odds(play: Play, suit: str, count: int, had_queen: bool) -> float:
    """One suit's factor in the likelihood of a play, made with `count` cards of that suit.

    Factors that are the same in every world, such as a free choice from the hand, are left out.
    """
    if play.led == suit:
        return 1 / count if play.card[1] == suit else float(count == 0)
    if suit != HEARTS:
        return 1.0
    non_hearts = HAND_SIZE - play.trick - count
    if play.led is None:
        if play.trick == 0 or play.broken:
            return 1.0
        return float(non_hearts == 0) if play.card[1] == HEARTS else 1 / non_hearts
    if play.trick == 0 and play.card[1] != play.led:
        safe = non_hearts - had_queen
        return float(safe == 0) if play.card in PENALTIES else 1 / safe
    return 1.0


def count_weights(suit: str, size: int, known: list[str], plays: list[Play]) -> dict[int, float]:
    """The weight of an opponent holding each possible number of a suit's `size` hidden cards."""
    most = min(size, HAND_SIZE - len(known))
    # The factorial is this opponent's share of the multinomial coefficient.
    weights = [1 / factorial(count) for count in range(most + 1)]
    held = sum(card[1] == suit for card in known)
    had_queen = QUEEN in known
    for play in plays:
        for count in range(most + 1):
            weights[count] *= play_odds(play, suit, held + count, had_queen)
        held -= play.card[1] == suit
    return {count: weight for count, weight in enumerate(weights) if weight > 0}


def pack(counts: Iterable[int]) -> int:
    """The split with these counts, the first opponent's in the lowest digit."""
    return sum(count * SPLIT_BASE**place for place, count in enumerate(counts))


def suit_splits(size: int, weights: list[dict[int, float]]) -> Splits:
    """The ways to split `size` cards, given each opponent's weights for the counts."""
    first, second, third = weights
    return {
        pack((a, b, size - a - b)): first[a] * second[b] * third[size - a - b]
        for a in first
        for b in second
        if size - a - b in third
    }


def convolve(first: Splits, second: Splits) -> Splits:
    """The weights of the splits of two suits taken together."""
    totals: Splits = defaultdict(float)
    for split, weight in first.items():
        for other, other_weight in second.items():
            totals[split + other] += weight * other_weight
    return dict(totals)


def build_layout(
    known: Piles, hidden: list[list[str]], plays: list[list[Play]], opponents: list[int]
) -> Layout:
    """Weigh the splits of every suit for one placement of Qs."""
    suits = []
    for suit, cards in zip(SUIT_NAMES, hidden):
        weights = [count_weights(suit, len(cards), known[p], plays[p]) for p in opponents]
        suits.append(suit_splits(len(cards), weights))
    return Layout(known, pack(HAND_SIZE - len(known[p]) for p in opponents), suits)


def minor_splits(layout: Layout) -> Splits:
    """The splits of clubs and diamonds together, weighted by all ways to fill the hands."""
    clubs, diamonds, hearts, spades = layout.suits
    majors = convolve(hearts, spades)
    return {
        split: weight * majors[layout.room - split]
        for split, weight in convolve(clubs, diamonds).items()
        if layout.room - split in majors
    }


@lru_cache(maxsize=1)
def analyse(seen: Seen) -> Analysis:
    """Work out the posterior for an observation made during or after play."""
    opponents = [p for p in PLAYERS if p != seen.seat]
    plays = plays_by_player(seen.tricks, seen.leaders)
    known = known_cards(seen, plays)
    placed = {QUEEN}.union(*known)
    hidden = [[c for c in DECK if c[1] == suit and c not in placed] for suit in SUIT_NAMES]
    options, weights = [], []
    for placement in queen_placements(known):
        layout = build_layout(placement, hidden, plays, opponents)
        for split, weight in minor_splits(layout).items():
            options.append((layout, split))
            weights.append(weight)
    played = frozenset(card for trick in seen.tricks for card in trick)
    return Analysis(opponents, played, hidden, options, list(accumulate(weights)))


# ---------------------------------------------------------------- Drawing worlds


def draw_pair(first: Splits, second: Splits, total: int, rng: random.Random) -> list[int]:
    """Draw the splits of two suits, given their sum."""
    splits = [split for split in first if total - split in second]
    weights = [first[split] * second[total - split] for split in splits]
    chosen = rng.choices(splits, weights)[0]
    return [chosen, total - chosen]


def draw_full_hands(analysis: Analysis, rng: random.Random) -> Piles:
    """Draw the thirteen cards with which each player began to play."""
    layout, minors = rng.choices(analysis.options, cum_weights=analysis.cumulative)[0]
    clubs, diamonds, hearts, spades = layout.suits
    splits = draw_pair(clubs, diamonds, minors, rng)
    splits += draw_pair(hearts, spades, layout.room - minors, rng)
    hands = [cards[:] for cards in layout.known]
    for cards, split in zip(analysis.hidden, splits):
        pool = rng.sample(cards, len(cards))
        for opponent in analysis.opponents:
            split, count = divmod(split, SPLIT_BASE)
            hands[opponent] += pool[:count]
            del pool[:count]
    return hands


def draw_pass(observation: Observation, giver: int, full: Piles, rng: random.Random) -> list[str]:
    """Draw the cards that a player passed, given the hands after passing."""
    receiver = (giver + PASS_OFFSETS[observation["direction"]]) % NUM_PLAYERS
    if receiver == giver:
        return []
    if giver == observation["seat"]:
        return observation["passed"]
    if receiver == observation["seat"]:
        return observation["received"]
    return rng.sample(full[receiver], PASS_SIZE)


def draw_during_play(observation: Observation, rng: random.Random) -> tuple[Piles, Piles]:
    """Draw the present hands and the passes, once play has begun."""
    analysis = analyse(summarize(observation))
    full = draw_full_hands(analysis, rng)
    hands = [[card for card in cards if card not in analysis.played] for cards in full]
    return hands, [draw_pass(observation, giver, full, rng) for giver in PLAYERS]


def draw_before_play(view: View, player: int, rng: random.Random) -> tuple[Piles, Piles]:
    """Draw the present hands and the picked cards, during the deal or the passing."""
    observation = view[-1][0]
    steps = max(len(view) - STATES_BEFORE_CARDS, 0)
    dealt = min(steps, len(DECK))
    own = set(observation["hand"] + observation["passed"])
    pool = [card for card in DECK if card not in own]
    rng.shuffle(pool)
    hands, passed = [], []
    for seat in PLAYERS:
        if seat == player:
            hands.append(observation["hand"])
            passed.append(observation["passed"])
            continue
        size = len(range(seat, dealt, NUM_PLAYERS))
        picked = min(max(steps - dealt - PASS_SIZE * seat, 0), PASS_SIZE)
        passed.append(pool[:picked])
        hands.append(pool[picked:size])
        del pool[:size]
    return hands, passed


def resample_state(view: View, player: int, rng: random.Random) -> State:
    """Draw a present state that fits the view."""
    observation = view[-1][0]
    if observation["phase"] in ("deal", "pass"):
        hands, passed = draw_before_play(view, player, rng)
    else:
        hands, passed = draw_during_play(observation, rng)
    tricks = [trick[:] for trick in observation["tricks"]]
    return {
        "phase": observation["phase"],
        "to_move": observation["to_move"],
        "direction": observation["direction"],
        "hands": [sort_cards(cards) for cards in hands],
        "passed": [sort_cards(cards) for cards in passed],
        "tricks": tricks,
        "leaders": observation["leaders"][:],
        "points": observation["points"][:],
        "broken": any(card in PENALTIES for trick in tricks for card in trick),
    }


# ---------------------------------------------------------------- Histories


def own_deal(view: View, player: int) -> list[str]:
    """The cards dealt to the player, in the order in which they came."""
    cards: list[str] = []
    deal = view[STATES_BEFORE_CARDS : STATES_BEFORE_CARDS + len(DECK)]
    for observation, _ in deal[player::NUM_PLAYERS]:
        cards.append(next(card for card in observation["hand"] if card not in cards))
    return cards


def deal_actions(view: View, player: int, state: State, rng: random.Random) -> list[str]:
    """A deal that leads to the state, with the opponents' cards in random order."""
    plays = plays_by_player(state["tricks"], state["leaders"])
    piles = []
    for seat in PLAYERS:
        if seat == player:
            piles.append(own_deal(view, player))
            continue
        received = received_cards(state, seat)
        held = state["hands"][seat] + [play.card for play in plays[seat]]
        cards = [card for card in held if card not in received] + state["passed"][seat]
        rng.shuffle(cards)
        piles.append(cards)
    return [
        DEAL_ACTIONS[piles[step % NUM_PLAYERS][step // NUM_PLAYERS]]
        for step in range(sum(map(len, piles)))
    ]


def pass_actions(view: View, player: int, state: State, rng: random.Random) -> list[str]:
    """The picks that lead to the state, with the opponents' in random order."""
    actions: list[str] = []
    for seat, cards in enumerate(state["passed"]):
        if seat == player:
            actions += [action for seen, action in view if action and seen["phase"] == "pass"]
        else:
            actions += [PASS_ACTIONS[card] for card in rng.sample(cards, len(cards))]
    return actions


def resample_history(view: View, player: int, rng: random.Random) -> list[str]:
    """Draw a present state, and then the actions that led to it."""
    state = resample_state(view, player, rng)
    if state["direction"] is None:
        return []
    return [
        state["direction"],
        *deal_actions(view, player, state, rng),
        *pass_actions(view, player, state, rng),
        *(card for trick in state["tricks"] for card in trick),
    ]
