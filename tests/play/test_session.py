import logging

import pytest

from cwm.agents.protocol import Decision
from cwm.errors import InputError
from cwm.game.bill import Bill
from cwm.game.calls import Call, calls_by_step
from cwm.game.records import read_records
from cwm.play import bots
from cwm.play.replays import stage_for
from cwm.play.saves import open_saved
from cwm.play.seating import seating
from cwm.play.session import Session
from support import small_pack
from support.tug import tug


def wait(session):
    while not session.over and session.waiting_for is None:
        session.step()


def test_a_seat_is_told_only_its_own_and_moves_only_in_turn():
    pack = small_pack("kuhn")
    with Session(pack, seating(pack, ["human"]), seed=1) as session:
        wait(session)
        mine, theirs = session.view(0), session.view(1)
        assert (mine.legal_actions, theirs.legal_actions) == (["bet", "pass"], [])
        assert mine.observation["card"] != theirs.observation["card"] and mine.scores is None
        for refused in (lambda: session.play(1, "bet"), lambda: session.hint(1)):
            with pytest.raises(InputError, match="not your turn"):
                refused()
        with pytest.raises(InputError, match="not a legal move"):
            session.play(0, "fold")
        session.play(0, "bet")
        assert [[event.action for event in session.events(seat)] for seat in (0, 1)] == [
            ["bet"],
            [None],
        ]
        session.undo()
        assert len(read_records(session.saves.kept)[0].actions) == 2  # the deal


def test_a_saved_game_keeps_its_options_its_cap_and_its_fallbacks(tmp_path, monkeypatch):
    class Broken:
        def act(self, turn):
            return Decision("rest", fallback="It broke.")

    monkeypatch.setattr(bots, "make_agent", lambda spec, pack: Broken())
    pack = tug(turn_cap=5, teams=[[0, 2], [1, 3]])
    with Session(pack.with_options({"pull": 4}), seating(pack, ["random"])) as session:
        session.play(0, "rest")
        wait(session)
        session.undo()
        session.play(0, "pull")
        wait(session)
        saved = open_saved(session.saves.save(str(tmp_path / "game")), pack)
    with Session(saved.pack, seating(pack, saved=saved.record), saved=saved) as session:
        assert session.view(0).decisions_left == 1
        session.play(0, "pull")
        result = session.result
        assert (result.capped, result.returns) == (True, [8, 0, 0, 0])
        assert result.outcomes == ["win", "loss", "win", "loss"]
        assert [usage.fallbacks for usage in result.usage] == [0, 2, 2, 2]
        assert session.saves.kept is None


def test_a_saved_game_keeps_a_forfeit_and_what_an_llm_said(tmp_path, monkeypatch):
    class Talker:
        def act(self, turn):
            if heard:
                raise RuntimeError("lost for words")
            bill = Bill(calls=1, input_tokens=5)
            heard.append(Call(llm="x", prompt="Go.", reply="take 1", bill=bill))
            return Decision("take 1", calls=(heard[-1],))

    heard = []
    monkeypatch.setattr(bots, "make_agent", lambda spec, pack: Talker())
    pack = small_pack("nim")
    seats = seating(pack, ["random"])
    with Session(pack, seats) as session:
        for _ in range(2):
            session.play(0, "take 1")
            wait(session)
        result, path = session.result, session.saves.autosave_path
    saved = open_saved(path, pack)
    assert saved.record.forfeit.seat == 1 and saved.record.returns == result.returns
    assert result.usage[1].bill.input_tokens == 5
    with Session(pack, seats, saved=saved) as session:
        assert session.result == result
    with Session(pack, seats, saved=open_saved(path, pack, forgiving=True)) as session:
        assert not session.over
        again = open_saved(session.saves.save(str(tmp_path / "again")), pack)
    assert calls_by_step(again.path, again.record)[1][0].reply == "take 1"


def test_only_what_could_quote_a_card_is_concealed(caplog):
    pack = small_pack("kuhn")
    with Session(pack, seating(pack, ["human"]), seed=1) as session:
        wait(session)
        logging.getLogger("cwm").warning("It holds the ace.")
        logging.getLogger("cwm.llm").warning("The service is down.")
        session.play(0, "pass")
        session.play(1, "pass")
        record = session.record()
    assert "ace" not in caplog.text and "The service is down." in caplog.text
    record.steps[0] = record.steps[0].model_copy(update={"action": "deal ace"})
    with pytest.raises(InputError, match=r"Its action 1 is not legal\.$"):
        stage_for(record, pack)
