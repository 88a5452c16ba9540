"""Ask OpenSpiel's Python bots for a move."""

from dataclasses import dataclass

from cwm.game.contract import View
from cwm.spiel.terms import Budget, Outline
from cwm.worker.calls import Call, Reply


class _BaselineCall(Call[Reply]):
    served_by = "cwm.worker.baseline.search"


@dataclass(frozen=True)
class LoadBaseline(_BaselineCall[None]):
    """Run the game's code, so that no move pays for that."""


@dataclass(frozen=True)
class BaselineMove:
    action: str
    simulations: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class BaselineSearch(_BaselineCall[BaselineMove]):
    outline: Outline  # its turn cap counts from this decision
    view: View
    player: int
    game_id: str
    budget: Budget
    seed: int
