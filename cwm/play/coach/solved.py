"""Exact values in a small game with hidden information, against its equilibrium."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

from cwm.agents.equilibrium import Solution, solve
from cwm.agents.equilibrium.cfr import Node, build_tree
from cwm.agents.protocol import Turn
from cwm.game.code import Part
from cwm.game.knowledge import view_key
from cwm.game.pack import Pack
from cwm.play.coach.weighing import Weighed
from cwm.runtime.program import Program
from cwm.worker.calls.game_tree import ExportTree

SLIP = 1e-4  # every move has these odds at least, so that any view has an explanation
MIXED = 0.02  # a move that the equilibrium makes this often is one of its choices


@dataclass(frozen=True)
class World:
    node: Node
    actions: tuple[str, ...]  # from the start of the game
    weight: float  # by the odds of chance and of the opponent's moves


class Solved:
    def __init__(self, root: Node, solution: Solution) -> None:
        self._policies = solution.policies
        self._worlds: dict[tuple[int, str], list[World]] = defaultdict(list)
        self._values: dict[tuple[int, str], dict[str, float]] = {}
        self._gather(root, (), (1.0, 1.0))

    @classmethod
    def of(cls, pack: Pack) -> Self | None:
        """None for a game that the `cwm` agent searches."""
        if (solution := solve(pack)) is None:
            return None
        with Program(pack.code(Part.MODEL), [ExportTree]) as program:
            nodes = program.ask(ExportTree(pack.settings.turn_cap))
        root = build_tree(nodes or [])
        return cls(root, solution) if root else None

    def worlds(self, turn: Turn) -> list[World]:
        """Those that fit the view. There are none where the referee has left the model's game."""
        worlds = self._worlds.get((turn.player, view_key(turn.view)), [])
        moves = set(worlds[0].node.actions if worlds else ())
        return worlds if moves == set(turn.legal_actions or moves) else []

    def weigh(self, worlds: list[World], tolerance: float) -> list[Weighed]:
        """Every move, best first. A gap within `tolerance` between mixed moves is CFR's error."""
        node = worlds[0].node
        values, shares = self._move_values(node), self._policies[node.player][node.key]
        best = max(values.values())
        weighed = []
        for move, value in values.items():
            chosen = shares[move] >= MIXED and best - value <= tolerance
            weighed.append(
                Weighed(move, value, 0.0 if chosen else best - value, 0.0, True, shares[move])
            )
        return sorted(weighed, key=lambda move: (move.loss, -shares[move.action]))

    def line(self, worlds: list[World], first: str) -> list[tuple[int, str]]:
        """The likeliest moves in the likeliest world, up to the next chance event."""
        node, line = max(worlds, key=lambda world: world.weight).node, list[tuple[int, str]]()
        while node.player >= 0:
            shares = self._policies[node.player][node.key]
            move = max(shares, key=shares.__getitem__) if line else first
            line.append((node.player, move))
            node = node.children[node.actions.index(move)]
        return line

    def _odds(self, node: Node) -> list[float]:
        if node.player < 0:
            return node.odds
        return [max(self._policies[node.player][node.key][move], SLIP) for move in node.actions]

    def _gather(self, node: Node, actions: tuple[str, ...], reach: tuple[float, ...]) -> None:
        if node.player >= 0:
            self._worlds[node.player, node.key].append(World(node, actions, reach[node.player]))
        for action, odds, child in zip(node.actions, self._odds(node), node.children, strict=True):
            onward = tuple(r if seat == node.player else r * odds for seat, r in enumerate(reach))
            self._gather(child, (*actions, action), onward)

    def _move_values(self, node: Node) -> dict[str, float]:
        """To a mover who knows only its view, and plays on as well as that allows."""
        seat = node.player
        if (seat, node.key) not in self._values:
            worlds = self._worlds[seat, node.key]
            total = sum(world.weight for world in worlds)
            self._values[seat, node.key] = {
                action: sum(w.weight * self._worth(w.node.children[n], seat) for w in worlds)
                / total
                for n, action in enumerate(node.actions)
            }
        return self._values[seat, node.key]

    def _worth(self, node: Node, seat: int) -> float:
        """The rewards on reaching `node`, and all that follow."""
        earned = node.rewards[seat]
        if node.player == seat:
            values = self._move_values(node)
            best = node.children[node.actions.index(max(values, key=values.__getitem__))]
            return earned + self._worth(best, seat)
        odds = self._odds(node)
        later = sum(p * self._worth(c, seat) for p, c in zip(odds, node.children, strict=True))
        return earned + later / (sum(odds) or 1)
