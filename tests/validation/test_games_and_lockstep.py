from cwm.runtime.engine import open_model
from cwm.validation.games import sample_games
from cwm.validation.lockstep import find_difference
from support import small_pack, with_edit

NIM = small_pack("nim").with_files({"kernel.py": None})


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


def test_a_planner_that_fails_leaves_random_games():
    broken = NIM.with_files({"model.py": "raise ValueError"})
    assert len(games(seed=0, games=6, planner=broken)) == 6


def test_a_given_line_is_shrunk():
    faulty = with_edit(NIM, 'count <= state["stones"]', 'count <= state["stones"] != 7')
    with open_model(NIM) as first, open_model(faulty) as second, open_model(NIM) as same:
        found = find_difference(first, second, seed=0, lines=[["take 1"] * 13], names=("A", "B"))
        assert find_difference(first, same, seed=0) is None
    assert found.actions == ["take 3", "take 3"]
    assert 'A ["take 1", "take 2", "take 3"], B []' in found.message
