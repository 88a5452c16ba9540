"""Whole lines of play that one seat cannot tell apart, in any position."""

import random
import time
from collections.abc import Iterator
from itertools import islice

from cwm.game.code import Part
from cwm.game.contract import TERMINAL, State, View
from cwm.worker import loader
from cwm.worker.beliefs.budget import Budget
from cwm.worker.beliefs.filter import Beliefs
from cwm.worker.beliefs.mending import Mender
from cwm.worker.beliefs.worlds import World, draw_evenly
from cwm.worker.calls.stepping import Histories, ResampleLine
from cwm.worker.serve import answers
from cwm.worker.stepping.states import model

FILTER_ROUNDS = 8  # each with one budget of work
FAILURES = 3  # of inference.py, before it is given up
CHAINS = 16
WALK_WORK = 5  # between two draws from a walk, for each step of the line
_SLICE_SECONDS = 3.0

INFERENCE_FAILED = "inference.py gave no line that fits the view, so the generic sampler took over"
FROM_THE_TRUTH = (
    "No world was found from the view alone, so the worlds are variations of the true one, and may"
    " resemble it"
)


class _Resampler:
    def __init__(self, line: list[str], seat: int, seed: int) -> None:
        self.subject = line, seat
        self.notes: list[str] = []
        self._rng = random.Random(seed)
        self._beliefs = Beliefs(model(), seat)
        self._witness = witness = self._beliefs.witness
        self._view: View = []
        world = World(model().get_initial_state())
        for action in line:
            own = action if witness.to_move(world.state) else None
            self._view.append((witness.observe(world.state), own))
            odds = witness.options(world.state, own).get(action, 1.0)
            world = World(model().apply_action(world.state, action), world, action, odds)
        self._view.append((witness.observe(world.state), None))
        self._truth = world
        self._beliefs.see(self._view)
        self.worlds = self._worlds()

    def _worlds(self) -> Iterator[World | None]:
        """Worlds without end. None only offers a pause."""
        yield from self._inferred()
        beliefs, rng = self._beliefs, self._rng
        for _ in range(FILTER_ROUNDS):
            beliefs.advance(rng, Budget(), self._witness.to_move(self._truth.state))
            if not beliefs.behind:
                break
            yield None
        found = [] if beliefs.behind or beliefs.mismatch else beliefs.worlds
        found = [world for world in found if self._fits(world)]
        if not found:
            self.notes.append(FROM_THE_TRUTH)
            yield from self._walks([self._truth])
        weights = [world.weight for world in found]
        while beliefs.exact:
            yield rng.choices(found, weights)[0]
        yield from self._walks(draw_evenly(found, weights, CHAINS, rng))

    def _inferred(self) -> Iterator[World]:
        """Ends if the pack has no sampler of histories, or once that has failed too often."""
        witness, failures = self._witness, 0
        try:
            propose = getattr(loader.optional_module(Part.INFERENCE), "resample_history", None)
            if propose is None:
                return
            while failures < FAILURES:
                history = propose(self._view, witness.player, self._rng)
                world = witness.replay(history, self._beliefs.trail.sightings)
                if world and self._fits(world):
                    yield world
                else:
                    failures += 1
        except Exception as error:
            self.notes.append(f"{INFERENCE_FAILED}. It raised {repr(error)[:120]}")
        else:
            self.notes.append(INFERENCE_FAILED)

    def _walks(self, starts: list[World]) -> Iterator[World]:
        """A filter that had to sample keeps few distinct worlds, so each goes on changing."""
        steps = len(self._view) - 1
        mender = Mender(self._witness, self._beliefs.trail, self._rng)
        visited = [[start] for start in starts]
        walks = [mender.wander(seen[0], steps, seen) for seen in visited]
        while True:
            for walk, seen in zip(walks, visited, strict=True):
                Budget(work=WALK_WORK * steps).run(walk)
                seen[:] = islice(filter(self._fits, reversed(seen)), 1)
                yield seen[0]

    def _fits(self, world: World) -> bool:
        return self._situation(world.state) == self._situation(self._truth.state)

    def _situation(self, state: State) -> list[str] | bool:
        """What a seat knows beyond its view: its moves, or else whether the game is over."""
        if self._witness.to_move(state):
            return sorted(model().get_legal_actions(state))
        return model().get_current_player(state) == TERMINAL


_resampler: _Resampler | None = None


@answers
def resample(call: ResampleLine) -> Histories:
    global _resampler
    resampler, _resampler = _resampler, None  # a generator that has raised cannot go on
    if call.seed is not None or not resampler or resampler.subject != (call.line, call.seat):
        resampler = _Resampler(call.line, call.seat, call.seed or 0)
    deadline, lines = time.monotonic() + _SLICE_SECONDS, list[list[str]]()
    while len(lines) < call.count and time.monotonic() < deadline:
        if world := next(resampler.worlds):
            lines.append(list(world.history))
    _resampler = resampler
    return Histories(lines, resampler.notes)
