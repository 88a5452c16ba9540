"""Change hidden actions of a history and replay the rest, to fit a view or to vary a sample."""

import math
import random
from collections.abc import Sequence, Set

from cwm.game.contract import CHANCE
from cwm.worker.beliefs.budget import Work
from cwm.worker.beliefs.clues import (
    distance,
    likeliest_first,
    new_words,
    shared_words,
    words,
    words_in,
)
from cwm.worker.beliefs.worlds import Trail, Witness, World, listing_cost

RECENT = 256  # the actions that changes reach back over, until mending has to look further
PATIENCE = 12  # changes in vain before trusting other clues, at first
SETBACKS = 0.03  # the share of changes for the worse that mending keeps, to get out of dead ends


class _Line:
    """The end of a history, by step of the game. Step `t` leads from `self[t]` to `self[t + 1]`."""

    def __init__(self, world: World, end: int, steps: float) -> None:
        self._worlds = world.line(steps)
        self.last = world
        self.steps = range(end + 1 - len(self._worlds), end)

    def __getitem__(self, step: int) -> World:
        return self._worlds[step - self.steps.start]

    def action(self, step: int) -> str:
        return self[step + 1].action


class Mender:
    """Learns, as the trail grows, which steps are hidden and which names have come to light."""

    def __init__(self, witness: Witness, trail: Trail, rng: random.Random) -> None:
        self._witness = witness
        self._trail = trail
        self._rng = rng
        self._hidden: dict[int, frozenset[str]] = {}  # step -> the words that its options share
        self._shown: set[str] = set()  # the words of the actions that the player could tell
        self._studied: set[int] = set()

    def mend(self, worlds: Sequence[World], end: int) -> Work[World]:
        """A world that fits sighting `end` too, from `worlds` that fit all before it.

        It never gives up. Changes are kept if they bring the last step no further from the
        sighting: a whole hand that is shown at once needs one for each of its cards.
        """
        rng, clues = self._rng, self._trail.clues(end)
        world, attempt = rng.choice(worlds), 0
        while True:
            line = _Line(world, end, RECENT << min(attempt // 4, 8))
            yield from self._study(line)
            # Some clues are false, such as a count that reads like a card.
            trusted = sorted(clues - self._shown or clues)
            if attempt % 2 and trusted:
                trusted = rng.sample(trusted, (len(trusted) + 1) // 2)
            patience = min(PATIENCE * (1 + attempt // 2), 20 * PATIENCE)
            world, fits = yield from self._climb(line, frozenset(trusted), patience)
            if fits:
                return world
            attempt += 1
            if attempt % 4 == 0:
                world = rng.choice([world, *worlds])

    def _climb(self, line: _Line, clues: frozenset[str], patience: int) -> Work[tuple[World, bool]]:
        """The world that the changes end at, and whether it has taken the last step."""
        found, gap = yield from self._finish(line, clues)
        fruitless = 0
        while not found and fruitless < patience:
            fruitless += 1
            edits = self._aimed_edits(line, clues)
            yield 2 + len(line.steps) / 30
            changed, _ = yield from self._replay(line, edits, reversible=False)
            if changed:
                other = _Line(changed, line.steps.stop, len(line.steps))
                found, other_gap = yield from self._finish(other, clues)
                if other_gap < gap:
                    fruitless = 0
                if other_gap <= gap or self._rng.random() < SETBACKS:
                    line, gap = other, other_gap
        return found or line.last, found is not None

    def wander(self, world: World, end: int, visited: list[World]) -> Work[None]:
        """A Metropolis walk over worlds that fit the first `end` sightings, noted in `visited`."""
        rng, line = self._rng, _Line(world, end, RECENT)
        yield from self._study(line)
        while hidden := self._hidden_steps(line):
            free = self._free_steps(line, hidden) if rng.random() < 0.9 else []
            step = rng.choice(free or hidden)
            options = self._witness.options(line[step].state, None)
            others = [a for a in options if a != line.action(step)]
            others = [a for a in others if not free or self._unseen(a, step)]
            yield listing_cost(options) + len(hidden) / 30
            if others:
                edits = {step: rng.choice(others)}
                changed, ratio = yield from self._replay(line, edits, reversible=True)
                if changed and rng.random() < ratio:
                    line = _Line(changed, end, RECENT)
            visited.append(line.last)

    def _study(self, line: _Line) -> Work[None]:
        """A step is hidden if another action there would have looked the same."""
        for step in line.steps:
            if step in self._studied:
                continue
            sighting, action = self._trail.sightings[step], line.action(step)
            options = self._witness.options(line[step].state, sighting.action)
            others = [other for other in options if other != action]
            tried = self._rng.sample(others, min(len(others), 12 if len(others) <= 12 else 4))
            cost = listing_cost(options)
            for other in tried:
                cost += 1
                if self._witness.after(line[step], other, 1.0, sighting):
                    self._hidden[step] = shared_words(options)
                    break
            else:
                # The last card of a deal has no rival to compare it with.
                alike = self._hidden.get(step - 1) or self._hidden.get(step - 2)
                if not others and alike and alike < words(action) and self._by_chance(line, step):
                    self._hidden[step] = alike
                else:
                    self._shown |= words(action)
            self._studied.add(step)
            yield cost

    def _by_chance(self, line: _Line, step: int) -> bool:
        return self._witness.model.get_current_player(line[step].state) == CHANCE

    def _hidden_steps(self, line: _Line) -> list[int]:
        return [step for step in line.steps if step in self._hidden]

    def _free_steps(self, line: _Line, hidden: list[int]) -> list[int]:
        """The steps whose card, or the like, has not turned up since."""
        return [step for step in hidden if self._unseen(line.action(step), step)]

    def _unseen(self, action: str, step: int) -> bool:
        return not words(action) - self._hidden[step] <= self._shown

    def _finish(self, line: _Line, clues: frozenset[str]) -> Work[tuple[World | None, float]]:
        """The line with its next step, or else a measure of how far it is from having one."""
        witness, sighting = self._witness, self._trail.sightings[line.steps.stop]
        options = witness.options(line.last.state, sighting.action)
        yield listing_cost(options)
        ranked = likeliest_first(self._rng.sample(list(options), len(options)), clues)
        for action in ranked:
            if found := witness.after(line.last, action, options[action], sighting):
                return found, 0
            yield 1
        if not ranked:
            return None, math.inf
        nearest = witness.observe(witness.model.apply_action(line.last.state, ranked[0]))
        # Between a few clues, the distance is mostly luck.
        gap = distance(nearest, sighting.observation) / 2 if len(clues) > 2 else 0.0
        if self._others_turn(line):
            # The moves on offer may be what rules out the one seen, as cards of the suit led do.
            gap += len(clues - self._at_hand(line)) + len(options) / 1000
        return None, gap

    def _others_turn(self, line: _Line) -> bool:
        mover = self._witness.model.get_current_player(line.last.state)
        return mover >= 0 and mover != self._witness.player

    def _at_hand(self, line: _Line) -> frozenset[str]:
        """The words that the mover sees and the player does not, if that is another player."""
        if not self._others_turn(line):
            return frozenset()
        model, state = self._witness.model, line.last.state
        seen = model.get_observations(state)
        return new_words(seen[self._witness.player], seen[model.get_current_player(state)])

    def _aimed_edits(self, line: _Line, clues: frozenset[str]) -> dict[int, str]:
        """New actions for one step or two, most often to move what the clues name."""
        rng, hidden = self._rng, self._hidden_steps(line)
        if not hidden or rng.random() < 0.03:  # a step may be hidden only in some worlds
            unknown = [step for step in line.steps if self._trail.sightings[step].action is None]
            return self._any_edit(line, rng.choice(unknown)) if unknown else {}
        free = self._free_steps(line, hidden) or hidden
        offered = set(words_in(self._witness.model.get_legal_actions(line.last.state)))
        held = self._at_hand(line)
        if self._others_turn(line):
            suspects = self._naming(line, offered - clues, free) if rng.random() < 0.8 else []
            suspects = suspects or self._naming(line, held - clues, free)
        elif (holders := self._naming(line, clues - offered, free)) and rng.random() < 0.6:
            return self._any_edit(line, rng.choice(holders))  # put a card back, to be drawn now
        else:
            suspects = free
        luck = rng.random()
        step = rng.choice(hidden if luck < 0.05 else free if luck < 0.15 else suspects or free)
        return self._exchange(line, step, hidden, clues - held, held)

    def _naming(self, line: _Line, names: Set[str], steps: list[int]) -> list[int]:
        return [step for step in steps if (words(line.action(step)) - self._hidden[step]) & names]

    def _any_edit(self, line: _Line, step: int) -> dict[int, str]:
        """Another action for `step`, if possible one that no later step takes."""
        taken = set(map(line.action, range(step, line.steps.stop)))
        options = list(self._witness.options(line[step].state, None))
        choices = [action for action in options if action not in taken] or options
        return {step: self._rng.choice(choices)} if choices else {}

    def _exchange(
        self, line: _Line, step: int, hidden: list[int], missing: Set[str], held: Set[str]
    ) -> dict[int, str]:
        """Give `step` a missing or an unseen card, and its own to the step that had that one."""
        rng, shared = self._rng, self._hidden[step]
        old, options = line.action(step), self._witness.options(line[step].state, None)
        alike = [other for other in hidden if self._hidden[other] == shared]
        choices = [a for a in dict.fromkeys([*options, *map(line.action, alike)]) if a != old]
        if not choices:
            return {}
        likely = [action for action in choices if missing & (words(action) - shared)]
        if not likely or rng.random() < 0.2:
            likely = [a for a in choices if self._unseen(a, step) and not words(a) - shared <= held]
        new = rng.choice(likely if likely and rng.random() < 0.95 else choices)
        partners = [other for other in alike if line.action(other) == new]
        if partners and (new not in options or rng.random() < 0.7):
            return {step: new, rng.choice(partners): old}
        return {step: new}

    def _replay(
        self, line: _Line, edits: dict[int, str], *, reversible: bool
    ) -> Work[tuple[World | None, float]]:
        """The line's last world after the edits, if it still fits, and the Metropolis ratio.

        An action that is no longer possible gives way to one that has become so, which carries a
        changed card through a later deal or pass. Unless `reversible`, any that fits will do.
        """
        if not edits:
            return None, 0.0
        witness, rng, ratio = self._witness, self._rng, 1.0
        world = line[min(edits)]
        for step in range(min(edits), line.steps.stop):
            sighting, action = self._trail.sightings[step], edits.get(step, line.action(step))
            options = witness.options(world.state, sighting.action)
            cost = 1 + listing_cost(options)
            if action not in options and step not in edits:
                former = witness.options(line[step].state, sighting.action)
                if fresh := [option for option in options if option not in former]:
                    action = rng.choice(fresh)
                    ratio *= len(fresh) / max(1, len(former.keys() - options.keys()))
            tries = [action] if action in options else []
            if not reversible and step in self._hidden and step not in edits:
                tries += rng.sample(list(options), min(len(options), 8))
            for action in tries:
                if following := witness.after(world, action, options[action], sighting):
                    break
                cost += 1
            else:
                yield cost
                return None, 0.0
            world = following
            ratio *= world.odds / line[step + 1].odds
            yield cost
        return world, ratio
