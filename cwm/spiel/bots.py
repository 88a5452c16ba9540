"""OpenSpiel's search bots, configured fairly and made to keep to a budget."""

import contextlib
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

from cwm.spiel.terms import FEWEST_SIMULATIONS, Budget

TREE_MEGABYTES = 2000

Rollout = Callable[[pyspiel.State], list[float]]


@dataclass(frozen=True)
class Found:
    actions: list[int]  # best first
    simulations: int  # 0 if the bot does not tell


def exploration(game: pyspiel.Game) -> float:
    """OpenSpiel's usual constant of 2 for returns from -1 to 1, scaled to this game's."""
    return float(game.max_utility() - game.min_utility())


def cpp_mcts(game: pyspiel.Game, state: pyspiel.State, budget: Budget, rng: random.Random) -> Found:
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(budget.rollouts, rng.getrandbits(31)),
        uct_c=exploration(game),
        max_simulations=budget.limit,
        max_memory_mb=TREE_MEGABYTES,
        solve=budget.solver,
        seed=rng.getrandbits(31),
        verbose=False,
        max_wall_clock_time=budget.seconds or -1,
    )
    root = bot.mcts_search(state)
    if root.explore_count < FEWEST_SIMULATIONS:
        return Found(state.legal_actions(), root.explore_count)
    children = sorted(root.children, key=lambda child: -child.explore_count)
    ranked = [root.best_child().action, *(child.action for child in children)]
    return Found(ranked, root.explore_count)


def cpp_ismcts(state: pyspiel.State, budget: Budget, rng: random.Random) -> Found:
    """The fastest, but its results do not repeat. It resamples `state` before each simulation."""
    bot = pyspiel.ISMCTSBot(
        rng.getrandbits(31),
        pyspiel.RandomRolloutEvaluator(budget.rollouts, rng.getrandbits(31)),
        uct_c=exploration(state.get_game()),
        max_simulations=budget.limit,
        final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        max_wall_clock_time=budget.seconds or -1,
    )
    return Found([bot.step(state)], 0 if budget.seconds else budget.limit)


def python_mcts(
    state: pyspiel.State, budget: Budget, rng: random.Random, rollout: Rollout
) -> Found:
    game, clock, numbers = state.get_game(), _Clock(budget), _numpy_generator(rng)
    evaluator = _Evaluator(budget.rollouts, rollout)
    bot = _MCTSBot(game, exploration(game), budget.limit, evaluator, budget.solver, numbers)
    bot.clock = clock
    with contextlib.suppress(_TimeUpError):
        bot.mcts_search(state)
    return Found([bot.root.best_child().action], clock.simulations)


def python_ismcts(
    sample: Callable[[], pyspiel.State], budget: Budget, rng: random.Random, rollout: Rollout
) -> Found:
    """Each call of `sample` gives a new state that the player cannot tell from the true one."""
    state, clock, numbers = sample(), _Clock(budget), _numpy_generator(rng)
    game = state.get_game()
    bot = ismcts.ISMCTSBot(
        game,
        _Evaluator(budget.rollouts, rollout),
        exploration(game),
        budget.limit,
        random_state=numbers,
        final_policy_type=ismcts.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
    )

    def resample(*_: object) -> pyspiel.State:
        clock.tick()
        return sample()

    bot.set_resampler(resample)
    try:
        policy = bot.run_search(state)
    except _TimeUpError:
        policy = bot.get_final_policy(state, bot.lookup_node(state))
    best = rng.choice([action for action, share in policy if share > 0])
    return Found([best], clock.simulations)


def native_rollout(players: int, rng: random.Random) -> Rollout:
    """Plays a C++ state out at random, in C++."""
    bots = [pyspiel.make_uniform_random_bot(seat, rng.getrandbits(31)) for seat in range(players)]
    return lambda state: list(pyspiel.evaluate_bots(state.clone(), bots, rng.getrandbits(31)))


def _numpy_generator(rng: random.Random) -> np.random.RandomState:
    return np.random.RandomState(rng.getrandbits(32))


class _TimeUpError(Exception):
    """Stops a Python bot, which has no clock of its own."""


class _Clock:
    def __init__(self, budget: Budget) -> None:
        self.simulations = 0
        self._deadline = time.perf_counter() + (budget.seconds or float("inf"))

    def tick(self) -> None:
        """Called before each simulation."""
        if self.simulations >= FEWEST_SIMULATIONS and time.perf_counter() > self._deadline:
            raise _TimeUpError
        self.simulations += 1


class _MCTSBot(mcts.MCTSBot):  # type: ignore[misc]
    clock: _Clock

    def _apply_tree_policy(self, root: Any, state: pyspiel.State) -> Any:
        self.root = root
        self.clock.tick()
        return super()._apply_tree_policy(root, state)


class _Evaluator(mcts.RandomRolloutEvaluator):  # type: ignore[misc]
    """OpenSpiel's evaluator with a faster way to play a game out."""

    def __init__(self, count: int, rollout: Rollout) -> None:
        super().__init__(count)
        self._rollout = rollout

    def evaluate(self, state: pyspiel.State) -> list[float]:
        results = [self._rollout(state) for _ in range(self.n_rollouts)]
        return [sum(returns) / self.n_rollouts for returns in zip(*results, strict=True)]
