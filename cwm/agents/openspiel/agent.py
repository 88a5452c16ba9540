"""The `openspiel` agent: OpenSpiel's MCTS or ISMCTS on the true game, from the player's view."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from cwm.agents.openspiel.bridged import BridgedSearch
from cwm.agents.openspiel.native import NativeSearch
from cwm.agents.options import read_options
from cwm.agents.protocol import Agent, Decision, Turn
from cwm.game.pack import Pack
from cwm.referees.openspiel import load_model
from cwm.referees.source import true_game
from cwm.spiel.terms import UNLIMITED, Budget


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
