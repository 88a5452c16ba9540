"""Draw hidden worlds from inference.py or from the generic sampler."""

import json
import random
import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import State, View
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.playout import random_action
from cwm.game.position import describe
from cwm.worker.beliefs.filter import Beliefs
from cwm.worker.calls.engine import Fields
from cwm.worker.calls.probes import DrawHistories, DrawState, DrawWorlds, ExactWorlds, WorldRow
from cwm.worker.calls.search import News
from cwm.worker.loader import module
from cwm.worker.serve import answers

_SECONDS = 5.0  # after these, a batch ends with what it has
_ACTIONS_AHEAD = 40

_view: View = []
_lent: View = []  # a copy of its start, for inference.py


@answers
def histories(call: DrawHistories) -> list[list[str]]:
    drawn = islice(_draws(call.method, call.news, call.seed, call.to_move), call.count)
    return [list(history) for history in dict.fromkeys(map(tuple, drawn))]


@answers
def state_position(call: DrawState) -> Fields:
    model: Any = module("model")
    state = next(_draws("resample_state", call.news, call.seed, True))
    position = first = describe(model, state)
    rng = random.Random(call.seed)
    for _ in range(_ACTIONS_AHEAD):
        if position.terminal:
            break
        state = model.apply_action(state, random_action(position, rng))
        position = describe(model, state)
    odds = first.chance_probabilities
    return first.player, first.legal_actions, odds, first.observations, first.rewards


@answers
def sampled_worlds(call: DrawWorlds) -> list[tuple[str, str, int]]:
    counts: dict[tuple[str, str], int] = {}
    replayed: dict[tuple[str, ...], tuple[str, str]] = {}
    for drawn in islice(_draws(call.method, call.news, call.seed, True), call.count):
        if call.method == "resample_state":
            key = _key(drawn)
        else:
            key = replayed[tuple(drawn)] = replayed.get(tuple(drawn)) or _key(_replay(drawn))
        counts[key] = counts.get(key, 0) + 1
    return [(*key, number) for key, number in counts.items()]


@answers
def exact_worlds(call: ExactWorlds) -> list[WorldRow]:
    beliefs = Beliefs(module("model"), call.news.player)
    beliefs.update(_view_after(call.news), random.Random(0))
    if not beliefs.exact:
        return []
    return [(*_key(world.state), world.weight) for world in beliefs.worlds]


def _view_after(news: News) -> View:
    _view[news.keep :] = map(tuple, news.steps)
    del _lent[news.keep :]
    return _view.copy()


def _draws(method: str, news: News, seed: int, to_move: bool) -> Iterator[Any]:
    view, player, rng = _view_after(news), news.player, random.Random(seed)
    deadline = time.monotonic() + _SECONDS
    if method == "generic":
        beliefs = _beliefs(player)
        beliefs.update(view, rng, to_move=to_move)
        weights = [world.weight for world in beliefs.worlds]
        while weights:
            yield rng.choices(beliefs.worlds, weights)[0].history
        return
    # Taken back only once it is known to be unharmed.
    given, _lent[:] = _lent + _copy(view[len(_lent) :]), []
    while True:
        drawn = getattr(module("inference"), method)(given, player, rng)
        if given != view:
            raise ModelError(f"{method} changed the view that it was given. Copy what changes.")
        if method == "resample_history" and not _is_history(drawn):
            raise ModelError(f"{method} must return a list of strings, not {repr(drawn)[:300]}")
        _lent[:] = given
        yield drawn
        _lent.clear()
        if time.monotonic() > deadline:
            return


@lru_cache(maxsize=1)
def _beliefs(player: int) -> Beliefs:
    """Kept from one decision of a game to the next, as in play."""
    return Beliefs(module("model"), player)


def _is_history(value: Any) -> bool:
    sized = isinstance(value, list | tuple) and len(value) <= MAX_GAME_LENGTH
    return sized and all(isinstance(action, str) for action in value)


def _copy(view: View) -> View:
    return [(observation, action) for observation, action in json.loads(json.dumps(view))]


def _replay(history: list[str]) -> State:
    model = module("model")
    state = model.get_initial_state()
    for action in history:
        state = model.apply_action(state, action)
    return state


def _key(state: State) -> tuple[str, str]:
    observations = module("model").get_observations(state)
    return json.dumps(observations, sort_keys=True), json.dumps(state, sort_keys=True)
