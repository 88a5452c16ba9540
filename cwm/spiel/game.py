"""Any model as a `pyspiel.Game`. A worker imports this too, to run OpenSpiel beside the model.

Action `n` is the nth legal move in sorted order. OpenSpiel's searches want their rewards at the
end, so rewards on the way are held back until then. The turn cap ends a game here too.
"""

import json
from typing import Any, Self

import pyspiel

from cwm.errors import ModelError
from cwm.game.contract import CHANCE, TERMINAL, Model, State, chance_probabilities
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.spiel.terms import Outline

GAME_NAME = "cwm"


def game_type(outline: Outline) -> pyspiel.GameType:
    kind = pyspiel.GameType
    hidden = kind.Information.IMPERFECT_INFORMATION
    return kind(
        short_name=GAME_NAME,
        long_name=outline.name,
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=(
            kind.ChanceMode.EXPLICIT_STOCHASTIC if outline.chance else kind.ChanceMode.DETERMINISTIC
        ),
        information=kind.Information.PERFECT_INFORMATION if outline.perfect else hidden,
        utility=kind.Utility.ZERO_SUM if outline.zero_sum else kind.Utility.GENERAL_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=outline.players,
        min_num_players=outline.players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=False,
        parameter_specification={"pack": ""},
        default_loadable=False,
    )


class BridgeGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, model: Model, outline: Outline, key: str = "") -> None:
        info = pyspiel.GameInfo(
            num_distinct_actions=outline.max_actions,
            max_chance_outcomes=outline.max_actions if outline.chance else 0,
            num_players=outline.players,
            min_utility=outline.min_return,
            max_utility=outline.max_return,
            utility_sum=0.0 if outline.zero_sum else None,
            max_game_length=outline.max_length,
        )
        super().__init__(game_type(outline), info, {"pack": key})
        self.model, self.outline = model, outline
        self._start = Line(self, model.get_initial_state())

    def new_initial_state(self) -> "BridgeState":
        return BridgeState(self._start)

    def max_chance_nodes_in_history(self) -> int:
        return self.outline.max_length if self.outline.chance else 0

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer":
        return _Observer(recall=getattr(kind, "perfect_recall", False))


class Line:
    """A model's state and the way to it. It never changes, so clones of a state share it."""

    __slots__ = (
        "_known",
        "action",
        "decisions_left",
        "depth",
        "game",
        "legal",
        "parent",
        "player",
        "returns",
        "state",
    )

    def __init__(
        self, game: BridgeGame, state: State, parent: "Line | None" = None, action: str = ""
    ) -> None:
        model = game.model
        self.game, self.state, self.parent, self.action = game, state, parent, action
        self.depth: int = 0
        self.decisions_left: int = game.outline.turn_cap or MAX_GAME_LENGTH
        self.returns: list[float] = [0.0] * game.outline.players
        if parent:
            self.depth = parent.depth + 1
            self.decisions_left = parent.decisions_left - (parent.player >= 0)
            rewards = zip(parent.returns, model.get_rewards(state), strict=True)
            self.returns = [total + reward for total, reward in rewards]
        capped = self.decisions_left <= 0 or self.depth >= MAX_GAME_LENGTH
        self.player: int = TERMINAL if capped else model.get_current_player(state)
        self.legal = [] if capped else sorted(model.get_legal_actions(state))
        self._known: dict[int, str] = {}
        if len(self.legal) > game.outline.max_actions:
            raise ModelError(
                f"A position has {len(self.legal):,} legal actions, and OpenSpiel was told of"
                f" {game.outline.max_actions:,} at most. Pass a higher max_actions."
            )

    def after(self, action: str) -> "Line":
        return Line(self.game, self.game.model.apply_action(self.state, action), self, action)

    def actions(self) -> list[str]:
        line, actions = self, []
        while line.parent:
            actions.append(line.action)
            line = line.parent
        return actions[::-1]

    def observation(self, player: int) -> str:
        return json.dumps(self.game.model.get_observations(self.state)[player], sort_keys=True)

    def knowledge(self, player: int) -> str:
        """The player's view as text, with the moves that it could choose from."""
        unread: list[Line] = []
        line: Line | None = self
        while line and player not in line._known:
            unread.append(line)
            line = line.parent
        text = line._known[player] if line else f"player {player}"
        for line in reversed(unread):
            if line.parent and line.parent.player == player:
                text += f"\n{line.action}"
            text += f"\n{line.observation(player)}"
            if line.player == player:
                text += f" {json.dumps(line.legal)}"
            line._known[player] = text
        return text

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (str(self.game), self.actions())


def _replayed(game: str, actions: list[str]) -> Line:
    line: Line = pyspiel.load_game(game).new_initial_state().line
    for action in actions:
        line = line.after(action)
    return line


class BridgeState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, line: Line) -> None:
        super().__init__(line.game)
        self.line = line

    def current_player(self) -> int:
        return self.line.player

    def is_terminal(self) -> bool:
        return self.line.player == TERMINAL

    def is_chance_node(self) -> bool:
        return self.line.player == CHANCE

    def chance_outcomes(self) -> list[tuple[int, float]]:
        odds = chance_probabilities(self.line.game.model, self.line.state)
        return list(enumerate(odds[outcome] for outcome in self.line.legal))

    def returns(self) -> list[float]:
        return list(self.line.returns) if self.is_terminal() else [0.0] * len(self.line.returns)

    def _legal_actions(self, player: int) -> list[int]:
        return list(range(len(self.line.legal)))

    def _apply_action(self, action: int) -> None:
        self.line = self.line.after(self.line.legal[action])

    def _action_to_string(self, player: int, action: int) -> str:
        legal = self.line.legal
        return legal[action] if 0 <= action < len(legal) else f"#{action}"

    def __str__(self) -> str:
        return json.dumps(self.line.actions())


class _Observer:
    """Strings only: a game that began as text has no tensors."""

    tensor = None

    def __init__(self, *, recall: bool) -> None:
        self.recall = recall
        self.dict: dict[str, Any] = {}

    def set_from(self, state: BridgeState, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: BridgeState, player: int) -> str:
        if not self.recall:
            return state.line.observation(player)
        return str(state) if state.line.game.outline.perfect else state.line.knowledge(player)
