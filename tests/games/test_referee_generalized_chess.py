import pytest

from support.referee_file import example_observation, load_referee

game = load_referee("games/generalized_chess/referee.py")
referee = game.model
SHUFFLE = ["b1b2", "b5b4", "b2b1", "b4b5"]


def diagram(ranks, plies=0):
    return {"board": "".join(reversed(ranks.split())), "plies": plies}


def test_the_opening_moves():
    expected = "a1a4 a1b3 a1c2 b1a2 b1b2 b1b3 b1c2 c1c2 d1c2 d1d2 d1d3 d1e2 e1e4"
    assert " ".join(game.position([]).legal_actions) == expected


@pytest.mark.parametrize(
    ("ranks", "plies", "source", "targets"),
    [
        ("....g ..... ..G.. ..... .....", 0, "c3", "a3 b3 c2 c4 d3 e3"),
        ("....g ..... ..I.. ..... G....", 0, "c3", "b4 c2 c4 c5 d4"),
        ("....g ..... ..i.. ..... G....", 1, "c3", "b2 c1 c2 c4 d2"),
        ("....g ..... ..... .C... G....", 0, "b2", "b5 c4 d3 e2"),
        ("....g ...c. ..... ..... G....", 1, "d4", "a4 b3 c2 d1"),
        ("g.... ...C. ..... ..... G....", 0, "d4", ""),
        ("....g ..... ..... ..... GIi..", 0, "a1", "a2 c1"),
    ],
    ids=["general", "infantry", "turned", "cavalry", "cavalry turned", "stuck", "jump and capture"],
)
def test_where_a_piece_can_go(ranks, plies, source, targets):
    moves = referee.get_legal_actions(diagram(ranks, plies))
    assert sorted(move[2:] for move in moves if move.startswith(source)) == targets.split()


def test_a_player_with_no_move_passes():
    state = diagram("..CCG ....C ..... ..... g....")
    assert referee.get_legal_actions(state) == ["pass"]
    assert referee.apply_action(state, "pass") == {**state, "plies": 1}


@pytest.mark.parametrize(
    ("moves", "rewards"),
    [("b1b3 c5c4 b3c4", [1, -1]), ("c1c2 b5b3 a1a4 b3c2", [-1, 1])],
)
def test_taking_the_general_wins(moves, rewards):
    end = game.position(moves.split())
    assert (end.terminal, end.legal_actions, end.rewards) == (True, [], rewards)
    assert end.observations[0]["to_move"] is None


def test_the_hundredth_ply_draws():
    *_, before, end = game.positions(SHUFFLE * 25)
    assert (before.player, end.terminal, end.rewards) == (1, True, [0, 0])


def test_a_capture_on_the_hundredth_ply_wins():
    assert game.position([*SHUFFLE * 24, "c1c2", "b5b3", "a1a4", "b3c2"]).rewards == [-1, 1]


def test_both_players_see_the_rulebooks_example():
    example = example_observation("games/generalized_chess/rules.md")
    assert game.position(["b1b3"]).observations == [example, example]
    assert "3  . I . . ." in game.render(example)
