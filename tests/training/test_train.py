"""Nim is won by leaving a multiple of four, so what was learned can be checked move by move."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from cwm.agents.protocol import Turn
from cwm.agents.specs import make_agent
from cwm.errors import InputError
from cwm.game.code import Part
from cwm.game.network import decode, encode, network_problem
from cwm.game.store import load_pack, save_pack
from cwm.play.duel import Duel
from cwm.runtime.kernels import trust_kernel
from cwm.runtime.searcher import UNTRAINED
from cwm.training import lessons, train
from cwm.training.checkpoint import Checkpoint
from support import small_pack
from support.cli import run_cwm
from support.learners import NIM, NIM_FEATURES

WON = Duel(1.0, 0.1, 0.9, games=40, seconds_per_move=0.01, fallbacks=0, notes={})
LUCKY = replace(WON, advantage=0.1, score=0.55)


def decide(monkeypatch, result):
    monkeypatch.setattr(train, "duel", lambda *_, **__: result)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A folder with a network. Rollouts solve nim too, so the match's result is given."""
    folder = tmp_path_factory.mktemp("trained") / "nim"
    save_pack(NIM, folder)
    with pytest.MonkeyPatch.context() as patch:
        decide(patch, WON)
        result = run_cwm("train", folder, "--seconds", 2, "--json")
    assert result.exit_code == 0, result.stderr
    assert (result.json["kept"], result.json["score"]) == (True, 0.9)
    assert result.json["games"] == decode(load_pack(folder).network).schooling.games > 100
    return folder


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "nim")


def turn_at(stones, seed=0):
    """The players have taken one stone at a time."""
    player, view = (13 - stones) % 2, []
    for left in range(13, stones - 1, -1):
        view.append(
            ({"stones": left, "turn": (13 - left) % 2}, "take 1" if left > stones else None)
        )
    legal = [f"take {count}" for count in (1, 2, 3) if count <= stones]
    return Turn(player=player, view=view, legal_actions=legal, seed=seed)


def test_one_look_with_the_network_finds_every_winning_move(trained):
    with closing(make_agent("cwm:sims=1", load_pack(trained))) as agent:
        for stones in (13, 11, 10, 9, 7, 6, 5):
            decision = agent.act(turn_at(stones))
            assert (decision.action, decision.notes) == (f"take {stones % 4}", ())
            assert decision.value > 0.5


@pytest.mark.parametrize("option", ["network=off", "value=false", "rollouts=1"])
def test_three_options_play_without_the_network(trained, option):
    with closing(make_agent(f"cwm:sims=1,{option}", load_pack(trained))) as agent:
        assert len({agent.act(turn_at(13, seed)).action for seed in range(20)}) == 3


def test_a_beginner_errs_and_a_strong_level_does_not(trained):
    def errors(level):
        with closing(make_agent(f"cwm:level={level}", load_pack(trained))) as agent:
            return sum(agent.act(turn_at(13, seed)).action != "take 1" for seed in range(200))

    assert 100 > errors("beginner") > errors("strong") == 0


def test_the_curve_is_beside_the_network(trained):
    assert "Games of self-play" in (trained / "learning-curve.svg").read_text()
    assert not list((trained / "training").glob("*.safetensors"))


def test_a_network_that_does_not_beat_the_earlier_one_waits_as_a_checkpoint(folder):
    before = load_pack(folder).network
    result = run_cwm("train", folder, "--seconds", 1, "--json")
    assert (result.json["kept"], result.json["score"]) == (False, 0.5)
    assert "from the pack's network" in result.stderr and "the earlier network" in result.stderr
    assert load_pack(folder).network == before
    saved, source = Checkpoint(load_pack(folder), folder).starting_point()
    assert source == "the last checkpoint"
    assert saved.schooling.games == decode(before).schooling.games + result.json["games"]


def test_a_lead_that_may_be_luck_is_no_win(folder, monkeypatch):
    decide(monkeypatch, LUCKY)
    assert not train.train(load_pack(folder), seconds=1).kept


