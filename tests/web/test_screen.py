from dataclasses import replace

import pytest

from cwm.agents.specs import parse_spec
from cwm.game.store import load_pack
from cwm.game.table import Card, Cell, Column, Grid, Hand, Panel, Piece
from cwm.play.session import Session
from cwm.play.views import SPECTATOR
from cwm.report.changes import facts
from cwm.report.drawing.layout import lay_out
from cwm.report.drawing.twins import twins
from cwm.web.screen import Screen


def twins_of(root, *wanted):
    return twins(replace(lay_out(root), clicks={name: [name] for name in wanted}))


def test_equal_cards_in_one_hand_count_as_the_first():
    hand = Hand([Card(rank, id=f"{rank}{n}") for n, rank in enumerate("JJJQQKK")])
    root = Column([Panel("You", [hand]), Panel("Pile", [Card("K", id="pile")])])
    assert twins_of(root, "J0", "K5", "K6") == {"J1": "J0", "J2": "J0"}


@pytest.mark.parametrize(
    ("filled", "wanted", "expected"),
    [
        ("b2", "a2 b1", {"a0": "a2", "a1": "a2", "b0": "b1"}),
        ("b0 b1 b2", "a2", {"a0": "a2", "a1": "a2"}),
        ("b2", "a1 b1", {}),
        ("b1", "a2 b2", {}),
        ("b2", "", {}),
    ],
)
def test_a_column_takes_clicks_only_where_pieces_fall(filled, wanted, expected):
    names = [[f"{column}{row}" for column in "ab"] for row in range(3)]
    rows = [[Cell([Piece("red")] * (name in filled), id=name) for name in row] for row in names]
    assert twins_of(Grid(rows, style="holes"), *wanted.split()) == expected


def log_of(pack):
    """What seat 0 is told of the others' moves, beside those moves."""
    with Session(pack, [parse_spec("random")] * pack.players, seed=2) as session:
        while not session.over:
            session.step()
        actions = session.record().actions
        log = Screen(session, 0, ["random"] * pack.players).log()
    return [(entry.action, actions[entry.number]) for entry in log if entry.kind == "theirs"]


def test_the_log_names_the_cards_that_others_play_but_not_those_they_pass():
    told = log_of(load_pack("hearts"))
    assert {said for said, move in told if move.startswith("pass")} == {""}
    assert [said == move for said, move in told if not move.startswith("pass")] == [True] * 39


def test_a_move_that_no_observation_repeats_stays_unnamed():
    assert {said for said, _ in log_of(load_pack("hand_of_war"))} == {""}


def test_a_spectator_reads_facts_by_player_and_no_json():
    seen = {"piles": [["a", "b"], []], "last_move": {"by": 1, "at": None, "hit": True}}
    assert facts(seen | {"tricks": [["a", "b"], ["c"]]}, {"piles"}) == (
        "Player 0\n  piles: a b\n\nPlayer 1\n  piles: none\n\n"
        "last move: by 1, hit yes\ntricks: a b / c"
    )
    with Session(load_pack("hearts"), [parse_spec("random")] * 4, seed=2) as session:
        while session.mover < 0:
            session.step()
        assert "Player 3\n  " in session.view(SPECTATOR).board
