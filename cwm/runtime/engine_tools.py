"""Worker side of `SandboxedEngine`."""

import functools
import json
from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import Observation
from cwm.game.engine import IllegalActionError, LocalEngine
from cwm.game.limits import MAX_STATE_BYTES
from cwm.runtime import loader

_line: list[str] = []


@functools.cache
def _engine() -> LocalEngine:
    return LocalEngine(loader.module("model"))


def extend(keep: int, actions: list[str], first: int) -> list[list[Any]]:
    """Follow `actions` after `keep` of the last line's; the positions from number `first` on."""
    _line[keep:] = actions
    try:
        positions = _engine().positions(_line)
    except IllegalActionError as error:
        del _line[error.index :]
        positions = _engine().positions(_line)
    if len(json.dumps(_engine().state(_line), default=repr, skipkeys=True)) > MAX_STATE_BYTES:
        raise ModelError(f"A state is larger than the limit of {MAX_STATE_BYTES:,} bytes of JSON")
    return [
        [p.player, p.legal_actions, p.chance_probabilities, p.observations, p.rewards]
        for p in positions[first:]
    ]


def render(observation: Observation) -> str:
    return _engine().render(observation)
