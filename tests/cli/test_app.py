import importlib.metadata
import os
import shutil
import subprocess
import sys

import pytest

from cwm.cli import games
from cwm.cli.app import COMMANDS
from cwm.cli.console import plain
from cwm.errors import ModelError
from cwm.game.folders import user_games
from support import PACKS
from support.cli import run_cwm

HEAVY = {"numpy", "numba", "pyspiel", "scipy", "matplotlib", "openai", "anthropic", "hypothesis"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert name in run_cwm("--help").stdout
    result = run_cwm(name, "--help")
    assert result.exit_code == 0
    assert "--allow-unconfined" in result.stdout


def test_help_is_a_command_too():
    assert run_cwm("help").stdout == run_cwm("--help").stdout
    assert run_cwm("help", "play").stdout == run_cwm("play", "--help").stdout


def test_version():
    assert run_cwm("--version").stdout == f"cwm {importlib.metadata.version('cwm')}\n"


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["gmes"], "Did you mean 'games'?"),
        (["games", "--jsn"], "--json"),
        (["play"], "GAME"),
        (["play", "~no-such-user/nim"], "Unknown game"),
        (["new", "~no-such-user/rules.md"], "Cannot read"),
        (["bench", "--tier", "pyton"], "'--tier': 'pyton' is not one of 'compiled', 'python'"),
        (["play", PACKS / "nim", "--seat", "two"], "--seat"),
    ],
)
def test_a_usage_mistake_is_one_message(args, expected):
    result = run_cwm(*args)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert expected in result.stderr


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (KeyboardInterrupt(), 130, ""),
        (ModelError("[red]\x1b[2J"), 1, "Error: [red]\\x1b[2J\n"),
        (ModelError("  File x"), 1, "Error: The game's code failed.\n  File x\n"),
        (OSError(28, "No space left", "x"), 2, "Error: x: No space left.\n"),
    ],
)
def test_failures_become_statuses(monkeypatch, error, status, message):
    def command():
        raise error

    monkeypatch.setattr(games, "command", command)
    result = run_cwm("games")
    assert (result.exit_code, result.stderr) == (status, message)


def test_allow_unconfined_goes_before_or_after_the_command(monkeypatch):
    seen = []
    monkeypatch.setattr(games, "command", lambda: seen.append(os.getenv("CWM_ALLOW_UNCONFINED")))
    run_cwm("--allow-unconfined", "games")
    run_cwm("games", "--allow-unconfined")
    run_cwm("games")
    assert seen == ["1", "1", None]


def test_each_bundled_game_and_its_description_share_a_line_of_80_columns(monkeypatch):
    monkeypatch.setattr(games.out, "_width", 80)
    lines = run_cwm("games").stdout.split("\n")
    assert all(line == line.rstrip() and len(line) <= 80 for line in lines)
    for game in run_cwm("games", "--json").json["games"]:
        assert [game["name"], game["description"]] in [line.split(maxsplit=1) for line in lines]


def test_a_broken_pack_does_not_hide_the_others():
    shutil.copytree(PACKS / "kuhn", user_games() / "mine")
    shutil.copytree(PACKS / "nim", user_games() / "broken")
    (user_games() / "broken" / "game.toml").write_text("format = [")
    result = run_cwm("games", "--json")
    listed = {game["name"]: game for game in result.json["games"]}
    assert result.exit_code == 0
    assert "broken" in result.stderr and "broken" not in listed
    assert (listed["mine"]["players"], listed["mine"]["information"]) == (2, "imperfect")


@pytest.mark.parametrize("argument", ["--help", "games"])
def test_start_up_loads_no_heavy_library(argument):
    code = f"import sys; from cwm.cli.app import main; main([{argument!r}]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not HEAVY & set(run.stdout.split())


@pytest.mark.parametrize("args", [["games"], ["games", "--json"], ["--help"]])
def test_a_closed_pipe_is_quiet(args):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run(
        [sys.executable, "-m", "cwm", *args], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert run.stderr == b""


def test_plain_spells_out_control_codes_only():
    assert plain("a\x1b[1m\r\u202e\x9b\n\t♠") == "a\\x1b[1m\\r\\u202e\\x9b\n\t♠"
