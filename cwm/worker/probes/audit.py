"""Play a game while watching the model for breaches of the contract."""

import _thread
import hashlib
import json
import random
import signal
import threading
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import CHANCE, Model, Position, State, chance_probabilities
from cwm.game.limits import MAX_STATE_BYTES
from cwm.game.position import checked_position
from cwm.worker.calls.probes import Audit, AuditedGame, Breach
from cwm.worker.loader import explain, module
from cwm.worker.probes.walk import at_cap, next_action
from cwm.worker.serve import answers

_WATCHED_ACTIONS = 1_000  # past these, only the game's end is waited for


class _BreachError(Exception):
    """The kind of a breach, a sentence on it, and perhaps two values that should be equal."""


@answers
def audit(call: Audit) -> AuditedGame:
    model, game = module("model"), AuditedGame()
    alarm = _alarm(call.seconds)
    try:
        _play(model, call, game)
    except _BreachError as breach:
        kind, problem, *values = breach.args
        game.breach = Breach(kind, problem, (values[0], values[1]) if values else None)
    except ModelError as error:
        game.breach = Breach("contract", f"{error}.")
    except TimeoutError as error:
        game.breach = Breach("hang", f"the code hangs, or is far too slow.\n{explain(error)}")
    except Exception as error:
        game.breach = Breach("crash", f"the code failed.\n{explain(error)}")
    finally:
        alarm.cancel()
    return game


def _play(model: Model, call: Audit, game: AuditedGame) -> None:
    rng = random.Random(call.seed)
    state = model.get_initial_state()
    _same("get_initial_state", _text(state), _text(model.get_initial_state()))
    while True:
        watched = len(game.actions) < _WATCHED_ACTIONS
        ask = _Watcher(state) if watched else lambda f, *args, s=state: f(s, *args)
        position = _position(model, ask)
        if watched:
            game.state = _text(state)[:2000]
            _render(model, position)
            game.digests.append(hashlib.md5(_text(position.observations).encode()).hexdigest()[:8])
        _check_choices(position)
        game.rewards.append(position.rewards)
        game.ended = position.terminal
        if game.ended or at_cap(len(game.actions), game.moves, call.cap):
            return
        game.actions.append(next_action(position, call.line, len(game.actions), rng))
        game.moves += position.player != CHANCE
        state = ask(model.apply_action, game.actions[-1])


def _alarm(seconds: float) -> threading.Timer:
    """Raise in this thread after `seconds`, with no signal from the system."""

    def ring(*_: object) -> None:
        raise TimeoutError(f"one game took over {seconds:g} seconds")

    signal.signal(signal.SIGINT, ring)
    alarm = threading.Timer(seconds, _thread.interrupt_main)
    alarm.start()
    return alarm


class _Watcher:
    """Calls each function on a state and on its copy through JSON, and compares."""

    def __init__(self, state: State) -> None:
        if not isinstance(state, dict):
            raise _BreachError("json", f"the state is a {type(state).__name__}, not a dict.")
        self.state = state
        self.text = _text(state)
        if len(self.text) > MAX_STATE_BYTES:
            raise _BreachError("contract", f"the state is over {MAX_STATE_BYTES:,} bytes of JSON.")
        self.copy = json.loads(self.text)

    def __call__(self, function: Callable[..., Any], *args: Any) -> Any:
        name = getattr(function, "__name__", "a function")
        result = function(self.state, *args)
        if (text := _text(self.state)) != self.text:
            raise _BreachError(
                "mutation",
                f"{name} changed the state that it was given. Copy whatever changes, nested"
                " lists and dicts included.",
                json.loads(self.text),
                json.loads(text),
            )
        first = _text(result, f"the result of {name}")
        # JSON turns tuples into lists, which is harmless in a state that stays in one process.
        again = function(self.copy if self.copy == self.state else self.state, *args)
        _same(name, first, _text(again, f"the result of {name}"))
        return result


def _position(model: Model, ask: Callable[..., Any]) -> Position:
    def get_chance_probabilities(state: State) -> dict[str, float]:
        return chance_probabilities(model, state)

    player = ask(model.get_current_player)
    position = checked_position(
        player,
        ask(model.get_legal_actions),
        ask(get_chance_probabilities) if player == CHANCE else None,
        ask(model.get_observations),
        ask(model.get_rewards),
    )
    if json.loads(_text(position.observations)) != position.observations:
        raise _BreachError(
            "json",
            "an observation does not survive JSON. Use lists, not tuples, and only strings as"
            f" keys: {repr(position.observations)[:1000]}",
        )
    return position


def _render(model: Model, position: Position) -> None:
    if render := getattr(model, "render", None):
        for observation in json.loads(_text(position.observations)):
            if not isinstance(render(observation), str):
                raise _BreachError("contract", "render must return a string.")


def _check_choices(position: Position) -> None:
    legal, odds = position.legal_actions, position.chance_probabilities
    if position.terminal and legal:
        raise _BreachError("contract", f"the game is over, but {legal[:10]} are still legal.")
    if not position.terminal and not legal:
        raise _BreachError(
            "dead_end",
            f"play is at a dead end: get_current_player returns {position.player}, but"
            " get_legal_actions returns []. The game must end (-4) or offer an action.",
        )
    if len(set(legal)) < len(legal):
        twice = next(a for a, b in pairwise(legal) if a == b)
        raise _BreachError("contract", f"get_legal_actions lists {twice!r} more than once.")
    if odds and (min(odds.values()) < 0 or abs(sum(odds.values()) - 1) > 1e-6):
        raise _BreachError(
            "chance",
            "chance probabilities must be at least 0 and sum to 1, but these sum to"
            f" {sum(odds.values()):.6g}: {json.dumps(odds)[:600]}",
        )


def _text(value: Any, what: str = "the state") -> str:
    try:
        return json.dumps(value)
    except (TypeError, ValueError) as error:
        raise _BreachError(
            "json",
            f"{what} is not JSON-compatible ({error}). Use only dicts with string keys, lists,"
            f" strings, numbers, booleans and None: {repr(value)[:1000]}",
        ) from error


def _same(name: str, first: str, second: str) -> None:
    if first != second:
        raise _BreachError(
            "nondeterminism",
            f"{name} gave two results for the same arguments. Keep nothing in globals, and"
            " leave all randomness to chance nodes.",
            json.loads(first),
            json.loads(second),
        )
