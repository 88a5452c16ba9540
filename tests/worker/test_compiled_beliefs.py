import random
from collections import Counter
from functools import partial

import pytest

from cwm.game.contract import view_of
from cwm.game.engine import LocalEngine
from cwm.game.playout import playout
from cwm.worker.beliefs.budget import Budget
from cwm.worker.beliefs.compiled.beliefs import CompiledBeliefs
from cwm.worker.beliefs.compiled.walker import Walker
from cwm.worker.beliefs.sampler import STOOD_IN, Sampler
from cwm.worker.beliefs.size import hides_little
from cwm.worker.beliefs.worlds import Witness, sightings_of
from cwm.worker.calls.search import Table
from cwm.worker.compiler.kernel import Kernel
from support import whist_kernel
from support.card_games import Whist
from support.toys import Cards

SEAT = 1


@pytest.fixture(scope="module")
def sampler_for():
    kernel = Kernel(whist_kernel, hidden=True)
    on_kernel = partial(CompiledBeliefs, Walker(kernel, Table([[0], [1], [2], [3]], True)))
    return partial(
        Sampler, inference=None, player=SEAT, hidden=True, encode=kernel.encode, on_kernel=on_kernel
    )


def own_turns(model, seed):
    """The view, the legal moves and the true state at each of the seat's turns in a random game."""
    engine = LocalEngine(model)
    actions, positions = playout(engine, random.Random(seed))
    for length, position in enumerate(positions):
        if position.player == SEAT:
            seen = view_of(positions[: length + 1], actions[:length], SEAT, "imperfect")
            yield seen, position.legal_actions, engine.state(actions[:length])


def drawn_through_a_game(sampler, model, seed, work):
    rng = random.Random(0)
    for seen, legal, state in own_turns(model, seed):
        sampler.see(seen)
        yield sampler.draw(32, rng, Budget(work=work), legal), legal, state


def enumerated(model, seen):
    """The odds of every world that gives this view, when the others move at random."""
    witness, start = Witness(model, SEAT), model.get_initial_state()
    worlds = {tuple(whist_kernel.encode(start)): (start, 1.0)}
    for action, observation in sightings_of(seen):
        following = {}
        for state, weight in worlds.values():
            for option, odds in witness.options(state, action).items():
                after = model.apply_action(state, option)
                if model.get_observations(after)[SEAT] == observation:
                    key = tuple(whist_kernel.encode(after))
                    following[key] = after, following.get(key, (0, 0))[1] + weight * odds
        worlds = following
    total = sum(weight for _, weight in worlds.values())
    return {key: weight / total for key, (_, weight) in worlds.items()}


def test_worlds_come_with_the_odds_that_enumeration_gives(sampler_for):
    model, rng = Whist(ranks=3), random.Random(0)
    sampler = sampler_for(model)
    seen, *_ = list(own_turns(model, 2))[1]
    sampler.see(seen)
    drawn = Counter(tuple(w) for _ in range(99) for w in sampler.draw(256, rng, Budget()).worlds)
    exact = enumerated(model, seen)
    assert len(exact) == 90
    assert drawn.keys() == exact.keys()
    assert sum(abs(drawn[key] / drawn.total() - odds) for key, odds in exact.items()) / 2 < 0.04


@pytest.mark.parametrize("dummy", [False, True], ids=["closed hands", "a hand shown at once"])
@pytest.mark.parametrize("seed", [0, 1])
def test_a_whole_deal_is_followed_with_varied_worlds(sampler_for, seed, dummy):
    model, variety = Whist(dummy=dummy), []
    for drawn, legal, state in drawn_through_a_game(sampler_for(model), model, seed, work=6000):
        assert (drawn.mismatch, drawn.notes, sorted(drawn.moves)) == (None, {}, legal)
        true = whist_kernel.observe(whist_kernel.encode(state), SEAT)
        assert {whist_kernel.observe(world, SEAT) for world in drawn.worlds} == {true}
        assert {type(world) for world in drawn.worlds} == {list}
        variety.append(len(set(map(tuple, drawn.worlds))))
    assert min(variety[:4]) > 16


def test_a_seed_repeats_whatever_was_played_before(sampler_for):
    model = Whist(ranks=6)
    first, _, again = (
        [drawn.worlds for drawn, *_ in drawn_through_a_game(sampler_for(model), model, seed, 800)]
        for seed in (3, 4, 3)
    )
    assert first == again


def test_a_short_budget_gives_counted_stand_ins_and_the_work_goes_on(sampler_for):
    model, rng = Whist(), random.Random(0)
    sampler = sampler_for(model)
    seen, legal, _ = list(own_turns(model, 0))[3]
    sampler.see(seen)
    first, *_, last = (sampler.draw(8, rng, Budget(work=1), legal) for _ in range(30))
    assert (first.mismatch, first.notes, first.fits) == (None, {STOOD_IN: 1}, False)
    assert sorted(first.moves) == legal
    assert (last.mismatch, last.notes, last.fits) == (None, {}, True)


def test_a_view_that_is_taken_back_starts_afresh(sampler_for):
    model = Whist(ranks=5)
    sampler = sampler_for(model)
    for seen, legal, _ in reversed(list(own_turns(model, 0))):
        sampler.see(seen)
        drawn = sampler.draw(8, random.Random(0), Budget())
        assert (drawn.fits, sorted(drawn.moves)) == (True, legal)


def test_only_a_game_that_hides_much_needs_the_walk():
    assert hides_little(Cards(deck=4, hand=1), 2)
    assert not hides_little(Whist(), 4)
