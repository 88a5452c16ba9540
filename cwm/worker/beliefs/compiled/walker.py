"""The compiled walk with its arrays, as Python drives it."""

from typing import Any, NamedTuple

import numpy as np

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import State
from cwm.worker.beliefs.clues import words
from cwm.worker.beliefs.compiled.arrays import ACTION_SLOTS, SETTLED, SOUGHT, allocate, doubled
from cwm.worker.beliefs.compiled.walk import Task, build_walk
from cwm.worker.beliefs.mending import RECENT
from cwm.worker.calls.search import Table
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.compiler.machine_code import Compiled

FADING = 0.3  # what is left of the records of failed changes after each move


class Lead(NamedTuple):
    """A history that fits, and a next step that would look unlike those met so far."""

    actions: Any
    last: str  # that step's name
    sought: int  # how many of the sought words an aimed survey has moved for it


class Walker:
    """Keeps the ids of the line's actions, and one history that has wandered from them.

    It serves one game and seat at a time. `saved` is an earlier `compiled.machine_code`.
    """

    def __init__(self, kernel: Kernel, table: Table, saved: str | None = None) -> None:
        self._kernel = kernel
        self._arrays = allocate(kernel, RECENT)
        self._line = np.zeros(RECENT, np.int64)
        self._ids: dict[str, int] = {}  # of the names met in this game
        self._sought = np.zeros(ACTION_SLOTS, np.int64)  # a bit for each such word of an action
        self._seat = 0
        self._steps = 0
        idle = (self._arrays, int(Task.REPLAY), 0, 0, 0, 0, 0)
        self.compiled = Compiled(lambda: build_walk(kernel, table), idle, saved)
        self.compiled.call(*idle)  # the first call is slow

    def begin(self, state: State, seat: int) -> None:
        arrays = self._arrays
        self._seat, self._steps, self._ids = seat, 0, {}
        arrays.current.states[0] = self._kernel.encode(state)
        arrays.step_records[:] = arrays.action_records[:] = 0

    def new_move(self, seed: int) -> None:
        arrays = self._arrays
        arrays.rng[0] = seed
        arrays.action_records[:] *= FADING
        arrays.step_records[max(0, self._steps - RECENT) : self._steps] *= FADING

    def return_to_line(self) -> None:
        self._load(self._line[: self._steps])

    def append(self, name: str) -> None:
        """Lengthen the line, at whose end the walker is."""
        step = self._steps
        if (action := self._id_of(name)) is None:
            raise _mismatch(f"it does not offer {name!r}")
        self._line[step] = self._arrays.current.actions[step] = action
        self._replay(step, step + 1)

    def visit(self, lead: Lead) -> tuple[int, list[str]]:
        """Go to a lead's last step. Gives where it leaves the line, and its names from there."""
        end = self._steps
        same = _first_difference(lead.actions[:end], self._line)
        self._load(lead.actions[:end])
        states = self._arrays.current.states[same : end + 1].tolist()
        return same, list(map(self._kernel.action_name, states, lead.actions[same:].tolist()))

    def here(self) -> Lead:
        """The history that the walker is at, with no next step."""
        return Lead(self._arrays.current.actions[: self._steps].copy(), "", 0)

    def adopt(self) -> None:
        """Make the history that the walker is at the line."""
        self._line[: self._steps] = self._arrays.current.actions[: self._steps]

    def expect(self, name: str, *, own: bool) -> None:
        """Name the next step of a survey: the seat's own move, or else the best guess so far."""
        self._id_of(name)
        self._arrays.own[self._steps] = own
        self._arrays.current.actions[self._steps] = self._ids.get(name, -1)

    def start_survey(self, *, all_tried: bool) -> None:
        """Forget the keys met, but for the expected step's or those of all the next steps."""
        arrays, end = self._arrays, self._steps
        arrays.surveyed[:] = 0
        arrays.aims[:] = 0 if all_tried else SETTLED
        self._run(Task.ROAM, end, end)

    def aim(self, sought: frozenset[str], settled: frozenset[str]) -> bool:
        """Have surveys move the actions with some words, and spare those with others.

        True if some action is known to have a word that is sought.
        """
        aims, bits = self._arrays.aims, {word: 1 << i % 62 for i, word in enumerate(sorted(sought))}
        aims[:] = self._sought[:] = 0
        for name, action in self._ids.items():
            slot, named = action % ACTION_SLOTS, words(name)
            if found := sought & named:
                aims[slot], self._sought[slot] = SOUGHT, sum({bits[word] for word in found})
            elif not settled.isdisjoint(named):
                aims[slot] = SETTLED
        return bool(self._sought.any())

    def survey(self, task: Task, reach: int, picks: int) -> list[Lead]:
        """Try `picks` changes among the last `reach` steps."""
        arrays, end = self._arrays, self._steps
        if not (found := self._run(task, max(0, end - reach), end, picks)):
            return []
        leads, line = arrays.leads[:found, : end + 1].copy(), self._line[:end]
        states, moved = arrays.worlds[:found].tolist(), [0] * found
        if task == Task.AIM:
            bits = self._sought[leads[:, :end] % ACTION_SLOTS] | self._sought[line % ACTION_SLOTS]
            changed = np.bitwise_or.reduce(bits * (leads[:, :end] != line), axis=1)
            moved = [each.bit_count() for each in changed.tolist()]
        names = map(self._kernel.action_name, states, leads[:, end].tolist())
        return list(map(Lead, leads, names, moved))

    def sample(self, picks: int, count: int) -> list[list[int]]:
        """Try `picks` changes, and give up to `count` of the worlds on the way."""
        self._arrays.aims[:] = 0
        rows = self._run(Task.SAMPLE, 0, self._steps, max(picks, count), count)
        worlds: list[list[int]] = self._arrays.worlds[:rows].tolist()
        return worlds

    def moves(self, world: list[int]) -> list[str]:
        spare = self._steps + 1
        self._arrays.current.states[spare] = world
        return [self._kernel.action_name(world, action) for action in self._listed(spare)]

    def _id_of(self, name: str) -> int | None:
        """Among the actions on offer after the last step."""
        slots = self._arrays.current.states[self._steps].tolist()
        listed, name_of = self._listed(self._steps), self._kernel.action_name
        known = self._ids.get(name)
        if known is not None and known in listed and name_of(slots, known) == name:
            return known
        named = {name_of(slots, action): action for action in listed}
        self._ids |= named
        return named.get(name)

    def _listed(self, step: int) -> list[int]:
        listed: list[int] = self._arrays.listed[: self._run(Task.LIST, step, step)].tolist()
        return listed

    def _load(self, actions: Any) -> None:
        held = self._arrays.current.actions
        same = _first_difference(actions, held)
        held[same : len(actions)] = actions[same:]
        self._replay(same, len(actions))

    def _replay(self, start: int, end: int) -> None:
        self._steps = end
        if (reached := self._run(Task.REPLAY, start, end)) < end:
            raise _mismatch(f"it does not allow action {reached + 1} of a game")
        if end + 2 >= len(self._line):
            self._arrays = doubled(self._arrays, self._kernel)
            self._line = np.resize(self._line, len(self._arrays.keys))

    def _run(self, task: Task, start: int, end: int, picks: int = 0, rows: int = 0) -> int:
        return int(self.compiled.call(self._arrays, int(task), self._seat, start, end, picks, rows))


def _first_difference(actions: Any, longer: Any) -> int:
    different = np.flatnonzero(actions != longer[: len(actions)])
    return int(different[0]) if len(different) else len(actions)


def _mismatch(problem: str) -> ModelError:
    return ModelError(f"kernel.py does not match the model: {problem}", file=Part.KERNEL.file)
