import itertools
from dataclasses import replace
from types import SimpleNamespace

import pytest

from cwm.agents.openspiel.bridged import BridgedSearch
from cwm.arena.bench import bench
from cwm.game.code import Part
from cwm.game.store import load_pack, save_pack
from cwm.runtime.searcher import Searcher
from support import PACKS, small_pack
from support.cli import run_cwm


@pytest.fixture
def known_speeds(monkeypatch):
    """Each search takes half a second, for 300 simulations, 40 with a network or OpenSpiel's 5."""
    ticks = itertools.count(step=0.5)
    monkeypatch.setattr("cwm.arena.bench.time", SimpleNamespace(perf_counter=lambda: next(ticks)))

    class Counted(Searcher):
        def __init__(self, pack, **choices):
            super().__init__(pack.without(Part.FEATURES), **choices)
            self.count = 40 if pack.network else 300

        def search(self, *args, options, **more):
            assert (options.solver, options.reuse, options.rollouts) == (False, False, 1)
            return replace(super().search(*args, options=options, **more), simulations=self.count)

    def decide(self, turn, budget, real=BridgedSearch.decide):
        assert (budget.solver, budget.rollouts) == (False, 1)
        return replace(real(self, turn, budget), simulations=5, seconds=0.5)

    monkeypatch.setattr("cwm.arena.bench.Searcher", Counted)
    monkeypatch.setattr(BridgedSearch, "decide", decide)


def test_speeds_are_simulations_over_seconds_without_the_warm_up(known_speeds):
    facts = run_cwm("bench", PACKS / "nim", "--seconds", 0.01, "--json").json
    assert (facts["tier"], facts["baseline"]) == ("compiled", "Python MCTSBot")
    assert (facts["simulations_per_second"], facts["baseline_simulations_per_second"]) == (600, 10)
    assert (facts["ratio"], facts["network_simulations_per_second"]) == (60, None)


def test_a_network_is_timed_apart(known_speeds, tmp_path):
    save_pack(small_pack("nim").with_part(Part.FEATURES, "").with_network(b"weights"), tmp_path)
    heading, row = run_cwm("bench", tmp_path, "--seconds", 0.01).stdout.splitlines()[2:4]
    assert heading.split()[2:6] == ["cwm", "Network", "OpenSpiel", "Ratio"]
    assert row.split()[2:6] == ["600", "80", "10", "60.0×"]


def test_the_python_tier_says_how_the_work_differs():
    result = run_cwm("bench", PACKS / "kuhn", "--seconds", 0.1, "--tier", "python")
    assert result.exit_code == 0
    assert all(text in result.stdout for text in ("python", "ISMCTS", "pool"))


@pytest.mark.parametrize(
    ("game", "bot"), [("connect_four", "C++ MCTSBot"), ("leduc_poker", "C++ ISMCTSBot")]
)
def test_openspiels_own_games_meet_its_cpp_bots(game, bot):
    result = bench(load_pack(game).without(Part.FEATURES), seconds=0.1)
    assert result.baseline == bot
    assert result.baseline_simulations_per_second > 0
    assert result.rollout_steps == result.baseline_rollout_steps


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([PACKS / "dice_race", "--tier", "compiled"], "no kernel"),
        ([PACKS / "nim", "--seconds", "nan"], "--seconds"),
        (["no_such_game"], "Unknown game"),
    ],
)
def test_bad_input(args, message):
    result = run_cwm("bench", *args)
    assert result.exit_code == 2 and message in result.stderr


def test_several_threads_are_also_set_against_one():
    result = run_cwm("bench", PACKS / "nim", "--seconds", 0.1, "--threads", 2)
    assert "× our own single thread" in result.stdout
