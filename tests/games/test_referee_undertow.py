import pytest

from support.referee_file import load_referee

game = load_referee("rulebooks/referees/undertow.py")
referee = game.model


def board(rows):
    return "".join(reversed(rows.split()))


def x_drops(square, rows):
    return referee.apply_action({"board": board(rows), "turn": 0, "winner": None}, square)


def test_a_dragged_stone_frees_its_square():
    position = game.position(["a1", "e1"])
    assert (position.player, len(position.legal_actions)) == (0, 23)
    assert "a1" in position.legal_actions
    assert "d1" not in position.legal_actions


@pytest.mark.parametrize(
    ("square", "before", "after"),
    [
        ("c3", "o.o.. ..... o...o ..... ..o..", "o.... ..o.. .oxo. ..o.. ....."),
        ("a1", "o.... ..... x.... ..... ...oo", "o.... ..... x.... ..... xo..o"),
        ("a1", "..... ..... ..... ..... .o..o", "..... ..... ..... ..... xo..o"),
    ],
    ids=["four ways and no diagonal", "shielded, and only the first", "already next to it"],
)
def test_dragging(square, before, after):
    assert x_drops(square, before)["board"] == board(after)


@pytest.mark.parametrize(
    ("square", "rows", "rewards"),
    [
        ("d1", "..... ..... ..... ..... xxx..", [1, -1]),
        ("e1", "..... .x... ..x.. ...x. .....", [1, -1]),
        ("d1", "...o. ..... ..... ooo.. .....", [-1, 1]),
        ("d1", "...o. ..... ..... ooo.. xxx..", [-1, 1]),
        ("a1", "xxoox ooxxo xxoox ooxxo .xoox", [0, 0]),
    ],
    ids=["row", "diagonal", "dragged into line", "both lines", "full board"],
)
def test_endings(square, rows, rewards):
    end = x_drops(square, rows)
    assert (referee.get_current_player(end), referee.get_legal_actions(end)) == (-4, [])
    assert referee.get_rewards(end) == rewards
