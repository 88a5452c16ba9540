import random
from types import SimpleNamespace

import pytest

from cwm.game.contract import view_of
from cwm.game.engine import LocalEngine
from cwm.game.playout import playout
from cwm.worker.beliefs.budget import Budget
from cwm.worker.beliefs.filter import Beliefs
from cwm.worker.beliefs.sampler import STOOD_IN, Sampler
from cwm.worker.beliefs.worlds import Witness, draw_evenly, sightings_of
from support.card_games import Whist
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
            assert Witness(model, 0).replay(world.history, sightings_of(seen)).state == world.state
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


def own_turns(model, seed, player=1):
    """The view and the legal moves at each of the player's turns in a random game."""
    actions, positions = playout(LocalEngine(model), random.Random(seed))
    for length, position in enumerate(positions):
        if position.player == player:
            seen = view_of(positions[: length + 1], actions[:length], player, "imperfect")
            yield seen, position.legal_actions


def drawn_through_a_game(model, seed, work):
    sampler, rng = Sampler(model, None, 1, hidden=True), random.Random(0)
    for seen, legal in own_turns(model, seed):
        sampler.see(seen)
        budget = Budget(work=work)
        yield sampler.draw(8, rng, budget, legal), seen, legal, budget.spent


@pytest.mark.parametrize("seed", [0, 1])
def test_a_trick_taking_game_is_followed_on_a_small_budget(seed):
    model = Whist()
    for drawn, seen, legal, spent in drawn_through_a_game(model, seed, work=6000):
        assert (drawn.mismatch, drawn.notes, sorted(drawn.moves)) == (None, {}, legal)
        assert all(model.get_observations(state)[1] == seen[-1][0] for state in drawn.worlds)
        assert spent < 6100


def test_running_out_of_budget_gives_stand_ins_and_no_mismatch():
    for drawn, _, legal, spent in drawn_through_a_game(Whist(), 0, work=1):
        assert (drawn.mismatch, drawn.notes, drawn.fits) == (None, {STOOD_IN: 1}, False)
        assert sorted(drawn.moves) == legal
        assert spent < 120


def test_the_work_goes_on_where_it_stopped():
    model = Whist()
    seen, _ = list(own_turns(model, 0))[4]
    sampler, rng = Sampler(model, None, 1, hidden=True), random.Random(0)
    sampler.see(seen)
    fits = [sampler.draw(8, rng, Budget(work=300)).fits]
    while not fits[-1] and len(fits) < 100:
        fits.append(sampler.draw(8, rng, Budget(work=300)).fits)
    assert fits[-1]
    assert len(fits) > 3


def test_counted_work_repeats():
    first, second = (
        [drawn.worlds for drawn, *_ in drawn_through_a_game(Whist(ranks=5), 3, work=800)]
        for _ in range(2)
    )
    assert first == second


def test_a_late_move_looks_only_at_the_new_steps():
    class Compared(dict):
        times = 0

        def __eq__(self, other):
            Compared.times += 1
            return True

        __hash__ = None

    counting = SimpleNamespace(
        get_initial_state=lambda: 0,
        get_current_player=lambda state: 0,
        get_legal_actions=lambda state: ["on"],
        apply_action=lambda state, action: state + 1,
        get_observations=lambda state: [{}],
    )
    sampler = Sampler(counting, None, 0, hidden=False)
    for length in (500, 501):
        Compared.times = 0
        sampler.see([(Compared(), "on") for _ in range(length)] + [(Compared(), None)], keep=500)
        assert sampler.draw(8, random.Random(0), Budget()).worlds == [length]
    assert Compared.times < 5


def test_every_fault_of_the_inference_is_counted_and_skews_nothing():
    model, calls = Cards(deck=3, hand=1), []

    def resample_state(view, player, rng):
        calls.append(len(calls) % 4)
        if calls[-1] == 1:
            raise KeyError(len(calls))
        return LocalEngine(model).state(["deal 2" if calls[-1] == 3 else "deal 0", "deal 1"])

    sampler = Sampler(model, SimpleNamespace(resample_state=resample_state), 0, hidden=True)
    sampler.see(view(model, ["deal 0", "deal 1"]))
    drawn = sampler.draw(10, random.Random(0), Budget())
    assert drawn.notes == {
        "inference.py raised KeyError(2)": calls.count(1),
        "inference.py gave a world that does not fit the view": calls.count(3),
    }
    assert sorted(state["hands"][1] for state in drawn.worlds) == [[1]] * 5 + [[2]] * 5
