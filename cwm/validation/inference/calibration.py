"""Spread where worlds are too many to list.

Under uniformly random play the true world is itself a draw from the posterior, so nothing
should tell it from the sampled ones. Only effects both significant and large are reported.
"""

import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from statistics import fmean
from typing import Any

from cwm.game.contract import Engine, Observation
from cwm.game.line import Line
from cwm.game.playout import derive_seed, random_action
from cwm.validation.inference.draws import Draws, Point
from cwm.validation.report import Failure
from cwm.validation.wording import show

_GAMES = (60, 300)  # for long games and for short ones
_ACTIONS = 4_000
_DEPTH = 160  # actions into a game, at most, since each trial plays a game of its own
_DRAWS = 4
_SIGNIFICANT = 4.5  # standard errors
_SURPRISE = 12  # the exponent in Bernstein's bound, high because many features are tried
_LARGE_GAP = 0.075  # between the shares of true and of sampled worlds that have a feature
_NARROW = 0.6  # sampled worlds' distance from each other, over that from the true world


@dataclass(frozen=True)
class _Trial:
    """The features of the true world, and of each sampled one, at one decision."""

    true: set[str]
    sampled: list[set[str]]

    def share(self, feature: str) -> float:
        return fmean(feature in world for world in self.sampled)


def check_calibration(
    model: Engine, draws: Draws, points: Sequence[Point], *, seed: int, cap: int | None
) -> list[Failure]:
    """Compare true and sampled worlds in new random games, at depths like those of `points`."""
    truths = list(_truths(model, points, random.Random(derive_seed("calibration", seed)), cap))
    for method in draws.methods:
        trials = []
        for point, observations in truths:
            drawn = draws.worlds(method, point, _DRAWS).by_observations.elements()
            sampled = [_features(json.loads(world), point.player) for world in drawn]
            if len(sampled) > 1:
                trials.append(_Trial(_features(observations, point.player), sampled))
        if trials and (problem := _too_narrow(trials) or _biased(trials)):
            message = (
                f"At {len(trials)} decisions of uniformly random play, {method} {problem} Draw"
                " whatever is hidden with `rng`, weighted by the chance probabilities."
            )
            return [Failure("spread", message)]
    return []


def _truths(
    model: Engine, points: Sequence[Point], rng: random.Random, cap: int | None
) -> Iterator[tuple[Point, list[Observation]]]:
    """One decision a game. It is chosen before play, so that the choice reveals nothing."""
    played = 0
    for number in range(_GAMES[1]):
        if number >= _GAMES[0] and played >= _ACTIONS:
            return
        like = rng.choice(points)
        depth = (len(like.view) - 1) % _DEPTH
        line = Line(model, turn_cap=cap)
        while not line.over:
            position = line.position
            if position.player == like.player and len(line.actions) >= depth:
                view = line.view(like.player, "imperfect")
                yield Point(like.player, view, {}), position.observations
                break
            line.push(random_action(position, rng))
        played += len(line.actions)


def _features(observations: list[Observation], player: int) -> set[str]:
    return {
        feature
        for seat, observation in enumerate(observations)
        if seat != player
        for feature in _leaves(f"get_observations[{seat}]", observation)
    }


def _leaves(path: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(f"{path}[{show(key)}]", item)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            if isinstance(item, str):  # a card, say, whose place in a hand means little
                yield f"{path} holds {show(item)} at least {value[: index + 1].count(item)} time(s)"
            else:
                yield from _leaves(f"{path}[{index}]", item)
    else:
        yield f"{path} is {show(value)}"


def _too_narrow(trials: list[_Trial]) -> str | None:
    within = [fmean(len(a ^ b) for a, b in combinations(t.sampled, 2)) for t in trials]
    to_truth = [fmean(len(world ^ t.true) for world in t.sampled) for t in trials]
    gaps = [(far - near) / (far + near) for near, far in zip(within, to_truth, strict=True) if far]
    if sum(within) < _NARROW * sum(to_truth) and sum(gaps) > _SIGNIFICANT * math.hypot(*gaps):
        return (
            "gave worlds that are too much alike. In the other players' observations they differ"
            f" from each other in {fmean(within):.1f} details on average, but from the true world"
            f" in {fmean(to_truth):.1f}. The two figures should be equal."
        )
    return None


def _biased(trials: list[_Trial]) -> str | None:
    gaps: dict[str, float] = defaultdict(float)
    variances: dict[str, float] = defaultdict(float)
    for trial in trials:
        worlds = [trial.true, *trial.sampled]
        for feature, having in Counter(chain(*worlds)).items():
            gaps[feature] += (feature in trial.true) - trial.share(feature)
            # Over the ways to call one of these worlds the true one.
            variances[feature] += having * (len(worlds) - having) / len(trial.sampled) ** 2
    wrong = [
        (abs(gap), feature)
        for feature, gap in gaps.items()
        if abs(gap) > _LARGE_GAP * len(trials)
        and gap**2 / (2 * (variances[feature] + abs(gap) / 3)) > _SURPRISE
    ]
    if not wrong:
        return None
    _, feature = max(wrong)
    return (
        f"gave worlds with the wrong odds: {feature} in"
        f" {fmean(feature in trial.true for trial in trials):.0%} of the true worlds, but in"
        f" {fmean(trial.share(feature) for trial in trials):.0%} of the sampled ones."
    )
