"""Teams, options, the turn cap and fallbacks, in matches and tournaments."""

import json

import pytest

from cwm import Decision, InputError, play_match, run_tournament, to_openspiel
from cwm.game.code import Part
from cwm.game.records import read_records
from cwm.game.store import save_pack
from cwm.referees.source import referee_of
from support import small_pack, with_edit
from support.bots import First
from support.cli import run_cwm
from support.tables import HANDOUT, LIFT, PRIZE, STANDOFF, TUG, saved
from support.tournaments import games_in

A, B, C = (f"random:name={name}" for name in "abc")


class Last:
    def act(self, turn):
        return turn.legal_actions[-1]


class Limping:
    def act(self, turn):
        return Decision("0", fallback="Traceback\nKeyError: 7", notes=("Its sampler crashed.",))


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("cwm.arena.scoring.ratings.RESAMPLES", 20)
    monkeypatch.setattr("cwm.arena.leaderboard.figures.plot", lambda *_, **__: "")


def wins_draws_losses(results):
    return [(result.wins, result.draws, result.losses) for result in results]


def test_every_seat_of_the_best_team_wins():
    report = play_match(TUG, [Last(), First(), First(), First()], games=8)
    assert wins_draws_losses(report.agents) == [(8, 0, 0), (0, 0, 8)] * 2
    assert report.partners == [[0, 2], [1, 3]]


def test_in_a_tournament_one_agent_is_a_whole_team(tmp_path):
    board = run_tournament(game=saved(TUG, tmp_path), agents=[A, B, C], games=8, out=tmp_path)
    tables = {"".join(agents) for _, agents, *_ in games_in(tmp_path)}
    assert tables == {"abab", "baba", "acac", "caca", "bcbc", "cbcb"}
    assert all(agent.draws == 0 and agent.rating for agent in board.agents)


def test_a_cooperative_game_is_won_above_its_mark_and_rates_nobody(tmp_path):
    for agents, result in [([Last(), Last()], (2, 0, 0)), ([Last(), First()], (0, 0, 2))]:
        assert wins_draws_losses(play_match(LIFT, agents, games=2).agents) == [result] * 2
    options = "--agent", A, "--agent", B, "--agent", C, "--games", 20, "--out", tmp_path
    printed = run_cwm("tournament", "--game", saved(LIFT, tmp_path), *options).stdout
    assert printed.index("Mean return") < printed.index("W-D-L") and "Rating" not in printed
    agents = json.loads((tmp_path / "leaderboard.json").read_text())["agents"]
    returns = [agent["mean_return"] for agent in agents]
    assert returns == sorted(returns, reverse=True)
    assert all(agent["wins"] and not agent["draws"] for agent in agents)


def test_a_game_that_has_left_the_definition_is_still_scored_by_its_teams(tmp_path):
    before = run_tournament(game=saved(TUG, tmp_path), agents=[A, B], games=8, out=tmp_path)
    after = run_tournament(game=saved(LIFT, tmp_path), agents=[A, B], games=2, out=tmp_path)
    assert after.by_game[1] == before.by_game[0]


def test_equal_agents_do_equally_well_whoever_is_named_before_them():
    _, one, other = play_match(HANDOUT, [First(), Last(), Last()], games=6).agents
    assert (one.wins, one.mean_return) == (other.wins, other.mean_return) == (3, 2)


def test_variants_of_one_game_are_separate_tables(tmp_path):
    saved(PRIZE, tmp_path)
    file = tmp_path / "t.toml"
    games = ["prize", "prize:prize=5,players=3"]
    file.write_text(f"format = 1\ngames = 6\nagents = {[A, B]}\ngame = {games}\n")
    board = run_tournament(file, out=tmp_path / "out", jobs=2)
    assert [(game.name, game.players, game.games) for game in board.by_game] == [
        ("prize", 2, 6),
        ("prize:players=3,prize=5", 3, 12),
    ]
    records = read_records(tmp_path / "out" / "records.jsonl")
    assert {(r.options["prize"], paid) for r in records for paid in r.returns if paid} == {
        (1, 1),
        (5, 5),
    }
    assert run_tournament(file, out=tmp_path / "out") == board
    with pytest.raises(InputError, match="Two games are named"):
        run_tournament(file, out=tmp_path, game=[tmp_path / "prize", f"{tmp_path}/prize:prize=1"])


def test_openspiel_sees_the_options_and_the_cap():
    report = play_match(PRIZE.with_options({"prize": -3}), ["openspiel:sims=20", Last()], games=2)
    assert (report.game, report.options) == ("prize:prize=-3", {"players": 2, "prize": -3})
    assert [agent.mean_return for agent in report.agents] == [0, -3]
    state = to_openspiel(STANDOFF).new_initial_state()
    while not state.is_terminal():
        state.apply_action(0)
    assert len(state.history()) == 6


def test_an_agents_own_pack_takes_the_games_options(tmp_path):
    agent = f"cwm:sims=20,pack={saved(PRIZE, tmp_path)}"
    report = play_match(PRIZE.with_options({"prize": -3}), [agent, Last()], games=2)
    assert [agent.mean_return for agent in report.agents] == [0, -3]


def test_a_variant_that_openspiel_cannot_referee_says_so(caplog):
    pack = PRIZE.with_settings(referee="openspiel:tic_tac_toe")
    assert referee_of(pack)
    report = play_match(pack.with_options({"players": 3}), [Last()] * 3, games=3)
    assert report.games == 3 and "own model refereed" in caplog.text


def test_capped_games_are_drawn_and_counted(tmp_path):
    result = run_cwm(
        "match", saved(STANDOFF, tmp_path), "openspiel:sims=9", A, "--games", 2, "--json"
    )
    assert (result.json["capped"], result.json["agents"][0]["draws"]) == (2, 2)
    assert "2 of 2 games reached the turn cap" in result.stderr


def test_fallbacks_are_counted_and_warned_of(caplog):
    limping, sound = play_match(LIFT, [Limping(), First()], games=4).agents
    assert (limping.fallbacks, limping.notes) == (4, {"Its sampler crashed.": 4})
    assert (sound.fallbacks, sound.notes) == (0, {})
    assert "Limping made 4 moves at random" in caplog.text
    assert "KeyError: 7" in caplog.text and "at 4 moves: Its sampler crashed." in caplog.text


def test_a_crashing_model_is_named_beside_its_rating(tmp_path):
    nim = small_pack("nim").without(Part.KERNEL)
    old = "def apply_action(state, action):\n"
    broken = save_pack(with_edit(nim, old, old + "    raise KeyError(7)\n"), tmp_path / "broken")
    options = "--agent", f"cwm:sims=9,pack={broken.path},name=x", "--agent", A, "--games", 2
    result = run_cwm("tournament", "--game", saved(nim, tmp_path), *options, "--out", tmp_path)
    pages = [(tmp_path / f"leaderboard.{kind}").read_text() for kind in ("md", "html")]
    assert all("Fallbacks" in text for text in (result.stdout, *pages))
    assert all("moves at random" in text for text in (result.stdout, result.stderr, *pages))
