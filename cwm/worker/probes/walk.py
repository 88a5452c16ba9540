"""One game of a model, along a given line and then at random."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from cwm.game.contract import CHANCE, Model, Position, State
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.playout import random_action
from cwm.game.position import describe


@dataclass(frozen=True)
class Walk:
    actions: list[str]
    states: list[State]  # the first, and the one after each action
    positions: list[Position]  # likewise


def walk(model: Model, rng: random.Random, cap: int | None, line: Sequence[str] = ()) -> Walk:
    """Play until the game ends or reaches its cap."""
    start = model.get_initial_state()
    game = Walk([], [start], [describe(model, start)])
    decisions = 0
    while not (game.positions[-1].terminal or at_cap(len(game.actions), decisions, cap)):
        decisions += game.positions[-1].player != CHANCE
        game.actions.append(next_action(game.positions[-1], line, len(game.actions), rng))
        game.states.append(model.apply_action(game.states[-1], game.actions[-1]))
        game.positions.append(describe(model, game.states[-1]))
    return game


def next_action(position: Position, line: Sequence[str], played: int, rng: random.Random) -> str:
    """The line's next action if it has one that is legal, and else a random one."""
    if played < len(line) and line[played] in position.legal_actions:
        return line[played]
    return random_action(position, rng)


def at_cap(actions: int, decisions: int, cap: int | None) -> bool:
    return actions >= MAX_GAME_LENGTH or decisions == cap
