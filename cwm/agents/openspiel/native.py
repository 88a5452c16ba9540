"""OpenSpiel's bots on OpenSpiel's own C++ game."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

import pyspiel

from cwm.agents.protocol import Decision, Turn
from cwm.referees.adapter import Node, SpielModel, Steps
from cwm.referees.bargaining import Bargaining
from cwm.referees.gin_rummy import GinRummy, history_for
from cwm.referees.leduc_poker import LeducPoker
from cwm.referees.openspiel import quiet
from cwm.spiel import bots
from cwm.spiel.game import ModelGame
from cwm.spiel.terms import Budget, Outline
from cwm.worker.baseline.worlds import Worlds

WITH_RESAMPLER = (Bargaining, GinRummy, LeducPoker)


class NativeSearch:
    def __init__(self, model: SpielModel) -> None:
        self._model, self._worlds = model, Worlds(model)
        self._resamples = isinstance(model, WITH_RESAMPLER)
        self._plan: tuple[str, Steps] = ("", ())  # a game, and its steps to the end of my last move
        self.bot = "C++ MCTSBot"
        if not model.perfect:
            self.bot = "C++ ISMCTSBot" if self._resamples else "Python ISMCTSBot"
        self._game = model.game
        if model.game.get_type().reward_model != pyspiel.GameType.RewardModel.TERMINAL:
            # MCTSBot refuses rewards on the way, though it only ever reads the final returns.
            outline = Outline(
                name=str(model.game),
                players=len(model.seats),
                perfect=model.perfect,
                min_return=model.game.min_utility(),
                max_return=model.game.max_utility(),
            )
            self._game = ModelGame(model, outline)

    def decide(self, turn: Turn, budget: Budget) -> Decision:
        model, rng = self._model, random.Random(turn.seed)
        if model.perfect:
            node = self._replay([action for _, action in turn.view if action is not None])
            return self._whole_move(node, turn.game_id, budget, rng)
        if isinstance(model, GinRummy):
            state = self._replay(history_for(turn.view)).spiel
        else:
            draw = self._worlds.sampler(turn.view, turn.player, turn.game_id, rng.getrandbits(63))
            state = model.searchable(draw())
        started = time.perf_counter()
        if len(state.legal_actions()) == 1:
            found = bots.Found(state.legal_actions(), 0)
        elif self._resamples and (budget.seconds or not budget.repeatable):
            found = _cpp_ismcts(state, budget, rng)
        else:
            sample = _resampler(state, rng) if self._resamples else lambda: draw().spiel.clone()
            rollout = bots.native_rollout(len(model.seats), rng)
            found = bots.python_ismcts(sample, budget, rng, rollout)
        seconds = time.perf_counter() - started
        (action,) = self._spellings(state)[found.actions[0]]
        return Decision(action, simulations=found.simulations, seconds=seconds)

    def close(self) -> None:
        """Nothing is held but memory."""

    def _whole_move(self, node: Node, game_id: str, budget: Budget, rng: random.Random) -> Decision:
        """Search once for a move that the notation splits, and play its steps one by one."""
        game, plan = self._plan
        done = len(node.history)
        if node.pending and game == game_id and plan[:done] == node.history and plan[done:]:
            return Decision(plan[done])
        state, started = node.spiel, time.perf_counter()
        found = bots.cpp_mcts(self._game, state, budget, rng)
        seconds = time.perf_counter() - started
        spellings, given = self._spellings(state), node.pending
        moves = (spellings[action] for action in found.actions)
        rest = next(steps for steps in moves if steps[: len(given)] == given)[len(given) :]
        self._plan = game_id, node.history + rest
        return Decision(rest[0], simulations=found.simulations, seconds=seconds)

    def _replay(self, actions: Sequence[str]) -> Node:
        return reduce(self._model.apply_action, actions, self._model.get_initial_state())

    def _spellings(self, state: pyspiel.State) -> dict[int, Steps]:
        legal = state.legal_actions()
        return dict(zip(legal, self._model.spell(state, legal), strict=True))


def _resampler(state: pyspiel.State, rng: random.Random) -> Callable[[], pyspiel.State]:
    numbers = pyspiel.UniformProbabilitySampler(rng.getrandbits(31), 0.0, 1.0)
    return lambda: state.resample_from_infostate(state.current_player(), numbers)


def _cpp_ismcts(state: pyspiel.State, budget: Budget, rng: random.Random) -> bots.Found:
    try:
        with quiet():
            return bots.cpp_ismcts(state, budget, rng)
    except pyspiel.SpielError:  # it refuses to answer if its time ran out in the first simulation
        return bots.cpp_ismcts(state, replace(budget, seconds=None, simulations=0), rng)
