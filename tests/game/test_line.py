import pytest
from hypothesis import given
from hypothesis import strategies as st

from cwm.game.contract import shared_prefix, view_of
from cwm.game.engine import IllegalActionError
from cwm.game.line import Line
from cwm.game.playout import returns_of
from support import small_pack
from support.tug import local

RACE = small_pack("dice_race")


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(-1, 1)), max_size=30))
def test_lines_that_share_an_engine_equal_lines_played_afresh(moves):
    engine, fresh = local(RACE), local(RACE)
    lines = [Line(engine), Line(engine)]
    for which, choice in moves:
        line = lines[which]
        if choice < 0 or line.over:
            line.cut(len(line.actions) // 2)
        else:
            line.push(line.position.legal_actions[choice])
        positions = fresh.positions(line.actions)
        assert (line.positions, line.earned) == (positions, returns_of(positions))
        assert line.view(1, "imperfect") == view_of(positions, line.actions, 1, "imperfect")


def test_an_illegal_move_changes_nothing():
    line = Line(local(RACE), ["walk"])
    with pytest.raises(IllegalActionError, match="Action 2, 'fly'"):
        line.push("fly")
    assert (line.actions, len(line.positions)) == (["walk"], 2)


@given(st.text("ab", max_size=4), st.text("ab", max_size=4))
def test_shared_prefix(first, second):
    count = shared_prefix(list(first), list(second))
    assert first[:count] == second[:count]
    assert count == min(len(first), len(second)) or first[count] != second[count]
