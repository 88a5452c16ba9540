"""Small games whose best line is known, written as tables of moves."""

import math

import pytest

from cwm.worker.calls.search import SearchOptions, Table
from cwm.worker.earnings import Earnings
from cwm.worker.search.planner import FORCED_SIMULATIONS, Planner
from cwm.worker.search.python_tier import PythonTier

ALONE, PAIR = [[0]], [[0], [1]]


class Roads:
    """`places` maps a name to its mover and its moves, each to the next place and the rewards."""

    def __init__(self, places):
        self.places = places

    def get_initial_state(self):
        return next(iter(self.places)), None

    def get_current_player(self, state):
        return self.places[state[0]][0] if state[0] in self.places else -4

    def get_legal_actions(self, state):
        return list(self.places[state[0]][1])

    def apply_action(self, state, action):
        return self.places[state[0]][1][action]

    def get_rewards(self, state):
        return state[1]


def planner_for(places, teams=PAIR, **bounds):
    table = Table(teams, hidden=False, **bounds)
    return Planner(PythonTier(Roads(places), None, table), table)


def run(planner, place, *, earned=(0, 0), left=None, same_game=False, **options):
    options = SearchOptions(**{"simulations": 300} | options)
    search = planner.start(
        [[(place, None)]], options, seed=1, same_game=same_game, earned=earned, decisions_left=left
    )
    assert search.run(math.inf)
    return search


WIN, LOSS, NOTHING = (1, -1), (-1, 1), (0, 0)
CHASE = {
    "hunt": (0, {"pounce": ("end", WIN), "wait": ("hide", NOTHING)}),
    "hide": (1, {"tremble": ("hunt", NOTHING)}),
}


def clock(result):
    return {
        turn: (0, {"now": ("end", result), "later": (turn + 1, NOTHING if turn < 5 else result)})
        for turn in range(6)
    }


@pytest.mark.parametrize("bounds", [{}, {"max_return": 1}])
def test_a_win_is_taken_at_once(bounds):
    assert run(planner_for(CHASE, **bounds), "hunt").moves()[0][0] == "pounce"
    assert run(planner_for(clock(WIN), **bounds), 0).moves()[0][0] == "now"


def test_a_loss_is_put_off():
    assert run(planner_for(clock(LOSS)), 0).moves()[0][0] == "later"


TRADE = {
    "gate": (0, {"pay": ("village", (-3,))}),
    "village": (0, {"sell": ("home", (2,)), "walk": ("hill", (0,))}),
    "hill": (0, {"walk": ("city", (0,))}),
    "city": (0, {"sell": ("home", (5,))}),
}


def test_rewards_earned_earlier_never_make_the_solver_settle():
    planner = planner_for(TRADE, ALONE, min_return=-1, max_return=2)
    assert run(planner, "gate", earned=[0]).moves()[0][2] == 2
    earned = Earnings(Roads(TRADE), 1).after([({}, "pay"), ({}, None)])
    assert earned == [-3]
    assert run(planner, "village", earned=earned).moves()[0][::2] == ("walk", 5)
    assert run(planner, "village", earned=None).moves()[0][::2] == ("walk", 5)


def test_a_seat_plays_for_its_team():
    places = {"gift": (0, {"keep": ("end", (1, 0, 0)), "give": ("end", (0, 0, 4))})}
    for teams, best in (([[0], [1], [2]], ("keep", 1)), ([[0, 2], [1]], ("give", 2))):
        assert run(planner_for(places, teams), "gift", earned=None).moves()[0][::2] == best


def test_the_search_sees_the_cap():
    places = {
        "field": (0, {"pick": ("end", (1,)), "sow": ("crop", (0,))}),
        "crop": (0, {"reap": ("end", (3,))}),
    }
    planner = planner_for(places, ALONE)
    assert run(planner, "field", earned=[0], left=2).moves()[0][::2] == ("sow", 3)
    assert run(planner, "field", earned=[0], left=1, same_game=True).moves()[0][::2] == ("pick", 1)


STARE = {
    0: (0, {"blink": ("end", LOSS), "stare": (1, NOTHING)}),
    1: (1, {"blink": ("end", WIN), "stare": (0, NOTHING)}),
}


@pytest.mark.parametrize(("places", "place"), [(CHASE, "hide"), (STARE, 0)])
def test_a_forced_move_leaves_the_budget_unspent(places, place):
    planner = planner_for(places, min_return=-1)
    assert run(planner, place, simulations=5000).simulations <= FORCED_SIMULATIONS
    assert run(planner, place, hurry=False).simulations == 300


def test_a_search_without_the_solver_obeys_no_earlier_proof():
    planner = planner_for(clock(WIN))
    assert run(planner, 0).simulations < 300
    moves = run(planner, 0, same_game=True, solver=False).moves()
    assert min(visits for _, visits, _ in moves) > 100
