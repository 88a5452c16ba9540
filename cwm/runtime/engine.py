"""An engine whose model runs in a confined worker."""

from collections.abc import Sequence
from typing import Self

from cwm.errors import ModelError
from cwm.game.code import Code, Part
from cwm.game.contract import Observation
from cwm.game.engine import LineEngine
from cwm.game.limits import MAX_WORDS_LENGTH
from cwm.game.pack import Pack
from cwm.game.position import checked_position
from cwm.runtime.program import GARBLED, Program
from cwm.worker.calls.engine import Extend, HasWords, Offers, Render, Words


class SandboxedEngine(LineEngine):
    """One that is not `observing` leaves observations, most of a position's size, in the worker."""

    def __init__(self, code: Code, *, observing: bool = True) -> None:
        super().__init__()
        self._observing = observing
        self._program = Program(code, [Extend], urgent=True)
        self._worker_knows_line = False

    def render(self, observation: Observation) -> str:
        self._worker_knows_line &= self._program.running
        return self._program.ask(Render(observation))

    def offers(self, function: str) -> bool:
        """Whether the model has an optional function, such as `render`."""
        self._worker_knows_line &= self._program.running
        return bool(self._program.ask(Offers(Part.MODEL, [function])))

    def has_words(self) -> bool:
        """Whether the model has `describe`."""
        self._worker_knows_line &= self._program.running
        return self._program.ask(HasWords())

    def words(self, actions: Sequence[str], seat: int, start: int) -> list[str | None]:
        """What `describe` tells `seat` of `actions` from number `start` on. None where it fails."""
        self._reach(actions)
        if not (self._worker_knows_line and self._program.running):
            self._extend([])
        told = self._program.ask(Words(seat, start, len(actions)))
        too_long = any(len(words or "") > MAX_WORDS_LENGTH for words in told)
        if too_long or len(told) != len(actions[start:]):
            raise ModelError(GARBLED)
        return told

    def close(self) -> None:
        self._program.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _extend(self, more: list[str]) -> None:
        keep = len(self._actions) if self._worker_knows_line and self._program.running else 0
        self._worker_knows_line = False
        actions = self._actions[keep:] + more
        reply = self._program.ask(Extend(keep, actions, len(self._positions), self._observing))
        positions = [checked_position(*fields) for fields in reply]
        played = len(positions) - (not self._positions)  # the first position follows no action
        if not 0 <= played <= len(more):
            raise ModelError(GARBLED)
        self._positions += positions
        self._actions += more[:played]
        self._worker_knows_line = True


def open_model(pack: Pack, *, observing: bool = True) -> SandboxedEngine:
    return SandboxedEngine(pack.code(Part.MODEL), observing=observing)
