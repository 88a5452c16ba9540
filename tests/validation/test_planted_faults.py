"""Each fault is planted in a correct model, and `cwm check` must find it."""

import pytest

from cwm.game.store import save_pack
from support import PACKS, small_pack, with_edit
from support.cli import run_cwm

APPLY = "def apply_action(state, action):\n"
LEGAL = "def get_legal_actions(state):\n"


@pytest.fixture
def check(tmp_path):
    def check(game, old, new, *, referee=False):
        pack = small_pack(game).with_files({"kernel.py": None})
        save_pack(with_edit(pack, old, new), tmp_path / game)
        against = ["--referee", PACKS / game / "model.py"] if referee else []
        result = run_cwm("check", tmp_path / game, *against, "--transitions", 300, "--json")
        assert (result.exit_code, result.json["ok"]) == (1, False)
        return result.json

    return check


def only(report, kind):
    assert {failure["kind"] for failure in report["failures"]} == {kind}
    return report["failures"][0]


def test_a_rule_that_only_long_games_reach(check):
    # Random play takes one stone eleven times running once in 177,147 games.
    counting = (
        "\n\n_apply, _legal = apply_action, get_legal_actions\n\n\n"
        f"{APPLY}    return _apply(state, action) | {{'moves': state.get('moves', 0) + 1}}\n\n\n"
        f"{LEGAL}    return _legal(state)[: 1 if state.get('moves') == 11 else 3]\n\n\n"
        "def get_observations(state):\n"
        "    return [{'stones': state['stones'], 'turn': state['turn']}] * 2\n\n\n"
    )
    report = check("nim", "def render", counting + "def render", referee=True)
    assert only(report, "legal_actions")["actions"] == ["take 1"] * 11


def test_a_wrong_reward_is_shrunk_to_the_shortest_game(check):
    report = check("dice_race", '"hit": 3', '"hit": 4', referee=True)
    failure = report["failures"][0]
    assert failure["actions"] == ["gamble", "hit"]
    assert "get_rewards: expected [3.0, 0.0, 0.0], got [4.0, 0.0, 0.0]" in failure["message"]
    assert 0.5 < report["accuracy"]["transition"] < 1


def test_a_mutated_argument(check):
    failure = only(check("nim", APPLY, APPLY + "    state['turn'] += 2\n"), "mutation")
    assert "apply_action changed the state" in failure["message"]
    assert 'value["turn"]: before 0, after 2' in failure["message"]


def test_a_dead_end(check):
    failure = only(check("nim", "count <= state", "count < state"), "dead_end")
    assert sum(int(action[-1]) for action in failure["actions"]) == 12


def test_nondeterminism(check):
    dice = "    import random\n    return [dict(state, luck=random.random())] * 2"
    failure = only(check("nim", "    return [dict(state), dict(state)]", dice), "nondeterminism")
    assert "get_observations" in failure["message"]


def test_state_kept_in_a_global(check):
    first_seen = (
        "    order = SEEN.setdefault(state['stones'], len(SEEN))\n"
        "    return [dict(state, order=order)] * 2\n\n\nSEEN = {}"
    )
    only(check("nim", "    return [dict(state), dict(state)]", first_seen), "nondeterminism")


def test_a_state_that_is_not_json(check):
    failure = only(check("nim", '"turn": 0}', '"turn": 0, "seen": set()}'), "json")
    assert "set" in failure["message"]


def test_a_game_that_never_ends(check):
    only(check("nim", 'state["stones"] - int(action[-1])', "13"), "endless")


def test_odds_that_do_not_sum_to_one(check):
    failure = only(check("dice_race", '"miss": 0.8', '"miss": 0.7'), "chance")
    assert "sum to 0.9" in failure["message"]


def test_odds_that_differ_from_the_referee(check):
    report = check("dice_race", '"hit": 0.2, "miss": 0.8', '"hit": 0.5, "miss": 0.5', referee=True)
    assert only(report, "chance")["actions"] == ["gamble"]


def test_a_crash_comes_with_its_traceback(check):
    failure = only(check("nim", APPLY, APPLY + "    1 / (state['stones'] - 5)\n"), "crash")
    assert 'File "model.py", line' in failure["message"]
    assert "ZeroDivisionError" in failure["message"]


def test_a_hang(check, monkeypatch):
    monkeypatch.setattr("cwm.validation.contract.properties.GAME_SECONDS", 0.5)
    report = check("nim", APPLY, APPLY + "    while state['stones'] < 6: pass\n", referee=True)
    assert "while state['stones'] < 6" in only(report, "hang")["message"]
    assert report["unverified"]


def test_legal_actions_that_depend_on_a_hidden_card(check):
    peek = '["pass", "bet"][: 1 if state["cards"][1] == "K" else 2]'
    assert (
        "Player 0 has the same view"
        in only(check("kuhn", '["pass", "bet"]', peek), "view")["message"]
    )
