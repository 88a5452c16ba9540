"""Any game as a `pyspiel.Game`. A worker imports this too, to run OpenSpiel beside the model.

Action `n` is the nth legal move in sorted order. OpenSpiel's searches want their rewards at the
end, so rewards on the way are held back until then. The turn cap ends a game here too.
"""

import json
from typing import Any

import pyspiel

from cwm.errors import InputError
from cwm.game.contract import CHANCE, TERMINAL, Model, State
from cwm.spiel.lines import Line, ModelLine, actions_of
from cwm.spiel.observer import Kind, Observer
from cwm.spiel.terms import Outline

GAME_NAME = "cwm"


def game_type(outline: Outline, *, tensors: bool = False) -> pyspiel.GameType:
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
        provides_information_state_tensor=tensors,
        provides_observation_string=True,
        provides_observation_tensor=tensors,
        parameter_specification={"pack": ""},
        default_loadable=False,
    )


class BridgeGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(
        self, outline: Outline, key: str = "", *, actions: int | None = None, tensors: bool = False
    ) -> None:
        info = pyspiel.GameInfo(
            num_distinct_actions=actions or outline.max_actions,
            max_chance_outcomes=outline.max_actions if outline.chance else 0,
            num_players=outline.players,
            min_utility=outline.min_return,
            max_utility=outline.max_return,
            utility_sum=0.0 if outline.zero_sum else None,
            max_game_length=outline.max_length,
        )
        super().__init__(game_type(outline, tensors=tensors), info, {"pack": key})
        self.outline = outline

    def max_chance_nodes_in_history(self) -> int:
        return self.outline.max_length if self.outline.chance else 0


class ModelGame(BridgeGame):
    """For a model that runs in this process."""

    def __init__(self, model: Model, outline: Outline) -> None:
        super().__init__(outline)
        self._model = model
        self._start = self.line_at(model.get_initial_state())

    def line_at(self, state: State) -> ModelLine:
        return ModelLine(self._model, self.outline, state)

    def new_initial_state(self) -> "BridgeState":
        return BridgeState(self, self._start)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Observer:
        return Observer(Kind.of(kind, params), perfect=self.outline.perfect)


class BridgeState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: BridgeGame, line: Line) -> None:
        super().__init__(game)
        self.line = line

    def current_player(self) -> int:
        return self.line.player

    def is_terminal(self) -> bool:
        return self.line.player == TERMINAL

    def is_chance_node(self) -> bool:
        return self.line.player == CHANCE

    def chance_outcomes(self) -> list[tuple[int, float]]:
        odds = self.line.odds or {}
        return list(enumerate(map(odds.__getitem__, self.line.legal)))

    def returns(self) -> list[float]:
        return list(self.line.returns) if self.is_terminal() else [0.0] * len(self.line.returns)

    def _legal_actions(self, player: int) -> list[int]:
        return list(range(len(self.line.legal)))

    def _apply_action(self, action: int) -> None:
        legal = self.line.legal
        if not 0 <= action < len(legal):
            raise InputError(f"Action {action} is not legal here.")
        self.line = self.line.after(legal[action])

    def _action_to_string(self, player: int, action: int) -> str:
        legal = self.line.legal
        return legal[action] if 0 <= action < len(legal) else f"#{action}"

    def __str__(self) -> str:
        return json.dumps(actions_of(self.line))


def _replayed(game: str, actions: list[str]) -> Line:
    """Serialized states name this function, so it keeps its name and its place."""
    line: Line = pyspiel.load_game(game).new_initial_state().line
    for action in actions:
        line = line.after(action)
    return line
