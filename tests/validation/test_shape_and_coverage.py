import pytest

from cwm.game.code import Part
from cwm.validation.contract.coverage import unrun_lines
from cwm.validation.contract.properties import check_properties
from cwm.validation.contract.shape import measure_shape
from support import small_pack, with_edit


@pytest.mark.parametrize(
    ("name", "information"), [("nim", "perfect"), ("kuhn", "imperfect"), ("dice_race", "perfect")]
)
def test_the_shape_comes_from_play(name, information):
    pack = small_pack(name)
    assert measure_shape(pack.code(Part.MODEL)).information == information
    assert check_properties(pack, seed=0) == []


def test_observations_may_differ_by_seat_and_hide_nothing():
    pack = with_edit(small_pack("nim"), "dict(state), dict(state)", "dict(state, me=0), state")
    assert measure_shape(pack.code(Part.MODEL)).information == "perfect"


def test_a_card_that_nobody_sees_is_hidden_information():
    pack = with_edit(small_pack("kuhn"), 'state["cards"][seat : seat + 1]', "None")
    assert measure_shape(pack.code(Part.MODEL)).information == "imperfect"


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("kuhn", {"information": "perfect"}),
        ("nim", {"information": "imperfect"}),
        ("nim", {"players": 3}),
        ("kuhn", {"max_return": 1}),
        ("kuhn", {"min_return": -1}),
        ("nim", {"max_length": 5}),
    ],
)
def test_game_toml_is_held_to_the_model(name, setting):
    failures = check_properties(small_pack(name).with_settings(**setting), seed=0)
    assert "game.toml" in failures[0].message
    assert next(iter(setting)) in failures[0].message


def test_lines_that_no_game_ran_are_listed():
    kuhn = small_pack("kuhn")
    showdown, fold = ["J", "Q", "pass", "pass"], ["J", "Q", "bet", "pass"]
    assert unrun_lines(kuhn, [showdown]) == [(32, 'won = 1.0 if bets == "bp" else -1.0')]
    assert unrun_lines(kuhn, [showdown, fold]) == []
