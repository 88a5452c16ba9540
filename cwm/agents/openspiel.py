"""The `openspiel` agent: OpenSpiel's MCTS or ISMCTS on the true game, from the player's view."""

import contextlib
from dataclasses import asdict, replace
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from cwm.agents import openspiel_bridged
from cwm.agents.openspiel_bots import UNLIMITED, Budget
from cwm.agents.openspiel_native import NativeSearch
from cwm.agents.options import read_options
from cwm.agents.protocol import Agent, Decision, Turn
from cwm.errors import ModelError
from cwm.game.limits import MAX_LEGAL_ACTIONS
from cwm.game.pack import Pack
from cwm.referees.bridge import survey
from cwm.referees.openspiel import load_model
from cwm.referees.source import Referee, true_game
from cwm.runtime.untyped import CALL_SECONDS, Program

ROLLOUT_SECONDS = 0.1  # a generous allowance, past which a worker counts as hung


class BridgedSearch:
    """OpenSpiel's Python bots on a game's source, in a worker."""

    def __init__(self, pack: Pack, game: Referee) -> None:
        with contextlib.closing(game.open()) as engine:
            self._outline = replace(survey(pack, engine), max_actions=MAX_LEGAL_ACTIONS)
        self._program = Program(
            {"model.py": game.source or ""}, tools=[openspiel_bridged], trusted=game.trusted
        )
        self._program.call(openspiel_bridged.load)
        self.bot = "Python MCTSBot" if self._outline.perfect else "Python ISMCTSBot"

    def decide(self, turn: Turn, budget: Budget) -> Decision:
        allowance = budget.seconds or ROLLOUT_SECONDS * budget.simulations * budget.rollouts
        reply = self._program.call(
            openspiel_bridged.search,
            timeout=CALL_SECONDS + allowance,
            outline=asdict(self._outline),
            view=turn.view,
            player=turn.player,
            game_id=turn.game_id,
            budget=asdict(budget),
            seed=turn.seed,
        )
        match reply:
            case {"action": str(action), "simulations": int(count), "seconds": float(seconds)}:
                return Decision(action, simulations=count, seconds=seconds)
        raise ModelError("The game's code garbled the worker's reply")

    def close(self) -> None:
        self._program.close()


def open_search(pack: Pack) -> NativeSearch | BridgedSearch:
    """OpenSpiel's search on the true game: in C++ wherever OpenSpiel has the game."""
    game = true_game(pack)
    if game.source is None:
        return NativeSearch(load_model(game.spec))
    return BridgedSearch(pack, game)


class OpenSpielAgent:
    def __init__(self, pack: Pack, budget: Budget) -> None:
        self._pack, self._budget = pack, budget
        self._search: NativeSearch | BridgedSearch | None = None

    def prepare(self) -> NativeSearch | BridgedSearch:
        self._search = self._search or open_search(self._pack)
        return self._search

    def act(self, turn: Turn) -> Decision:
        return self.prepare().decide(turn, self._budget)

    def close(self) -> None:
        if self._search:
            self._search.close()


class _Options(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    sims: int = Field(default=Budget.simulations, ge=1, le=UNLIMITED)
    time: float | None = Field(default=None, gt=0, le=86_400)
    rollouts: int = Field(default=1, ge=1, le=100_000)
    solver: bool = True

    @model_validator(mode="after")
    def _one_budget(self) -> Self:
        if {"sims", "time"} <= self.model_fields_set:
            raise ValueError("give sims= or time=, not both")
        return self


def from_spec(pack: Pack, options: dict[str, str]) -> Agent:
    given = read_options("openspiel", options, _Options)
    budget = Budget(
        simulations=given.sims, seconds=given.time, rollouts=given.rollouts, solver=given.solver
    )
    return OpenSpielAgent(pack, budget)
