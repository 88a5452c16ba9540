import json
from contextlib import closing

import pytest

from cwm.agents.specs import make_agent
from cwm.game.cache import digest
from cwm.game.folders import bundled_games
from cwm.game.network import network_problem
from cwm.game.store import load_pack
from cwm.play.loop import play_game
from cwm.referees.source import open_referee
from cwm.validation.features import check_features
from cwm.validation.games import sample_games
from cwm.validation.inference.check import belief_distances
from cwm.validation.transitions.records import check_records
from cwm.validation.truth import find_truth

NAMES = sorted(path.parent.name for path in bundled_games().glob("*/game.toml"))
each_game = pytest.mark.parametrize("name", NAMES)


def test_every_folder_is_a_game_under_its_own_name():
    folders = [path.parent.name for path in bundled_games().glob("*/*.md")]
    assert {"tic_tac_toe", "gin_rummy"} <= set(folders) == {load_pack(n).name for n in NAMES}


@each_game
def test_the_model_matches_its_referee_and_its_records(name):
    pack = load_pack(name)
    stored = find_truth(pack, records=pack.path / "records.jsonl").for_variant(pack).records
    with closing(open_referee(pack)) as referee:
        cap = pack.settings.turn_cap
        fresh = sample_games(referee, name, seed=2026, transitions=300, turn_cap=cap)
    report = check_records(pack, [*stored, *fresh])
    assert (report.failures, report.transition) == ([], 1.0)
    assert report.transitions >= 300


@each_game
def test_the_summary_is_of_these_very_files(name):
    """`ok` was earned by the rules, the model and the kernel that are here, and by no others."""
    pack = load_pack(name)
    summary = json.loads((pack.path / "synthesis.json").read_text())
    assert summary["ok"] and summary["rules_digest"] == digest(pack.rules)
    assert summary["tier"] == "compiled" and pack.settings.kernel_checked == pack.kernel_digest
    assert summary["referee"] == pack.settings.referee
    assert set(summary["accuracy"].values()) <= {1, None}


@pytest.mark.parametrize("name", ["quadranto", "hearts"])
def test_the_features_keep_their_contract(name, monkeypatch):
    monkeypatch.setattr("cwm.validation.features._STATES", 500)
    monkeypatch.setattr("cwm.validation.features._GAMES", (1, 50))
    report = check_features(load_pack(name))
    assert (report.failures, report.unverified) == ([], ())


@each_game
def test_a_bundled_network_is_current_and_small(name):
    pack = load_pack(name)
    assert network_problem(pack) is None
    assert len(pack.network or b"") <= 2_000_000
    assert (pack.path / "learning-curve.svg").exists() == (pack.network is not None)


@pytest.mark.parametrize("name", ["connect_four", "hearts", "lantern_fair"])
def test_the_compiled_search_plays_a_game_unaided(name, caplog):
    """Without the networks, which take long to compile. The README's example plays with one."""
    pack = load_pack(name)
    search = "ismcts" if pack.information == "imperfect" else "mcts"
    with (
        closing(open_referee(pack)) as referee,
        closing(make_agent(f"cwm:sims=100,search={search},network=off", pack)) as agent,
    ):
        agents = [agent, *[make_agent("random", pack)] * (pack.players - 1)]
        record = play_game(pack, referee, agents, seed=1, game_id="one", paper=True)
    assert record.forfeit is None
    assert (record.usage[0].tier, record.usage[0].mismatches) == ("compiled", 0)
    assert (record.usage[0].fallbacks, record.usage[0].notes) == (0, None)
    assert not caplog.records


@pytest.mark.parametrize("name", ["leduc_poker", "quadranto"])
@pytest.mark.parametrize("generic", [False, True])
def test_beliefs_are_close_to_the_exact_posterior(name, generic):
    [distances] = belief_distances(load_pack(name), seed=1, generic=generic).values()
    assert max(distances) < 0.05
