"""Test a pack's hidden-state sampler: by replay, and then for spread."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Engine
from cwm.game.engine import IllegalActionError
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, playout
from cwm.game.records import Record
from cwm.runtime.engine import open_model
from cwm.validation.inference.draws import GENERIC, Draws, Point
from cwm.validation.inference.replay import cut, end_of, try_sampler
from cwm.validation.inference.spread import check_spread, measure, posteriors
from cwm.validation.progress import Meter, OnProgress, quiet
from cwm.validation.report import Failure, Report, error_kind, hung, shortest
from cwm.validation.wording import clip

_POINTS = 200
_POINTS_A_GAME = 10
_VIEW_ENTRIES = 8_000  # over all points, so that long games get fewer
_VARIANT_SHARE = 3  # a variant gets that many times fewer


def check_inference(
    pack: Pack,
    *,
    seed: int,
    records: Sequence[Record] = (),
    lines: Sequence[Sequence[str]] = (),
    spread: bool = True,
    on_progress: OnProgress = quiet,
) -> Report:
    """Test inference.py, or else the generic sampler, at decision points.

    The points come from `records` and `lines` first, and then from random play on the model.
    """
    if not pack.hidden:
        return Report()
    failures: list[Failure] = []
    passed, meter = 0, Meter("Testing inference", on_progress)
    cap = pack.settings.turn_cap
    points: list[Point] = []
    try:
        with open_model(pack) as model, Draws(pack, seed=seed) as draws:
            games = _as_the_model_sees(model, records, lines)
            entries = _VIEW_ENTRIES // (_VARIANT_SHARE if pack.changed else 1)
            points = _decision_points(model, games, seed, cap, entries)
            for number, point in enumerate(points):
                meter.at(number / len(points))
                tries = (try_sampler(model, draws, method, point) for method in draws.methods)
                if failure := next((each.failure for each in tries if each.failure), None):
                    failures.append(failure)
                    if hung([failure]):
                        break
                else:
                    passed += 1
            if spread and points and not failures and draws.methods != [GENERIC]:
                failures += check_spread(model, draws, points, seed=seed, cap=cap)
    except ModelError as error:
        message = f"The code failed while inference was tested.\n{clip(str(error), 2500)}"
        failures.append(Failure(error_kind(error), message))
    accuracy = passed / len(points) if points else 0.0 if failures else None
    return Report(inference=accuracy, failures=shortest(failures))


def _decision_points(
    model: Engine,
    records: Iterable[Record],
    seed: int,
    cap: int | None,
    entries: int = _VIEW_ENTRIES,
) -> list[Point]:
    """A few of one player's turns from each game. The last is one: endings have their own rules."""
    points: list[Point] = []
    rng = random.Random(derive_seed("points", seed))
    games = chain(records, _random_games(model, rng, cap))
    for _, record in zip(range(_POINTS), games, strict=False):
        movers = sorted({s.player for s in record.steps if s.player is not None and s.player >= 0})
        if not movers:
            continue
        whole = end_of(record, rng.choice(movers) if record.viewer is None else record.viewer)
        turns = [index for index, (_, action) in enumerate(whole.view) if action is not None]
        earlier = turns[:-1]
        most = min(_POINTS_A_GAME - 1, max(entries // len(whole.view), 2))
        chosen = sorted(rng.sample(earlier, min(len(earlier), most)))
        points += [cut(whole, index) for index in chosen + turns[-1:]]
        if len(points) >= _POINTS or sum(len(point.view) for point in points) >= entries:
            break
    return points


def _as_the_model_sees(
    model: Engine, records: Sequence[Record], lines: Sequence[Sequence[str]]
) -> Iterator[Record]:
    """Whole games get the model's own observations, which is what its sampler is written for."""
    for record in records:
        yield record if record.viewer is not None else _replayed(model, record.actions)
    for line in lines:
        yield _replayed(model, line)


def _replayed(model: Engine, actions: Sequence[str]) -> Record:
    """As much of a game as the model can follow."""
    try:
        positions = model.positions(actions)
    except IllegalActionError as error:
        actions = actions[: error.index]
        positions = model.positions(actions)
    return Record.of("given", "", actions, positions)


def _random_games(model: Engine, rng: random.Random, cap: int | None) -> Iterator[Record]:
    while True:
        yield Record.of("random", "", *playout(model, rng, turn_cap=cap))


def belief_distances(pack: Pack, *, seed: int, generic: bool = False) -> dict[str, list[float]]:
    """Each sampler's total variation from the exact posterior, at points where that is small.

    With `generic`, inference.py is set aside. The figures include the noise of sampling.
    """
    if generic:
        pack = pack.without(Part.INFERENCE)
    with open_model(pack) as model, Draws(pack, seed=seed) as draws:
        points = _decision_points(model, [], seed, pack.settings.turn_cap)
        known, _ = posteriors(draws, points)
        return {
            method: [measure(draws, method, *pair, quick=False).distance for pair in known]
            for method in draws.methods
        }
