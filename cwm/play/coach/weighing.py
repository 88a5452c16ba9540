"""Sound values for a few moves, each with the noise in its gap to the best.

A search spends nearly all its time on the move that it likes, so its values for the others are
rough and low. Here it only nominates. Each nominee then gets equal searches of its own.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from cwm.runtime.study import Study

# After so many rounds the question may be settled. Each has Student's t for a 95% interval.
LOOKS = {4: 3.18, 8: 2.36, 12: 2.20}
DEPTHS = (0.03, 0.12, 0.5, 1.5)  # of the successive searches of a game without luck, in budgets


@dataclass(frozen=True)
class Weighed:
    action: str
    value: float  # the rewards that the mover's side expects from here on
    loss: float = 0.0  # against the best move
    margin: float = 0.0  # how much of that loss may be the search's noise
    exact: bool = False  # the value is proven
    share: float | None = None  # in a solved game, how often perfect play makes this move


Settled = Callable[[list[Weighed]], bool]


@dataclass(frozen=True)
class Question:
    simulations: int
    nominees: int
    settled: Settled  # with luck, whether more rounds would be wasted
    decisive: float  # without, a value this far from 0 is as good as a win or a loss
    played: str | None = None  # weighed too, unless it is the only nominee


def by_sampling(study: Study, question: Question) -> list[Weighed]:
    """For a game with luck: rounds of searches, each round with other worlds and other dice."""
    found = study.rank(max(question.simulations, 4 * len(study.moves)))
    moves = _contenders(found.moves, question)
    if moves == [question.played]:
        return [Weighed(moves[0], found.moves[0][2], exact=found.exact)]
    rounds: dict[str, list[float]] = {move: [] for move in moves}
    exact = dict.fromkeys(moves, False)
    for count in range(1, max(LOOKS) + 1):
        study.draw()
        for move in moves:
            value, exact[move] = study.value(move, question.simulations // 6 + 1)
            rounds[move].append(value)
        if count in LOOKS and question.settled(weighed := _compared(rounds, exact)):
            break
    return weighed


def by_deepening(study: Study, question: Question) -> list[Weighed]:
    """For a game without luck: ever longer searches on one tree. Noise shows as a change.

    Two searches may agree and both be wrong, so it stops early only for a move that is decided.
    """
    before: dict[str, float] = {}
    decided: dict[str, tuple[float, bool]] = {}
    for number, depth in enumerate(DEPTHS):
        simulations = max(int(depth * question.simulations), 4 * len(study.moves))
        if not any(value >= question.decisive for value, _ in decided.values()):
            found = study.rank(simulations, keep=number > 0)
        moves = _contenders(found.moves, question)
        values = {moves[0]: (found.moves[0][2], found.exact)}
        if moves != [question.played]:
            values = {m: decided.get(m) or study.value(m, simulations, keep=True) for m in moves}
        weighed = _changed(values, before)
        before = {move.action: move.loss for move in weighed}
        steady = [m for m in weighed if m.exact or (number and abs(m.value) >= question.decisive)]
        decided = {move.action: values[move.action] for move in steady}
        if len(decided) == len(moves) and (
            found.exact or abs(weighed[0].value) >= question.decisive
        ):
            break
    return weighed


def _contenders(ranked: Sequence[tuple[str, int, float]], question: Question) -> list[str]:
    moves = [move for move, _, _ in ranked[: question.nominees]]
    return (
        moves if question.played is None or question.played in moves else [*moves, question.played]
    )


def _compared(rounds: dict[str, list[float]], exact: dict[str, bool]) -> list[Weighed]:
    order = sorted(rounds, key=lambda move: -fmean(rounds[move]))
    weighed = []
    for move in order:
        gaps = [best - own for best, own in zip(rounds[order[0]], rounds[move], strict=True)]
        margin = LOOKS[len(gaps)] * stdev(gaps) / math.sqrt(len(gaps))
        weighed.append(Weighed(move, fmean(rounds[move]), max(fmean(gaps), 0), margin, exact[move]))
    return weighed


def _changed(values: dict[str, tuple[float, bool]], before: dict[str, float]) -> list[Weighed]:
    order = sorted(values, key=lambda move: -values[move][0])
    top, top_is_exact = values[order[0]]
    weighed = []
    for move in order:
        value, exact = values[move]
        steady = move == order[0] or (exact and top_is_exact)
        margin = 0.0 if steady else abs(top - value - before.get(move, 0.0))
        weighed.append(Weighed(move, value, top - value, margin, exact))
    return weighed
