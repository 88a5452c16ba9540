import pytest

from support.referee_file import example_observation, load_referee

game = load_referee("games/quadranto/referee.py")


def after(actions):
    return game.position(actions.split())


def test_each_player_starts_anywhere_in_their_quadrant():
    assert after("").chance_probabilities == dict.fromkeys(["a3", "a4", "b3", "b4"], 0.25)
    assert after("a4").chance_probabilities == dict.fromkeys(["c1", "c2", "d1", "d2"], 0.25)
    seen = [(each["cell"], each["opponent_quadrant"]) for each in after("a4").observations]
    assert seen == [("a4", None), (None, "top-left")]


def test_nobody_steps_off_the_grid():
    assert after("a4 d1").legal_actions == ["Down", "Right", "Stay"]
    assert after("a4 d1 Stay").legal_actions == ["Left", "Stay", "Up"]
    assert after("b3 d1").legal_actions == ["Down", "Left", "Right", "Stay", "Up"]


def test_only_the_opponents_quadrant_shows():
    assert after("a4 d1 Right").observations[1] == after("b3 d1 Stay").observations[1]
    assert after("b3 d1 Down").observations[1]["opponent_quadrant"] == "bottom-left"


@pytest.mark.parametrize(
    ("actions", "winner", "rewards"),
    [
        ("b3 c2 Stay Up Right", 0, [1, -1]),
        ("b3 c2 Right Up", 1, [-1, 1]),
        ("b3 c2" + " Stay" * 18 + " Right Up", 1, [-1, 1]),
        ("b3 c2" + " Stay" * 20, None, [0, 0]),
    ],
    ids=["first catches", "second catches", "catch on the last move", "draw"],
)
def test_endings(actions, winner, rewards):
    end = after(actions)
    assert (end.terminal, end.legal_actions, end.rewards) == (True, [], rewards)
    assert [(each["winner"], each["to_move"]) for each in end.observations] == [(winner, None)] * 2


def test_the_rulebooks_example():
    example = example_observation("games/quadranto/rules.md")
    assert after("b3 d1 Right Stay").observations[0] == example
    assert game.render(example).splitlines()[1:4] == [
        "3  . . | @ .",
        "   ----+----",
        "2  . . | ? ?",
    ]
