import pytest

from cwm.game.records import write_records
from cwm.game.store import save_pack
from cwm.runtime.engine import open_model
from cwm.validation.games import sample_games
from support import PACKS, small_pack, with_edit
from support.cli import run_cwm
from support.synthesis import shorten_checks

NIM = small_pack("nim").with_files({"kernel.py": None})


@pytest.fixture(autouse=True)
def short_checks(monkeypatch):
    shorten_checks(monkeypatch)


def check(game, *options):
    return run_cwm("check", game, "--transitions", 200, *options)


def test_a_correct_pack_passes_with_its_kernel():
    result = check(PACKS / "kuhn", "--referee", PACKS / "kuhn" / "model.py", "--json")
    assert result.exit_code == 0
    assert result.json["accuracy"] == {"transition": 1, "inference": 1}
    assert result.json["transitions"] >= 200


def test_with_no_referee_it_says_what_is_not_verified_and_uses_the_packs_records(tmp_path):
    save_pack(NIM, tmp_path)
    assert "Not verified: that the model follows the rules" in check(tmp_path).stdout
    with open_model(NIM) as model:
        write_records(tmp_path / "records.jsonl", sample_games(model, "nim", seed=0, games=3))
    result = check(tmp_path)
    assert result.exit_code == 0
    assert "Transition accuracy  1.0000" in result.stdout
    assert "beyond the 3 recorded games" in result.stdout
    other = check(PACKS / "dice_race", "--records", tmp_path / "records.jsonl")
    assert (other.exit_code, "for 2 players" in other.stderr) == (2, True)


def test_observations_of_another_format_can_be_left_out(tmp_path):
    own = "[dict(state, note='\\x9b[red]')] * 2"
    save_pack(with_edit(NIM, "[dict(state), dict(state)]", own), tmp_path)
    referee = ["--referee", PACKS / "nim" / "model.py"]
    strict = check(tmp_path, *referee)
    assert strict.exit_code == 1
    assert "\\x9b[red]" in strict.stdout
    assert "add --no-observations" in strict.stdout
    assert check(tmp_path, *referee, "--no-observations").exit_code == 0


@pytest.mark.parametrize(
    "options", [["--referee", "nim"], ["--records", "missing.jsonl"], ["--transitions", "0"]]
)
def test_bad_input_exits_with_2(options):
    assert run_cwm("check", PACKS / "nim", *options).exit_code == 2


@pytest.mark.parametrize(
    ("referee", "message"),
    [
        (PACKS / "dice_race" / "model.py", "is a game for 3, and nim is for 2"),
        (PACKS / "nim" / "rules.md", "rules.md does not work as a referee"),
    ],
)
def test_a_referee_of_no_use_is_bad_input(referee, message):
    result = check(PACKS / "nim", "--referee", referee)
    assert result.exit_code == 2 and message in result.stderr
