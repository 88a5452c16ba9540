"""Change one hidden action of a history and replay the rest, to fit a view or to vary a sample."""

import random
import re
from collections.abc import Sequence

from cwm.game.contract import State
from cwm.worker.beliefs.worlds import Sighting, Witness, World, differences

MENDING_STEPS = 40_000  # actions to apply before giving up; a count, so that seeded runs repeat
VARYING_STEPS = 3_000
ENOUGH_MENDED = 4
PATIENCE = 400  # fruitless changes to one history before trying another

# Each state of a history, with the action that led to it and that action's odds.
Line = list[tuple[State, str, float]]


class Repair:
    def __init__(self, witness: Witness, sightings: Sequence[Sighting], rng: random.Random) -> None:
        self._witness = witness
        self._sightings = sightings
        self._rng = rng
        self._steps = 0

    def mend(self, worlds: Sequence[World]) -> list[World]:
        """Worlds that fit the last sighting too, from `worlds` that fit all before it."""
        mended: list[World] = []
        clues = self._clues()
        while len(mended) < ENOUGH_MENDED and self._steps < MENDING_STEPS / (1 + 9 * bool(mended)):
            line = self._replayed(self._rng.choice(worlds).history)
            if whole := self._climb(line, clues):
                mended.append(_world(whole))
        return mended

    def _climb(self, line: Line, clues: set[str]) -> Line | None:
        """Change `line` until it takes the last step, keeping each change that loses no clue.

        A whole hand that is shown at once needs one change for each of its cards.
        """
        missing, fruitless = self._unexplained(line, clues), 0
        while fruitless < PATIENCE and self._steps < MENDING_STEPS:
            changed = self._change(line, missing or clues)
            if len(changed) > len(self._sightings):
                return changed
            fruitless += 1
            if len(changed) == len(line):
                left = self._unexplained(changed, clues)
                if len(left) < len(missing):
                    fruitless = 0
                if len(left) <= len(missing):
                    line, missing = changed, left
        return None

    def _unexplained(self, line: Line, clues: set[str]) -> set[str]:
        steps = zip(line[1:], self._sightings, strict=False)
        unseen = [action for (_, action, _), sighting in steps if sighting.action is None]
        return clues - _words(" ".join(unseen))

    def vary(self, worlds: Sequence[World], wanted: int) -> list[World]:
        """More worlds that fit the same sightings, by a Metropolis walk from `worlds`."""
        found = {repr(world.state): world._replace(weight=1.0) for world in worlds}
        line = self._replayed(self._rng.choice(worlds).history)
        while len(found) < wanted and self._steps < VARYING_STEPS:
            changed = self._change(line, set())
            if len(changed) == len(line):
                ratio = 1.0
                for (_, _, new), (_, _, old) in zip(changed, line, strict=True):
                    ratio *= new / old
                if self._rng.random() < ratio:
                    line = changed
                    found.setdefault(repr(line[-1][0]), _world(line))
        return list(found.values())

    def _replayed(self, history: Sequence[str]) -> Line:
        line: Line = [(self._witness.model.get_initial_state(), "", 1.0)]
        for action, sighting in zip(history, self._sightings, strict=False):
            odds = self._witness.options(line[-1][0], sighting.action)[action]
            line.append((self._apply(line[-1][0], action), action, odds))
        return line

    def _change(self, line: Line, clues: set[str]) -> Line:
        """`line` with one unseen action changed, as far as it can still follow the sightings."""
        self._steps += 1
        unseen = [i for i in range(len(line) - 1) if self._sightings[i].action is None]
        if not unseen:
            return []
        at = self._rng.choice(unseen)
        options = self._witness.options(line[at][0], None)
        others = [action for action in options if action != line[at + 1][1]]
        likely = [action for action in others if clues & _words(action)]
        if not others:
            return []
        action = self._rng.choice(likely if likely and self._rng.random() < 0.8 else others)
        changed = line[: at + 1]
        if not self._extend(changed, action, options[action]):
            return []
        for index in range(at + 1, len(self._sightings)):
            options = self._witness.options(changed[-1][0], self._sightings[index].action)
            old = line[index + 1][1] if index + 1 < len(line) else None
            if old in options and self._extend(changed, old, options[old]):
                continue
            choices = self._rng.sample(list(options), len(options))
            if not any(self._extend(changed, choice, options[choice]) for choice in choices):
                break
        return changed

    def _extend(self, line: Line, action: str, odds: float) -> bool:
        state = self._apply(line[-1][0], action)
        fits = self._witness.sees(state, self._sightings[len(line) - 1].observation)
        if fits:
            line.append((state, action, odds))
        return fits

    def _apply(self, state: State, action: str) -> State:
        self._steps += 1
        return self._witness.model.apply_action(state, action)

    def _clues(self) -> set[str]:
        """Words that just appeared, such as a card's name: the missing action likely has one."""
        before = self._sightings[-2].observation if len(self._sightings) > 1 else {}
        changes = differences(before, self._sightings[-1].observation)
        return {word for _, old, new in changes for word in _words(new) - _words(old)}


def _world(line: Line) -> World:
    return World(line[-1][0], tuple(action for _, action, _ in line[1:]), 1.0)


def _words(value: object) -> set[str]:
    return set(re.findall(r"[^\W_]+", str(value)))
