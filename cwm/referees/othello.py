"""Notation for Othello."""

from cwm.game.contract import Observation
from cwm.referees.adapter import Node, SpielModel

SIZE = 8


class Othello(SpielModel):
    """Moves keep OpenSpiel's names: a cell such as `d3`, or `pass`."""

    def observe(self, node: Node, seat: int) -> Observation:
        rows = str(node.spiel).splitlines()[2 : 2 + SIZE]
        return {
            "board": ["".join(row.split()[1:-1]).replace("-", ".") for row in rows],
            "to_move": node.spiel.current_player(),
        }

    def render(self, observation: Observation) -> str:
        board = observation["board"]
        rows = [f"{number} {' '.join(row)}" for number, row in enumerate(board, start=1)]
        counts = "   ".join(f"{disc}: {''.join(board).count(disc)}" for disc in "xo")
        return "\n".join(["  a b c d e f g h", *rows, counts])
