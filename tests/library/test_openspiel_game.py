import itertools
import json
import pickle
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, ismcts, mcts
from open_spiel.python.observation import make_observation

import cwm
from cwm.errors import ModelError
from cwm.game.store import save_pack
from support import PACKS, small_pack, with_edit

PRIVATE = pyspiel.PrivateInfoType


def state_after(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(state.string_to_action(move))
    return state


def observer(game, **kind):
    return make_observation(game, pyspiel.IIGObservationType(**kind))


@pytest.mark.parametrize("name", ["nim", "kuhn", "dice_race"])
def test_it_passes_openspiels_own_conformance_test(name):
    game = cwm.to_openspiel(small_pack(name))
    pyspiel.random_sim_test(game, num_sims=5, serialize=True, verbose=False)
    assert game.num_players() == small_pack(name).players
    assert "model" not in sys.modules


def test_cfr_finds_the_value_of_kuhn_poker():
    game = cwm.to_openspiel(PACKS / "kuhn")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    assert exploitability.exploitability(game, policy) < 0.01
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]
    assert value == pytest.approx(-1 / 18, abs=0.01)


def test_an_information_state_holds_only_the_players_own_card():
    game = cwm.to_openspiel(small_pack("kuhn"))

    def known(*moves):
        state = state_after(game, *moves)
        return [
            (state.information_state_string(seat), state.information_state_tensor(seat))
            for seat in (0, 1)
        ]

    first, second = known("J", "Q", "bet"), known("J", "K", "bet")
    assert first[0] == second[0] and first[1][0] != second[1][0] and first[1][1] != second[1][1]
    assert known("J", "Q", "bet")[0][0].splitlines()[-3:] == [
        '{"bets": "", "card": "J"} ["bet", "pass"]',
        "bet",
        '{"bets": "b", "card": "J"}',
    ]


def test_more_legal_actions_than_declared_is_an_error():
    with pytest.raises(ModelError, match="max_actions"):
        cwm.to_openspiel(small_pack("kuhn"), max_actions=2)


@pytest.mark.parametrize("recall", [False, True])
def test_each_kind_of_observer_sees_just_its_share(recall):
    game = cwm.to_openspiel(small_pack("kuhn"))

    def distinct(public, private, bets=("bet",)):
        seeing = observer(game, perfect_recall=recall, public_info=public, private_info=private)
        lines = itertools.product(itertools.permutations("JQK", 2), bets)
        return len({seeing.string_from(state_after(game, *deal, bet), 1) for deal, bet in lines})

    both = ("bet", "pass")
    assert (distinct(True, PRIVATE.NONE), distinct(True, PRIVATE.NONE, both)) == (1, 2)
    assert distinct(False, PRIVATE.NONE, both) == 1
    assert distinct(False, PRIVATE.SINGLE_PLAYER, both) == 3
    assert distinct(True, PRIVATE.SINGLE_PLAYER, both) == 6
    assert distinct(True, PRIVATE.ALL_PLAYERS, both) == 12
    assert observer(game, perfect_recall=recall, private_info=PRIVATE.NONE).tensor is None


def test_private_cards_that_happen_to_be_equal_are_not_public():
    game = cwm.to_openspiel(with_edit(small_pack("kuhn"), ' if card not in state["cards"]', ""))
    public = observer(game, perfect_recall=False, private_info=PRIVATE.NONE)
    assert public.string_from(state_after(game, "K", "K", "bet"), 0) == '{"bets": "b"}'


def test_stable_numbers_mean_one_move_everywhere():
    game = cwm.to_openspiel(small_pack("dice_race"), stable_actions=True)
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    state = state_after(game, "gamble")
    assert [state.action_to_string(0, n) for n in range(game.num_distinct_actions())] == [
        "gamble",
        "walk",
    ]
    assert [state.action_to_string(n) for n in state.legal_actions()] == ["hit", "miss"]
    assert str(pickle.loads(pickle.dumps(state))) == str(state)
    with pytest.raises(cwm.InputError, match="not legal"):
        state.apply_action(2)


def test_the_environment_of_openspiels_learners_runs():
    env = rl_environment.Environment(cwm.to_openspiel(small_pack("kuhn"), stable_actions=True))
    step = env.reset()
    while not step.last():
        assert len(step.observations["info_state"][0]) == env.observation_spec()["info_state"][0]
        step = env.step([0])
    assert sorted(step.rewards) == [-2, 2]


def test_ismcts_resamples_what_it_cannot_see():
    game = cwm.to_openspiel(small_pack("kuhn"), stable_actions=True)
    state, numbers = state_after(game, "Q", "J", "bet"), pyspiel.UniformProbabilitySampler(1, 0, 1)
    worlds = [state.resample_from_infostate(1, numbers) for _ in range(30)]
    assert {str(world) for world in worlds} == {'["Q", "J", "bet"]', '["K", "J", "bet"]'}
    assert all(len(world.history()) == 3 for world in worlds)
    rng = np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 4, 60, random_state=rng)
    assert state.action_to_string(bot.step(state)) == "pass"
    assert state.action_to_string(bot.step(state_after(game, "Q", "K", "bet"))) == "bet"


def test_an_opened_game_is_numbered_by_its_list_as_it_is_now(tmp_path):
    save_pack(small_pack("nim"), tmp_path)
    for names in (["take 1", "take 2", "take 3"], ["take 3", "take 2", "take 1"]):
        (tmp_path / "actions.json").write_text(json.dumps({"format": 1, "actions": names}))
        with cwm.open_game(tmp_path) as game:
            state = cwm.to_openspiel(game, stable_actions=True).new_initial_state()
        assert [state.action_to_string(number) for number in range(3)] == names
