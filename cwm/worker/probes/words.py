"""Hold `describe` to its contract, at each step of a game and in the game's twins."""

import random
from collections.abc import Iterator
from itertools import chain

from cwm.game.code import Part
from cwm.game.contract import Model, State
from cwm.game.engine import LocalEngine
from cwm.game.playout import returns_of
from cwm.worker import loader
from cwm.worker.calls.probes import Telling, TryWords, WordsFault, WordsTrial
from cwm.worker.probes.twins import Pair, look_alikes, unseen_choices
from cwm.worker.probes.walk import Walk, walk
from cwm.worker.serve import answers
from cwm.worker.words import has_words, words_for

_ACTIONS_A_ROUND = 100  # a longer game gets more rounds of twins
_STATE_TEXT = 3000


class _FaultError(Exception):
    """Holds a `WordsFault`."""


@answers
def try_words(call: TryWords) -> WordsTrial | None:
    model = loader.module(Part.MODEL)
    if not has_words(model):
        return None
    rng, trial = random.Random(call.seed), WordsTrial()
    game = walk(model, rng, call.cap, call.line)
    try:
        for at in range(len(game.actions)):
            trial.spoke |= _try_step(model, game, at)
        for pair in _pairs(model, game, rng) if call.pairs else ():
            _compare(model, pair)
            trial.pairs += 1
            if trial.pairs >= call.pairs:
                break
    except _FaultError as error:
        trial.fault = error.args[0]
    return trial


def _try_step(model: Model, game: Walk, at: int) -> bool:
    """Whether any seat is told anything of action number `at`."""
    state, actions = game.states[at], game.actions[: at + 1]
    before, seats = repr(state), range(len(game.positions[at].rewards))
    told = [_told(model, state, actions, seat) for seat in seats]
    seat = at % len(seats)
    if repr(state) != before:
        problem = "It changed the state that it was given. Copy whatever changes."
    elif (again := _told(model, state, actions, seat)) != told[seat]:
        problem = f"It gave {told[seat]!r}, and then {again!r} for the same arguments."
    else:
        return any(words.strip() for words in told)
    raise _FaultError(WordsFault(seat, Telling(actions, before[:_STATE_TEXT], problem)))


def _pairs(model: Model, game: Walk, rng: random.Random) -> Iterator[Pair]:
    """Those that show a hidden action at once, and then those that carry a hidden difference on."""
    rounds = range(1 + len(game.actions) // _ACTIONS_A_ROUND)
    return chain(unseen_choices(model, game, rng), *(look_alikes(model, game, rng) for _ in rounds))


def _compare(model: Model, pair: Pair) -> None:
    seat, *both = pair
    told = [_told(model, moment.before, moment.actions, seat) for moment in both]
    if told[0] == told[1]:
        return
    if both[0].position.terminal:
        returns = [returns_of(LocalEngine(model).positions(moment.actions)) for moment in both]
        if returns[0] != returns[1]:  # which every seat is told
            return
    first, second = (
        Telling(moment.actions, repr(moment.before)[:_STATE_TEXT], words)
        for moment, words in zip(both, told, strict=True)
    )
    raise _FaultError(WordsFault(seat, first, second))


def _told(model: Model, state: State, actions: list[str], seat: int) -> str:
    try:
        return words_for(model, state, actions[-1], seat)
    except Exception as error:
        failed = Telling(actions, repr(state)[:_STATE_TEXT], loader.explain(error))
        raise _FaultError(WordsFault(seat, failed)) from None