def test_an_interrupted_run_does_only_what_was_left(folder, monkeypatch):
    monkeypatch.setattr(lessons, "CHECKPOINT_SECONDS", 0)
    decide(monkeypatch, WON)

    def interrupt(progress):
        if progress.seconds >= 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train.train(load_pack(folder), seconds=1, on_progress=interrupt)
    seen = []
    train.train(load_pack(folder), seconds=1, on_progress=seen.append)
    first = next(progress for progress in seen if progress.error is not None)
    assert first.activity == "Learning, from the last checkpoint" and first.seconds >= 0.6


def test_a_run_interrupted_in_its_match_does_not_learn_again(folder, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(train, "duel", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train.train(load_pack(folder), seconds=1)
    decide(monkeypatch, LUCKY)
    assert train.train(load_pack(folder), seconds=1).games == 0
    assert train.train(load_pack(folder), seconds=1).games > 0


def test_two_runs_cannot_share_a_pack(folder):
    pack = load_pack(folder)
    with Checkpoint(pack, folder).held(), pytest.raises(InputError, match="Another run"):
        train.train(pack, seconds=1)


def flip_a_weight(folder):
    data = bytearray((folder / "network.safetensors").read_bytes())
    data[len(data) // 2] ^= 1
    (folder / "network.safetensors").write_bytes(data)


def cut_short(folder):
    (folder / "network.safetensors").write_bytes(load_pack(folder).network[:1000])


def change_the_features(folder):
    (folder / "features.py").write_text(NIM_FEATURES.replace("==", "!="))


def lose_the_features(folder):
    (folder / "features.py").unlink()


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (flip_a_weight, "damaged"),
        (cut_short, "damaged"),
        (change_the_features, "stale"),
        (lose_the_features, "stale"),
    ],
)
def test_a_spoiled_network_is_reported_and_not_used(folder, spoil, word, caplog):
    spoil(folder)
    pack = load_pack(folder)
    with closing(make_agent("cwm:sims=2000", pack)) as agent:
        decision = agent.act(turn_at(13))
    assert (decision.action, decision.tier) == ("take 1", "compiled")
    assert decision.notes == ("The network failed, so the search goes without it",)
    assert word in caplog.text and word in run_cwm("games", folder).stdout
    assert Checkpoint(pack, folder).starting_point()[0] is None


@pytest.mark.parametrize("change", [{"turn_cap": 9}, {"teams": [[0, 1]]}])
def test_a_change_of_the_goal_makes_a_network_stale(trained, change):
    assert "stale" in network_problem(load_pack(trained).with_settings(**change))


def test_a_level_gets_more_simulations_when_the_network_is_not_used(folder):
    cut_short(folder)
    with closing(make_agent("cwm:level=beginner,solver=false", load_pack(folder))) as agent:
        assert agent.act(turn_at(13)).simulations == 40


def test_a_file_holds_its_network_exactly(trained):
    stored = decode(load_pack(trained).network)
    assert decode(encode(stored)) == stored


def test_a_variant_starts_from_the_default_games_network(trained):
    stored = decode(load_pack(trained).network)
    pack = NIM.with_settings(options={"pace": {"default": 1, "min": 1, "max": 2}})
    stored = replace(stored, trained_on=lessons.training_digest(pack))
    variant = pack.with_network(encode(stored)).with_options({"pace": 2})
    assert variant.network is None
    assert Checkpoint(variant, trained).starting_point() == (stored, "the default game's network")
    with closing(make_agent("cwm:sims=10,tier=compiled", variant)) as agent:
        assert agent.act(turn_at(13)).notes == (UNTRAINED,)


def test_features_that_leave_their_range_stop_the_training(tmp_path):
    pack = NIM.with_part(Part.FEATURES, NIM_FEATURES.replace("28", "20"))
    save_pack(trust_kernel(pack), tmp_path / "nim")
    result = run_cwm("train", tmp_path / "nim", "--seconds", 1)
    assert result.exit_code != 0 and "outside 0 to FEATURES" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["connect_four"], "--out"),
        (["OWN"], "Add --llm"),
        (["OWN", "--seconds", "0"], "--seconds takes"),
        (["OWN", "--seconds", "nan"], "--seconds takes"),
    ],
)
def test_what_cannot_be_trained_is_refused_at_once(arguments, message, tmp_path):
    own = save_pack(small_pack("nim"), tmp_path / "nim").path
    result = run_cwm("train", *(own if each == "OWN" else each for each in arguments))
    assert result.exit_code == 2 and message in result.stderr
