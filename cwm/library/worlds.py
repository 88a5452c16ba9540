"""Positions that one seat cannot tell from a given one."""

import logging

from cwm.errors import ModelError
from cwm.runtime.node import Node
from cwm.runtime.stepper import Stepper
from cwm.worker.calls.stepping import ResampleLine

IDLE_CALLS = 40  # in a row that bring no world, after which there seem to be none

log = logging.getLogger("cwm")


class Worlds:
    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        self._said: set[str] = set()

    def draw(self, node: Node, seat: int, count: int, seed: int) -> list[Node]:
        stepper = self._stepper
        if not stepper.pack.hidden:
            return [node] * count
        return self._draw(node, seat, count, seed)

    def more(self, node: Node, seat: int, count: int) -> list[Node]:
        """Further draws, which are cheap straight after those for the same node and seat."""
        return self._draw(node, seat, count, None)

    def _draw(self, node: Node, seat: int, count: int, seed: int | None) -> list[Node]:
        stepper, line, idle = self._stepper, node.actions(), 0
        worlds: list[Node] = []
        while len(worlds) < count:
            found = stepper.ask(ResampleLine(line, seat, count - len(worlds), seed))
            for note in sorted(set(found.notes) - self._said):
                self._said.add(note)
                log.warning("%s: %s.", stepper.pack.label, note)
            nodes = (stepper.follow(stepper.root, other) for other in found.lines)
            # Another line may hold more decisions, and so meet the turn cap elsewhere.
            fitting = [world for world in nodes if world.capped == node.capped]
            worlds += fitting
            seed, idle = None, 0 if fitting else idle + 1
            if idle > IDLE_CALLS:
                raise ModelError(f"No world was found that fits what seat {seat} has seen.")
        return worlds[:count]
