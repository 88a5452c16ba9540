import re

import pytest

from cwm.agents.protocol import Turn
from cwm.errors import InputError
from cwm.game.line import Line
from cwm.game.store import save_pack
from cwm.play.coach.coach import BUDGETS, Coach
from cwm.play.coach.holdings import holdings
from cwm.play.coach.weighing import Weighed
from cwm.play.coach.why import Why
from cwm.play.coach.yardstick import Yardstick
from cwm.play.saves import Saved
from cwm.play.seating import seating
from cwm.play.session import Session
from cwm.runtime.engine import open_model
from support import small_pack, with_edit
from support.cli import run_cwm
from support.spyglass import SPYGLASS, twins


def turn_after(pack, actions):
    with open_model(pack) as model:
        line = Line(model, actions)
    seat, legal = line.position.player, line.position.legal_actions
    return Turn(player=seat, view=line.view(seat, pack.information), legal_actions=legal, seed=0)


def test_the_same_view_gets_the_same_why_whatever_is_hidden_or_was_asked_before(
    tmp_path, monkeypatch
):
    monkeypatch.setitem(BUDGETS, "python", (0, 60, 60))
    answers = []
    for seed, record in enumerate(twins()):
        start = record.model_copy(update={"steps": record.steps[:12]})
        saved, people = Saved(tmp_path / "game", start, SPYGLASS), seating(SPYGLASS, ["human"])
        with Session(SPYGLASS, people, seed=seed, saved=saved) as session:
            for seat, action in enumerate(record.actions[12:15]):
                if seed and seat == 0:
                    session.why(seat)
                session.play(seat, action)
            with pytest.raises(InputError, match="not your turn"):
                session.why(1)
            answers.append(session.why(0))
    why, other = answers
    assert why == other and not why.caveats
    assert {move.action for move in why.moves} == {"play 6", "play 1"}
    assert [seat for seat, _ in why.line] == [0, 1, 2, 0, 1, 2] and why.imagined
    hands = {held.seat: dict(held.likely) for held in why.holdings if held.what == "hand"}
    assert hands[1]["9"] == pytest.approx(1)  # the spy saw it, and that nothing there is higher
    assert not hands[1].keys() & {"1", "6", "10", "11", "12"}


def test_a_solved_game_gives_exact_values_and_reads_the_bets():
    pack = small_pack("kuhn")
    with Coach(pack) as coach:
        calling, folding = coach.why(turn_after(pack, ["J", "K", "bet"])).moves
        assert (calling.action, calling.value, folding.loss) == ("bet", 2, 3)
        why = coach.why(turn_after(pack, ["Q", "J", "pass", "bet"]))
    # A jack bluffs a third of the time and a king always bets, so a queen is indifferent.
    assert dict(why.holdings[0].likely) == pytest.approx({"K": 0.75, "J": 0.25}, abs=0.01)
    assert [move.loss for move in why.moves] == [0, 0]


def test_a_failing_part_is_named():
    pack = small_pack("dice_race").with_files({"value.py": "def value_function(s, seat): 1 / 0"})
    with Coach(pack, effort=0.2) as coach:
        why = coach.why(turn_after(pack, ["walk"] * 5))
    assert why.caveats == ["value.py failed, so the search uses rollouts"]
    assert [move.value for move in why.moves] == pytest.approx([1, 0.6], abs=0.3)


def test_holdings_tell_hands_from_counts_and_pass_over_noise():
    worlds = [
        [{"hand": ["A"], "coins": [0, 0, 0]}, {"hand": ["K", str(n % 16)], "coins": [2, n % 2, 2]}]
        for n in range(128)
    ]
    assert [(held.what, held.odds) for held in holdings(0, worlds)] == [
        ("hand", "K 100%; 16 others, about 6% each"),
        ("coins[1]", "0 50%, 1 50%"),
    ]


def test_holdings_tell_of_a_void():
    cards = [f"c{n}" for n in range(10)]
    worlds = [
        [
            {"hand": []},
            {"hand": cards[n % 2 : 8 : 2]},
            {"hand": cards[1 - n % 2 : 8 : 2] + cards[8:]},
        ]
        for n in range(128)
    ]
    assert [held.odds for held in holdings(0, worlds)] == [
        "probably none of c8, c9; 8 others, about 50% each",
        "c8 100%, c9 100%; 8 others, about 50% each",
    ]


def test_holdings_leave_out_what_is_known_or_vague():
    worlds = [
        [{"gave": ["A", "K"]}, {"role": "ab"[n % 2], "got": ["K", "A"], "buried": [str(n % 16)]}]
        for n in range(128)
    ]
    assert [held.what for held in holdings(0, worlds)] == ["role"]


def test_the_terminal_shows_why_and_offers_a_review(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pack = small_pack("nim").with_files({"kernel.py": None})
    pack = with_edit(pack, '"stones": 13', '"stones": 5')
    folder = save_pack(pack, tmp_path / "nim").path
    typed = "why\nreview\n1\n1\n1\n1\n"
    text = run_cwm("play", folder, "--level", "beginner", input=typed).stdout
    assert re.search(r"take 1 +100% +best; certain\ntake \d +0% +a blunder", text)
    assert "You: take 1  →  cwm: take" in text and "not over yet" in text
    assert "cwm played take" in text and "expects +" not in text and "simulation" not in text
    assert "won and lost: cwm review " in text


def test_moves_that_show_the_same_value_get_the_same_remark():
    losses = [(0.0, 0.0), (0.018, 0.03), (0.022, 0.01), (0.06, 0.01)]
    moves = [Weighed("move", 0.96 - loss, loss, margin) for loss, margin in losses]
    why = Why(0, moves, [], False, [], [], Yardstick(1, 10, False, 0, True))
    assert [row[1:] for row in why.rows] == [
        ("98%", "best"),
        ("97%", "about as good"),
        ("97%", "about as good"),
        ("95%", "a little worse"),
    ]
