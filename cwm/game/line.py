"""A line of play that grows a move at a time, at the same cost however long it is."""

import copy
from collections.abc import Sequence

from cwm.errors import ModelError
from cwm.game.contract import CHANCE, Engine, Information, Position, View, view_of
from cwm.game.limits import MAX_GAME_LENGTH


class Line:
    """Actions on an engine, with the positions that they pass. Treat both lists as read-only."""

    def __init__(
        self, engine: Engine, actions: Sequence[str] = (), *, turn_cap: int | None = None
    ) -> None:
        self.engine = engine
        self.actions = list(actions)
        self.positions = engine.positions(self.actions)
        self._turn_cap = turn_cap
        self._recount()

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def decisions_left(self) -> int | None:
        """For all players together, if the game has a turn cap."""
        if self._turn_cap is None:
            return None
        return max(0, self._turn_cap - (len(self.actions) - self.chance_events))

    @property
    def capped(self) -> bool:
        """The rules would go on, but the turn cap or the limit on actions ends the game here."""
        at_cap = self.decisions_left == 0 or len(self.actions) >= MAX_GAME_LENGTH
        return at_cap and not self.position.terminal

    @property
    def over(self) -> bool:
        return self.position.terminal or self.capped

    def push(self, action: str) -> None:
        """Play `action`. If the engine refuses it or fails, nothing has changed."""
        before = self.position
        self.actions.append(action)
        try:
            self.positions.append(self.engine.step(before, self.actions))
        except BaseException:
            self.actions.pop()
            raise
        self._count(before, self.position)

    def cut(self, length: int) -> None:
        """Go back to the position after `length` actions."""
        if length < len(self.actions):
            del self.actions[length:], self.positions[length + 1 :]
            self._recount()

    def upto(self, length: int) -> "Line":
        """Another line, of the first `length` actions. The engine is not asked again."""
        earlier = copy.copy(self)
        earlier.actions, earlier.positions = self.actions[:length], self.positions[: length + 1]
        earlier._recount()
        return earlier

    def shared_with(self, earlier: Sequence[Position]) -> int:
        """How many of the positions that this line once had, from the first, it still has."""
        count = min(len(earlier), len(self.positions))
        while count and earlier[count - 1] is not self.positions[count - 1]:
            count -= 1
        return count

    def view(self, seat: int, information: Information) -> View:
        """What `seat` knows now. Only the part that is new since the last call is built."""
        view = self._views.setdefault((seat, information), [])
        known = max(0, len(view) - 1)  # the last pair lacks its action
        view[known:] = view_of(self.positions[known:], self.actions[known:], seat, information)
        return view.copy()

    def require_a_move(self) -> None:
        if not (self.over or self.position.legal_actions):
            raise ModelError(
                f"Dead end: player {self.position.player} has no legal action after"
                f" {self.actions[-20:]}"
            )

    def _recount(self) -> None:
        self.chance_events = 0
        self.earned = [0.0] * len(self.position.rewards)  # by seat, so far
        self._views: dict[tuple[int, Information], View] = {}
        for before, after in zip(self.positions, self.positions[1:], strict=False):
            self._count(before, after)

    def _count(self, before: Position, after: Position) -> None:
        self.chance_events += before.player == CHANCE
        if len(after.rewards) != len(self.earned):
            raise ModelError("The number of players changed during the game")
        self.earned = [sum(pair) for pair in zip(self.earned, after.rewards, strict=True)]
