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

_KEPT_HEADS = 4096

_ring: list[tuple[int | None, State]] = [(None, None)] * KEPT_STATES
_heads: dict[tuple[object, ...], str] = {}  # of answers to short steps, by their facts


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
        base, first, action = line[:-1].decode().split(" ", 2)
        held, state = _ring[int(base) % KEPT_STATES]
        if held != int(base):
            return ASK_IN_FULL
        game = model()
        number, state = int(first), game.apply_action(state, action)
        _ring[number % KEPT_STATES] = number, state
        player, rewards = game.get_current_player(state), game.get_rewards(state)
        odds = chance_probabilities(game, state) if player == CHANCE else None
        names = sorted(legal := game.get_legal_actions(state))
        shares = [*map(odds.__getitem__, names)] if odds else []
        key = (player, *rewards, None, *shares)
        head = _heads.get(key) or _head(key, [player, shares, rewards])
        answer = "\t".join([head, *names])
        if (
            type(legal) not in (list, tuple)
            or answer.count("\t") != len(names)
            or "\n" in answer
            or (odds and len(odds) != len(names))
        ):
            return ASK_IN_FULL
        return f"{answer}\n".encode()
    except BaseException:  # the full call will meet it again, and explain it
        return ASK_IN_FULL


def _head(key: tuple[object, ...], facts: list[object]) -> str:
    if len(_heads) >= _KEPT_HEADS:
        _heads.clear()
    head = wire.encode(facts)[:-1].decode()
    if len(head) <= LONGEST_KEPT_ANSWER:
        _heads[key] = head
    return head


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
