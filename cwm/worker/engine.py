"""Worker side of `SandboxedEngine`."""

import functools
import json

from cwm.errors import ModelError
from cwm.game.engine import LocalEngine
from cwm.game.limits import MAX_STATE_BYTES
from cwm.worker import loader
from cwm.worker.calls.engine import Extend, Fields, Offers, Render
from cwm.worker.serve import answers


@functools.cache
def _engine() -> LocalEngine:
    return LocalEngine(loader.module("model"))


@answers
def extend(call: Extend) -> list[Fields]:
    positions, state = _engine().follow(call.keep, call.actions, call.first)
    if len(json.dumps(state, default=repr, skipkeys=True)) > MAX_STATE_BYTES:
        raise ModelError(f"A state is larger than the limit of {MAX_STATE_BYTES:,} bytes of JSON")
    return [
        (p.player, p.legal_actions, p.chance_probabilities, p.observations, p.rewards)
        for p in positions
    ]


@answers
def render(call: Render) -> str:
    return _engine().render(call.observation)


@answers
def offers(call: Offers) -> list[str]:
    part = loader.module(call.part)
    return [name for name in call.names if callable(getattr(part, name, None))]
