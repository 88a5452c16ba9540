"""Solve an exported tree with OpenSpiel's CFR+."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cwm.game.contract import CHANCE, TERMINAL
from cwm.worker.calls.game_tree import MAX_DEPTH, MAX_NODES, TreeNode

Policy = dict[str, dict[str, float]]  # by information set, then by action

_TARGET = 1e-4  # exploitability, as a share of the range of returns
_ITERATIONS_A_ROUND = 50
_MAX_VISITS = 12_000_000  # nodes × iterations: a budget that is the same on every machine


class Node(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    player: Literal[0, 1, -1, -4]
    key: str
    actions: list[str]
    odds: list[Annotated[float, Field(gt=0)]]
    rewards: tuple[float, float]  # earned on the way here
    children: list["Node"] = Field(default_factory=list, max_length=0)  # filled by `build_tree`

    def walk(self, earned: float = 0.0) -> Iterator[tuple["Node", float]]:
        """This node and all below it, parents first, each with player 0's return so far."""
        yield self, (earned := earned + self.rewards[0])
        for child in self.children:
            yield from child.walk(earned)


class _UnsolvableError(Exception):
    """The nodes are not a two-player zero-sum game in which players know their own options."""


def build_tree(exported: list[TreeNode]) -> Node | None:
    """The root of a worker's nodes, or None if they are no tree that CFR+ can solve."""
    options: dict[tuple[int, str], list[str]] = {}

    def build(nodes: Iterator[Node], depth: int, surplus: float) -> Node:
        node = next(nodes, None)
        if node is None or depth > MAX_DEPTH or bool(node.actions) == (node.player == TERMINAL):
            raise _UnsolvableError
        surplus += sum(node.rewards)
        if node.player == TERMINAL:
            sound = abs(surplus) < 1e-9
        elif node.player == CHANCE:
            sound = len(node.odds) == len(node.actions) and abs(sum(node.odds) - 1) < 1e-6
        else:
            sound = options.setdefault((node.player, node.key), node.actions) == node.actions
        if not sound:
            raise _UnsolvableError
        node.children = [build(nodes, depth + 1, surplus) for _ in node.actions]
        return node

    try:
        return build((Node(**vars(node)) for node in exported[:MAX_NODES]), 0, 0.0)
    except (ValidationError, _UnsolvableError):
        return None


def run_cfr(root: Node) -> tuple[list[Policy], float]:
    """Each player's policy, and what a best response would win against them on average."""
    import pyspiel

    nodes = list(root.walk())
    sets = [list({n.key: n for n, _ in nodes if n.player == seat}.values()) for seat in (0, 1)]
    returns = [earned for node, earned in nodes if node.player == TERMINAL]
    game = pyspiel.load_efg_game(_efg(nodes, sets))
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(math.ceil(_MAX_VISITS / len(nodes) / _ITERATIONS_A_ROUND)):
        for _ in range(_ITERATIONS_A_ROUND):
            solver.evaluate_and_update_policy()
        average = solver.tabular_average_policy()
        exploitability = max(0.0, pyspiel.nash_conv(game, average) / 2)
        if exploitability <= _TARGET * (max(returns) - min(returns)):
            break
    policies: list[Policy] = [{}, {}]
    for name, choices in average.policy_table().items():
        seat, number = map(int, name.split("#")[1:])
        node = sets[seat][number - 1]
        policies[seat][node.key] = {node.actions[action]: share for action, share in choices}
    return policies, exploitability


def expected_rewards(root: Node, policies: list[Policy]) -> tuple[list[dict[str, float]], float]:
    """What each player can still expect in each information set, and player 0 from the start."""
    reached: dict[tuple[int, str], list[tuple[float, float]]] = defaultdict(list)

    def visit(node: Node, reach: float) -> float:
        odds = node.odds
        if node.player >= 0:
            odds = [policies[node.player][node.key][action] for action in node.actions]
        value = sum(
            share * (child.rewards[0] + visit(child, reach * share))
            for share, child in zip(odds, node.children, strict=False)
        )
        if node.player >= 0 and reach > 0:
            reached[node.player, node.key].append((reach, -value if node.player else value))
        return value

    game_value = visit(root, 1.0)
    values: list[dict[str, float]] = [{}, {}]
    for (player, key), worlds in reached.items():
        values[player][key] = sum(r * value for r, value in worlds) / sum(r for r, _ in worlds)
    return values, game_value


def _efg(nodes: list[tuple[Node, float]], sets: list[list[Node]]) -> str:
    """Gambit's text format. Everything is named by number, so no text of a game's is parsed."""
    numbers = [{node.key: number for number, node in enumerate(own, start=1)} for own in sets]
    chance_numbers = itertools.count(1)
    lines = ['EFG 2 R "game" { "0" "1" } ""']
    for index, (node, earned) in enumerate(nodes, start=1):
        if node.player == TERMINAL:
            lines.append(f't "" {index} "" {{ {earned:.12f} {-earned:.12f} }}')
        elif node.player == CHANCE:
            total = sum(node.odds)
            odds = " ".join(f'"{n}" {share / total:.17f}' for n, share in enumerate(node.odds))
            lines.append(f'c "" {next(chance_numbers)} "" {{ {odds} }} 0')
        else:
            number = numbers[node.player][node.key]
            actions = " ".join(f'"{n}"' for n in range(len(node.actions)))
            name = f"#{node.player}#{number}"
            lines.append(f'p "" {node.player + 1} {number} "{name}" {{ {actions} }} 0')
    return "\n".join(lines) + "\n"
