"""A state and the way to it. A line never changes, so clones of an OpenSpiel state share it."""

from typing import Protocol, Self

from cwm.game.contract import CHANCE, TERMINAL, Model, Observation, State, chance_probabilities
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.spiel.terms import Outline


class Line(Protocol):
    action: str
    player: int
    legal: list[str]  # sorted
    returns: list[float]  # so far
    texts: dict[object, str] | None  # kept for observers

    @property
    def parent(self) -> "Line | None": ...
    @property
    def odds(self) -> dict[str, float] | None: ...
    def after(self, action: str) -> "Line": ...
    def observations(self, earlier: int = 0) -> list[Observation]:
        """By seat. `earlier` says how many of the lines before this one will be asked too."""


def actions_of(line: Line) -> list[str]:
    actions = []
    while line.parent:
        actions.append(line.action)
        line = line.parent
    return actions[::-1]


class ModelLine:
    """A line of a model that runs in this process."""

    __slots__ = (
        "action",
        "decisions_left",
        "depth",
        "legal",
        "model",
        "outline",
        "parent",
        "player",
        "returns",
        "state",
        "texts",
    )

    def __init__(
        self,
        model: Model,
        outline: Outline,
        state: State,
        parent: "ModelLine | None" = None,
        action: str = "",
    ) -> None:
        self.model, self.outline = model, outline
        self.state, self.parent, self.action = state, parent, action
        self.depth: int = 0
        self.decisions_left: int = outline.turn_cap or MAX_GAME_LENGTH
        self.returns: list[float] = [0.0] * outline.players
        if parent:
            self.depth = parent.depth + 1
            self.decisions_left = parent.decisions_left - (parent.player >= 0)
            rewards = zip(parent.returns, model.get_rewards(state), strict=True)
            self.returns = [total + reward for total, reward in rewards]
        capped = self.decisions_left <= 0 or self.depth >= MAX_GAME_LENGTH
        self.player: int = TERMINAL if capped else model.get_current_player(state)
        self.legal = [] if capped else sorted(model.get_legal_actions(state))
        self.texts: dict[object, str] | None = None

    @property
    def odds(self) -> dict[str, float] | None:
        return chance_probabilities(self.model, self.state) if self.player == CHANCE else None

    def after(self, action: str) -> "ModelLine":
        state = self.model.apply_action(self.state, action)
        return ModelLine(self.model, self.outline, state, self, action)

    def observations(self, earlier: int = 0) -> list[Observation]:
        return self.model.get_observations(self.state)

    def __deepcopy__(self, _: object) -> Self:
        return self
