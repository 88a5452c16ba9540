"""Ask `board.py` what a seat sees."""

from dataclasses import dataclass
from typing import Any

from cwm.game.contract import Observation
from cwm.worker.calls import Call


@dataclass(frozen=True)
class Draw(Call[tuple[Any, list[Any]]]):
    """The scene, with each node as a dict that has its `kind`, and the clicks of each action."""

    served_by = "cwm.worker.board"
    time_limit = 5.0

    observation: Observation
    seat: int
    legal: list[str]
