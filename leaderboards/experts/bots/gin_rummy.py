"""OpenSpiel's rule-based Gin rummy bot."""

import pyspiel

from cwm import Turn
from cwm.referees.gin_rummy import GinRummy, history_for


class SimpleBot:
    """It is shown a game rebuilt from its own view, with made-up cards where it saw none."""

    def __init__(self) -> None:
        self._game = pyspiel.load_game("gin_rummy")
        self._moves = GinRummy(self._game).moves
        self._playing: tuple[str, int] | None = None

    def act(self, turn: Turn) -> str:
        if self._playing != (turn.game_id, turn.player):  # the bot keeps its plan between moves
            self._playing = turn.game_id, turn.player
            self._bot = pyspiel.make_simple_gin_rummy_bot(self._game.get_parameters(), turn.player)
        state = self._game.new_initial_state()
        for action in history_for(turn.view):
            state.apply_action(self._moves.index(action.removeprefix("deal ")))
        return self._moves[int(self._bot.step(state))]
