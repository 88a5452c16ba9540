"""One history that fits the view, in the model's terms and in the kernel's.

The kernel cannot read an observation: it only has a key for each. So the model follows the view
with this one line, whose keys then stand for what was seen.
"""

import math
import random
from typing import NamedTuple

from cwm.worker.beliefs.budget import Work
from cwm.worker.beliefs.clues import distance, likeliest_first, new_words, words
from cwm.worker.beliefs.compiled.walk import Task
from cwm.worker.beliefs.compiled.walker import Lead, Walker
from cwm.worker.beliefs.worlds import Trail, Witness, World, listing_cost

LONG_WAIT = 24  # so many steps since the seat's last move are taken for a deal
LEAST_REACH = 32
AIMED_REACH = 128
AIMED_PICKS = 800  # most are turned down at once
ROAMING_PICKS = 400
PICKS_PER_WORK = 40
KEPT_LEADS = 200
TRIED_LEADS = 2  # after each survey
SURVEYS = 20  # in one attempt at mending. Later ones trust the clues less:
AIMING = 2  # so many try single changes that the clues suggest, and the rest roam
CHOOSY = 6  # so many pass over the leads that name no clue
TRUSTING = 12  # so many spare what is right already


class _Gap(NamedTuple):
    """How a next step differs from the sighting."""

    world: World | None  # after that step, if there is one
    size: float
    missing: frozenset[str]
    surplus: frozenset[str]


class Line:
    def __init__(self, walker: Walker, witness: Witness, trail: Trail, rng: random.Random) -> None:
        self._walker = walker
        self._witness = witness
        self._trail = trail
        self._rng = rng
        self._worlds = [World(witness.model.get_initial_state())]
        self._reach = LEAST_REACH  # how far back the last mending had to look
        walker.begin(self.last.state, witness.player)

    @property
    def last(self) -> World:
        return self._worlds[-1]

    @property
    def steps(self) -> int:
        return len(self._worlds) - 1

    def follow(self) -> Work[None]:
        """Catch up with the trail. It never gives up."""
        sightings = self._trail.sightings
        self._walker.return_to_line()
        shown_later: frozenset[str] = frozenset()
        if len(sightings) - self.steps > LONG_WAIT:
            shown_later = new_words(sightings[self.steps].observation, sightings[-1].observation)
        while self.steps < len(sightings):
            world, fits = yield from self._next(shown_later)
            if not (world and fits):
                world = yield from self._mend(world)
            self._walker.append(world.action)
            self._worlds.append(world)

    def wandered(self) -> World:
        """The end of the history that the walker is at."""
        return self._replayed(self._walker.here())[1][-1]

    def _next(self, shown_later: frozenset[str]) -> Work[tuple[World | None, bool]]:
        """A next world that fits, or else the likeliest that does not."""
        witness, last, sighting = self._witness, self.last, self._trail.sightings[self.steps]
        options = witness.options(last.state, sighting.action)
        yield 1 + listing_cost(options)
        if not options:
            return None, False
        # Any action fits a hidden step, and the clues would pick it by a false likeness. It had
        # better not give away a card that the seat is about to get.
        draws = self._rng.choices(list(options), list(options.values()), k=8 if shown_later else 1)
        guess = next((a for a in draws if shown_later.isdisjoint(words(a))), draws[0])
        if world := witness.after(last, guess, 1.0, sighting):
            return world, True
        ranked = likeliest_first(options, self._trail.clues(self.steps))
        for action in ranked:
            if world := witness.after(last, action, 1.0, sighting):
                return world, True
            yield 1
        return World(witness.model.apply_action(last.state, ranked[0]), last, ranked[0]), False

    def _mend(self, nearest: World | None) -> Work[World]:
        """Change the line until it can take the next step, and give that step.

        A sighting may show several hidden things at once, such as the cards of a pass. So the line
        keeps each change that brings it nearer.
        """
        gap, all_tried = self._gap(nearest), True
        while gap.size or not gap.world:
            gap, all_tried = (yield from self._come_nearer(gap, all_tried)), False
        return gap.world

    def _come_nearer(self, gap: _Gap, all_tried: bool) -> Work[_Gap]:
        """The kernel surveys what other histories could show next, and the model tries the best.

        Equal keys mean equal observations, so one history for each key is enough.
        """
        walker, clues = self._walker, self._trail.clues(self.steps)
        own = self._trail.sightings[self.steps].action
        walker.return_to_line()
        walker.expect(own or (gap.world.action if gap.world else ""), own=own is not None)
        walker.start_survey(all_tried=all_tried)
        named = walker.aim(gap.missing | gap.surplus, clues - gap.missing - gap.surplus)
        reach = max(LEAST_REACH, self._reach * 7 // 8)
        leads: list[Lead] = []
        hoped = set(gap.missing)  # what the next step may bring to light by naming it

        def merit(lead: Lead) -> int:
            return 3 * len(hoped & words(lead.last)) + 2 * lead.sought

        for turn in range(0 if named else AIMING, SURVEYS):
            if own and not gap.world:
                walker.expect(own, own=True)  # this history may allow it, and so tell its id
            if turn == TRUSTING:
                walker.aim(gap.missing, frozenset())
            leads += yield from self._survey(turn, reach)
            for _ in range(TRIED_LEADS):
                leads = sorted(leads, key=merit, reverse=True)[:KEPT_LEADS]
                if not leads or (named and turn < CHOOSY and not merit(leads[0])):
                    break
                same, worlds = yield from self._play(leads.pop(0))
                other = self._gap(worlds[-1])
                hoped -= words(worlds[-1].action) & other.missing
                if other.size < gap.size or (other.size == gap.size and turn >= TRUSTING):
                    self._worlds[same:], self._reach = worlds[:-1], reach
                    walker.adopt()
                    return other
            if turn >= AIMING:
                reach = min(2 * reach, max(self.steps, LEAST_REACH))
        return gap

    def _survey(self, turn: int, reach: int) -> Work[list[Lead]]:
        picks = ROAMING_PICKS << min(turn // 2, 4)
        if turn < AIMING:  # its picks are more, and cost as much in all
            found = self._walker.survey(Task.AIM, max(reach, AIMED_REACH), AIMED_PICKS << turn)
        else:
            task = Task.SQUEEZE if (turn - AIMING) % 2 else Task.ROAM
            found = self._walker.survey(task, reach, picks)
        yield picks / PICKS_PER_WORK + len(found) / 4
        return found

    def _play(self, lead: Lead) -> Work[tuple[int, list[World]]]:
        same, worlds = self._replayed(lead)
        yield 1 + (len(worlds) - 1) / 3
        return same, worlds

    def _replayed(self, lead: Lead) -> tuple[int, list[World]]:
        """The step at which a lead leaves the line, and the model's worlds from there."""
        same, names = self._walker.visit(lead)
        apply, worlds = self._witness.model.apply_action, [self._worlds[same]]
        for name in names:
            worlds.append(World(apply(worlds[-1].state, name), worlds[-1], name))
        return same, worlds

    def _gap(self, world: World | None) -> _Gap:
        action, wanted = self._trail.sightings[self.steps]
        if world is None or action not in (None, world.action):
            return _Gap(None, math.inf, self._trail.clues(self.steps), frozenset())
        if self._witness.sees(world.state, wanted):
            return _Gap(world, 0, frozenset(), frozenset())
        seen = self._witness.observe(world.state)
        missing, surplus = new_words(seen, wanted), new_words(wanted, seen)
        return _Gap(world, 1 + distance(seen, wanted), missing, surplus)
