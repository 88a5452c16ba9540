from contextlib import closing

import pytest

import cwm
from cwm.agents.equilibrium import solve
from cwm.agents.equilibrium.cfr import build_tree
from cwm.agents.specs import make_agent
from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import view_of
from cwm.game.knowledge import view_key
from cwm.runtime.engine import open_model
from cwm.worker.calls.game_tree import TreeNode
from support import small_pack, with_edit

KUHN = small_pack("kuhn")


def view(actions, player):
    with open_model(KUHN) as engine:
        return view_of(engine.positions(actions), actions, player, "imperfect")


def test_kuhn_poker_has_its_known_solution():
    solution = solve(KUHN)
    assert solution.exploitability < 0.001
    assert solution.game_value == pytest.approx(-1 / 18, abs=0.001)
    # The second player's equilibrium is unique: call with a queen, and bluff a jack, 1 time in 3.
    for actions in (["K", "Q", "bet"], ["K", "J", "pass"]):
        assert solution.probabilities(view(actions, 1), 1)["bet"] == pytest.approx(1 / 3, abs=0.02)
    assert solution.value(view(["J", "K", "bet"], 1), 1) == pytest.approx(2, abs=0.01)
    assert solution.probabilities([({"card": "joker"}, None)], 0) is None


def test_weighted_chance_counts():
    odds = """
def get_chance_probabilities(state):
    if state["cards"]:
        return dict.fromkeys(get_legal_actions(state), 0.5)
    return {"J": 0.0, "Q": 1e-9, "K": 1 - 1e-9}
"""
    solution = solve(KUHN.with_files({"model.py": KUHN.files["model.py"] + odds}))
    assert solution.game_value == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    "pack",
    [
        small_pack("nim"),
        with_edit(KUHN, "[won, -won]", "[won, 1.0]"),
        with_edit(KUHN, '["pass", "bet"]', '["pass", "bet", *(f"bet {n}" for n in range(2000))]'),
        with_edit(KUHN, '["pass", "bet"]', '["pass", "bet", "b" + state["cards"]]'),
    ],
    ids=["perfect information", "general sum", "too big", "options that betray a secret"],
)
def test_other_games_are_left_to_the_search(pack, monkeypatch):
    assert solve(pack) is None
    monkeypatch.delattr("cwm.agents.equilibrium.solution.Program")
    assert solve(pack) is None


def test_a_solution_is_kept_and_a_damaged_one_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("CWM_CACHE_DIR", str(tmp_path))
    solution = solve(KUHN)
    (stored,) = (tmp_path / "equilibrium").iterdir()
    stored.write_text('{"policies": ')
    assert solve(KUHN) == solution
    monkeypatch.delattr("cwm.agents.equilibrium.solution.Program")
    assert solve(KUHN) == solution


def test_equal_observations_have_one_key():
    assert view_key([({"a": 1.0, "b": (2,)}, None)]) == view_key([({"b": [2], "a": 1}, None)])
    assert view_key([({"a": 1}, "x")]) != view_key([({"a": 1}, "y")])


@pytest.mark.parametrize(
    "exported",
    [
        [TreeNode(player=7, key="", actions=[], odds=[], rewards=[0, 0])],
        [],
        [TreeNode(player=0, key="k", actions=["a"], odds=[], rewards=[0, 0])],
    ],
)
def test_a_workers_garbage_is_no_tree(exported):
    assert build_tree(exported) is None


def test_a_failure_to_solve_is_noted_on_each_move(monkeypatch):
    def fail(pack):
        raise ModelError("The worker was killed")

    monkeypatch.setattr("cwm.agents.search.solve", fail)
    pack = KUHN.without(Part.KERNEL)
    with closing(make_agent("cwm:sims=10", pack)) as agent:
        report = cwm.play_match(pack, [agent, "random"], games=2)
    assert ["being solved" in note for note in report.agents[0].notes] == [True]
