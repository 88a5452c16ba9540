"""Are sampled worlds as varied, and as likely, as the true ones? Against the exact posterior."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cwm.game.contract import Engine
from cwm.validation.inference.calibration import check_calibration
from cwm.validation.inference.draws import STATE, Draws, Point, Tally
from cwm.validation.inference.replay import fault
from cwm.validation.report import Failure
from cwm.validation.wording import clip

MAX_DISTANCE = 0.05
_POINTS = 12
_MAX_WORLDS = 60
_DRAWS = (500, 3_000)  # the second batch only if the first leaves doubt
_CLEARLY_CLOSE = 0.035
_SHOWN_WORLDS = 4


@dataclass(frozen=True)
class Spread:
    exact: dict[str, float]  # by world
    sampled: dict[str, float]
    draws: int

    def gap(self, world: str) -> float:
        return abs(self.exact.get(world, 0.0) - self.sampled.get(world, 0.0))

    @property
    def distance(self) -> float:
        """Total variation."""
        return sum(map(self.gap, self.exact | self.sampled)) / 2

    @property
    def too_far(self) -> bool:
        """Past the limit, and past what chance gives a correct sampler in so many draws."""
        usual = sum(math.sqrt(p * (1 - p) / (2 * math.pi)) for p in self.exact.values())
        return self.distance > max(MAX_DISTANCE, (usual + 2) / math.sqrt(self.draws))


def check_spread(
    model: Engine, draws: Draws, points: Sequence[Point], *, seed: int, cap: int | None
) -> list[Failure]:
    """Use the exact posterior where it is small, and calibration if somewhere it is not."""
    known, complete = posteriors(draws, points)
    for method in draws.methods:
        for point, posterior in known:
            spread = measure(draws, method, point, posterior, quick=True)
            # Where nobody sees a difference, a state may fill in its bookkeeping as it likes.
            free = method == STATE and len(posterior.by_observations) == 1
            if spread.too_far and not (free and spread.sampled.keys() - spread.exact.keys()):
                return [_failure(method, point, spread)]
    return [] if complete else check_calibration(model, draws, points, seed=seed, cap=cap)


def posteriors(draws: Draws, points: Sequence[Point]) -> tuple[list[tuple[Point, Tally]], bool]:
    """Points of all depths with a few possible worlds, and whether no point had too many."""
    distinct = {repr((point.player, point.view)): point for point in points}.values()
    ordered = sorted(distinct, key=lambda point: len(point.view))
    known: list[tuple[Point, Tally]] = []
    for point in ordered[:: max(math.ceil(len(ordered) / _POINTS), 1)]:
        posterior = draws.posterior(point)
        if posterior is None or len(_telling(posterior, posterior)) > _MAX_WORLDS:
            return known, False
        if len(posterior.by_state) > 1:
            known.append((point, posterior))
    return known, True


def measure(draws: Draws, method: str, point: Point, posterior: Tally, *, quick: bool) -> Spread:
    exact = _shares(_telling(posterior, posterior))
    drawn: Counter[str] = Counter()
    for count in _DRAWS:
        drawn += _telling(draws.worlds(method, point, count), posterior)
        spread = Spread(exact, _shares(drawn), drawn.total())
        if quick and (spread.too_far or spread.distance < _CLEARLY_CLOSE):
            break
    return spread


def _telling(worlds: Tally, posterior: Tally) -> Counter[str]:
    """Worlds differ by what the players see, unless only what nobody sees is in doubt."""
    return worlds.by_observations if len(posterior.by_observations) > 1 else worlds.by_state


def _shares(weights: Counter[str]) -> dict[str, float]:
    total = weights.total()
    return {world: weight / total for world, weight in weights.items()}


def _failure(method: str, point: Point, spread: Spread) -> Failure:
    worst = sorted(spread.exact | spread.sampled, key=spread.gap, reverse=True)[:_SHOWN_WORLDS]
    lines = [
        f"probability {spread.exact.get(world, 0):.3f}, drawn {spread.sampled.get(world, 0):.3f}:"
        f" {clip(world, 600)}"
        for world in worst
    ]
    problem = (
        f"draws worlds with the wrong odds. In {spread.draws} draws it gave {len(spread.sampled)}"
        f" of {len(spread.exact)} possible worlds, at a total variation of {spread.distance:.2f}"
        f" from the exact posterior (at most {MAX_DISTANCE}). A history weighs the product of its"
        " chance probabilities and of 1 / (number of legal actions) for each move of another"
        " player. The largest gaps:"
    )
    return fault(method, point, problem, lines, kind="spread")
