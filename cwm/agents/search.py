"""The `cwm` agent: search over the pack's model, or a solved policy where the game is small."""

import functools
import logging
import random
from collections import Counter
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from cwm.agents.equilibrium import Solution, solve
from cwm.agents.levels import LEVELS, ROLLOUT_FACTOR, Level, careless_choice, level_number
from cwm.agents.options import read_options
from cwm.agents.protocol import Decision, ForfeitError, Turn
from cwm.errors import InputError, ModelError
from cwm.game.code import Part
from cwm.game.contract import Tier
from cwm.game.pack import Pack
from cwm.runtime.cores import MAX_THREADS, cores
from cwm.runtime.searcher import Searcher
from cwm.worker.calls.search import SearchOptions


class SearchAgent:
    def __init__(
        self,
        pack: Pack,
        options: SearchOptions,
        *,
        tier: Tier | None = None,
        use_value: bool = True,
        use_network: bool = True,
        use_equilibrium: bool = False,
        level: Level = LEVELS[-1],
    ) -> None:
        self._pack = pack
        self._options = options
        self._notes: tuple[str, ...] = ()
        self._use_equilibrium = use_equilibrium
        self._level = level
        self._searcher = Searcher(pack, tier=tier, use_value=use_value, use_network=use_network)

    def prepare(self) -> None:
        if self._solution is None:
            self._searcher.prepare(self._options)

    def act(self, turn: Turn, options: SearchOptions | None = None) -> Decision:
        """`options` replace the agent's own for this move."""
        if solved := self._solved_move(turn):
            return solved
        try:
            result = self._searcher.search(
                turn.view,
                turn.player,
                seed=turn.seed,
                options=options or self._budget(turn),
                legal_actions=turn.legal_actions,
                game_id=turn.game_id,
                decisions_left=turn.decisions_left,
            )
        except ModelError as error:
            if not turn.legal_actions:
                raise ForfeitError(f"Its model failed, and no moves are shown. {error}") from error
            action = random.Random(turn.seed).choice(turn.legal_actions)
            cause = str(error).strip().rpartition("\n")[2]
            return Decision(
                action, tier=self._searcher.tier, fallback=f"The search failed. {cause}"
            )
        action, _, value = careless_choice(result.moves, self._level.carelessness, turn.seed)
        return Decision(
            action,
            value=value,
            simulations=result.simulations,
            seconds=result.seconds,
            tier=result.tier,
            mismatch=result.mismatch,
            fallback=result.fallback,
            notes=(*Counter(result.notes).elements(), *self._notes),
        )

    def close(self) -> None:
        self._searcher.close()

    def _budget(self, turn: Turn) -> SearchOptions:
        """A level counts the network's simulations, and one of those is worth many rollouts."""
        if not self._level.simulations or self._searcher.uses_network:
            return self._options
        each_move = self._level.simulations * len(turn.legal_actions or ())
        simulations = max(self._level.simulations * ROLLOUT_FACTOR, each_move)
        return replace(self._options, simulations=simulations)

    @functools.cached_property
    def _solution(self) -> Solution | None:
        try:
            return solve(self._pack) if self._use_equilibrium else None
        except ModelError as error:
            logging.getLogger("cwm").warning("Could not solve %s: %s", self._pack.label, error)
            self._notes = ("The model failed while the game was being solved, so it is searched",)
            return None

    def _solved_move(self, turn: Turn) -> Decision | None:
        """A draw from the equilibrium, unless the referee has left what the model knows."""
        if self._solution is None:
            return None
        odds = self._solution.probabilities(turn.view, turn.player)
        if not odds or odds.keys() != set(turn.legal_actions or odds):
            return None
        action = random.Random(turn.seed).choices(list(odds), list(odds.values()))[0]
        value = self._solution.value(turn.view, turn.player)
        return Decision(action, value=value, tier=self._pack.tier)


class _Options(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    sims: int | None = Field(default=None, ge=1, le=1_000_000_000)
    time: float | None = Field(default=None, gt=0, le=86_400)
    rollouts: int = Field(default=1, ge=1, le=1000)
    threads: int = Field(default=1, ge=0, le=MAX_THREADS)  # 0: one for each core
    exploration: float = Field(default=SearchOptions.exploration, ge=0)
    solver: bool = True
    reuse: bool = True
    value: bool = True
    network: bool = True
    level: str | None = None
    search: Literal["auto", "mcts", "ismcts"] = "auto"
    tier: Tier | None = None


def from_spec(pack: Pack, options: dict[str, str]) -> SearchAgent:
    given = read_options("cwm", options, _Options)
    if given.tier == "compiled" and Part.KERNEL not in pack.parts:
        raise InputError(f"{pack.name} has no kernel, so it plays only with tier=python.")
    if given.search == "mcts" and pack.hidden:
        raise InputError(f"{pack.name} has hidden information: use search=ismcts.")
    # Asking for rollouts, or for no value function, asks for the search without a network.
    use_network = given.network and given.value and "rollouts" not in options
    simulations, seconds, level = given.sims, given.time, LEVELS[-1]
    if given.level is not None:
        if simulations or seconds:
            raise InputError("A level sets the search's budget, so leave out sims and time.")
        level = LEVELS[level_number(given.level) - 1]
        simulations, seconds = level.simulations, None if level.simulations else 1
    search = SearchOptions(
        simulations=simulations,
        seconds=seconds,
        rollouts=given.rollouts,
        threads=given.threads or cores(),
        solver=given.solver,
        reuse=given.reuse,
        exploration=given.exploration,
    )
    return SearchAgent(
        pack,
        search,
        tier=given.tier,
        use_value=given.value,
        use_network=use_network,
        use_equilibrium=given.search == "auto" and not level.carelessness,
        level=level,
    )
