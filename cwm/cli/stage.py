"""A game's referee, with its model beside it to draw the board."""

import contextlib
import re
from collections.abc import Sequence
from functools import cached_property

from rich.panel import Panel

from cwm.cli.board import board_panel
from cwm.errors import ModelError
from cwm.game.contract import Engine, Position
from cwm.game.engine import spell_out
from cwm.game.pack import Pack
from cwm.referees.source import open_referee
from cwm.runtime.engine import open_model


class Stage(contextlib.ExitStack):
    def __init__(self, pack: Pack) -> None:
        super().__init__()
        self.pack = pack
        self.referee = self._kept(open_referee(pack))

    def model_positions(self, actions: Sequence[str]) -> list[Position]:
        """The referee's positions, but in the model's own format where the two differ."""
        true = self.referee.positions(actions)
        with contextlib.suppress(ModelError):
            if not self._same_format:
                own = self._model.positions(actions)
                if own[-1].legal_actions == true[-1].legal_actions:
                    return own
        return true

    def board(self, actions: Sequence[str], seat: int) -> Panel:
        """What `seat` sees after `actions`."""
        title = self.pack.name
        if self.pack.information == "imperfect":
            title += f" · player {seat}'s view"
        return board_panel(self._drawing(actions, seat), title)

    def _drawing(self, actions: Sequence[str], seat: int) -> str:
        if re.search(r"^(def )?render\b", self.pack.model, re.MULTILINE):
            with contextlib.suppress(ModelError):
                return self._model.render(self.model_positions(actions)[-1].observations[seat])
        observation = self.referee.position(actions).observations[seat]
        with contextlib.suppress(ModelError):
            return self.referee.render(observation)
        return spell_out(observation)

    @cached_property
    def _model(self) -> Engine:
        return self._kept(open_model(self.pack)) if self.pack.settings.referee else self.referee

    @cached_property
    def _same_format(self) -> bool:
        return self._model.position([]).observations == self.referee.position([]).observations

    def _kept(self, engine: Engine) -> Engine:
        self.callback(engine.close)
        return engine
