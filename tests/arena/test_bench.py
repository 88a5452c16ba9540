import pytest

from cwm.arena.bench import bench
from cwm.game.store import load_pack
from support import PACKS
from support.cli import run_cwm


def test_one_game_as_json():
    result = run_cwm("bench", PACKS / "nim", "--seconds", 0.1, "--json")
    facts = result.json
    assert (result.exit_code, facts["tier"], facts["baseline"]) == (0, "compiled", "Python MCTSBot")
    assert facts["ratio"] == pytest.approx(
        facts["simulations_per_second"] / facts["baseline_simulations_per_second"]
    )


def test_the_python_tier_says_how_the_work_differs():
    result = run_cwm("bench", PACKS / "kuhn", "--seconds", 0.1, "--tier", "python")
    assert result.exit_code == 0
    assert all(text in result.stdout for text in ("python", "ISMCTS", "pool"))


@pytest.mark.parametrize(
    ("game", "bot"), [("connect_four", "C++ MCTSBot"), ("leduc_poker", "C++ ISMCTSBot")]
)
def test_openspiels_own_games_meet_its_cpp_bots(game, bot):
    result = bench(load_pack(game), seconds=0.1)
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
