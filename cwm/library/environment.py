"""A pack as a PettingZoo environment. Chance is played inside it."""

import operator
import random
from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cwm.errors import InputError
from cwm.game.contract import CHANCE, TERMINAL
from cwm.game.pack import Pack
from cwm.library.actions import numbering_of
from cwm.library.observations import arrays_of
from cwm.library.position import Position
from cwm.runtime.node import Node
from cwm.runtime.stepper import Stepper

_OVER = "The game is over. Call reset() to begin another."
_PROGRESS = (
    *("agents", "agent_selection", "rewards", "_cumulative_rewards", "terminations"),
    *("truncations", "infos", "_skip_agent_selection", "_paid", "_rng"),
)


class Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, pack: Pack, spare: int, features: bool, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise InputError(f"render_mode must be 'ansi' or None, not {repr(render_mode)[:40]}.")
        self._arguments = pack, spare, features
        self.render_mode = render_mode
        self.metadata = {"name": pack.label, "render_modes": ["ansi"], "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(pack.players)]
        self._stepper = Stepper(pack)
        try:
            self._numbering = numbering_of(self._stepper, spare)
            self._arrays = arrays = arrays_of(self._stepper, features=features)
        except BaseException:
            self.close()
            raise
        self.action_names = self._numbering.names
        size = self._numbering.size
        self.action_spaces = {agent: spaces.Discrete(size) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(arrays.low, arrays.high, (arrays.size,), np.float32),
                action_mask=spaces.Box(0, 1, (size,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._rng = random.Random()
        self._node: Node | None = None

    @property
    def position(self) -> Position:
        """The true position, with all that is hidden in it."""
        return Position(self._now())

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._known(agent)]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[self._known(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(operator.index(seed))
        node = self._past_chance(self._stepper.root)
        self.agents = list(self.possible_agents)
        self.agent_selection, self._skip_agent_selection = self.agents[0], None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._paid = self._stepper.root.returns
        self._arrive(node)
        if node.player == TERMINAL:  # otherwise the first step pays what the deal earned
            self._pay(node)

    def step(self, action: int | None) -> None:
        node, agent = self._now(), self.agent_selection
        if not self.agents:
            raise InputError(_OVER)
        if node.player == TERMINAL:
            self._was_dead_step(action)
            return
        moves = self._numbering.of(node.legal)
        number = _number(action, moves)
        if number not in moves:
            raise InputError(f"Action {action!r} is not legal for {agent}: see the action mask.")
        node = self._past_chance(node.after(moves[number]))
        self._cumulative_rewards[agent] = 0.0
        self._arrive(node)
        self._pay(node)

    def observe(self, agent: str) -> dict[str, Any]:
        node, seat = self._now(), self.possible_agents.index(self._known(agent))
        mask = np.zeros(self._numbering.size, np.int8)
        if seat == node.player:  # the mover's moves could tell the others of its hand
            mask[list(self._numbering.of(node.legal))] = 1
        return {"observation": self._arrays.of(node, seat), "action_mask": mask}

    def last(self, observe: bool = True) -> Any:
        self._now()
        if not self.agents:
            raise InputError(_OVER)
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._now()
        return super().agent_iter(max_iter)

    def render(self) -> str | None:
        """What the selected agent sees."""
        if self.render_mode is None:
            return None
        return self.position.render(self.possible_agents.index(self.agent_selection))

    def close(self) -> None:
        self._stepper.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has a worker of its own, and goes on from the same position."""
        progress = {name: vars(self)[name] for name in _PROGRESS if name in vars(self)}
        history = self._node and self._node.actions()
        return Environment, (*self._arguments, self.render_mode), (history, progress)

    def __setstate__(self, state: tuple[list[str] | None, dict[str, Any]]) -> None:
        history, progress = state
        self.__dict__.update(progress)
        if history is not None:
            self._node = self._stepper.follow(self._stepper.root, history)

    def _known(self, agent: str) -> str:
        if not (isinstance(agent, str) and agent in self.possible_agents):
            names = ", ".join(map(repr, self.possible_agents))
            raise InputError(f"There is no agent {repr(agent)[:40]}. The agents are {names}.")
        return agent

    def _now(self) -> Node:
        if self._node is None:
            raise InputError("Call reset() first.")
        return self._node

    def _past_chance(self, node: Node) -> Node:
        while node.player == CHANCE and node.odds:
            [outcome] = self._rng.choices(node.legal, [node.odds[name] for name in node.legal])
            node = node.after(outcome)
        return node

    def _arrive(self, node: Node) -> None:
        self._node = node
        self.terminations = dict.fromkeys(self.agents, node.player == TERMINAL and not node.capped)
        self.truncations = dict.fromkeys(self.agents, node.capped)
        if node.player != TERMINAL:
            self.agent_selection = self.agents[node.player]

    def _pay(self, node: Node) -> None:
        self.rewards = dict(
            zip(self.agents, map(operator.sub, node.returns, self._paid), strict=True)
        )
        self._paid = node.returns
        self._accumulate_rewards()


def _number(action: Any, moves: dict[int, str]) -> int:
    with suppress(TypeError):
        return operator.index(action)
    advice = "Pass one whole number, as in int(action) or array.item()."
    if action is None:
        advice = "None is only for an agent whose game has ended."
    elif isinstance(action, str):
        named = [number for number, name in moves.items() if name == action]
        advice = f"That move's number is {named[0]}." if named else "No legal move has that name."
        advice += " See env.action_names."
    raise InputError(f"step needs a move's number, not {repr(action)[:80]}. {advice}")
