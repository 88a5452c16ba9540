import pytest
from hypothesis.internal.conjecture.shrinker import Shrinker

from cwm.game.code import Part
from cwm.game.contract import Position
from cwm.runtime.engine import open_model
from cwm.validation.games import SearchError, sample_games
from cwm.validation.transitions.difference import find_difference
from support import small_pack, with_edit

NIM = small_pack("nim").without(Part.KERNEL)


def games(**options):
    with open_model(NIM) as model:
        return sample_games(model, "nim", **options)


def test_a_seed_repeats_its_games_and_another_gives_new_ones():
    first, again, other = (games(seed=seed, transitions=60, planner=NIM) for seed in (1, 1, 2))
    assert first == again
    assert [game.actions for game in first] != [game.actions for game in other]
    assert sum(len(game.steps) for game in first[:-1]) < 60 <= sum(len(g.steps) for g in first)


def test_the_planner_takes_wins_that_random_play_misses():
    def share_taken(kind):
        chances = [
            step.action == f"take {stones}"
            for game in played
            for step in game.steps
            if game.agents[0] == kind and (stones := step.observations[0]["stones"]) in (2, 3)
        ]
        return sum(chances) / len(chances)

    played = games(seed=0, games=90, planner=NIM)
    assert share_taken("cwm") > 0.8 > 0.6 > share_taken("random")


def test_a_longer_test_keeps_its_share_of_planner_games(monkeypatch):
    monkeypatch.setattr("cwm.validation.games.planner._SEARCHES", 30)
    monkeypatch.setattr("cwm.validation.games.sample._BUDGETED_TRANSITIONS", 60)
    played = games(seed=0, transitions=600, planner=NIM)
    assert sum(len(game.steps) for game in played if game.agents[0] == "cwm") > 280


def test_a_planner_that_fails_is_reported_and_leaves_random_games():
    broken, failures = NIM.with_part(Part.MODEL, "raise ValueError"), []
    assert len(games(seed=0, games=6, planner=broken, on_failure=failures.append)) == 6
    assert [failure.kind for failure in failures] == ["crash"]
    with pytest.raises(SearchError, match="ValueError"):
        games(seed=0, games=6, planner=broken)


def test_long_games_go_on_until_there_are_enough_endings_but_not_for_ever():
    assert len(games(seed=0, transitions=20)) < 5
    assert len(games(seed=0, transitions=20, endings=8)) == 8
    assert sum(len(game.steps) for game in games(seed=0, transitions=20, endings=900)) < 115


def test_a_game_stops_at_its_cap():
    played = games(seed=0, games=3, turn_cap=2)
    assert [(len(game.steps), game.capped) for game in played] == [(2, True)] * 3


def test_long_work_shows_its_progress(monkeypatch):
    monkeypatch.setattr("cwm.validation.progress._SECONDS", 0)
    said = []
    games(seed=0, transitions=50, on_progress=said.append)
    assert (said[0], said[-1]) == ("Playing test games: 0%", "Playing test games: 100%")


class Corridor:
    """A long game with two doors at each step, and a prize at the end."""

    def __init__(self, prize):
        self.prize, self.asked = prize, 0

    def position(self, actions):
        self.asked += 1
        over = len(actions) == 400
        return Position(-4 * over, [] if over else ["a", "b"], None, [{}], [self.prize * over])

    def positions(self, actions):
        return [self.position(actions[:count]) for count in range(len(actions) + 1)]


def test_a_long_difference_is_never_given_to_the_shrinker_that_no_budget_stops(monkeypatch):
    monkeypatch.setattr("cwm.validation.transitions.difference._SEARCH_POSITIONS", 2000)
    monkeypatch.setattr(Shrinker, "shrink", lambda self: pytest.fail("Hypothesis shrank it"))
    assert len(find_difference(Corridor(1), Corridor(2), seed=0).actions) == 400


def test_the_search_for_a_difference_ends_at_its_deadline():
    truth = Corridor(1)
    assert find_difference(truth, Corridor(2), seed=0, deadline=0) is None
    assert truth.asked == 0


def test_a_given_line_is_shrunk():
    faulty = with_edit(NIM, 'count <= state["stones"]', 'count <= state["stones"] != 7')
    with open_model(NIM) as first, open_model(faulty) as second, open_model(NIM) as same:
        found = find_difference(first, second, seed=0, lines=[["take 1"] * 13], names=("A", "B"))
        assert find_difference(first, same, seed=0) is None
    assert found.actions == ["take 3", "take 3"]
    assert 'A ["take 1", "take 2", "take 3"], B []' in found.message


def test_the_planner_sometimes_puts_off_a_move_that_it_always_prefers():
    model = (
        "def get_initial_state(): return {'waits': 0, 'won': 0}\n"
        "def get_current_player(s): return -4 if s['won'] or s['waits'] == 8 else 0\n"
        "def get_legal_actions(s): return [] if get_current_player(s) else ['win', *'abcdefgh']\n"
        "def apply_action(s, a): return {'waits': s['waits'] + 1, 'won': int(a == 'win')}\n"
        "def get_rewards(s): return [s['won'] / max(s['waits'], 1)]\n"
        "def get_observations(s): return [s]\n"
    )
    pack = NIM.with_files({"model.py": model}).with_settings(players=1)
    with open_model(pack) as engine:
        played = sample_games(engine, "wait", seed=0, games=100, planner=pack)
    waited = [game.actions[0] != "win" for game in played if game.agents == ["cwm"]]
    assert 0.3 < sum(waited) / len(waited) < 0.7
