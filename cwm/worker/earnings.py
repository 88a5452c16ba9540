"""What each seat has earned so far in a game without hidden information."""

from cwm.game.contract import Model, View


class Earnings:
    """Follows a view's moves through the model, each of them once."""

    def __init__(self, model: Model, players: int) -> None:
        self._model = model
        self._state = model.get_initial_state()
        self._totals = [0.0] * players
        self.moves = 0  # how many have been followed

    def after(self, view: View) -> list[float] | None:
        """None if the model does not know one of the moves. `view` extends the last one."""
        model = self._model
        while self.moves < len(view) - 1:
            action = view[self.moves][1]
            if action is None or action not in model.get_legal_actions(self._state):
                return None
            self._state = model.apply_action(self._state, action)
            rewards = model.get_rewards(self._state)
            self._totals = [a + b for a, b in zip(self._totals, rewards, strict=True)]
            self.moves += 1
        return self._totals
