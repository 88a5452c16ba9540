"""An engine whose model runs in a confined worker."""

from typing import Self

from cwm.errors import ModelError
from cwm.game.contract import Observation
from cwm.game.engine import LineEngine
from cwm.game.pack import Pack
from cwm.game.position import checked_position
from cwm.runtime import engine_tools
from cwm.runtime.program import Program


class SandboxedEngine(LineEngine):
    def __init__(self, source: str, *, trusted: bool = False) -> None:
        super().__init__()
        self._program = Program({"model.py": source}, tools=[engine_tools], trusted=trusted)
        self._worker_knows_line = False

    def render(self, observation: Observation) -> str:
        self._worker_knows_line &= self._program.running
        return str(self._program.call(engine_tools.render, observation=observation))

    def close(self) -> None:
        self._program.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _extend(self, actions: list[str]) -> None:
        keep = len(self._actions) if self._worker_knows_line and self._program.running else 0
        self._worker_knows_line = False
        reply = self._program.call(
            engine_tools.extend, keep=keep, actions=actions[keep:], first=len(self._positions)
        )
        try:
            positions = [*self._positions, *(checked_position(*fields) for fields in reply)]
        except TypeError as error:
            raise ModelError("The game's code garbled the worker's reply") from error
        if not 1 <= len(positions) <= len(actions) + 1:
            raise ModelError("The game's code garbled the worker's reply")
        self._positions, self._actions = positions, actions[: len(positions) - 1]
        self._worker_knows_line = True


def open_model(pack: Pack) -> SandboxedEngine:
    return SandboxedEngine(pack.files["model.py"], trusted=pack.bundled)
