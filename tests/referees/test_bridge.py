import sys

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

import cwm
from cwm.errors import ModelError
from support import PACKS, small_pack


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
        state = game.new_initial_state()
        for move in moves:
            state.apply_action(state.string_to_action(move))
        return [state.information_state_string(seat) for seat in (0, 1)]

    first, second = known("J", "Q", "bet"), known("J", "K", "bet")
    assert first[0] == second[0] and first[1] != second[1]


def test_more_legal_actions_than_declared_is_an_error():
    with pytest.raises(ModelError, match="max_actions"):
        cwm.to_openspiel(small_pack("kuhn"), max_actions=2)
