import json
import shutil
import tracemalloc

import pytest

from cwm.game.records import find_record, read_records
from cwm.game.store import save_pack
from support import PACKS
from support.cli import run_cwm
from support.tug import tug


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


def test_a_game_played_by_path_replays_with_its_boards_while_the_pack_is_there(tmp_path):
    folder = shutil.copytree(PACKS / "nim", tmp_path / "mine")
    path, _ = record(tmp_path, folder)
    result = run_cwm("replay", path)
    assert "(13 left)" in result.stdout and not result.stderr
    shutil.rmtree(folder)
    result = run_cwm("replay", path)
    assert "stones: 13" in result.stdout and "--game" in result.stderr


def test_a_variant_is_recorded_and_replayed_to_its_cap(tmp_path):
    folder = save_pack(tug(turn_cap=3, teams=[[0, 2], [1, 3]]), tmp_path / "tug").path
    path, records = record(tmp_path, f"{folder}:pull=5")
    for game in records:
        assert (game.capped, game.unfinished, len(game.steps)) == (True, None, 3)
        assert game.options == {"pull": 5, "turns": 8}
        assert game.closed(0).capped and game.closed(0).options == game.options
    text = run_cwm("replay", path).stdout
    assert "tug:pull=5" in text and "Stopped at the turn cap." in text and "Team 0+2: " in text
    assert "not of tug:pull=2" in run_cwm("replay", path, "--game", f"{folder}:pull=2").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_game_of_a_large_file_is_read_alone(tmp_path, encoding):
    game = {"format": 1, "game": "café", "returns": [0], "steps": [{"action": "a" * 400}] * 25}
    lines = [json.dumps(game | {"id": f"g{n}"}, ensure_ascii=False) for n in range(40)]
    lines += [line.replace("café", "bar") for line in lines] * 10
    (path := tmp_path / "big.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    find_record(path)  # loads what decoding needs
    tracemalloc.start()
    found, count = find_record(path, id="g39")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.id, found.game, count) == ("g39", "café", 440)
    assert peak < path.stat().st_size / 4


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
