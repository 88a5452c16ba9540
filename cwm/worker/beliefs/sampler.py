"""Worlds to search: from a pack's own inference, from a walk on its kernel, or from the filter."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cwm.game.contract import Model, State, View
from cwm.worker.beliefs.budget import Budget
from cwm.worker.beliefs.filter import Beliefs
from cwm.worker.beliefs.inference import Inference
from cwm.worker.beliefs.worlds import Trail, Witness, World, draw_evenly

if TYPE_CHECKING:  # it loads Numba, which the Python tier does without
    from cwm.worker.beliefs.compiled.beliefs import CompiledBeliefs

OnKernel = Callable[[Witness, Trail], "CompiledBeliefs"]

STOOD_IN = "no world that fits all that was seen was found in time, so stand-ins were searched"


@dataclass(frozen=True)
class Drawn:
    worlds: Sequence[Any]  # equally likely, and encoded for the search; none if it is not our turn
    moves: list[str]  # that the model allows there
    fits: bool  # false for stand-ins, which prove nothing about the model
    mismatch: str | None
    notes: dict[str, int]


class Sampler:
    """One player's worlds through one game. `encode` turns a state into what the search takes.

    `on_kernel` makes the beliefs to draw from in place of the inference and the filter.
    """

    def __init__(
        self,
        model: Model,
        inference: Any,
        player: int,
        *,
        hidden: bool,
        encode: Callable[[State], Any] = lambda state: state,
        on_kernel: OnKernel | None = None,
    ) -> None:
        self.player = player
        self._beliefs = Beliefs(model, player, hidden=hidden)
        self._witness = self._beliefs.witness
        self._inference = inference and Inference(inference, self._witness, self._beliefs.trail)
        self._encode = encode
        self._on_kernel = on_kernel
        self._compiled: CompiledBeliefs | None = None
        self._view: View = []

    def see(self, view: View, keep: int = 0) -> None:
        """Take in a view, of which the first `keep` steps are known to be as in the last."""
        self._view = view
        extends = self._beliefs.see(view, keep)
        if self._on_kernel and not (extends and self._compiled):
            self._compiled = self._on_kernel(self._witness, self._beliefs.trail)

    def draw(
        self, count: int, rng: random.Random, budget: Budget, legal: list[str] | None = None
    ) -> Drawn:
        """Up to `count` worlds. Stand-ins are chosen to allow the moves in `legal`."""
        if compiled := self._compiled:
            if worlds := compiled.draw(count, rng, budget):
                return Drawn(worlds, compiled.moves(worlds[0]), True, None, {})
            return self._encoded(compiled.stand_ins(budget), None, {STOOD_IN: 1}, legal)
        proposed = self._inference.states(self._view, count, rng, budget) if self._inference else []
        return self._encoded(*self._settle(proposed, count, rng, budget), legal)

    def states(self, count: int, rng: random.Random, budget: Budget) -> list[State]:
        """Up to `count` worlds as the model's states. Stand-ins are never among them."""
        if self._compiled:
            worlds = self._compiled.in_model(count, rng, budget)
        else:
            inference = self._inference
            proposed = inference.states(self._view, count, rng, budget) if inference else []
            worlds, _, notes = self._settle(proposed, count, rng, budget)
            worlds = [] if STOOD_IN in notes else worlds
        return [world.state for world in worlds if self._witness.to_move(world.state)]

    def _encoded(
        self,
        worlds: list[World],
        mismatch: str | None,
        notes: dict[str, int],
        legal: list[str] | None,
    ) -> Drawn:
        model, fits = self._witness.model, STOOD_IN not in notes
        if not self._witness.to_move(worlds[0].state):
            return Drawn([], [], fits, mismatch, notes)
        if not fits and legal is not None:
            wrong = {
                w: len(set(legal) ^ set(model.get_legal_actions(w.state))) for w in set(worlds)
            }
            least = min(wrong.values())
            worlds = [world for world in worlds if wrong[world] == least]
        try:
            encoded = {world: self._encode(world.state) for world in dict.fromkeys(worlds)}
        except Exception:
            if fits:
                raise
            return Drawn([], [], fits, mismatch, notes)
        moves = model.get_legal_actions(worlds[0].state)
        return Drawn([encoded[world] for world in worlds], moves, fits, mismatch, notes)

    def _settle(
        self, proposed: list[World], count: int, rng: random.Random, budget: Budget
    ) -> tuple[list[World], str | None, dict[str, int]]:
        """The proposals if none failed, since failures skew the rest; else the generic worlds."""
        faults = self._inference.take_faults() if self._inference else Counter[str]()
        notes = dict(faults)
        if proposed and not faults:
            return proposed, None, notes
        beliefs = self._beliefs
        beliefs.advance(rng, budget)
        if proposed and (beliefs.mismatch or not beliefs.exact):
            return proposed, None, notes
        if beliefs.behind:
            notes[STOOD_IN] = 1
        worlds = beliefs.worlds
        if len(worlds) > 1:
            worlds = draw_evenly(worlds, [world.weight for world in worlds], count, rng)
        return worlds, beliefs.mismatch, notes
