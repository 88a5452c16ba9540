"""The leaderboard of an exam: every game weighs equally, however many of its seeds are done."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, variance
from typing import Literal

from pydantic import BaseModel

from cwm.exam.sitting import Call, Sitting
from cwm.exam.subjects import Subject
from cwm.game.bill import Bill
from cwm.report.intervals import Interval, Z, bounded_interval
from cwm.report.text import counted

SHARE = 0.0, 1.0


class Estimate(BaseModel):
    value: float
    interval: Interval | None  # 95%, over seeds; None where one seed cannot tell


class Standing(BaseModel):
    """One LLM on some games. Calls, tokens and cost are means for one game and seed."""

    llm: str
    games: int
    sittings: int
    exact_games: float  # the mean over seeds
    exact: Estimate  # their share
    accuracy: Estimate
    exact_after: list[Estimate]  # the first call, the second, and so on
    accuracy_after: list[Estimate]
    calls: Estimate
    tokens: Estimate | None  # None for an LLM that counts none
    cost: Estimate | None  # in US dollars; None where a price is unknown
    bill: Bill  # of all its sittings


class GameBoard(BaseModel):
    name: str
    invented: bool
    referee: str
    llms: list[Standing]


class ExamBoard(BaseModel):
    format: Literal[1] = 1
    seeds: list[int]
    max_calls: int
    missing: int  # planned sittings without a result
    llms: list[Standing]  # over all games, best first
    invented: list[Standing]
    famous: list[Standing]
    by_game: list[GameBoard]
    sittings: list[Sitting]
    caveats: list[str]


def build_board(
    sittings: Iterable[Sitting],
    llms: Sequence[str],
    subjects: Sequence[Subject],
    seeds: Sequence[int],
    max_calls: int,
) -> ExamBoard:
    done = sorted(sittings, key=lambda sitting: (sitting.llm, sitting.game, sitting.seed))
    planned = len(subjects) * len(seeds)
    longest = max((len(sitting.calls) for sitting in done), default=0)

    def standings(chosen: Iterable[Subject]) -> list[Standing]:
        names = {subject.name for subject in chosen}
        papers = ([s for s in done if s.llm == llm and s.game in names] for llm in sorted(llms))
        return sorted(
            (_standing(own, longest, max_calls) for own in papers if own),
            key=lambda s: (-s.exact.value, -s.accuracy.value, s.calls.value),
        )

    return ExamBoard(
        seeds=list(seeds),
        max_calls=max_calls,
        missing=planned * len(llms) - len(done),
        llms=standings(subjects),
        invented=standings(subject for subject in subjects if subject.invented),
        famous=standings(subject for subject in subjects if not subject.invented),
        by_game=[
            GameBoard(name=s.name, invented=s.invented, referee=s.referee.spec, llms=standings([s]))
            for s in subjects
        ],
        sittings=done,
        caveats=_caveats(done, llms, planned),
    )


def _standing(sittings: list[Sitting], longest: int, max_calls: int) -> Standing:
    def by_game(figure: Callable[[list[Call]], float]) -> list[list[float]]:
        values = defaultdict(list)
        for sitting in sittings:
            values[sitting.game].append(figure(sitting.calls))
        return list(values.values())

    def after(number: int) -> tuple[Estimate, Estimate]:
        exact = by_game(lambda calls: calls[:number][-1].exact)
        accuracy = by_game(lambda calls: calls[:number][-1].accuracy)
        return _estimate(exact, SHARE), _estimate(accuracy, SHARE)

    exact, accuracy = zip(*map(after, range(1, longest + 1)), strict=True)
    tokens = by_game(lambda calls: sum(call.bill.tokens for call in calls))
    costs = by_game(lambda calls: sum(call.bill.cost or 0 for call in calls))
    bill = sum((call.bill for sitting in sittings for call in sitting.calls), Bill())
    return Standing(
        llm=sittings[0].llm,
        games=len(tokens),
        sittings=len(sittings),
        exact_games=round(exact[-1].value * len(tokens), 6),
        exact=exact[-1],
        accuracy=accuracy[-1],
        exact_after=list(exact),
        accuracy_after=list(accuracy),
        calls=_estimate(by_game(len), (1, max_calls)),
        tokens=_estimate(tokens) if bill.tokens else None,
        cost=None if bill.cost is None else _estimate(costs),
        bill=bill,
    )


def _estimate(games: list[list[float]], bounds: Interval | None = None) -> Estimate:
    """The mean of the games' means. The games are fixed, so only the seeds make it uncertain.

    Where a game has one seed, a bounded figure gets the largest spread that its mean allows.
    """
    from scipy.special import stdtrit  # slow to load

    mean = fmean(map(fmean, games))
    count = len(games) ** 2 / sum(1 / len(seeds) for seeds in games)
    margin = math.inf
    if min(map(len, games)) > 1:
        spread = sum(variance(map(float, seeds)) / len(seeds) for seeds in games)
        margin = stdtrit(sum(map(len, games)) - len(games), 0.975) * spread**0.5 / len(games)
    if bounds:
        widest = Z * math.sqrt((mean - bounds[0]) * (bounds[1] - mean) / count)
        interval = bounded_interval(mean, min(margin, widest), count, bounds)
        return Estimate(value=mean, interval=interval)
    known = 0 < margin < math.inf
    return Estimate(value=mean, interval=(max(mean - margin, 0), mean + margin) if known else None)


def _caveats(sittings: Sequence[Sitting], llms: Sequence[str], planned: int) -> list[str]:
    caveats = []
    for llm in llms:
        own = [sitting for sitting in sittings if sitting.llm == llm]
        if len(own) < planned:
            caveats.append(
                f"{llm} has finished {len(own):,} of {counted(planned, 'sitting')}, and its"
                " figures are of those alone."
            )
        if blind := sorted({sitting.game for sitting in own if sitting.missed_pictures}):
            caveats.append(f"{llm} takes no pictures, so it saw only the text of {_list(blind)}.")
    latest = {sitting.game: sitting.test_games for sitting in sittings}
    if mixed := sorted({s.game for s in sittings if s.test_games != latest[s.game]}):
        caveats.append(f"The test games of {_list(mixed)} were dealt anew between sittings.")
    if unseen := sorted({sitting.game for sitting in sittings if not sitting.observations}):
        caveats.append(
            f"Observations are not compared in {_list(unseen)}: OpenSpiel gives only its own text."
        )
    return caveats


def _list(names: Sequence[str]) -> str:
    return ", ".join(names)
