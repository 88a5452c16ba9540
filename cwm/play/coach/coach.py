"""Weigh a decision from the mover's view. The same view always gets the same answer."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

from cwm.agents.protocol import Turn
from cwm.errors import ModelError
from cwm.game.knowledge import view_key
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.play.coach.holdings import holdings
from cwm.play.coach.solved import Solved, World
from cwm.play.coach.weighing import DEPTHS, Question, Weighed, by_deepening, by_sampling
from cwm.play.coach.why import Why
from cwm.play.coach.yardstick import Yardstick, yardstick_of
from cwm.runtime.engine import open_model
from cwm.runtime.program import Program
from cwm.runtime.searcher import Searcher
from cwm.runtime.study import NoFindingError, Study
from cwm.worker.calls.search import News
from cwm.worker.calls.study import BeginStudy

Answer = TypeVar("Answer")

SHOWN_MOVES = 4
LINE_LENGTH = 6
# A network's search for a move to play is narrow. To judge one, it must look for refutations too.
WIDER, LONGER = 4.0, 2
# Simulations for a whole game, shared among its decisions; and the least and most for one.
BUDGETS = {
    "network": (400_000, 1000, 20_000),
    "compiled": (1_500_000, 3000, 50_000),
    "python": (15_000, 100, 1500),
}
MISMATCH = "The model disagreed with what the seat saw, so the values may be wrong"
UNSOLVED = "The model failed while the game was being solved, so it was searched"
OFF_THE_TREE = "The game left what the solved model knows, so it was searched"


@dataclass(frozen=True)
class Weighing:
    moves: list[Weighed]  # best first
    sound: bool  # false if the worlds were stand-ins, or the model disagreed with the view
    notes: list[str]  # what went wrong on the way
    lasting: bool = True  # false if a part failed, which another run might be spared


class Coach:
    """`effort` multiplies the simulations. Its workers start when they are first needed."""

    def __init__(self, pack: Pack, *, effort: float = 1.0) -> None:
        self.pack = pack
        self.effort = effort
        self._searcher = Searcher(pack)
        self._unsolved: list[str] = []
        self._seat: int | None = None

    @cached_property
    def yardstick(self) -> Yardstick:
        return yardstick_of(self.pack)

    def weigh(self, turn: Turn, played: str) -> Weighing:
        """The move that was played, and the best one. Raises `ModelError` if the search fails."""
        if (solved := self._solved) and (worlds := solved.worlds(turn)):
            return Weighing(solved.weigh(worlds, self.yardstick.mistake), True, [])

        def settled(moves: list[Weighed]) -> bool:
            return _grade_is_clear(next(m for m in moves if m.action == played), self.yardstick)

        def job(study: Study) -> Weighing:
            question = Question(self._budget(), 1, settled, self.yardstick.decisive, played)
            return self._weighing(study, question)

        found = self._study(turn, job)
        lasting = not (self._searcher.failures or self._unsolved)
        return replace(found, notes=found.notes + self._handicaps(), lasting=lasting)

    def why(self, turn: Turn) -> Why:
        if (solved := self._solved) and (worlds := solved.worlds(turn)):
            return self._why_solved(turn.player, solved, worlds)

        def job(study: Study) -> Why:
            budget = self._budget() // 2  # more moves are weighed, and a person is waiting
            question = Question(budget, SHOWN_MOVES, _best_is_clear, self.yardstick.decisive)
            weighing = self._weighing(study, question)
            worlds = study.imagine() if weighing.sound else []
            first = (turn.player, weighing.moves[0].action)
            return Why(
                seat=turn.player,
                moves=weighing.moves,
                line=self._line(study, first, budget // 4) if worlds else [first],
                imagined=self.pack.hidden,
                holdings=holdings(turn.player, worlds),
                caveats=weighing.notes,
                yardstick=self.yardstick,
            )

        why = self._study(turn, job)
        return replace(why, caveats=why.caveats + self._handicaps())

    def close(self) -> None:
        self._searcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _solved(self) -> Solved | None:
        try:
            return Solved.of(self.pack)
        except ModelError as error:
            logging.getLogger("cwm").warning("Could not solve %s: %s", self.pack.label, error)
            self._unsolved = [UNSOLVED]
            return None

    def _why_solved(self, seat: int, solved: Solved, worlds: list[World]) -> Why:
        moves = solved.weigh(worlds, self.yardstick.mistake)[:SHOWN_MOVES]
        with open_model(self.pack) as model:
            seen = [model.position(world.actions).observations for world in worlds]
        held = holdings(seat, seen, [world.weight for world in worlds])
        return Why(
            seat, moves, solved.line(worlds, moves[0].action), True, held, [], self.yardstick
        )

    def _budget(self) -> int:
        searcher = self._searcher
        game, least, most = BUDGETS["network" if searcher.uses_network else searcher.tier]
        share = min(max(game / self.yardstick.length, least), most)
        return max(8, int(self.effort * share * (LONGER if self._digs else 1)))

    @property
    def _digs(self) -> bool:
        return self._searcher.uses_network and not self.yardstick.luck

    def _study(self, turn: Turn, job: Callable[[Study], Answer]) -> Answer:
        if self.pack.hidden and turn.player != self._seat:
            self._searcher.close()  # no worker is shown two hands
        self._seat = turn.player
        seed = derive_seed(view_key(turn.view), turn.player)
        room = 1 if self.yardstick.luck else int(3 * sum(DEPTHS))

        def begin(program: Program, news: News) -> Answer:
            call = BeginStudy(
                news=news,
                legal=turn.legal_actions,
                decisions_left=turn.decisions_left,
                room=room * self._budget(),
            )
            return job(Study(program, call, seed, WIDER if self._digs else 1.0))

        try:
            return self._searcher.study(turn.view, turn.player, begin)
        except NoFindingError as error:
            raise ModelError(str(error)) from error

    def _weighing(self, study: Study, question: Question) -> Weighing:
        moves = (by_sampling if self.yardstick.luck else by_deepening)(study, question)
        notes = sorted(study.notes) + [MISMATCH] * bool(study.mismatch)
        return Weighing(moves, study.fits and not study.mismatch, notes)

    def _handicaps(self) -> list[str]:
        """A part counts as failed only once a study has been through without it."""
        return [*self._searcher.handicaps, *self._unsolved, *[OFF_THE_TREE] * bool(self._solved)]

    def _line(self, study: Study, first: tuple[int, str], budget: int) -> list[tuple[int, str]]:
        line = [first]
        while len(line) < LINE_LENGTH and (mover := study.advance(line[-1][1])) >= 0:
            line.append((mover, study.rank(budget, keep=True).moves[0][0]))
        return line


def _best_is_clear(moves: list[Weighed]) -> bool:
    return all(move.loss >= move.margin for move in moves)


def _grade_is_clear(move: Weighed, yardstick: Yardstick) -> bool:
    small = move.loss + move.margin < yardstick.mistake
    return small or (move.loss > move.margin and abs(move.loss - yardstick.blunder) > move.margin)
