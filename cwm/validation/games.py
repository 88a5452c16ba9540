"""Test games: random play, mixed with a planner's, which reaches rules that random play misses."""

import logging
import random
from collections import Counter
from contextlib import ExitStack
from functools import partial
from itertools import count

from cwm.errors import ModelError
from cwm.game.contract import Engine, Position, view_of
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.pack import Pack
from cwm.game.playout import Policy, derive_seed, random_action
from cwm.game.records import Record
from cwm.runtime.searcher import Searcher
from cwm.validation.report import crash
from cwm.worker.calls.search import SearchOptions

# Every budget is counted and none is timed, so that a seed gives the same games on any machine.
_RANDOM_SHARE = 0.1  # of the planner's moves, so that its games differ
_PATIENT_SHARE = 0.5  # of its games, in which it puts off its habits
_HABIT = 0.7  # a move that it takes this often when it can, such as knocking in Gin rummy
_COMPILED_SIMULATIONS = 300
_PYTHON_SIMULATIONS = (8, 40)  # for long games and for short ones
_PYTHON_STEPS = (1_000, 120_000)  # rollout steps for one move, and for all
_SEARCHES = 4_000
_BUDGETED_TRANSITIONS = 10_000  # a longer test gets budgets in proportion
_SIMULATIONS_A_WORLD = 4
_SAMPLING_STEPS = (4_000, 500_000)  # to draw hidden worlds for one move at most, and for all


class PlayError(ModelError):
    """The engine failed in a test game, after the actions of `failure`."""

    def __init__(self, error: ModelError, actions: list[str]) -> None:
        self.failure = crash(error, actions)
        super().__init__(self.failure.message)


def sample_games(
    engine: Engine,
    name: str,
    *,
    seed: int,
    games: int | None = None,
    transitions: int | None = None,
    planner: Pack | None = None,
) -> list[Record]:
    """Whole games on `engine`, until there are `games` of them or they hold `transitions`.

    The `planner` plays half of the transitions, for as long as its budget lasts.
    """
    if games is None and transitions is None:
        raise ValueError("Give a number of games or of transitions")
    records: list[Record] = []
    total = planned = 0
    with ExitStack() as stack:
        scale = max((transitions or 0) / _BUDGETED_TRANSITIONS, 1)
        player = planner and _Planner(planner, stack.enter_context(Searcher(planner)), scale)
        for number in count():
            if number == games or (transitions is not None and max(total, number) >= transitions):
                break
            game_id = f"{name}-{seed}-{number}"
            rng = random.Random(derive_seed("test game", seed, number))
            policy = None
            if player and player.able and 2 * planned < total:
                policy = player.policy(game_id, total // number, rng)
            actions, positions = _play(engine, rng, policy)
            agents = ["cwm" if policy else "random"] * len(positions[0].rewards)
            records.append(Record.of(game_id, name, actions, positions, agents=agents))
            total += len(actions)
            planned += len(actions) if policy else 0
    return records


def _play(
    engine: Engine, rng: random.Random, policy: Policy | None
) -> tuple[list[str], list[Position]]:
    """A playout whose error tells the line that led to it."""
    actions: list[str] = []
    positions: list[Position] = []
    try:
        while len(actions) <= MAX_GAME_LENGTH:
            positions.append(position := engine.position(actions))
            if position.terminal:
                return actions, positions
            if policy and position.player >= 0 and position.legal_actions:
                actions.append(policy(positions, actions))
            else:
                actions.append(random_action(position, rng))
        raise ModelError(f"The game has not ended after {MAX_GAME_LENGTH:,} actions")
    except ModelError as error:
        raise PlayError(error, actions) from error.__cause__


class _Planner:
    """A small search that moves at random once its budget is spent or it has failed."""

    def __init__(self, pack: Pack, searcher: Searcher, scale: float) -> None:
        self._pack = pack
        self._searcher = searcher
        self._searches = scale * _SEARCHES
        self._steps = scale * _PYTHON_STEPS[1]
        self._sampling = scale * _SAMPLING_STEPS[1]
        self._offered: Counter[str] = Counter()
        self._preferred: Counter[str] = Counter()
        self._patience = 0.0  # for how many actions of this game

    @property
    def able(self) -> bool:
        return min(self._searches, self._steps, self._sampling) > 0

    def policy(self, game_id: str, usual_length: int, rng: random.Random) -> Policy:
        """The player of a new game."""
        patient = rng.random() < _PATIENT_SHARE
        self._patience = rng.uniform(0.5, 1) * usual_length if patient else 0
        return partial(self._choose, game_id, usual_length, rng)

    def _choose(
        self,
        game_id: str,
        usual_length: int,
        rng: random.Random,
        positions: list[Position],
        actions: list[str],
    ) -> str:
        player, legal = positions[-1].player, positions[-1].legal_actions
        if len(legal) == 1 or not self.able or rng.random() < _RANDOM_SHARE:
            return rng.choice(legal)
        try:
            simulations = self._simulations(max(usual_length - len(actions), usual_length // 4, 1))
            result = self._searcher.search(
                view_of(positions, actions, player, self._pack.information),
                player,
                seed=rng.getrandbits(31),
                options=SearchOptions(simulations=simulations),
                legal_actions=legal,
                game_id=f"{game_id}/{player}",
            )
        except ModelError as error:
            logging.getLogger("cwm").info("Test games go on at random: %s", error)
            self._searches = 0
            return rng.choice(legal)
        self._searches -= 1
        self._sampling -= self._sampling_steps(simulations, len(positions))
        ranked = [action for action, _, _ in result.moves]
        best = ranked[0]
        self._offered.update(legal)
        self._preferred[best] += 1
        habit = self._preferred[best] > _HABIT * (self._offered[best] + 2)
        return ranked[:2][-1] if habit and len(actions) < self._patience else best

    def _simulations(self, rollout_length: int) -> int:
        if not self._offered:  # the first search
            self._searcher.prepare()  # settles the tier
        if self._searcher.tier == "compiled":
            return _COMPILED_SIMULATIONS
        fewest, most = _PYTHON_SIMULATIONS
        simulations = min(max(_PYTHON_STEPS[0] // rollout_length, fewest), most)
        self._steps -= simulations * rollout_length
        return simulations

    def _sampling_steps(self, simulations: int, view_length: int) -> int:
        """About what a search spends on its worlds: each is replayed, unless drawn as a state."""
        if self._pack.information == "perfect":
            return 0
        direct = "def resample_state" in self._pack.files.get("inference.py", "")
        steps = simulations // _SIMULATIONS_A_WORLD * (1 if direct else view_length)
        return min(steps, _SAMPLING_STEPS[0])
