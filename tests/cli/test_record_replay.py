import pytest

from cwm.game.records import read_records
from support import PACKS
from support.cli import run_cwm


def record(tmp_path, game, *options):
    path = tmp_path / "games.jsonl"
    result = run_cwm("record", game, "--games", 3, "--out", path, *options)
    assert result.exit_code == 0, result.stderr
    return path, read_records(path)


@pytest.mark.parametrize(
    ("game", "name"),
    [
        (PACKS / "kuhn", "kuhn"),
        (PACKS / "nim" / "model.py", "nim"),
        ("openspiel:tic_tac_toe", "tic_tac_toe"),
    ],
)
def test_records_are_full_and_repeat(tmp_path, game, name):
    _, records = record(tmp_path, game)
    assert [r.game for r in records] == [name] * 3
    assert all(s.action in s.legal_actions and s.observations for r in records for s in r.steps)
    assert record(tmp_path, game)[1] == records
    assert [r.actions for r in record(tmp_path, game, "--seed", 1)[1]] != [
        r.actions for r in records
    ]


def test_a_closed_deck_holds_one_view(tmp_path):
    path, records = record(tmp_path, PACKS / "kuhn", "--viewer", 1)
    for step in (step for r in records for step in r.steps):
        assert step.observations[0] is None
        assert (step.action is not None) == (step.player == 1)
    assert "1. unseen" in run_cwm("replay", path, "--game", PACKS / "kuhn").stdout
    assert run_cwm("replay", path, "--seat", 0).exit_code == 2


def test_a_seat_that_does_not_exist_is_refused(tmp_path):
    result = run_cwm("record", PACKS / "kuhn", "--out", tmp_path / "x", "--viewer", 2)
    assert result.exit_code == 2 and "Choose from: 0, 1" in result.stderr
    assert not (tmp_path / "x").exists()


def test_replay_draws_every_move(tmp_path):
    path, records = record(tmp_path, PACKS / "nim")
    text = run_cwm("replay", path, "--game", PACKS / "nim", "-n", 2).stdout
    assert text.count(" left)") == len(records[1].steps) + 1
    assert f"1. Player 0: {records[1].actions[0]}" in text
    assert text == run_cwm("replay", path, "--game", PACKS / "nim", "--id", records[1].id).stdout


def test_replay_without_the_pack_shows_the_recorded_observations(tmp_path):
    result = run_cwm("replay", record(tmp_path, PACKS / "nim")[0])
    assert "stones: 13" in result.stdout and "--game" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-n", 4], "The last is --number 3"),
        (["--id", "nim-0-9"], "Did you mean"),
        (["--game", PACKS / "kuhn"], "does not fit kuhn"),
    ],
)
def test_replay_refuses_mistakes(tmp_path, options, message):
    result = run_cwm("replay", record(tmp_path, PACKS / "nim")[0], *options)
    assert result.exit_code == 2 and message in result.stderr
