"""What counts as much in a game, and how its values are put into words."""

import contextlib
import math
import random
from dataclasses import dataclass
from statistics import pstdev

from pydantic import TypeAdapter, ValidationError

from cwm.game import cache
from cwm.game.contract import CHANCE
from cwm.game.network import network_of, network_problem
from cwm.game.outcome import team_scores
from cwm.game.pack import Pack
from cwm.game.playout import playout, returns_of
from cwm.runtime.engine import open_model

FORMAT = 1  # of a cached yardstick
FEWEST_GAMES, MOST_GAMES, ENOUGH_ACTIONS = 4, 200, 3000
MISTAKE, BLUNDER = 0.08, 0.4  # losses, as shares of the spread
DECISIVE = 0.9  # between -1 and 1


@dataclass(frozen=True)
class Yardstick:
    """From seeded random play, so it is the same whichever game is being looked at."""

    spread: float  # how far a return typically lies from the mean
    length: float  # of a game, in decisions
    luck: bool  # there is chance, or something hidden
    pot: float | None  # the sum of all returns, if there are two sides and it is always the same
    chances: bool  # a game ends in 1, 0 or -1, so a value is a winning chance

    @property
    def mistake(self) -> float:
        return MISTAKE * self.spread

    @property
    def blunder(self) -> float:
        return BLUNDER * self.spread

    @property
    def decisive(self) -> float:
        return DECISIVE if self.chances else math.inf

    def level(self, value: float) -> str:
        """An expected return. As a winning chance it counts a draw as half."""
        if self.chances:
            return f"{min(max((value + 1) / 2, 0), 1):.0%}"
        return f"{value:+z.{self._decimals}f}"

    def amount(self, difference: float, *, signed: bool = False) -> str:
        sign = "+" * signed
        if self.chances:
            return f"{difference / 2:{sign}z.0%}"
        return f"{difference:{sign}z.{self._decimals}f}"

    @property
    def _decimals(self) -> int:
        return max(0, math.ceil(math.log10(30 / self.spread)))


_Stored = TypeAdapter(Yardstick)


def yardstick_of(pack: Pack) -> Yardstick:
    key = cache.digest(FORMAT, pack.digest)
    with contextlib.suppress(ValidationError):
        return _Stored.validate_json(cache.recall("yardstick", key) or b"")
    yardstick = _measure(pack)
    cache.remember("yardstick", key, _Stored.dump_json(yardstick))
    return yardstick


def _measure(pack: Pack) -> Yardstick:
    rng, results, movers, paid_early = random.Random(0), list[list[float]](), list[int](), False
    with open_model(pack) as model:
        while len(results) < (MOST_GAMES if len(movers) < ENOUGH_ACTIONS else FEWEST_GAMES):
            _, positions = playout(model, rng, turn_cap=pack.settings.turn_cap)
            results.append(team_scores(pack, returns_of(positions)))
            movers += [position.player for position in positions[:-1]]
            paid_early |= any(any(position.rewards) for position in positions[1:-1])
    scores = [score for result in results for score in result]
    totals = [sum(result) for result in results]
    opposed = len(pack.teams) == 2 and max(totals) - min(totals) < 1e-9
    bounds = {bound for bound in (pack.min_return, pack.max_return) if bound is not None}
    # Random players may never score, so the stated bounds and the network have a say too.
    network = None if network_problem(pack) else network_of(pack)
    spread = max(
        pstdev(scores),
        (max(bounds) - min(bounds)) / 10 if bounds else 0.0,
        network.weights.scale if network else 0.0,
    )
    chances = opposed and not paid_early and {*scores, *bounds, 0} == {-1, 0, 1}
    return Yardstick(
        spread=1.0 if chances else spread or 1.0,
        length=max(1.0, (len(movers) - movers.count(CHANCE)) / len(results)),
        luck=pack.hidden or CHANCE in movers,
        pot=totals[0] if opposed else None,
        chances=chances,
    )
