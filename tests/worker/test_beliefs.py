import random

import pytest

from cwm.game.contract import view_of
from cwm.game.engine import LocalEngine
from cwm.game.playout import playout
from cwm.worker.beliefs.filter import Beliefs
from cwm.worker.beliefs.worlds import Witness, draw_evenly, sightings_of
from support.toys import Cards


def view(model, actions, player=0, information="imperfect"):
    return view_of(LocalEngine(model).positions(actions), actions, player, information)


def test_small_beliefs_are_the_exact_posterior():
    model = Cards(deck=6, hand=2)
    beliefs = Beliefs(model, 0)
    actions = ["deal 0", "deal 1", "deal 2", "deal 3", "play 0", "play 3"]
    beliefs.update(view(model, actions), random.Random(0))
    assert beliefs.exact
    assert {w.state["hands"][1][0]: w.weight for w in beliefs.worlds} == pytest.approx(
        {2: 1 / 3, 4: 1 / 3, 5: 1 / 3}
    )


def test_another_view_starts_afresh():
    model = Cards(deck=3, hand=1)
    beliefs = Beliefs(model, 0)
    for mine, others in [(0, {1, 2}), (2, {0, 1})]:
        beliefs.update(view(model, [f"deal {mine}", "deal 1"]), random.Random(0))
        assert {world.state["hands"][1][0] for world in beliefs.worlds} == others


def test_large_beliefs_are_mended_to_fit_every_observation():
    model, rng = Cards(deck=52, hand=8), random.Random(3)
    actions, positions = playout(LocalEngine(model), rng)
    beliefs = Beliefs(model, 0)
    for length in range(16, len(actions), 2):
        seen = view_of(positions[: length + 1], actions[:length], 0, "imperfect")
        beliefs.update(seen, rng)
        assert beliefs.mismatch is None
        assert len(beliefs.worlds) > 4
        for world in beliefs.worlds[:5]:
            assert Witness(model, 0).replay(world.history, sightings_of(seen)) == world.state
    assert not beliefs.exact


def test_a_hand_that_is_shown_all_at_once_is_found():
    class Shown(Cards):
        def get_observations(self, state):
            shown = state["hands"] if len(state["played"]) > 1 else None
            return [seen | {"shown": shown} for seen in super().get_observations(state)]

    model = Shown(deck=52, hand=8)
    actions = [f"deal {card}" for card in range(10, 26)] + ["play 10", "play 18"]
    beliefs = Beliefs(model, 0)
    beliefs.update(view(model, actions), random.Random(0))
    assert beliefs.mismatch is None
    assert [world.state["hands"][1] for world in beliefs.worlds] == [list(range(19, 26))]


def test_a_model_that_is_wrong_resynchronizes_from_the_view():
    class Public(Cards):
        def get_observations(self, state):
            return [state, state]

    truth, wrong = Public(deck=8, hand=2), Public(deck=6, hand=2)
    actions = ["deal 7", "deal 1", "deal 2", "deal 3"]
    beliefs = Beliefs(wrong, 0, hidden=False)
    beliefs.update(view(truth, actions, information="perfect"), random.Random(0))
    assert beliefs.mismatch == "At action 1, the model does not allow 'deal 7'"
    assert [world.state for world in beliefs.worlds] == [LocalEngine(truth).state(actions)]


def test_draws_follow_the_weights_closely():
    drawn = draw_evenly("abc", [0.5, 0.3, 0.2], 100, random.Random(0))
    assert [drawn.count(item) for item in "abc"] == [50, 30, 20]
