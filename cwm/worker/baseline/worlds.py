"""Our sampler in the service of OpenSpiel's bots, for games that have no resampler."""

import random
from collections.abc import Callable
from itertools import accumulate

from cwm.errors import ModelError
from cwm.game.contract import Model, State, View
from cwm.worker.beliefs.filter import Beliefs


class Worlds:
    """Keeps its beliefs from one move of a game to the next."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._beliefs = Beliefs(model, 0)
        self._game: tuple[str, int] | None = None
        self._steps = 0

    def sampler(self, view: View, player: int, game_id: str, seed: int) -> Callable[[], State]:
        """Draws states that fit the view, by their odds. The true state is never at hand."""
        if self._game != (game_id, player) or len(view) <= self._steps:
            self._beliefs = Beliefs(self._model, player)
        self._game, self._steps = (game_id, player), len(view)
        rng = random.Random(seed)
        self._beliefs.update(view, rng)
        if self._beliefs.mismatch:
            raise ModelError(f"No state was found that fits the view. {self._beliefs.mismatch}")
        worlds = self._beliefs.worlds
        totals = list(accumulate(world.weight for world in worlds))
        return lambda: rng.choices(worlds, cum_weights=totals)[0].state
