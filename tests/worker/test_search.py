import functools

import pytest

from cwm.game.contract import view_of
from cwm.runtime.engine import open_model
from cwm.runtime.kernels import trust_kernel
from cwm.runtime.searcher import Searcher
from cwm.worker.calls.search import SearchOptions
from support import small_pack, with_edit


@pytest.fixture(scope="module")
def searcher():
    opened = []

    @functools.cache
    def get(name, tier):
        opened.append(Searcher(trust_kernel(small_pack(name)), tier=tier))
        return opened[-1]

    yield get
    for each in opened:
        each.close()


def search(searcher, pack, actions, *, seed=0, game_id="", legal=None, **options):
    with open_model(pack) as engine:
        positions = engine.positions(actions)
    player = positions[-1].player
    view = view_of(positions, actions, player, pack.information)
    return searcher.search(
        view,
        player,
        seed=seed,
        options=SearchOptions(**options),
        game_id=game_id,
        legal_actions=legal,
    )


NIM, KUHN, RACE = map(small_pack, ["nim", "kuhn", "dice_race"])
both_tiers = pytest.mark.parametrize("tier", ["compiled", "python"])


@both_tiers
@pytest.mark.parametrize(
    ("actions", "best"),
    [([], "take 1"), (["take 3"], "take 2"), (["take 2"], "take 3"), (["take 3"] * 4, "take 1")],
)
def test_the_solver_proves_a_win_and_stops(searcher, tier, actions, best):
    result = search(searcher("nim", tier), NIM, actions, simulations=50_000)
    assert (result.action, result.value, result.tier) == (best, 1.0, tier)
    assert result.simulations < 1000


@both_tiers
def test_a_lost_position_is_proven_lost(searcher, tier):
    result = search(searcher("nim", tier), NIM, ["take 1"], simulations=50_000)
    assert [value for _, _, value in result.moves] == [-1.0] * 3


@both_tiers
def test_plain_uct_spends_its_budget_and_repeats(searcher, tier):
    def run(seed):
        return search(searcher("nim", tier), NIM, [], seed=seed, simulations=3000, solver=False)

    result = run(1)
    assert result.action == "take 1"
    assert result.simulations == sum(visits for _, visits, _ in result.moves) == 3000
    assert run(1).moves == result.moves != run(2).moves


@both_tiers
def test_the_tree_is_kept_within_a_game_only(searcher, tier):
    def visits(actions, game_id):
        options = {"simulations": 500, "solver": False}
        result = search(searcher("nim", tier), NIM, actions, game_id=game_id, **options)
        return sum(count for _, count, _ in result.moves)

    visits([], "a")
    assert visits(["take 1", "take 1"], "a") > 500
    assert visits(["take 1"] * 4, "b") == 500


def test_threads_share_the_budget_and_repeat(searcher):
    options = {"simulations": 2001, "threads": 2, "solver": False}
    first, second = (search(searcher("nim", "compiled"), NIM, [], **options) for _ in range(2))
    assert (first.action, first.simulations, first.moves) == ("take 1", 2001, second.moves)


def test_three_players_with_weighted_chance_and_rewards_on_the_way(searcher):
    # A walk earns 1 and a gamble 0.6; uniform odds would make the gamble 1.5.
    result = search(searcher("dice_race", "python"), RACE, ["walk"] * 4, simulations=2000)
    assert (result.action, result.value) == ("walk", 1.0)
    assert result.moves[1][2] == pytest.approx(0.6, abs=0.4)


def test_exploration_does_not_depend_on_the_scale_of_returns(searcher):
    scaled = with_edit(RACE, '{"walk": 1, "hit": 3,', '{"walk": 1024, "hit": 3072,')
    with Searcher(scaled) as other:
        large = search(other, scaled, [], simulations=300)
    small = search(searcher("dice_race", "python"), RACE, [], simulations=300)
    assert [move[:2] for move in large.moves] == [move[:2] for move in small.moves]


@both_tiers
def test_the_search_weighs_every_hand_that_the_opponent_may_hold(searcher, tier):
    # With Q, a call wins 2 from J and loses 2 to K. A search of the true state would see one.
    for card in "JK":
        result = search(searcher("kuhn", tier), KUHN, [card, "Q", "bet"], simulations=500)
        assert result.moves[0][::2] == ("bet", pytest.approx(0.0, abs=0.3))


@both_tiers
def test_a_bet_that_only_a_better_card_calls_is_avoided(searcher, tier):
    # Holding Q after a pass: J folds to a bet and K calls, each knowing only its own card.
    result = search(searcher("kuhn", tier), KUHN, ["J", "Q", "pass"], simulations=4000)
    assert (result.action, result.value) == ("pass", pytest.approx(0.0, abs=0.15))


def test_only_the_referees_moves_are_chosen(searcher):
    result = search(searcher("nim", "python"), NIM, [], legal=["take 2", "take 3"])
    assert result.action != "take 1"
    assert "'take 1' is legal" in result.mismatch
