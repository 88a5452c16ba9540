import pytest

from support.referee_file import load_referee

game = load_referee("rulebooks/referees/plimsoll.py")


def line(cards, moves=""):
    """`cards` are the ballast and the two hands."""
    return [f"deal {weight}" for weight in cards.replace(" ", "")] + moves.split()


def test_the_odds_follow_the_cards_left():
    odds = game.position(line("111 2")).chance_probabilities
    assert odds == {"deal 2": 2 / 11, "deal 3": 3 / 11, "deal 4": 3 / 11, "deal 5": 3 / 11}


def test_any_crate_goes_on_any_boat():
    position = game.position(line("123 4445 1122", "5A 1A"))
    assert (position.player, position.legal_actions) == (0, ["4A", "4B", "4C"])


def test_only_a_players_first_crate_on_a_boat_is_hidden():
    mine, theirs = game.position(line("123 4445 1122", "4A 1A 4A")).observations
    assert mine["boats"]["A"] == [[0, 4], [1, None], [0, 4]]
    assert theirs["boats"]["A"] == [[0, None], [1, 1], [0, 4]]
    assert game.position(line("123 3345 1122", "5A 1A 4A")).observations[1] == theirs


@pytest.mark.parametrize(
    ("cards", "moves", "points", "rewards"),
    [
        ("123 1234 2345", "4A 5A 3B 4B 2C 3C 1C 2C", [0, 8], [-1, 1]),
        ("223 1234 1345", "4A 5A 3B 4B 2C 3C 1C 1C", [0, 5], [-1, 1]),
        ("555 1134 1222", "1A 2B 3B 1B 4C 2A 1C 2A", [5, -1], [1, -1]),
        ("555 1122 1233", "1A 1A 1A 2A 2A 3A 2A 3A", [0, -15], [1, -1]),
        ("555 1234 1234", "1A 1B 2A 2B 3A 3B 4A 4B", [-10, -10], [0, 0]),
    ],
    ids=["ten floats", "eleven sinks", "the first loader wins a tie", "empty boats", "draw"],
)
def test_sailing(cards, moves, points, rewards):
    actions = line(cards, moves)
    assert game.model.points(game.state(actions)) == points
    assert (game.position(actions).terminal, game.position(actions).rewards) == (True, rewards)
