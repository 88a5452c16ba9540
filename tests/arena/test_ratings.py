import math
import random

import pytest
from scipy import stats

from cwm import play_match, run_tournament
from cwm.arena.scoring.ratings import rate
from cwm.arena.scoring.results import return_interval
from cwm.arena.scoring.tally import GameTally
from cwm.game.records import Record
from support import small_pack
from support.bots import First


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


@pytest.mark.parametrize("games", [4, 6, 10, 100])
def test_a_sweep_gets_wilsons_interval(games):
    tally = tally_of((n // 2, "a", "b") for n in range(games))
    low = 2 * stats.binomtest(games, games).proportion_ci(method="wilson").low - 1
    assert low > 0
    assert return_interval(tally, "a") == pytest.approx((low, 1), abs=1e-6)
    assert return_interval(tally, "b") == pytest.approx((-1, -low), abs=1e-6)


def test_the_return_interval_covers_the_truth_with_few_deals_of_points():
    rng, covered = random.Random(0), 0
    for _ in range(300):
        tally = GameTally(small_pack("nim"))
        for number in range(8):
            points = rng.gauss(3, 10)
            facts = {"returns": [points, -points], "agents": ["a", "b"], "seed": number // 2}
            tally.add(Record(format=1, id="g", game="g", steps=[], **facts))
        low, high = return_interval(tally, "a")
        covered += low <= 3 <= high
    assert covered / 300 > 0.93


def test_every_game_weighs_equally_however_often_it_is_played():
    short = tally_of((n // 2, "a", "b") for n in range(10))
    long = tally_of((n // 2, "b", "a") for n in range(4000))
    ratings = rate([short.meetings, long.meetings])
    assert ratings["a"].value == ratings["b"].value == 1500
    # Only the short sweep is in doubt, and it may well have flattered its winner.
    assert 1500 - ratings["a"].low > 3 * (ratings["a"].high - 1500) > 0


@pytest.mark.parametrize("stated", ["min_return = -1\nmax_return = 1\n", ""])
def test_nothing_but_draws_leaves_the_interval_open(stated, tmp_path):
    (tmp_path / "game.toml").write_text(
        f'format = 1\nname = "truce"\nplayers = 2\ninformation = "perfect"\n{stated}'
    )
    (tmp_path / "rules.md").write_text("Player 0 chooses the result.")
    (tmp_path / "model.py").write_text(
        "get_initial_state = lambda: {'won': None}\n"
        "get_current_player = lambda s: 0 if s['won'] is None else -4\n"
        "get_legal_actions = lambda s: ['0', '1'] if s['won'] is None else []\n"
        "apply_action = lambda s, action: {'won': int(action)}\n"
        "get_rewards = lambda s: [s['won'] or 0, -(s['won'] or 0)]\n"
        "get_observations = lambda s: [s, s]\n"
    )
    first = "py:support.bots:First"
    if stated:
        board = run_tournament(game=tmp_path, agents=[first, f"{first},name=b"], out=tmp_path / "o")
    else:
        board = play_match(tmp_path, [First(), First()])
    assert board.agents[0].draws == 10
    assert board.agents[0].return_interval == pytest.approx((-0.2775, 0.2775), abs=1e-4)
