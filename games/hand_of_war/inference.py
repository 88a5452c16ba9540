"""Exact posterior sampling of histories for Hand of war.

The chance of a sequence of cards does not depend on their order, so they can be dealt in
any convenient order:

1. The player's own draws are known. Removing them from the deck leaves a pool of cards.
2. The opponent's draws come from that pool, and must allow the cards it was seen to play.
   A memoised recursion over its few possible hands weighs each draw and play by all the
   ways to complete the view, and they are then sampled in order with those weights.
3. Burned cards are never seen and affect no choice, so they are dealt last, uniformly
   from what is left of the pool.
"""

import random
from functools import lru_cache
from typing import NamedTuple, Optional

from model import BURN, DRAW, OUTCOMES, PLAY, RANKS, Observation, get_initial_state

View = list[tuple[Observation, Optional[str]]]
Step = tuple[str, str]  # an opponent's action: its phase, and the ranks that it may have

FULL_DECK = get_initial_state()["deck"]


class Analysis(NamedTuple):
    """What a view tells about the history."""

    history: list[str]  # the player's own draws and plays, with "" everywhere else
    pool: str  # the cards that the player has not drawn
    steps: tuple[Step, ...]  # the opponent's draws and plays
    step_times: list[int]  # where those steps are in the history
    burn_times: list[int]  # where the burns are in the history


class Branch(NamedTuple):
    """One way to take an opponent's step, with the hand and pool that it leaves."""

    action: str
    hand: str
    pool: str


def resample_history(view: View, player: int, rng: random.Random) -> list[str]:
    """A history that fits the view, given an opponent who plays uniformly at random."""
    history, pool, steps, step_times, burn_times = _analyse(view, player)
    hand = ""
    for index, time in enumerate(step_times):
        branches, weights = _branches(steps[index:], hand, pool)
        history[time], hand, pool = rng.choices(branches, weights)[0]
    for time, rank in zip(burn_times, rng.sample(pool, len(burn_times))):
        history[time] = OUTCOMES[BURN][rank]
    return history


def _analyse(view: View, player: int) -> Analysis:
    """Sort the view's actions into the player's own, the opponent's and the burns."""
    opponent = 1 - player
    revealed = view[-1][0]["revealed"][opponent]
    history = [""] * (len(view) - 1)
    pool = FULL_DECK
    steps: list[Step] = []
    step_times: list[int] = []
    burn_times: list[int] = []
    for time, ((before, action), (after, _)) in enumerate(zip(view, view[1:])):
        if before["phase"] == BURN:
            burn_times.append(time)
        elif before["to_move"] == player:
            history[time] = action
        elif before["to_move"] == opponent:
            played = len(before["revealed"][opponent])
            # A card that is still face down at the end of the view may have any rank.
            steps.append((PLAY, revealed[played] if played < len(revealed) else RANKS))
            step_times.append(time)
        elif before["hand"] == after["hand"]:
            steps.append((DRAW, RANKS))
            step_times.append(time)
        else:
            rank = _drawn_rank(before["hand"], after["hand"])
            history[time] = OUTCOMES[DRAW][rank]
            pool = _without(pool, rank)
    return Analysis(history, pool, tuple(steps), step_times, burn_times)


@lru_cache(maxsize=16384)
def _branches(
    steps: tuple[Step, ...], hand: str, pool: str
) -> tuple[tuple[Branch, ...], tuple[float, ...]]:
    """The ways to take the first step that allow all the later ones, and their weights."""
    branches, weights = [], []
    for branch, probability in _options(steps[0], hand, pool):
        weight = probability * _likelihood(steps[1:], branch.hand, branch.pool)
        if weight > 0:
            branches.append(branch)
            weights.append(weight)
    return tuple(branches), tuple(weights)


def _likelihood(steps: tuple[Step, ...], hand: str, pool: str) -> float:
    """The probability that the opponent goes on to act as the steps require."""
    return sum(_branches(steps, hand, pool)[1]) if steps else 1.0


def _options(step: Step, hand: str, pool: str) -> list[tuple[Branch, float]]:
    """The legal ways to take one step, each with its probability."""
    phase, ranks = step
    if phase == PLAY:
        return [
            (Branch(rank, _without(hand, rank), pool), 1 / len(set(hand)))
            for rank in ranks
            if rank in hand
        ]
    return [
        (
            Branch(OUTCOMES[DRAW][rank], "".join(sorted(hand + rank)), _without(pool, rank)),
            pool.count(rank) / len(pool),
        )
        for rank in ranks
        if rank in pool
    ]


def _drawn_rank(before: str, after: str) -> str:
    return next(rank for rank in RANKS if after.count(rank) > before.count(rank))


def _without(cards: str, rank: str) -> str:
    return cards.replace(rank, "", 1)
