import copy
import json
import random
from contextlib import closing

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import cwm
from cwm.game.code import Part
from cwm.game.store import save_pack
from cwm.library.encoding import Encoding, layout_of
from support import learners, small_pack, with_edit

# PettingZoo's advice against observations that are dicts, which its own masked games ignore too.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")

NIM = small_pack("nim").without(Part.KERNEL)


def opened(game, **options):
    env = cwm.to_pettingzoo(game, **options)
    env.reset(seed=0)
    return closing(env)


@pytest.mark.parametrize("name", ["kuhn", "dice_race"])
def test_it_passes_pettingzoos_own_tests(name):
    with opened(small_pack(name), render_mode="ansi") as env:
        api_test(env, num_cycles=50)
    seed_test(lambda: cwm.to_pettingzoo(small_pack(name)), num_cycles=20)


def test_rewards_on_the_way_add_up_to_the_returns():
    with opened(small_pack("dice_race")) as env:
        totals = dict.fromkeys(env.agents, 0.0)
        for agent in env.agent_iter():
            _, reward, ended, capped, _ = env.last()
            totals[agent] += reward
            env.step(None if ended else env.action_names.index("walk"))
            assert not capped
        assert list(totals.values()) == env.position.returns == [2, 2, 2]


def test_the_cap_truncates_and_a_copy_goes_its_own_way():
    with opened(NIM.with_settings(turn_cap=2)) as env:
        assert env.action_names == ("take 1", "take 2", "take 3")
        assert [env.observe(agent)["action_mask"].sum() for agent in env.agents] == [3, 0]
        with pytest.raises(cwm.InputError, match="not legal for player_0"):
            env.step(3)
        env.step(np.int64(0))
        with closing(copy.deepcopy(env)) as other:
            other.step(2)
            assert other.position.history == ["take 1", "take 3"]
            assert all(other.truncations.values()) and not any(other.terminations.values())
        assert env.position.history == ["take 1"] and not any(env.truncations.values())


def test_the_arrays_are_the_packs_features():
    with opened(learners.NIM) as env:
        assert [np.flatnonzero(env.observe(a)["observation"]).tolist() for a in env.agents] == [
            [27],
            [26],
        ]
        env._stepper._program.close()
        env.step(2)
        assert np.flatnonzero(env.observe("player_1")["observation"]).tolist() == [21]


def test_a_pack_can_list_its_moves_and_others_need_spare_numbers(tmp_path):
    save_pack(NIM, tmp_path)
    (tmp_path / "actions.json").write_text(json.dumps({"format": 1, "actions": ["take 3", "x"]}))
    with opened(tmp_path) as env, pytest.raises(cwm.CwmError, match=r"'take 2'.*spare_actions=2"):
        env.last()
    with opened(tmp_path, spare_actions=3) as env:
        assert env.last()[0]["action_mask"].tolist() == [1, 0, 1, 1, 0]
        env.step(3)
        assert env.position.history == ["take 2"]
    (tmp_path / "actions.json").write_text('{"format": 1, "actions": ["x", "x"]}')
    with pytest.raises(cwm.InputError, match="lists 'x' twice"):
        cwm.to_pettingzoo(tmp_path)


def test_a_game_with_too_many_moves_is_refused_or_numbered_by_position(monkeypatch):
    monkeypatch.setattr("cwm.library.actions.MAX_NAMES", 10)
    pack = with_edit(NIM, 'f"take {count}"', """f"from {state['stones']} take {count}\"""")
    with pytest.raises(cwm.InputError, match="too many to number"):
        cwm.to_pettingzoo(pack)
    with opened(pack, spare_actions=3) as env:
        env.step(1)
        assert env.position.history == ["from 13 take 2"]


def test_the_listed_moves_of_gin_rummy_are_as_many_as_openspiels():
    listed = json.loads((cwm.load_game("gin_rummy").path / "actions.json").read_text())["actions"]
    assert len(set(listed)) == 241 and {"knock", "7s7c7h", "9dTdJdQd"} < set(listed)


def test_the_encoding_tells_observations_apart_and_bears_new_ones():
    rng = random.Random(0)
    samples = [
        {
            "hand": rng.sample(["7h", "Ks", "2c"], rng.randrange(3)),
            "row": rng.choice(["x.", ".x"]),
            "pot": {"chips": rng.choice([None, 0, 3, -2.5])},
        }
        for _ in range(200)
    ]
    encoding = Encoding(layout_of(samples))
    assert len({str(sorted(encoding.entries(s).items())) for s in samples}) == len(
        set(map(str, samples))
    )
    strange = encoding.entries({"hand": ["joker"], "pot": {"chips": 10**400}, "new": True})
    assert all(0 <= slot < encoding.size and abs(value) <= 1 for slot, value in strange.items())


def test_mistakes_are_explained_and_leave_the_game_as_it_was():
    with cwm.open_game(NIM) as game, closing(cwm.to_pettingzoo(game)) as env:
        for early in (env.last, env.agent_iter):
            with pytest.raises(cwm.InputError, match=r"Call reset\(\) first"):
                early()
        env.reset()
        for call, argument, message in [
            (env.step, "take 2", "That move's number is 1"),
            (env.step, "take 9", "No legal move has that name"),
            (env.step, 1.0, "one whole number"),
            (env.step, np.array([1]), "one whole number"),
            (env.step, None, "whose game has ended"),
            (env.observe, 0, "The agents are 'player_0', 'player_1'"),
            (env.action_space, "player_2", "no agent 'player_2'"),
            (cwm.to_pettingzoo, game.start(), "is not a game"),
        ]:
            with pytest.raises(cwm.InputError, match=message):
                call(argument)
        assert env.position.history == []
