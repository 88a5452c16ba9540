"""`--out` replaces an earlier file of its own kind, and nothing else."""

import os

import pytest

from cwm.game.records import read_records
from support import PACKS
from support.cli import run_cwm

COMMANDS = {
    "record": ["--games", 2],
    "match": ["random", "random", "--games", 2],
    "analyze": ["--games", 2, "--sims", 2],
}


def write(command, out):
    return run_cwm(
        command,
        PACKS / "dice_race" if command == "analyze" else PACKS / "nim",
        *COMMANDS[command],
        "--out",
        out,
    )


@pytest.mark.parametrize("command", COMMANDS)
def test_another_file_is_spared(tmp_path, command):
    notes = tmp_path / "notes"
    notes.write_text('{"mine": 1}\n')
    for out, message in [(notes, "exists and is not"), (notes / "x", "notes is not a folder")]:
        result = write(command, out)
        assert (result.exit_code, result.stdout) == (2, "")
        assert message in result.stderr
    assert notes.read_text() == '{"mine": 1}\n'


@pytest.mark.parametrize("command", COMMANDS)
def test_its_own_file_is_replaced(tmp_path, command):
    assert [write(command, tmp_path / "new" / "out").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_replaced_and_a_link_is_followed(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "a device or a pipe" in write("record", tmp_path / "pipe").stderr
    (tmp_path / "link").symlink_to("games")
    write("record", tmp_path / "link")
    assert len(read_records(tmp_path / "games")) == 2
