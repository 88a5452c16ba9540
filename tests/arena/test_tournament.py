import errno
import json
import shutil
from collections import Counter
from pathlib import Path
from unittest import mock

import filelock
import pytest

from cwm import InputError, run_tournament
from cwm.agents.specs import build_agent
from cwm.game.code import Part
from cwm.game.store import load_pack, save_pack
from support import PACKS, small_pack, with_edit
from support.cli import run_cwm
from support.tournaments import games_in
from support.web import followed_links

FIXTURE = Path(__file__).parents[1] / "fixtures" / "tournament"
A, B, C = (f"random:name={name}" for name in "abc")


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("cwm.arena.tables.runner.PAUSE_SECONDS", 0)
    monkeypatch.setattr("cwm.arena.scoring.ratings.RESAMPLES", 20)


def run(out, **changes):
    """Without the figures, which take longer than the games."""
    settings = {"game": PACKS / "kuhn", "agents": [A, B], "games": 6} | changes
    with mock.patch("cwm.arena.leaderboard.figures.plot", return_value=""):
        return run_tournament(out=out, **settings)


def test_adding_agents_and_games_plays_only_what_is_missing(tmp_path):
    run(tmp_path / "grown")
    before = (tmp_path / "grown" / "records.jsonl").read_text()
    grown = run(tmp_path / "grown", agents=[C, B, A], games=10)
    whole = run(tmp_path / "whole", agents=[A, B, C], games=10)
    assert (tmp_path / "grown" / "records.jsonl").read_text().startswith(before)
    assert games_in(tmp_path / "grown") == games_in(tmp_path / "whole")
    assert grown.games == 30
    assert [a.rating_interval for a in grown.agents] == [a.rating_interval for a in whole.agents]


def test_a_torn_line_is_played_again(tmp_path):
    run(tmp_path)
    whole, log = games_in(tmp_path), tmp_path / "records.jsonl"
    log.write_bytes(log.read_bytes()[:-40])
    run(tmp_path)
    assert games_in(tmp_path) == whole


def test_a_damaged_line_is_named_and_nothing_is_lost(tmp_path):
    run(tmp_path)
    log = tmp_path / "records.jsonl"
    log.write_text(damaged := log.read_text().replace("\n", "\n{oops\n", 1))
    with pytest.raises(InputError, match="line 2"):
        run(tmp_path)
    assert log.read_text() == damaged


def test_changed_settings_are_refused(tmp_path):
    run(tmp_path)
    before = games_in(tmp_path)
    for change, message in [
        ({"seed": 1}, "seed was 0"),
        ({"protocol": "paper"}, "protocol was standard"),
        ({"move_time": 5}, "move_time was 60"),
        ({"agents": [A, "py:support.bots:First,name=b"]}, "'b' was random"),
    ]:
        with pytest.raises(InputError, match=message):
            run(tmp_path, games=8, **change)
    assert games_in(tmp_path) == before


def test_changed_packs_and_code_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nim = small_pack("nim")
    edited = with_edit(nim, "def get_rewards", "# edited\ndef get_rewards")
    for folder in ("game", "own"):
        save_pack(nim, tmp_path / folder)
    Path("mine.py").write_text("from support.bots import First\n")
    settings = {"game": "game", "agents": ["random:pack=own", "py:mine:First"]}
    run("out", **settings)
    save_pack(edited, tmp_path / "own")
    with pytest.raises(InputError, match="has a changed pack"):
        run("out", **settings)
    Path("mine.py").write_text("from support.bots import First  # edited\n")
    with pytest.raises(InputError, match="has changed code"):
        run("out", **settings)
    save_pack(edited, tmp_path / "game")
    with pytest.raises(InputError, match="pack of nim has changed"):
        run("out", **settings)


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with filelock.FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="is running"):
        run(tmp_path)


def test_somebody_elses_records_are_left_alone(tmp_path):
    (tmp_path / "records.jsonl").write_text("precious")
    with pytest.raises(InputError, match="another --out"):
        run(tmp_path)
    assert (tmp_path / "records.jsonl").read_text() == "precious"


def test_a_full_disk_loses_nothing(tmp_path):
    syncs = [None, None, None, OSError(errno.ENOSPC, "No space left on device")]
    with mock.patch("os.fsync", side_effect=syncs), pytest.raises(InputError, match="No space"):
        run(tmp_path / "full")
    assert 0 < len(games_in(tmp_path / "full")) < 6
    run(tmp_path / "full")
    run(tmp_path / "whole")
    assert games_in(tmp_path / "full") == games_in(tmp_path / "whole")


def test_void_games_are_replayed_later_but_not_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr("cwm.arena.leaderboard.figures.plot", lambda *_, **__: "")
    outages = tmp_path / "outages"
    flaky = f"py:support.bots:Flaky,outages={outages}"
    args = ["--game", PACKS / "nim", "--agent", flaky, "--agent", A, "--agent", B, "--games", 50]
    outages.write_text("1000")
    down = run_cwm("tournament", *args, "--out", tmp_path / "t", "--json")
    assert (down.exit_code, down.json["games"], down.json["missing"]) == (1, 50, 100)
    assert down.stderr.count("The provider is down.") == 1
    assert int(outages.read_text()) > 950
    outages.write_text("3")
    up = run_cwm("tournament", *args, "--out", tmp_path / "t", "--json")
    assert (up.exit_code, up.json["games"]) == (0, 150)
    assert not any(agent["forfeits"] for agent in up.json["agents"])


