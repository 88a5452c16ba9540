"""An OpenSpiel game behind the model contract, in OpenSpiel's own strings.

A subclass gives one game a notation. It may rename actions and split one into several steps,
but what is legal, how likely and what it pays stay OpenSpiel's.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyspiel

from cwm.game.contract import CHANCE, Observation
from cwm.game.limits import MAX_GAME_LENGTH

Steps = tuple[str, ...]


@dataclass(slots=True)
class Branch:
    """The OpenSpiel actions whose spellings begin with the same steps."""

    odds: float = 0.0
    action: int | None = None  # once the steps spell a whole action
    next: dict[str, "Branch"] = field(default_factory=dict)


@dataclass(slots=True)
class Node:
    """A state of the adapter. `spiel` is never changed."""

    spiel: pyspiel.State = field(repr=False)  # after the last whole action
    history: Steps  # every step so far
    pending: Steps  # the steps of an action that is not yet whole
    rewards: list[float]
    branch: Branch | None = field(default=None, repr=False)  # built on first use


class SpielModel:
    def __init__(self, game: pyspiel.Game) -> None:
        self.game = game
        self.seats = range(game.num_players())
        kind = game.get_type()
        self.perfect = kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
        # With hidden information, only the information state is sure to hold every public move.
        self._recall = kind.provides_information_state_string and not (
            self.perfect and kind.provides_observation_string
        )

    def spell(self, spiel: pyspiel.State, actions: list[int]) -> list[Steps]:
        """The steps of each legal action. Equal spellings must have equal effects."""
        mover = spiel.current_player()
        names = [spiel.action_to_string(mover, action) for action in actions]
        uses = Counter(names)
        return [
            (name if name and uses[name] == 1 else f"{name}#{action}",)
            for name, action in zip(names, actions, strict=True)
        ]

    def observe(self, node: Node, seat: int) -> Observation:
        spiel = node.spiel
        read = spiel.information_state_string if self._recall else spiel.observation_string
        return {"text": read(seat)}

    def render(self, observation: Observation) -> str:
        return str(observation["text"])

    def advance(self, spiel: pyspiel.State, action: int) -> pyspiel.State:
        return spiel.child(action)

    def searchable(self, node: Node) -> pyspiel.State:
        """The state on which OpenSpiel's own bots run best."""
        return node.spiel

    def max_length(self) -> int:
        """A bound on the steps in a game, chance included."""
        return int(self.game.max_history_length())

    def facts(self) -> dict[str, Any]:
        facts = {
            "players": len(self.seats),
            "information": "perfect" if self.perfect else "imperfect",
            "min_return": self.game.min_utility(),
            "max_return": self.game.max_utility(),
        }
        if 0 < (length := self.max_length()) <= MAX_GAME_LENGTH:
            facts["max_length"] = length
        return facts

    def get_initial_state(self) -> Node:
        return self._root

    def get_current_player(self, state: Node) -> int:
        return int(state.spiel.current_player())

    def get_legal_actions(self, state: Node) -> list[str]:
        return list(self._branch(state).next)

    def get_chance_probabilities(self, state: Node) -> dict[str, float]:
        branch = self._branch(state)
        return {step: after.odds / branch.odds for step, after in branch.next.items()}

    def apply_action(self, state: Node, action: str) -> Node:
        branch = self._branch(state).next[action]
        history = (*state.history, action)
        if branch.action is None:
            return Node(state.spiel, history, (*state.pending, action), self._root.rewards, branch)
        spiel = self.advance(state.spiel, branch.action)
        totals = zip(spiel.returns(), state.spiel.returns(), strict=True)
        return Node(spiel, history, (), [now - before for now, before in totals])

    def get_rewards(self, state: Node) -> list[float]:
        return state.rewards

    def get_observations(self, state: Node) -> list[Observation]:
        return [self.observe(state, seat) for seat in self.seats]

    @cached_property
    def _root(self) -> Node:
        return Node(self.game.new_initial_state(), (), (), [0.0 for _ in self.seats])

    def _branch(self, node: Node) -> Branch:
        if node.branch is not None:
            return node.branch
        spiel, root = node.spiel, Branch()
        if spiel.current_player() == CHANCE:
            odds = dict(spiel.chance_outcomes())
        else:
            odds = dict.fromkeys(spiel.legal_actions(), 0.0)
        for action, steps in zip(odds, self.spell(spiel, list(odds)), strict=True):
            branch = root
            root.odds += odds[action]
            for step in steps:
                branch = branch.next.setdefault(step, Branch())
                branch.odds += odds[action]
            branch.action = action
        node.branch = root
        return root
