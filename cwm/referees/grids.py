"""Notation for games of marks in a row: tic-tac-toe, its larger boards, and connect four."""

import string

import pyspiel

from cwm.game.contract import Observation
from cwm.referees.adapter import Node, SpielModel, Steps

COLUMNS = string.ascii_lowercase


class InARow(SpielModel):
    """A move is a cell such as `b3`: its column's letter, and its row counted from the top."""

    def __init__(self, game: pyspiel.Game) -> None:
        super().__init__(game)
        self.width = len(str(game.new_initial_state()).split()[0])

    def spell(self, spiel: pyspiel.State, actions: list[int]) -> list[Steps]:
        return [(f"{COLUMNS[cell % self.width]}{cell // self.width + 1}",) for cell in actions]

    def observe(self, node: Node, seat: int) -> Observation:
        return {"board": str(node.spiel).split()}

    def render(self, observation: Observation) -> str:
        rows = enumerate(observation["board"], start=1)
        lines = [f"{number:>2} {' '.join(row)}" for number, row in rows]
        return "\n".join(["   " + " ".join(COLUMNS[: self.width]), *lines])


class ConnectFour(InARow):
    """A move is a column, counted from 1."""

    def spell(self, spiel: pyspiel.State, actions: list[int]) -> list[Steps]:
        return [(str(column + 1),) for column in actions]

    def render(self, observation: Observation) -> str:
        numbers = [str(column + 1)[-1] for column in range(self.width)]
        return "\n".join(" ".join(row) for row in [*observation["board"], numbers])
