"""Worker side of `Translator`. The model here only supplies states: another worker's is judged."""

from dataclasses import replace
from typing import Any

from cwm.errors import ModelError
from cwm.game.code import Aid, Part
from cwm.game.contract import State, shared_prefix
from cwm.worker import loader
from cwm.worker.calls.mapping import Constants, Consult
from cwm.worker.serve import answers

_actions: list[str] = []
_states: list[State] = []


@answers
def constants(call: Constants) -> list[Any]:
    mapping = loader.module(Aid.MAPPING)
    if missing := [name for name in call.required if not callable(getattr(mapping, name, None))]:
        raise ModelError(f"{Aid.MAPPING.file} must define the functions {', '.join(missing)}")
    return [getattr(mapping, name, None) for name in call.names]


@answers
def consult(call: Consult) -> list[Any]:
    function = getattr(loader.module(Aid.MAPPING), call.function, None)
    if function is None:
        return [None] * len(call.cases)
    model = call.model and replace(call.model, state=_state_after(call.model.actions))
    sides = [side for side in (call.referee, model) if side]
    return [function(*sides, *case) for case in call.cases]


def _state_after(actions: list[str]) -> State:
    model = loader.module(Part.MODEL)
    keep = shared_prefix(_actions, actions)
    del _actions[keep:], _states[keep + 1 :]
    if not _states:
        _states.append(model.get_initial_state())
    for action in actions[keep:]:
        _states.append(model.apply_action(_states[-1], action))
        _actions.append(action)
    return _states[-1]
