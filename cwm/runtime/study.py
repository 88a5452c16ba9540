"""One decision, open in a searcher's worker for as many searches as a coach needs."""

import math
from typing import Any

from cwm.errors import ModelError
from cwm.game.playout import derive_seed
from cwm.runtime.program import GARBLED, Program
from cwm.worker.calls.study import (
    Advance,
    BeginStudy,
    DrawWorlds,
    Examine,
    Finding,
    Imagine,
    KeepExamining,
)

WORLDS = 128  # for each set of searches
ATTEMPTS = 8  # at finding worlds that fit, each with a move's usual amount of work


class NoFindingError(Exception):
    """The model has nothing to say here. No optional part is to blame, so it is no `ModelError`."""


class Study:
    """Every answer follows from the view, `seed` and the calls so far."""

    def __init__(self, program: Program, call: BeginStudy, seed: int, exploration: float) -> None:
        self._program = program
        self._seed = seed
        self._exploration = exploration
        self._draws = 0
        self._allowed = None if call.legal is None else set(call.legal)
        self.fits = True  # no search has been of stand-ins
        self.mismatch: str | None = None
        self.notes: set[str] = set()
        program.ask(call)
        self.moves = self.draw(ATTEMPTS)

    def draw(self, attempts: int = 1) -> list[str]:
        """New worlds and new luck for the searches that follow. Gives the model's moves."""
        for _ in range(attempts):
            self._draws += 1
            drawing = self._program.ask(DrawWorlds(WORLDS, self._seed_for("worlds")))
            if drawing.fits:
                break
        self.fits &= drawing.fits
        self.mismatch = self.mismatch or drawing.mismatch
        self.notes |= drawing.notes.keys()
        if not drawing.moves:
            raise NoFindingError(self.mismatch or "The model has no move here")
        return drawing.moves

    def rank(self, simulations: int, *, keep: bool = False) -> Finding:
        """The moves by an ordinary search, best first. Only the first one's value is sound."""
        found = self._examine(None, simulations, keep)
        moves = [move for move in found.moves if self._allowed is None or move[0] in self._allowed]
        if not moves:
            raise NoFindingError(self.mismatch or "The search found none of the referee's moves")
        return Finding(moves, found.exact)

    def value(self, move: str, simulations: int, *, keep: bool = False) -> tuple[float, bool]:
        """By a search of this move alone, and whether it is exact.

        Between two draws, every move meets the same worlds and the same luck.
        """
        found = self._examine(move, simulations, keep)
        if not found.moves:
            raise NoFindingError(self.mismatch or f"The model does not allow {move[:80]!r}")
        return found.moves[0][2], found.exact

    def imagine(self) -> list[list[dict[str, Any]]]:
        """For worlds that fit the view, what each seat sees there that ours does not."""
        return self._program.ask(Imagine(WORLDS, self._seed_for("imagine")))

    def advance(self, action: str) -> int:
        """Move the study on in the first imagined world. Gives who is next there."""
        self._allowed = None
        return self._program.ask(Advance(action))

    def _examine(self, only: str | None, simulations: int, keep: bool) -> Finding:
        seed = self._seed_for("search")
        call = Examine(
            only=only, simulations=simulations, exploration=self._exploration, seed=seed, keep=keep
        )
        found = self._program.ask(call)
        while found is None:
            found = self._program.ask(KeepExamining())
        if not all(math.isfinite(value) for _, _, value in found.moves):
            raise ModelError(GARBLED)
        return found

    def _seed_for(self, purpose: str) -> int:
        return derive_seed(self._seed, purpose, self._draws)
