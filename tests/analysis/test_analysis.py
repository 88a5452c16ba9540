import itertools
from types import SimpleNamespace

import pytest
from scipy import stats

from cwm.analysis.stats.estimates import mean, rate
from cwm.game.store import save_pack
from support import PACKS, small_pack, with_edit
from support.cli import run_cwm
from support.tables import LIFT, STANDOFF, TUG, saved
from support.web import followed_links


def analyze(game, *options):
    result = run_cwm("analyze", game, "--json", "--jobs", 1, *options)
    assert result.exit_code == 0, result.stderr
    return result.json


def uncompiled(name, folder):
    return save_pack(small_pack(name).with_files({"kernel.py": None}), folder / name).path


def test_intervals_agree_with_scipy():
    share = rate([1] * 7 + [0] * 3)
    assert (share.low, share.high) == pytest.approx(
        stats.binomtest(7, 10).proportion_ci(0.95, "wilson")
    )
    average = mean([11, 12, 16])
    assert (average.low, average.high) == pytest.approx(
        stats.ttest_1samp([11, 12, 16], 0).confidence_interval()
    )


def test_a_sweep_does_not_look_certain():
    assert rate([1] * 10).low < 0.8
    sweep = mean([1] * 10, (-1, 1))
    assert sweep.low < 0.8 and sweep.high == 1


def test_nim_is_won_by_the_first_player_taking_one(tmp_path):
    analysis = analyze(uncompiled("nim", tmp_path), "--games", 9, "--sims", 2000)
    assert analysis["skilled"]["seats"][0]["win_rate"]["value"] == 1
    assert analysis["skilled"]["draw_rate"]["value"] == 0
    assert analysis["skilled"]["lengths"] == {"7": 9}
    assert analysis["skilled"]["most_moves"] == 3
    openings = [(o["move"], o["games"], o["score"]["value"]) for o in analysis["openings"]]
    assert openings == [("take 1", 3, 1), ("take 2", 3, 0), ("take 3", 3, 0)]
    assert [rung["against"] for rung in analysis["ladder"]] == [0, 125, 500, 2000]
    assert analysis["ladder"][0]["score"]["value"] > 0.5
    assert analysis["exploitability"] is None


def test_a_bad_move_is_never_chosen_and_its_name_stays_text(tmp_path):
    pack = with_edit(
        small_pack("dice_race"), '"walk", "gamble"]', '"walk", "gamble", "<b>$x\\x1b"]'
    )
    pack = with_edit(pack, '"miss": 0}', '"miss": 0, "<b>$x\\x1b": -50}')
    options = save_pack(pack, tmp_path / "race").path, "--games", 4, "--sims", 32
    analysis = analyze(*options, "--out", tmp_path / "page.html")
    assert {"move": "<b>$x\x1b", "offered": 24} in analysis["never_chosen"]
    assert len(analysis["random"]["seats"]) == 3
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.count("<svg") >= 5
    assert r"&lt;b&gt;$x\x1b" in page and "<b>" not in page and "\x1b" not in page
    assert followed_links(tmp_path / "page.html") == {200}
    assert analyze(*options, "--jobs", 2) | {"records": analysis["records"]} == analysis


def test_a_solved_game_reports_its_exploitability(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run_cwm(
        "analyze", uncompiled("kuhn", tmp_path), "--games", 2, "--sims", 16, "--jobs", 1
    )
    text = " ".join(result.stdout.split())
    assert "worth -0.055" in text and "a perfect opponent gains 0.000" in text
    assert "Exploitability" in (tmp_path / "kuhn-analysis.html").read_text(encoding="utf-8")


def test_a_game_for_one_has_returns_only(tmp_path):
    pack = with_edit(small_pack("dice_race"), 'else state["turns"] % 3', "else 0")
    source = pack.files["model.py"].replace("range(3)", "range(1)")
    pack = pack.with_files({"model.py": source}).with_settings(players=1)
    folder = save_pack(pack, tmp_path / "solo").path
    analysis = analyze(folder, "--games", 2, "--sims", 16, "--out", tmp_path / "page.html")
    assert analysis["skilled"]["draw_rate"] is None
    assert all(rung["score"] is None for rung in analysis["ladder"])


def test_too_little_time_is_said_plainly():
    result = run_cwm("analyze", PACKS / "dice_race", "--seconds", 1e-9, "--json", "--jobs", 1)
    assert (result.exit_code, result.json["findings"], result.json["games"]) == (0, [], 0)
    assert "More games are needed. Raise --seconds" in result.stderr


def test_the_clock_stops_every_move_and_the_shortfall_is_said(tmp_path, monkeypatch):
    ticks = itertools.count()
    for module in ("run", "games.tables", "games.host"):
        clock = SimpleNamespace(monotonic=lambda: next(ticks))
        monkeypatch.setattr(f"cwm.analysis.{module}.time", clock)
    long_game = saved(STANDOFF.with_settings(turn_cap=200), tmp_path / "long")
    page = tmp_path / "page.html"
    assert analyze(long_game, "--seconds", 100, "--out", page)["skilled"]["games"] == 0
    assert next(ticks) < 120
    assert "More games are needed" in page.read_text()
    options = "--seconds", 300, "--sims", 16, "--out", page, "--json", "--jobs", 1
    result = run_cwm("analyze", saved(STANDOFF, tmp_path), *options)
    played = result.json["skilled"]
    assert result.json["cut_short"] and 0 < played["games"] == played["capped"] < 200
    for text in (result.stderr, page.read_text()):
        assert f"after {played['games']} of 200 games" in text and "turn cap" in text


def test_a_team_wins_together(tmp_path):
    analysis = analyze(saved(TUG, tmp_path), "--games", 4, "--sims", 64)
    assert [seat["win_rate"]["value"] for seat in analysis["skilled"]["seats"]] == [0, 1, 0, 1]
    assert analysis["skilled"]["draw_rate"]["value"] == 0
    assert (analysis["fallbacks"], analysis["caveats"]) == (0, [])
    assert [rung["games"] for rung in analysis["ladder"]] == [2] * 4


def test_a_cooperative_game_is_won_above_its_mark(tmp_path):
    analysis = analyze(saved(LIFT, tmp_path), "--games", 12, "--sims", 64)
    assert analysis["skilled"]["seats"][1]["win_rate"]["value"] == 1
    assert analysis["skilled"]["draw_rate"] is None
    assert [(o["move"], o["score"]["value"]) for o in analysis["openings"]] == [("1", 1), ("0", 0)]


def test_fallbacks_are_counted_and_warned_of(tmp_path):
    lift = saved(
        LIFT.with_settings(referee="referee.py").with_files(
            {
                "referee.py": LIFT.model,
                "model.py": LIFT.model.replace('["0", "1"]', '["00", "01"]'),
            }
        ),
        tmp_path,
    )
    result = run_cwm("analyze", lift, "--games", 1, "--sims", 16, "--json", "--jobs", 1)
    # Two moves of skilled play, one after the opening, and two on each of three rungs.
    assert result.json["fallbacks"] == 9
    assert "Skilled play made 9 moves at random" in result.stderr
