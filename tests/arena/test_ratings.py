import math
import random

import pytest

from cwm.arena.scoring.ratings import rate
from cwm.arena.scoring.results import return_interval
from cwm.arena.scoring.tally import GameTally
from cwm.game.records import Record
from support import small_pack


def tally_of(games):
    """`games` holds (deal, winner, loser)."""
    tally = GameTally(small_pack("nim"))
    for deal, *agents in games:
        tally.add(
            Record(format=1, id="g", game="g", steps=[], returns=[1, -1], agents=agents, seed=deal)
        )
    return tally


def width(rating):
    return rating.high - rating.low


def test_three_wins_in_four_are_191_points():
    games = [(n, "a", "b") if n % 4 else (n, "b", "a") for n in range(4000)]
    ratings = rate([tally_of(games).meetings])
    assert ratings["a"].value - ratings["b"].value == pytest.approx(400 * math.log10(3), abs=1)
    # The binomial standard error of the log odds, of which each agent gets half.
    error = 400 / math.log(10) / math.sqrt(4000 * 0.75 * 0.25) / 2
    assert width(ratings["a"]) == pytest.approx(2 * 1.96 * error, rel=0.15)


@pytest.mark.parametrize("deals", [10, 5000])
def test_a_chain_of_sweeps_stays_finite_ordered_and_uncertain(deals):
    pairs = ["ab", "ac", "ad", "bc", "bd", "cd"]
    tally = tally_of((n // 2, *pair) for pair in pairs for n in range(2 * deals))
    ratings = rate([tally.meetings])
    assert sorted(ratings, key=lambda name: -ratings[name].value) == list("abcd")
    assert all(r.low < r.value < r.high and 100 < width(r) < 2000 for r in ratings.values())
    assert ratings["a"].low > ratings["d"].high
    low, high = return_interval(tally, "a")
    assert 0.5 < low < high == 1


def test_luck_that_cancels_within_a_deal_narrows_the_intervals():
    sides = [("a", "b"), ("b", "a")] * 100
    paired = tally_of((n // 2, *side) for n, side in enumerate(sides))
    apart = tally_of((n, *side) for n, side in enumerate(sides))
    assert 0 < width(rate([paired.meetings])["a"]) < width(rate([apart.meetings])["a"]) / 3
    assert 0 < return_interval(paired, "a")[1] < return_interval(apart, "a")[1] / 3


def test_the_return_interval_covers_the_truth_when_a_deal_decides_both_games():
    rng, covered = random.Random(0), 0
    for _ in range(300):
        sides = [("a", "b") if rng.random() < 0.7 else ("b", "a") for _ in range(20)]
        tally = tally_of((deal, *side) for deal, side in enumerate(sides) for _ in range(2))
        low, high = return_interval(tally, "a")
        covered += low <= 0.4 <= high
    assert 0.92 < covered / 300 < 0.995
