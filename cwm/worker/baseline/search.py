"""OpenSpiel's Python bots on a game that OpenSpiel lacks, through the bridge.

They run beside the game's code, so that a move costs one round trip.
"""

import functools
import random
import time

from cwm.game.contract import CHANCE, TERMINAL, Model, chance_probabilities
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.spiel import bots
from cwm.spiel.game import BridgeState, ModelGame
from cwm.spiel.lines import ModelLine
from cwm.worker import loader
from cwm.worker.baseline.worlds import Worlds
from cwm.worker.calls.baseline import BaselineMove, BaselineSearch, LoadBaseline
from cwm.worker.serve import answers


@answers
def load(_: LoadBaseline) -> None:
    _worlds()


@answers
def search(call: BaselineSearch) -> BaselineMove:
    model, rng, budget = loader.module("model"), random.Random(call.seed), call.budget
    game = ModelGame(model, call.outline)
    if game.outline.perfect:
        actions = [action for _, action in call.view if action is not None]
        line = game.line_at(
            functools.reduce(model.apply_action, actions, model.get_initial_state())
        )
    else:
        draw = _worlds().sampler(call.view, call.player, call.game_id, rng.getrandbits(63))
        line = game.line_at(draw())
    rollout = _direct_rollout(model, rng)
    started = time.perf_counter()
    if len(line.legal) == 1:
        found = bots.Found([0], 0)
    elif game.outline.perfect:
        found = bots.python_mcts(BridgeState(game, line), budget, rng, rollout)
    else:
        found = bots.python_ismcts(
            lambda: BridgeState(game, game.line_at(draw())), budget, rng, rollout
        )
    seconds = time.perf_counter() - started
    return BaselineMove(line.legal[found.actions[0]], found.simulations, seconds)


@functools.cache
def _worlds() -> Worlds:
    return Worlds(loader.module("model"))


def _direct_rollout(model: Model, rng: random.Random) -> bots.Rollout:
    """Random play on the model itself, which spares each step the way through the bridge."""

    def rollout(start: BridgeState) -> list[float]:
        assert isinstance(start.line, ModelLine)
        state, returns = start.line.state, list(start.line.returns)
        decisions_left = start.line.decisions_left
        for _ in range(MAX_GAME_LENGTH - start.line.depth):
            player = model.get_current_player(state)
            if player == TERMINAL or not decisions_left:
                break
            if player == CHANCE:
                odds = chance_probabilities(model, state)
                action = rng.choices(list(odds), list(odds.values()))[0]
            else:
                action = rng.choice(model.get_legal_actions(state))
                decisions_left -= 1
            state = model.apply_action(state, action)
            for seat, reward in enumerate(model.get_rewards(state)):
                returns[seat] += reward
        return returns

    return rollout
