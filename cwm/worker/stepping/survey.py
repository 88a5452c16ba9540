"""Seeded play that finds a game's moves and samples its observations.

Action numbers and array layouts come from here, so they must be the same on every machine: work
is counted and never timed, moves are sorted, and of `random` only `random()` is used, whose
sequence Python keeps from release to release.
"""

import functools
import random
import time
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from cwm.game.contract import CHANCE, Observation, State, chance_probabilities
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.calls.stepping import GatherMoves, MoveNames, SampleObservations
from cwm.worker.serve import answers
from cwm.worker.stepping.states import model

MOST_WORK = 200_000  # in steps; a step with many legal actions counts for more
PATIENCE = 20_000  # the least work without a new name after which there seem to be no more
SAMPLED_GAMES = 30
MOST_SAMPLED_STEPS = 30_000
_SLICE_SECONDS = 3.0


class _Moment(NamedTuple):
    state: State
    steps_left: int
    decisions_left: int


def _start(turn_cap: int | None) -> _Moment:
    return _Moment(model().get_initial_state(), MAX_GAME_LENGTH, turn_cap or MAX_GAME_LENGTH)


def _play(
    moment: _Moment, rng: random.Random, tried: Counter[str] | None = None
) -> Iterator[tuple[_Moment, list[str]]]:
    """Each moment to the game's end, with the moves of a player there.

    With `tried`, players prefer the moves that it has counted least often.
    """
    game = model()
    state, steps_left, decisions_left = moment
    while steps_left and decisions_left and (legal := sorted(game.get_legal_actions(state))):
        chance = game.get_current_player(state) == CHANCE
        yield _Moment(state, steps_left, decisions_left), [] if chance else legal
        if chance:
            odds = chance_probabilities(game, state)
            action = _weighted(legal, [odds[outcome] for outcome in legal], rng)
        elif tried is None:
            action = legal[int(rng.random() * len(legal))]
        else:
            action = _weighted(legal, [1 / (1 + tried[move]) for move in legal], rng)
            tried[action] += 1
        state = game.apply_action(state, action)
        steps_left, decisions_left = steps_left - 1, decisions_left - (not chance)
    yield _Moment(state, 0, 0), []


def _weighted(actions: list[str], weights: list[float], rng: random.Random) -> str:
    totals = list(accumulate(weights))
    return actions[bisect(totals, rng.random() * totals[-1], hi=len(actions) - 1)]


def _explore(turn_cap: int | None, finds: list[_Moment]) -> Iterator[tuple[_Moment, list[str]]]:
    """Games in turn at random, with a taste for rare moves, and from where a name was found."""
    rng, tried = random.Random(0), Counter[str]()
    while True:
        yield from _play(_start(turn_cap), rng)
        yield from _play(_start(turn_cap), rng, tried)
        if finds:
            yield from _play(finds[int(rng.random() * len(finds))], rng, tried)


@functools.cache
def _gathering(call: GatherMoves) -> Iterator[MoveNames | None]:
    names: set[str] = set()
    finds: list[_Moment] = []
    work = last_find = 0
    for moment, moves in _explore(call.turn_cap, finds):
        work += 1 + len(moves) // 50
        if not names.issuperset(moves):
            names.update(moves)
            finds[:] = [*finds[-255:], moment]
            last_find = work
        settled = work > PATIENCE + 3 * last_find
        if settled or work > MOST_WORK or len(names) > call.limit:
            break
        yield None
    while True:
        yield MoveNames(sorted(names), work > 2 * last_find)


@answers
def gather_moves(call: GatherMoves) -> MoveNames | None:
    deadline = time.monotonic() + _SLICE_SECONDS
    return next(found for found in _gathering(call) if found or time.monotonic() > deadline)


@answers
def sample_observations(call: SampleObservations) -> list[list[Observation]]:
    rng, games, seen = random.Random(0), 0, 0
    kept: list[State] = []
    while seen < MOST_SAMPLED_STEPS and (games < SAMPLED_GAMES or seen < call.count):
        games += 1
        for moment, _ in _play(_start(call.turn_cap), rng):
            seen += 1
            if len(kept) < call.count:
                kept.append(moment.state)
            elif (place := int(rng.random() * seen)) < call.count:
                kept[place] = moment.state
    return list(map(model().get_observations, kept))
