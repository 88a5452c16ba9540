"""Packs of three files, as people write them, in every command that takes a game."""

import pytest

from support.cli import run_cwm

HOSTILE = r"\u001b[2J[red][/x]<script>:smile:"
MODEL = """
def get_initial_state(): return {"moves": 0, "points": 0}
def get_current_player(state): return -4 if state["moves"] == 3 else state["moves"] % PLAYERS
def get_legal_actions(state): return [] if state["moves"] == 3 else ["a" + TEXT, "b"]
def apply_action(state, action): return {"moves": state["moves"] + 1, "points": int(action == "b")}
def get_observations(state): return [state | {TEXT: TEXT}] * PLAYERS
def get_rewards(state):
    return [state["points"] * (seat == (state["moves"] - 1) % PLAYERS) for seat in range(PLAYERS)]
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_pack(folder, *, players, stated):
    settings = f'format = 1\nname = "{HOSTILE}"\nplayers = {stated}\ninformation = "perfect"\n'
    (folder / "game.toml").write_text(settings)
    (folder / "rules.md").write_text("Three moves. \x1b[2J[/x]")
    (folder / "model.py").write_text(f'PLAYERS = {players}\nTEXT = "{HOSTILE}"\n{MODEL}')


def commands(players):
    return [
        "play ." + " --vs random" * (players > 1),
        "match . --games 2" + " random" * players,
        "tournament --game . --agent random --agent random:name=b --games 3 --out cup",
        "analyze . --games 2 --sims 2 --out page.html",
        "bench . --seconds 0.01",
    ]


@pytest.mark.parametrize("players", [1, 3])
def test_every_command_works_and_the_games_text_stays_text(tmp_path, players):
    write_pack(tmp_path, players=players, stated=players)
    more = ["record . --out games", "replay games --game .", "check . --transitions 10"]
    for command in commands(players) + more:
        result = run_cwm(*command.split(), input="rules\nb\nb\nb\n")
        assert result.exit_code == 0, result.stderr
        assert "\x1b" not in result.stdout + result.stderr
        assert r"\x1b[2J[red]" in result.stdout, command
    for page in ("page.html", "cup/leaderboard.html", "cup/leaderboard.md"):
        assert "<script>" not in (tmp_path / page).read_text()
    assert "\x1b" not in (tmp_path / "cup/leaderboard.md").read_text()


@pytest.mark.parametrize("command", commands(3))
def test_a_wrong_number_of_players_is_named(tmp_path, command):
    write_pack(tmp_path, players=2, stated=3)
    result = run_cwm(*command.split())
    assert result.exit_code == 2
    assert "game.toml says players = 3, but model.py is a game for 2." in result.stderr
