"""Worker side of `SandboxedEngine`."""

import copy
import functools
import json
from dataclasses import replace

from cwm.errors import ModelError
from cwm.game.contract import State
from cwm.game.engine import LocalEngine
from cwm.game.limits import MAX_STATE_BYTES
from cwm.worker import loader
from cwm.worker.calls.engine import Extend, Fields, HasWords, Offers, Render, Words
from cwm.worker.serve import answers
from cwm.worker.words import has_words, words_for


@functools.cache
def _engine() -> LocalEngine:
    return LocalEngine(loader.module("model"))


@answers
def extend(call: Extend) -> list[Fields]:
    positions, state = _engine().follow(call.keep, call.actions, call.first)
    if len(json.dumps(state, default=repr, skipkeys=True)) > MAX_STATE_BYTES:
        raise ModelError(f"A state is larger than the limit of {MAX_STATE_BYTES:,} bytes of JSON")
    if not call.observing:
        positions = [replace(p, observations=[{}] * len(p.rewards)) for p in positions]
    return [
        (p.player, p.legal_actions, p.chance_probabilities, p.observations, p.rewards)
        for p in positions
    ]


@answers
def render(call: Render) -> str:
    return _engine().render(call.observation)


@answers
def speaks(call: HasWords) -> bool:
    return has_words(_engine().model)


@answers
def words(call: Words) -> list[str | None]:
    def told(state: State, action: str) -> str | None:
        try:
            # A copy, since this engine may be the referee.
            return words_for(_engine().model, copy.deepcopy(state), action, call.seat)
        except Exception:
            return None

    return [told(*step) for step in _engine().steps(call.start, call.stop)]


@answers
def offers(call: Offers) -> list[str]:
    part = loader.module(call.part)
    return [name for name in call.names if callable(getattr(part, name, None))]
