"""What a player should believe about the state, from its view and the model alone."""

import random
from collections import Counter
from dataclasses import replace

from cwm.game.contract import Model, View
from cwm.worker.beliefs.budget import Budget, Work
from cwm.worker.beliefs.clues import words
from cwm.worker.beliefs.mending import Mender
from cwm.worker.beliefs.stand_ins import STAND_INS, StandIns, disagreement, nearest
from cwm.worker.beliefs.worlds import Trail, Witness, World, draw_evenly, listing_cost

EXACT_BRANCHES = 6000  # successors to try in one step before the filter turns to sampling
ALWAYS_EXACT = 64  # however short the time
SAMPLED_BRANCHES = 400
FEW_WORLDS = 16
VARYING_WORK = 4000  # when there is no clock

_Branch = tuple[World, str, float, float]  # an action in a world, its odds and its weight


class Beliefs:
    """A forward filter over distinct states, weighted by the model's odds.

    It holds the exact posterior against uniformly random opponents while that is small. Past that
    it samples, and mends a history when an observation contradicts them all. If the budget ends
    first, it is `behind`: `worlds` are stand-ins, and the next update goes on with the work.
    Only an exact filter can know that the model does not explain the view. It then sets
    `mismatch`, and carries on from the nearest states.
    """

    def __init__(self, model: Model, player: int, *, hidden: bool = True) -> None:
        self.witness = Witness(model, player, hidden=hidden)
        self.trail = Trail()
        self._rng = random.Random(0)
        self._budget = Budget()
        self._share = 0  # of the budget, for each new step
        self._restart()

    def _restart(self) -> None:
        self.worlds = [World(self.witness.model.get_initial_state())]
        self.exact = True
        self.behind = False
        self.mismatch: str | None = None  # the first in the latest update
        self._fitting = self.worlds  # these fit the first `_steps` sightings
        self._steps = 0
        self._complete = True  # no successor has been left out
        self._sound = True  # every history replays to its state
        self._work: Work[None] | None = None
        self._mender = Mender(self.witness, self.trail, self._rng)
        self._stand_ins = StandIns(self.witness, self.trail, self._rng)

    def update(self, view: View, rng: random.Random, to_move: bool = True) -> None:
        """See a view and advance to it, on a budget of counted work."""
        self.see(view)
        self.advance(rng, Budget(), to_move)

    def see(self, view: View, keep: int = 0) -> bool:
        """Take in a view, as `Trail.see` does. One that does not extend the last starts afresh."""
        if not (extends := self.trail.see(view, keep)):
            self._restart()
        return extends

    def advance(self, rng: random.Random, budget: Budget, to_move: bool = True) -> None:
        """Bring `worlds` up to the view."""
        self._rng.seed(rng.getrandbits(64))
        self._budget = budget
        self._share = int(budget.left() / (len(self.trail.sightings) - self._steps + 1))
        self.mismatch = None
        try:
            self._catch_up()
        except BaseException:
            self._restart()
            raise
        self.exact = self._complete and self._sound and not self.behind
        if self.behind:
            worlds = self._stand_ins.of(self._fitting, self._steps, budget, to_move)
        else:
            if not self._complete and self._sound and len(self._fitting) < FEW_WORLDS:
                self._vary()
            worlds = self._fitting
        if to_move:
            worlds = self._at_own_turn(worlds)
        self.worlds = _normalized(worlds)

    def _catch_up(self) -> None:
        work = self._work or self._follow_trail()
        if not self.witness.hidden:  # nothing is quicker than playing the moves
            for _ in work:
                pass
        elif not self._budget.run(work, needed=True):
            self._work, self.behind = work, self._steps < len(self.trail.sightings)
            return
        self._work, self.behind = None, False

    def _follow_trail(self) -> Work[None]:
        witness, trail = self.witness, self.trail
        while (step := self._steps) < len(trail.sightings):
            worlds = yield from self._follow(step)
            if not worlds and not self._complete and self._sound:
                worlds = [(yield from self._mender.mend(self._fitting, step))]
            elif not worlds:
                sighting, few = trail.sightings[step], self._fitting[:FEW_WORLDS]
                problem = disagreement(witness, few[0].state, sighting)
                self.mismatch = self.mismatch or f"At action {step + 1}, {problem}"
                self._sound = False
                few = few[:STAND_INS] if self._budget.timed else few
                worlds = nearest(witness, few, sighting, trail.clues(step))
            self._fitting, self._steps = _normalized(worlds), step + 1

    def _follow(self, step: int) -> Work[list[World]]:
        witness, sighting = self.witness, self.trail.sightings[step]
        branches = yield from self._branches(step)
        compare = witness.hidden or self._same_terms()
        merged: dict[str, World] = {}
        for parent, action, odds, weight in branches:
            state = witness.model.apply_action(parent.state, action)
            if weight > 0 and (not compare or witness.sees(state, sighting.observation)):
                key = repr(state) if len(branches) > 1 else ""
                world = World(state, parent, action, odds, weight)
                if twin := merged.get(key):
                    total = weight + twin.weight
                    world = world if self._rng.random() * total < weight else twin
                    world.weight = total
                merged[key] = world
            yield 1
        return list(merged.values())

    def _same_terms(self) -> bool:
        """A referee may describe a public game in other terms than the model: moves suffice."""
        witness = self.witness
        return witness.observe(witness.model.get_initial_state()).keys() == self.trail.start.keys()

    def _branches(self, step: int) -> Work[list[_Branch]]:
        """All the actions that may come next, or as fair a sample as the budget allows."""
        budget, worlds, known = self._budget, self._fitting, self.trail.sightings[step].action
        share = int(budget.left() / (len(self.trail.sightings) - step + 1))
        quota = max(2, min(share // 5, self._share // 5, SAMPLED_BRANCHES))  # mending needs more
        affordable = share if budget.timed else int(budget.left() / 5)
        limit = max(ALWAYS_EXACT, min(affordable, EXACT_BRANCHES))
        limit = limit if self._complete or not self.witness.hidden else quota
        branches: list[_Branch] = []
        listed = 0.0
        if not self._complete:
            worlds = self._rng.sample(worlds, len(worlds))
        for count, world in enumerate(worlds, 1):
            options = self.witness.options(world.state, known)
            branches += [(world, a, odds, world.weight * odds) for a, odds in options.items()]
            listed += 2 * listing_cost(options)
            yield 2 * listing_cost(options)
            if len(branches) > limit and listed > quota and count < len(worlds):
                if self._complete:  # list them again, in random order
                    self._complete = False
                    return (yield from self._branches(step))
                break
        if len(branches) <= limit or not self.witness.hidden:
            return branches
        self._complete = False
        return self._sampled(branches, quota, self.trail.clues(step))

    def _sampled(self, branches: list[_Branch], count: int, clues: frozenset[str]) -> list[_Branch]:
        """Half the draws go to actions that name a clue, and their weights make up for that."""
        named = {a for a in {branch[1] for branch in branches} if not clues.isdisjoint(words(a))}
        groups: list[list[_Branch]] = [[], []]
        for branch in branches:
            groups[branch[1] in named].append(branch)
        groups = [group for group in groups if group]
        drawn: list[_Branch] = []
        for group in groups:
            weights, draws = [branch[3] for branch in group], count // len(groups)
            each = sum(weights) / draws
            chosen = Counter(draw_evenly(range(len(group)), weights, draws, self._rng))
            drawn += [(*group[index][:3], times * each) for index, times in chosen.items()]
        return drawn

    def _vary(self) -> None:
        """Spend what is left of the budget on more worlds."""
        worlds, budget = self._fitting, self._budget
        start = self._rng.choices(worlds, [world.weight for world in worlds])[0]
        visited: list[World] = []
        walk = self._mender.wander(start, self._steps, visited)
        (budget if budget.timed else Budget(work=min(VARYING_WORK, budget.left()))).run(walk)
        found = {repr(w.state): replace(w, weight=w.weight * len(worlds)) for w in worlds}
        for world, visits in Counter(visited).items():
            found.setdefault(repr(world.state), replace(world, weight=0.0)).weight += visits
        self._fitting = _normalized(list(found.values()))

    def _at_own_turn(self, worlds: list[World]) -> list[World]:
        if mine := [world for world in worlds if self.witness.to_move(world.state)]:
            return mine
        if self._complete and not self.behind:
            player = self.witness.player
            self.mismatch = self.mismatch or f"The model does not have player {player} to move"
        elif not self.behind:
            self.behind = True
            return self._stand_ins.of(worlds, self._steps, self._budget, True)
        return worlds


def _normalized(worlds: list[World]) -> list[World]:
    total = sum(world.weight for world in worlds)
    return [World(w.state, w.parent, w.action, w.odds, w.weight / total) for w in worlds]