def test_two_agents_share_three_seats_evenly(tmp_path):
    run(tmp_path, game=PACKS / "dice_race")
    seats = Counter(seat for _, agents, *_ in games_in(tmp_path) for seat in enumerate(agents))
    assert list(seats.values()) == [6] * 6


def test_one_player_games_have_returns_only(tmp_path):
    solo = small_pack("nim").with_settings(name="solo", players=1)
    model = (
        "def get_initial_state(): return {'took': 0}\n"
        "def get_current_player(s): return -4 if s['took'] else 0\n"
        "def get_legal_actions(s): return [] if s['took'] else ['1', '2']\n"
        "def apply_action(s, action): return {'took': int(action)}\n"
        "def get_rewards(s): return [s['took']]\n"
        "def get_observations(s): return [s]\n"
    )
    save_pack(solo.with_files({"model.py": model, "kernel.py": None}), tmp_path / "solo")
    board = run(tmp_path, game=tmp_path / "solo", agents=[A, "py:support.bots:First"], games=20)
    best, worst = board.agents
    assert (best.name, best.rating, best.wins, worst.mean_return) == ("a", None, 0, 1)


def test_a_file_overrides_games_and_agents_for_one_game(tmp_path):
    save_pack(small_pack("nim"), tmp_path / "beside")
    text = f"""
        format = 1
        title = "<script>\\u001b\\u202e"
        games = 4
        agents = ["{A}", "random:name=<b>|$x$"]
        [[game]]
        name = "beside"
        [[game]]
        name = '{PACKS / "kuhn"}'
        games = 2
        agents = ["py:support.bots:First,name=a"]
    """
    (tmp_path / "t.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    result = run_cwm("tournament", tmp_path / "t.toml", "--out", tmp_path / "out")
    assert "All games" in result.stdout
    kuhn, nim = json.loads((tmp_path / "out" / "leaderboard.json").read_text())["by_game"]
    assert (kuhn["games"], nim["games"]) == (2, 4)
    assert "py:support.bots:First,name=a" in [agent["spec"] for agent in kuhn["agents"]]
    page = (tmp_path / "out" / "leaderboard.html").read_text()
    assert page.count("<svg") == 6
    assert followed_links(tmp_path / "out" / "leaderboard.html") == {200}
    assert "&lt;b&gt;|$x$" in page
    assert not any(
        markup in page for markup in ("<script", "<b>", " src=", 'href="http', *"\x1b\u202e")
    )
    assert r"| &lt;b>\|\$x\$ |" in (tmp_path / "out" / "leaderboard.md").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "Format 2"),
        ("games = 2", "gams = 2", "Did you mean 'games'"),
        ("games = 2", "games = 0", "games"),
        (B, A, "name=OTHER"),
        (f', "{B}"', "", "at least two"),
        ("agents = []", "agnts = []", "Did you mean 'agents'"),
        ("agents = []", 'agents = ["random"]', "Unknown agent name"),
        (B, "random:sims=1", "Unknown random option"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, old, new, message):
    text = f'format = 1\ngames = 2\nagents = ["{A}", "{B}"]\n'
    text += f"[[game]]\nname = '{PACKS / 'nim'}'\nagents = []\n"
    (tmp_path / "t.toml").write_text(text.replace(old, new))
    result = run_cwm("tournament", tmp_path / "t.toml", "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_folder_of_format_1_opens_and_continues(tmp_path):
    folder = shutil.copytree(FIXTURE, tmp_path / "t")
    stored = games_in(folder)
    board = run_tournament(folder / "tournament.toml", out=folder, games=6)
    assert (len(stored), board.games) == (4, 6)
    assert games_in(folder)[:4] == stored
    run_tournament(folder / "tournament.toml", out=tmp_path / "fresh", games=6)
    assert games_in(tmp_path / "fresh") == games_in(folder)


def test_an_old_folder_keeps_its_seating_and_players_when_the_pack_gains_a_network(tmp_path):
    folder = shutil.copytree(FIXTURE.with_name("tournament_of_three"), tmp_path / "t")
    pack = load_pack(folder / "handout").with_part(Part.FEATURES, "FEATURES = 1\n")
    save_pack(pack.with_network(b"weights"), pack.path)
    for games, out in [(6, folder), (9, folder), (9, tmp_path / "new")]:
        with mock.patch("cwm.arena.tables.table.build_agent", wraps=build_agent) as build:
            board = run(out, file=folder / "tournament.toml", game=None, agents=None, games=games)
        new = out != folder
        assert {call.args[1].network for call in build.call_args_list} == {
            b"weights" if new else None
        }
        assert (board.games, board.networks) == (games, new)
        assert len({tuple(agents) for _, agents, *_ in games_in(out)}) == (6 if new else 3)


def test_a_malformed_cluster_address_is_refused(tmp_path):
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        run(tmp_path, cluster="scheduler")
