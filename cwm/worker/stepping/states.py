"""Numbered states, of which the latest are kept."""

import functools
import importlib

from cwm.game.code import Part
from cwm.game.contract import CHANCE, Model, Observation, State, chance_probabilities
from cwm.worker import loader
from cwm.worker.calls.stepping import (
    ASK_IN_FULL,
    KEPT_STATES,
    LONGEST_KEPT_ANSWER,
    START,
    Facts,
    Follow,
    MeasureFeatures,
    Observe,
    Route,
)
from cwm.worker.serve import answers
from cwm_sandbox import serve, wire

_KEPT_ANSWERS = 4096

_ring: list[tuple[int | None, State]] = [(None, None)] * KEPT_STATES
_answers: dict[tuple[object, ...], bytes] = {}  # to short steps, by their facts


def warm_up() -> None:
    importlib.import_module("numpy")  # for the top level of features.py


@functools.cache
def model() -> Model:
    loaded: Model = loader.module(Part.MODEL)
    return loaded


def states_along(route: Route) -> list[State] | None:
    """The route's base, and the state after each of its actions."""
    base, actions, number = route
    held, state = (
        (START, model().get_initial_state()) if base == START else _ring[base % KEPT_STATES]
    )
    if held != base:
        return None
    states = [state]
    for action in actions:
        state = model().apply_action(state, action)
        states.append(state)
        _ring[number % KEPT_STATES] = number, state
        number += 1
    return states


def facts_of(state: State) -> Facts:
    game = model()
    player = game.get_current_player(state)
    odds = chance_probabilities(game, state) if player == CHANCE else None
    return player, game.get_legal_actions(state), odds, game.get_rewards(state)


def _short_step(line: bytes) -> bytes:
    try:
        base, first, action = line[:-1].split(b" ", 2)
        held, state = _ring[int(base) % KEPT_STATES]
        if held != int(base):
            return ASK_IN_FULL
        number, state = int(first), model().apply_action(state, action.decode())
        _ring[number % KEPT_STATES] = number, state
        player, legal, odds, rewards = facts = facts_of(state)
        key = (player, *legal, None, *rewards, *(odds.items() if odds else ()))
        if not (answer := _answers.get(key)):
            if len(_answers) >= _KEPT_ANSWERS:
                _answers.clear()
            answer = wire.encode(facts)
            if len(answer) <= LONGEST_KEPT_ANSWER:
                _answers[key] = answer
    except BaseException:  # the full call will meet it again, and explain it
        return ASK_IN_FULL
    return answer


serve.answer_short_calls(_short_step)


@answers
def follow(call: Follow) -> list[Facts] | None:
    states = states_along(call.route)
    return states and list(map(facts_of, states[-call.count :]))


@answers
def observe(call: Observe) -> list[list[Observation]] | None:
    states = states_along(call.route)
    return states and list(map(model().get_observations, states[-call.count :]))


@answers
def measure_features(call: MeasureFeatures) -> tuple[int, int]:
    features = loader.module(Part.FEATURES)
    return int(features.FEATURES), int(features.MAX_ACTIVE)
