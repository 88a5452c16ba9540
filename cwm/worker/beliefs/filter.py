"""What a player should believe about the state, from its view and the model alone."""

import random
from collections import Counter

from cwm.game.contract import Model, View, shared_prefix
from cwm.worker.beliefs.mending import Repair
from cwm.worker.beliefs.resync import resynchronize
from cwm.worker.beliefs.worlds import Sighting, Witness, World, draw_evenly, sightings_of

EXACT_BRANCHES = 6000  # successors to try in one step before the filter turns to sampling
SAMPLED_BRANCHES = 400
FEW_WORLDS = 16


class Beliefs:
    """A forward filter over distinct states, weighted by the model's odds.

    It holds the exact posterior against uniformly random opponents while that is small. Past that
    it samples, and mends its histories when an observation contradicts them all. If the model
    cannot explain the view at all, it carries on from the nearest states and sets `mismatch`.
    """

    def __init__(self, model: Model, player: int, *, hidden: bool = True) -> None:
        self._witness = Witness(model, player, hidden=hidden)
        self._restart()

    def _restart(self) -> None:
        self.worlds = [World(self._witness.model.get_initial_state(), (), 1.0)]
        self.exact = True
        self.mismatch: str | None = None  # the first in the latest update
        self._sightings: list[Sighting] = []
        self._mendable = True  # every history replays to its state
        self._narrowed = False

    def update(self, view: View, rng: random.Random, to_move: bool = True) -> None:
        """Take in a view, which costs only its new steps if it extends the last one."""
        sightings = sightings_of(view)
        done = len(self._sightings)
        acted = sightings[done].action is not None if done < len(sightings) else to_move
        if shared_prefix(self._sightings, sightings) < done or (self._narrowed and not acted):
            self._restart()
        self.mismatch = None
        witness = self._witness
        # A referee may describe a public game in other terms than the model; then moves suffice.
        start = witness.observe(witness.model.get_initial_state())
        compare = witness.hidden or start.keys() == view[0][0].keys()
        for sighting in sightings[len(self._sightings) :]:
            self._sightings.append(sighting)
            self.worlds = self._follow(sighting, rng, compare) or self._recover(rng)
        self._narrowed = to_move
        if to_move:
            self._narrow_to_own_turn()
        if not self.exact and self._mendable and len(self.worlds) < FEW_WORLDS:
            self.worlds = Repair(witness, self._sightings, rng).vary(self.worlds, FEW_WORLDS)
            if to_move:
                self._narrow_to_own_turn()
        total = sum(world.weight for world in self.worlds)
        self.worlds = [world._replace(weight=world.weight / total) for world in self.worlds]

    def _follow(self, sighting: Sighting, rng: random.Random, compare: bool) -> list[World]:
        witness = self._witness
        branches = [
            (world, action, world.weight * odds)
            for world in self.worlds
            for action, odds in witness.options(world.state, sighting.action).items()
        ]
        if len(branches) > (EXACT_BRANCHES if self.exact else SAMPLED_BRANCHES):
            self.exact = False
            weights = [weight for _, _, weight in branches]
            drawn = Counter(draw_evenly(range(len(branches)), weights, SAMPLED_BRANCHES, rng))
            branches = [(*branches[index][:2], times) for index, times in drawn.items()]
        merged: dict[str, World] = {}
        for world, action, weight in branches:
            state = witness.model.apply_action(world.state, action)
            if weight <= 0 or (compare and not witness.sees(state, sighting.observation)):
                continue
            history, key = (*world.history, action), repr(state)
            if twin := merged.get(key):
                history = (
                    history if rng.random() * (weight + twin.weight) < weight else twin.history
                )
                weight += twin.weight
            merged[key] = World(state, history, weight)
        total = sum(world.weight for world in merged.values())
        return [world._replace(weight=world.weight / total) for world in merged.values()]

    def _recover(self, rng: random.Random) -> list[World]:
        repair = Repair(self._witness, self._sightings, rng)
        if not self.exact and self._mendable and (mended := repair.mend(self.worlds)):
            return mended
        self.exact = self._mendable = False
        worlds, problem = resynchronize(
            self._witness, self.worlds[:FEW_WORLDS], self._sightings[-1]
        )
        self.mismatch = self.mismatch or f"At action {len(self._sightings)}, {problem}"
        return worlds

    def _narrow_to_own_turn(self) -> None:
        model, player = self._witness.model, self._witness.player
        if mine := [w for w in self.worlds if model.get_current_player(w.state) == player]:
            self.worlds = mine
        else:
            self.mismatch = self.mismatch or f"The model does not have player {player} to move"
