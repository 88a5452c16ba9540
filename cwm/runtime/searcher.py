"""Search over a pack's code, which stays in its worker: one round trip a move."""

import logging
import random
from collections.abc import Callable
from dataclasses import replace
from typing import Self, TypeVar

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Tier, View, shared_prefix
from cwm.game.network import network_problem
from cwm.game.pack import Pack
from cwm.runtime.program import Program
from cwm.runtime.seating import open_seat
from cwm.worker.calls.search import (
    News,
    Reserve,
    ResumeSearch,
    SearchOptions,
    SearchResult,
    StartSearch,
)
from cwm_sandbox import WorkerError, WorkerTimeoutError

log = logging.getLogger("cwm")
Answer = TypeVar("Answer")
UNTRAINED = "These options have no network yet, so the search goes without. `cwm train` makes one"
# The parts that a search can do without, in the order in which they are suspected.
_WITHOUT = {
    Part.FEATURES: "the search goes without it",
    Part.VALUE: "the search uses rollouts",
    Part.KERNEL: "the game plays on the Python tier",
    Part.INFERENCE: "the generic sampler takes over",
}


class Searcher:
    """The planner for one pack. When an optional part fails, it says so and plays on without it.

    With an explicit `tier`, a failure of any part but the inference is an error instead.
    """

    def __init__(
        self,
        pack: Pack,
        *,
        tier: Tier | None = None,
        use_value: bool = True,
        use_network: bool = True,
    ) -> None:
        if tier == "compiled" and Part.KERNEL not in pack.parts:
            raise ModelError(f"{pack.name} has no kernel, so it has no compiled tier.")
        self._pack = pack
        self._strict = tier is not None
        self._parts = pack.parts.keys() & _WITHOUT.keys()
        if tier == "python":
            self._parts.discard(Part.KERNEL)
        if not use_value:
            self._parts.discard(Part.VALUE)
        wanted = use_network and use_value and tier != "python" and pack.networks
        if not (wanted and pack.network and Part.KERNEL in self._parts):
            self._parts.discard(Part.FEATURES)
        self.failures: dict[Part, str] = {}  # the parts that were given up, and their errors
        if wanted and (problem := network_problem(pack)):
            self._give_up(Part.FEATURES, problem)
        self._untrained = {UNTRAINED: 1} if wanted and not pack.network else {}
        self._program: Program | None = None
        self._view: View = []
        self._game: tuple[str, int] | None = None
        self._said: set[str] = set()

    @property
    def tier(self) -> Tier:
        return "compiled" if Part.KERNEL in self._parts else "python"

    @property
    def uses_network(self) -> bool:
        return Part.FEATURES in self._parts and Part.KERNEL in self._parts

    @property
    def handicaps(self) -> dict[str, int]:
        """A note for each thing that the search has to do without."""
        return self._untrained | dict.fromkeys(map(_given_up, self.failures), 1)

    def prepare(self, options: SearchOptions | None = None) -> Tier:
        """Start the worker, compile and make room, so that a search with `options` need not."""
        self._persist(lambda program: options and program.ask(Reserve(options)))
        return self.tier

    def search(
        self,
        view: View,
        player: int,
        *,
        seed: int,
        options: SearchOptions,
        legal_actions: list[str] | None = None,
        game_id: str = "",
        decisions_left: int | None = None,
    ) -> SearchResult:
        """Rank the moves of `player`, among `legal_actions` if the referee shows them."""

        def ask(program: Program) -> SearchResult:
            same_game = self._game == (game_id, player) and len(view) > len(self._view) > 0
            start = StartSearch(
                news=self._news(view, player),
                options=options,
                seed=seed,
                legal=legal_actions,
                same_game=same_game,
                decisions_left=decisions_left,
            )
            result = program.ask(start)
            self._game = (game_id, player)
            while result is None:
                result = program.ask(ResumeSearch())
            return result

        result = self._persist(ask)
        notes = result.notes | self._untrained
        for note in sorted(notes.keys() - self._said):
            self._said.add(note)
            log.warning("%s: %s.", self._pack.label, note.rstrip("."))
        notes |= self.handicaps
        moves, fallback = result.moves, None
        if legal_actions is not None:
            allowed = set(legal_actions)
            moves = [move for move in moves if move[0] in allowed]
            if not moves:
                moves = [(random.Random(seed).choice(legal_actions), 0, 0.0)]
                fallback = f"The search found none of the referee's moves. {result.mismatch or ''}"
        if not moves:
            raise ModelError(result.mismatch or "The model has no move here")
        return replace(result, moves=moves, tier=self.tier, notes=notes, fallback=fallback)

    def study(self, view: View, player: int, job: Callable[[Program, News], Answer]) -> Answer:
        """Run a `job` of several calls about one view. If a part fails, the job starts again."""
        self._game = None
        return self._persist(lambda program: job(program, self._news(view, player)))

    def close(self) -> None:
        if self._program:
            self._program.close()
        self._program, self._view, self._game = None, [], None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _news(self, view: View, player: int) -> News:
        """The part of `view` that the worker does not have yet."""
        keep = shared_prefix(self._view, view)
        steps = self._view[keep:] = view[keep:]
        return News(player, keep, steps)

    def _persist(self, attempt: Callable[[Program], Answer]) -> Answer:
        """Run `attempt`. If it fails, find the fewest optional parts that it works without."""
        try:
            return self._twice(attempt)
        except ModelError as error:
            first = error
        parts = self._parts
        for suspects in self._suspects(first):
            self.close()
            self._parts = parts - set(suspects)
            try:
                answer = self._twice(attempt)
            except ModelError as error:
                if error.file != Part.MODEL.file:
                    continue
                first = error
                break
            for part in suspects:
                self._give_up(part, str(first))
            return answer
        if self._parts != parts:  # the fault is the model's own, so take them back
            self.close()
            self._parts = parts
        raise first

    def _give_up(self, part: Part, problem: str) -> None:
        self._parts.discard(part)
        self.failures[part] = problem
        cause = problem.strip().rpartition("\n")[2][:300]
        log.warning("%s: %s. %s", self._pack.label, _given_up(part), cause)

    def _twice(self, attempt: Callable[[Program], Answer]) -> Answer:
        """A worker that dies gets a second chance: it may have been killed from outside."""
        try:
            return attempt(self._started())
        except ModelError as error:
            cause = error.__cause__
            if not isinstance(cause, WorkerError) or isinstance(cause, WorkerTimeoutError):
                raise
        return attempt(self._started())

    def _suspects(self, error: ModelError) -> list[list[Part]]:
        """Each part alone, the likeliest first, and then all together."""
        if error.file == Part.MODEL.file:
            return []
        optional = [Part.INFERENCE] if self._strict else list(_WITHOUT)
        present = [part for part in optional if part in self._parts]
        present.sort(key=lambda part: (part.file != error.file, part.file not in str(error)))
        return [[part] for part in present] + [present] * (len(present) > 1)

    def _started(self) -> Program:
        if not (self._program and self._program.running):
            self.close()
            self._program = open_seat(self._pack, self._parts)
        return self._program


def _given_up(part: Part) -> str:
    what = "The network" if part is Part.FEATURES else part.file
    return f"{what} failed, so {_WITHOUT[part]}"


NETWORK_FAILED = _given_up(Part.FEATURES)
