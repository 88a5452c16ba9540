"""The scenes that were drawn last, so that showing a position again asks no worker."""

from cwm.game.contract import Position
from cwm.game.line import Line
from cwm.game.scene import Scene
from cwm.play.stage import Stage

_KEPT = 6  # for each seat


class Scenery:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._drawn: dict[int, list[tuple[Position, Scene | None]]] = {}

    def scene(self, line: Line, seat: int) -> Scene | None:
        kept = self._drawn.get(seat, [])
        found = next((pair for pair in kept if pair[0] is line.position), None)
        found = found or (line.position, self._stage.scene(line, seat))
        self._drawn[seat] = [found, *(pair for pair in kept if pair is not found)][:_KEPT]
        return found[1]
