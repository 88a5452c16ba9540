"""A position of a `Stepper`'s game, with the way to it."""

from operator import add
from typing import TYPE_CHECKING, NamedTuple, Self

from cwm.game.contract import TERMINAL, Observation
from cwm.game.limits import MAX_GAME_LENGTH

if TYPE_CHECKING:
    from cwm.runtime.stepper import Stepper


class Choice(NamedTuple):
    """A state's checked facts. States with equal facts share one."""

    player: int
    legal: list[str]  # sorted
    odds: dict[str, float] | None
    rewards: list[float] | None  # None if they are all zero
    following: "dict[str, Choice] | None" = None  # by action, where all states are known


_CAPPED = Choice(TERMINAL, [], None, None)


class Node:
    """A state and the way to it. Treat all that it holds as read-only."""

    __slots__ = (
        "action",
        "capped",
        "decisions_left",
        "depth",
        "features",
        "following",
        "legal",
        "number",
        "odds",
        "parent",
        "player",
        "returns",
        "revisited",
        "seen",
        "stepper",
        "texts",
    )

    def __init__(
        self, stepper: "Stepper", parent: "Node | None", action: str, choice: Choice, number: int
    ) -> None:
        self.stepper, self.parent, self.action, self.number = stepper, parent, action, number
        self.seen: list[Observation] | None = None
        self.features: list[list[int]] | None = None
        self.texts: dict[object, str] | None = None  # for whoever puts it into words
        if parent is None:
            self.depth: int = 0
            self.decisions_left: int = stepper.pack.settings.turn_cap or MAX_GAME_LENGTH
            self.returns: list[float] = [0.0] * stepper.pack.players
        else:
            self.depth = parent.depth + 1
            self.decisions_left = parent.decisions_left - (parent.player >= 0)
            rewards = choice.rewards
            self.returns = list(map(add, parent.returns, rewards)) if rewards else parent.returns
        at_cap = not self.decisions_left or self.depth >= MAX_GAME_LENGTH
        self.capped = at_cap and choice.player != TERMINAL
        choice = _CAPPED if at_cap else choice
        self.player: int = choice.player
        self.legal, self.odds, self.following = choice.legal, choice.odds, choice.following
        self.revisited = parent is None  # so that its children are remembered

    def after(self, action: str) -> "Node":
        """The node after `action`, which must be legal."""
        return self.stepper.step(self, action)

    def line(self) -> list["Node"]:
        """The nodes from the root to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    def actions(self) -> list[str]:
        return [node.action for node in self.line()[1:]]

    def observations(self, earlier: int = 0) -> list[Observation]:
        """By seat. `earlier` says how many of the nodes before this one will be asked too."""
        if self.seen is None:
            self.stepper.observe(self, earlier)
        assert self.seen is not None
        return self.seen

    def __deepcopy__(self, _: object) -> Self:
        return self
