"""Sample gin rummy worlds that fit one player's view.

Every player's move is public (the observation's `last`), so only the deals to the opponent are
hidden. A card that later came out of the opponent's hand must fill one of the hidden deals made
before it was revealed. The other hidden deals are cards never seen, which are still in that hand.
Any such assignment is legal, because a knock reveals the whole hand that allowed it.

Revealed cards are placed in order of time, each uniformly on a free earlier deal. The number of
choices never depends on the earlier ones, so all assignments are equally likely. The cards still
hidden are drawn uniformly, then weighted by rejection for the opponent's choices in `layoff` and
`defend`. The slight evidence of a knock that the opponent may have declined is ignored.
"""

from __future__ import annotations

import random
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

from model import (
    BIT,
    CARDS,
    CHANCE,
    DECK,
    HAND_SIZE,
    apply_action,
    get_initial_state,
    get_legal_actions,
    names,
    parse_cards,
)

State = Dict[str, Any]
Observation = Dict[str, Any]
View = List[Tuple[Observation, Optional[str]]]

CARDLESS_MOVES = ("take", "draw", "pass", "knock")
WEIGHTED_PHASES = ("layoff", "defend")
MAX_TRIES = 100


class Record(NamedTuple):
    """What the view shows of the history."""

    actions: List[str]  # with "" for each hidden deal
    hidden_steps: List[int]  # where the hidden deals are in `actions`
    reveals: List[Tuple[str, int]]  # a card, and how many hidden deals came before it was seen
    unseen: int  # the mask of cards never seen


class Analysis(NamedTuple):
    """All that is common to the worlds of one view."""

    record: Record
    opponent: int
    pool: List[str]  # the cards never seen
    hidden_count: int  # how many of those the opponent holds
    final: State  # the last state of one possible history
    decisions: List[Tuple[State, int]]  # weighted states, with their fewest possible moves


_cache: Dict[str, Any] = {}


def mask_of(cards: list[str]) -> int:
    return sum(BIT[card] for card in cards)


def visible_deal(before: Observation, after: Observation) -> str | None:
    """The card that chance dealt between two observations, unless the opponent got it."""
    if len(CARDS) - before["stock"] == 2 * HAND_SIZE:
        return after["upcard"]
    return next((card for card in after["hand"] if card not in before["hand"]), None)


def read_view(view: View) -> Record:
    """Collect the public actions, the hidden deals and the cards revealed from them."""
    actions: list[str] = []
    hidden_steps: list[int] = []
    reveals: list[tuple[str, int]] = []
    unseen = DECK
    for step in range(len(view) - 1):
        before, after = view[step][0], view[step + 1][0]
        if before["to_move"] == CHANCE:
            card = visible_deal(before, after)
            if card is None:
                hidden_steps.append(step)
                actions.append("")
            else:
                unseen &= ~BIT[card]
                actions.append("deal " + card)
            continue
        action = after["last"]
        actions.append(action)
        exposed = mask_of(after["known"])
        if action not in CARDLESS_MOVES:
            exposed |= parse_cards(action)
        reveals += [(name, len(hidden_steps)) for name in names(exposed & unseen)]
        unseen &= ~exposed
    return Record(actions, hidden_steps, reveals, unseen)


def fill_deals(record: Record, steps: list[int], hidden: list[str]) -> list[str]:
    """The history that deals the revealed cards, then the hidden ones, at the given steps."""
    actions = record.actions[:]
    cards = [card for card, _ in record.reveals] + hidden
    for step, card in zip(steps, cards):
        actions[step] = "deal " + card
    return actions


def with_hidden(state: State, opponent: int, unseen: int, hidden: int) -> State:
    """The state in which, of the unseen cards, the opponent holds just `hidden`."""
    hands = state["hands"][:]
    hands[opponent] = (hands[opponent] & ~unseen) | hidden
    return dict(state, hands=hands, stock=(state["stock"] | unseen) & ~hidden)


def analyse(view: View, player: int) -> Analysis:
    """Read the view, and replay one possible history to get the rest of the state."""
    record = read_view(view)
    opponent = 1 - player
    pool = names(record.unseen)
    hidden_count = len(record.hidden_steps) - len(record.reveals)
    state = get_initial_state()
    decisions: list[tuple[State, int]] = []
    # Dealing the cards in the order of their reveals is always early enough.
    for action in fill_deals(record, record.hidden_steps, pool[:hidden_count]):
        if state["phase"] in WEIGHTED_PHASES and state["turn"] == opponent:
            # In these phases more cards only add moves, so the seen cards give a lower bound.
            bare = with_hidden(state, opponent, record.unseen, 0)
            decisions.append((state, len(get_legal_actions(bare))))
        state = apply_action(state, action)
    return Analysis(record, opponent, pool, hidden_count, state, decisions)


def cached_analysis(view: View, player: int) -> Analysis:
    if _cache.get("player") != player or _cache.get("view") != view:
        analysis = analyse(view, player)
        _cache.update(player=player, view=[pair[:] for pair in view], analysis=analysis)
    return _cache["analysis"]


def likelihood(analysis: Analysis, hidden: int) -> float:
    """The relative chance, at most 1, of the opponent's moves after the knock."""
    weight = 1.0
    for state, fewest in analysis.decisions:
        world = with_hidden(state, analysis.opponent, analysis.record.unseen, hidden)
        weight *= fewest / len(get_legal_actions(world))
    return weight


def sample_hidden(analysis: Analysis, rng: random.Random) -> list[str]:
    """The unseen cards in the opponent's hand, in random order."""
    hidden: list[str] = []
    for _ in range(MAX_TRIES):
        hidden = rng.sample(analysis.pool, analysis.hidden_count)
        if not analysis.decisions or rng.random() < likelihood(analysis, mask_of(hidden)):
            break
    return hidden


def sample_steps(record: Record, rng: random.Random) -> list[int]:
    """The hidden deals, reordered so that each revealed card's deal comes first, in turn."""
    steps = record.hidden_steps[:]
    for placed, (_, available) in enumerate(record.reveals):
        pick = rng.randrange(placed, available)
        steps[placed], steps[pick] = steps[pick], steps[placed]
    return steps


def resample_history(view: View, player: int, rng: random.Random) -> list[str]:
    analysis = cached_analysis(view, player)
    hidden = sample_hidden(analysis, rng)
    return fill_deals(analysis.record, sample_steps(analysis.record, rng), hidden)


def resample_state(view: View, player: int, rng: random.Random) -> State:
    analysis = cached_analysis(view, player)
    hidden = mask_of(sample_hidden(analysis, rng))
    state = with_hidden(analysis.final, analysis.opponent, analysis.record.unseen, hidden)
    # Share no list with the cached state.
    state["pile"] = state["pile"][:]
    state["melds"] = [laid[:] for laid in state["melds"]]
    state["layoffs"] = state["layoffs"][:]
    return state
