"""Pairs of games that one seat cannot tell apart.

A pair begins where an action that the seat does not see goes another way. From there the two are
played together, with actions that keep the seat's view the same in both. So a card that was dealt
differently stays unplayed for as long as the rules allow, and pairs reach deep into a game.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from cwm.game.contract import Model, Position, State
from cwm.game.playout import random_action
from cwm.game.position import describe
from cwm.worker.probes.walk import Walk

_FORK_TRIES = 40  # a game
_LENGTH = 150  # of a pair, in actions
_TRIES = 4  # actions in one game, and answers to each in the other, before a pair is given up
# How often each of a game's pairs parts again. One difference lasts longest; many leak most.
_PARTING = (1.0, 0.0, 0.15, 0.0)
_CHOICES = 150  # a game, at which another action is tried and not played on


@dataclass(frozen=True)
class Moment:
    actions: list[str]
    state: State
    position: Position
    before: State = None  # the state in which the last action was taken

    def after(self, model: Model, action: str) -> Self:
        state = model.apply_action(self.state, action)
        return type(self)([*self.actions, action], state, describe(model, state), self.state)


Pair = tuple[int, Moment, Moment]  # a seat, and two games with the same view and player to move


def twins_of(model: Model, game: Walk, rng: random.Random) -> Iterator[Pair]:
    """Pairs whose states differ, in games that go on."""
    return (pair for pair in look_alikes(model, game, rng) if _apart(*pair[1:]))


def look_alikes(model: Model, game: Walk, rng: random.Random) -> Iterator[Pair]:
    """Pairs at each step, including the one that ends their games or makes their states equal."""
    forks = _forks(model, game, _FORK_TRIES, rng)
    for parting, (blind, first, second) in zip(_PARTING, forks, strict=False):
        rng.shuffle(blind)
        yield from _played_on(model, blind, first, second, parting, rng)


def unseen_choices(model: Model, game: Walk, rng: random.Random) -> Iterator[Pair]:
    """Pairs that differ in their last action alone."""
    for blind, first, second in _forks(model, game, _CHOICES, rng):
        yield from ((seat, first, second) for seat in blind)


def _forks(
    model: Model, game: Walk, tries: int, rng: random.Random
) -> Iterator[tuple[list[int], Moment, Moment]]:
    """The seats that cannot tell an action of `game` from another, and where the two lead."""
    choices = [at for at in range(len(game.actions)) if len(_possible(game.positions[at])) > 1]
    rng.shuffle(choices)
    for at in choices[:tries]:
        here = Moment(game.actions[:at], game.states[at], game.positions[at])
        first = Moment(
            game.actions[: at + 1], game.states[at + 1], game.positions[at + 1], here.state
        )
        others = [action for action in _possible(here.position) if action != game.actions[at]]
        second = here.after(model, rng.choice(others))
        seats = [seat for seat in range(len(here.position.rewards)) if seat != here.position.player]
        if blind := [seat for seat in seats if _alike(seat, first, second)]:
            yield blind, first, second


def _played_on(
    model: Model,
    blind: list[int],
    first: Moment,
    second: Moment,
    parting: float,
    rng: random.Random,
) -> Iterator[Pair]:
    """Keep the first of the `blind` seats so. The others stay for as long as they happen to."""
    for _ in range(_LENGTH):
        yield from ((seat, first, second) for seat in blind)
        if not _apart(first, second):
            return
        mover = first.position.player
        if not (pair := _step(model, blind[0], first, second, rng.random() < parting, rng)):
            return
        first, second = pair
        same = first.actions[-1] == second.actions[-1]
        blind = [seat for seat in blind if _alike(seat, *pair) and (same or seat != mover)]


def _step(
    model: Model, seat: int, first: Moment, second: Moment, part: bool, rng: random.Random
) -> tuple[Moment, Moment] | None:
    """One action in each game, after which the seat still cannot tell them apart."""
    possible = _possible(second.position)
    own = first.position.player == seat
    shared = sorted(set(_possible(first.position)) & set(possible))
    # What only the second game offers is likeliest to stand for what only the first does.
    only_second = sorted(set(possible) - set(shared))
    for attempt in range(_TRIES):
        action = rng.choice(shared) if attempt and shared else random_action(first.position, rng)
        ahead = first.after(model, action)
        answers = [action] * (action in possible)
        if not own:
            drawn = rng.sample(only_second, min(len(only_second), _TRIES))
            answers = [rng.choice(possible)] * part + answers + drawn
        for answer in answers:
            if _alike(seat, ahead, twin := second.after(model, answer)):
                return ahead, twin
    return None


def _apart(first: Moment, second: Moment) -> bool:
    return not first.position.terminal and first.state != second.state


def _alike(seat: int, first: Moment, second: Moment) -> bool:
    a, b = first.position, second.position
    return a.player == b.player and a.observations[seat] == b.observations[seat]


def _possible(position: Position) -> list[str]:
    odds = position.chance_probabilities
    return [action for action in position.legal_actions if odds is None or odds[action] > 0]
