"""A game's referee, with its model beside it to draw the board and word the moves."""

import contextlib
import logging
import math
from functools import cached_property

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Observation, Position
from cwm.game.engine import IllegalActionError, spell_out
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.game.scene import Scene
from cwm.referees.source import open_referee
from cwm.runtime.board import Board
from cwm.runtime.engine import SandboxedEngine, open_model
from cwm_sandbox import WorkerError


class Stage(contextlib.ExitStack):
    def __init__(self, pack: Pack) -> None:
        super().__init__()
        self.pack = pack
        self.referee = open_referee(pack)
        self.callback(self.referee.close)
        self._followed: list[Position] = []  # the referee's positions along `_own`
        self._warned = False
        self.caveats: list[str] = []  # about the pack itself
        self.scene_failures = 0  # the times that board.py gave no scene
        self._board_hangs = False

    def in_model_format(self, line: Line) -> Line:
        """The referee's `line`, but as the model plays it where their observations differ."""
        with contextlib.suppress(ModelError):
            if not self._same_format:
                own = self._follow(line)
                if own.position.legal_actions == line.position.legal_actions:
                    return own
        return line

    def board(self, line: Line, seat: int) -> str:
        """What `seat` sees at the end of `line`. The text is untrusted."""
        try:
            if self._model_draws:
                return self.model.render(self.in_model_format(line).position.observations[seat])
        except ModelError:
            self._warn()
        return self.draw(line.position.observations[seat])

    def scene(self, line: Line, seat: int) -> Scene | None:
        """What `seat` sees at the end of `line`, or None where the text board must serve."""
        if Part.BOARD not in self.pack.parts:
            return None
        if not self._board_hangs:
            to_move = line.position.player == seat and not line.over
            observation = self.in_model_format(line).position.observations[seat]
            try:
                return self._board.scene(observation, seat, line.position.legal_actions * to_move)
            except ModelError as error:
                self._board_hangs = isinstance(error.__cause__, WorkerError)
        self.scene_failures += 1
        self._warn("board.py")
        return None

    def draw(self, observation: Observation) -> str:
        """The board for one of the referee's observations."""
        try:
            return self.referee.render(observation)
        except ModelError:
            self._warn()
            return spell_out(observation)

    def followed(self, line: Line, seat: int, numbers: range) -> set[int]:
        """Those of these actions after which, for all `seat` sees, model and referee agree."""
        if self.model is self.referee:
            return set(numbers)
        with contextlib.suppress(IllegalActionError):
            self._follow(line)

        def agree(own: Position, true: Position) -> bool:
            return (
                own.player == true.player
                and all(map(math.isclose, own.rewards, true.rewards))
                and (not self._same_format or own.observations[seat] == true.observations[seat])
            )

        own = self._own.positions
        return {n for n in numbers if n + 1 < len(own) and agree(own[n + 1], line.positions[n + 1])}

    def _follow(self, line: Line) -> Line:
        own, followed = self._own, self._followed
        del followed[line.shared_with(followed) :]
        followed[:1] = line.positions[:1]
        own.cut(len(followed) - 1)
        for index in range(len(followed), len(line.positions)):
            own.push(line.actions[index - 1])
            followed.append(line.positions[index])
        return own

    def _warn(self, culprit: str = "The model") -> None:
        if not self._warned:
            self._warned = True
            logging.getLogger("cwm.board").warning(
                f"{culprit} could not draw a board, so a plainer one stands in."
                " `cwm check` shows faults in a game's code."
            )

    @cached_property
    def model(self) -> SandboxedEngine:
        if not self.pack.settings.referee and isinstance(self.referee, SandboxedEngine):
            return self.referee
        return self.enter_context(open_model(self.pack))

    @cached_property
    def _board(self) -> Board:
        return self.enter_context(Board(self.pack))

    @cached_property
    def _model_draws(self) -> bool:
        return self.model.offers("render")

    @cached_property
    def _own(self) -> Line:
        return Line(self.model)

    @cached_property
    def _same_format(self) -> bool:
        return self.model.position([]).observations == self.referee.position([]).observations
