"""Worker side: OpenSpiel's Python bots on a game that OpenSpiel lacks, through the bridge.

They run beside the game's code, so that a move costs one round trip.
"""

import functools
import random
import time
from typing import Any

from cwm.agents import openspiel_bots as bots
from cwm.agents.openspiel_worlds import Worlds
from cwm.errors import ModelError
from cwm.game.contract import CHANCE, TERMINAL, Model, View, chance_probabilities
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.referees.bridge_game import BridgeGame, BridgeState, Line, Outline
from cwm.worker import loader


def load() -> None:
    _worlds()


def search(
    outline: dict[str, Any],
    view: View,
    player: int,
    game_id: str,
    budget: dict[str, Any],
    seed: int,
) -> dict[str, Any]:
    """One decision, as the fields of a `Decision`."""
    model, rng = loader.module("model"), random.Random(seed)
    game = BridgeGame(model, Outline(**outline))
    if game.outline.perfect:
        actions = [action for _, action in view if action is not None]
        line = Line(game, functools.reduce(model.apply_action, actions, model.get_initial_state()))
    else:
        draw = _worlds().sampler(view, player, game_id, rng.getrandbits(63))
        line = Line(game, draw())
    allowed = bots.Budget(**budget)
    rollout = _direct_rollout(model, rng)
    started = time.perf_counter()
    if len(line.legal) == 1:
        found = bots.Found([0], 0)
    elif game.outline.perfect:
        found = bots.python_mcts(BridgeState(line), allowed, rng, rollout)
    else:
        found = bots.python_ismcts(lambda: BridgeState(Line(game, draw())), allowed, rng, rollout)
    return {
        "action": line.legal[found.actions[0]],
        "simulations": found.simulations,
        "seconds": time.perf_counter() - started,
    }


@functools.cache
def _worlds() -> Worlds:
    return Worlds(loader.module("model"))


def _direct_rollout(model: Model, rng: random.Random) -> bots.Rollout:
    """Random play on the model itself, which spares each step the way through the bridge."""

    def rollout(start: BridgeState) -> list[float]:
        state, returns = start.line.state, list(start.line.returns)
        for _ in range(MAX_GAME_LENGTH):
            player = model.get_current_player(state)
            if player == TERMINAL:
                return returns
            if player == CHANCE:
                odds = chance_probabilities(model, state)
                action = rng.choices(list(odds), list(odds.values()))[0]
            else:
                action = rng.choice(model.get_legal_actions(state))
            state = model.apply_action(state, action)
            for seat, reward in enumerate(model.get_rewards(state)):
                returns[seat] += reward
        raise ModelError(f"The game has not ended after {MAX_GAME_LENGTH:,} actions")

    return rollout
