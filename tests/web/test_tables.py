import json
import re

import pytest

from cwm.agents.protocol import Decision
from cwm.game.records import read_records
from cwm.play import bots
from cwm.web import limits
from cwm.web.routes import hosting
from support import small_pack, with_edit
from support.web import Site, on_disk


def actions(booking):
    return read_records(booking.moves_path)[0].actions


def test_a_move_is_made_once_in_turn_and_only_by_its_seat(site):
    booking = site.table(small_pack("dice_race"), "human", "human", "random")
    with (
        site.sit(booking.links[0]) as first,
        site.sit(booking.links[1]) as second,
        site.sit(booking.spectators) as spectator,
    ):
        start = first.turn()["stamp"]
        assert (
            second.ask("move", stamp=start, action="walk").json["error"] == "It is not your turn."
        )
        assert spectator.ask("move", stamp=start, action="walk").status == 403
        assert "not a legal move" in first.ask("move", action="fly").json["error"]
        first.play("walk")
        second.play("walk")
        first.turn(after=start)
        assert first.ask("move", stamp=start, action="walk").status == 409  # a stale tab
        seen = spectator.until(lambda frame: frame.get("stamp") == first.frame["stamp"])
        assert "Player 1: <b>walk" in seen["regions"]["log"] and seen["moves"] == []


def test_undo_and_hints_need_the_hosts_leave_among_friends(site, monkeypatch):
    class Adviser:
        def act(self, turn):
            return Decision(turn.legal_actions[-1], value=0.5)

    monkeypatch.setattr(bots, "make_agent", lambda spec, pack: Adviser())
    booking = site.table(small_pack("nim"), "human", "human")
    leave = f"/tables/{booking.id}/leave"
    with site.sit(booking.links[0]) as first, site.sit(booking.links[1]) as second:
        first.play()
        second.play()
        moves = first.turn()["moves"]
        assert [first.ask(act).status for act in ("undo", "hint", "why")] == [403] * 3
        assert site.request(leave, {"undo": "on", "hints": "on"}).status == 403
        assert site.request(leave, {"undo": "on", "hints": "on"}, host=True).status == 303
        hint = first.ask("hint").json
        assert hint["action"] == moves[-1] and "winning chances at 75%" in hint["html"]
        assert [first.ask("undo").status for _ in range(2)] == [204, 400]
        assert actions(booking) == []  # the friend's reply goes too
        assert second.until(lambda frame: frame["notice"])["notice"] == "Player 0 took back a move."


def test_the_host_gives_a_friends_seat_to_the_computer_and_its_link_ends(site, monkeypatch):
    monkeypatch.setattr(hosting, "USUAL_OPPONENT", "random")
    booking = site.table(small_pack("kuhn"), "human", "human")
    address = f"/tables/{booking.id}/computer"
    with site.sit(booking.links[0]) as first, site.sit(booking.links[1]) as second:
        first.play("pass")
        second.turn()
        assert site.request(f"{address}/1", {}).status == 403
        assert site.request(f"{address}/1", {}, host=True).status == 303
        assert "regions" not in second.until(lambda frame: frame["closed"])
        assert second.ask("move", action="pass").status == 404
        assert "Random" in first.turn()["regions"]["players"] and len(actions(booking)) == 4
        assert [site.request(f"{address}/{n}", {}, host=True).status for n in (0, 1)] == [400] * 2


def test_a_double_click_on_undo_takes_back_one_move(site):
    booking = site.table(small_pack("dice_race"), "human", "random", "random")
    with site.sit(booking.links[0]) as person:
        person.play("walk")
        person.turn()
        kept = actions(booking)
        person.play("walk")
        person.turn()
        assert [person.ask("undo").status for _ in range(2)] == [204, 409]
        assert actions(booking) == kept


def test_a_restarted_server_has_every_link_and_move(tmp_path):
    with Site() as site:
        booking = site.table(small_pack("kuhn"), "human", "human")
        with site.sit(booking.links[0]) as first, site.sit(booking.links[1]) as second:
            stale = first.turn()["stamp"]
            first.play("pass")
            before = second.turn()
        with Site() as rival, rival.sit(booking.links[1]) as second:
            assert "another `cwm serve`" in second.until(lambda frame: frame.get("fault"))["fault"]
    (booking.path.parent / "torn.json").write_text("{")
    with Site() as site, site.sit(booking.links[0]) as first, site.sit(booking.links[1]) as second:
        assert second.turn()["regions"] == before["regions"]
        assert first.ask("move", stamp=stale, action="pass").status == 409
        assert second.play("pass")["over"]
        assert site.request(f"/tables/{booking.id}/again", {}, host=True).status == 204
        assert first.until(lambda frame: frame.get("stamp") == "2.0.2")["moves"]
        assert len(actions(booking)) == 4  # the first game is still on disk
        site.request(f"/tables/{booking.id}/close", {}, host=True)
        first.until(lambda frame: frame["closed"])
        assert site.request(f"/t/{booking.links[0]}").status == 404


def test_a_stored_table_cannot_ask_for_an_agent_that_runs_code():
    with Site() as site:
        booking = site.table(small_pack("nim"), "human", "random")
    booking.path.write_text(booking.path.read_text().replace('"random"', '"py:bots:Mine"'))
    with Site() as site, site.sit(booking.links[0]) as person:
        assert "name it again with --vs" in person.until(lambda frame: frame.get("fault"))["fault"]


def test_idle_and_surplus_tables_give_up_their_workers_and_wake_for_a_move(site, monkeypatch):
    def asleep(booking):
        if thread := site.hall.table(booking.id)._thread:
            thread.join(30)
        return not site.hall.table(booking.id).awake

    monkeypatch.setattr(limits, "MAX_AWAKE", 1)
    monkeypatch.setattr(limits, "MAX_TABLES", 2)
    one, other = (site.table(small_pack("nim"), "human", "human") for _ in range(2))
    with site.sit(one.links[0]) as here:
        here.turn()
        monkeypatch.setattr(limits, "IDLE_SECONDS", 0.05)
        with site.sit(other.links[0]) as there:
            there.turn()
        assert asleep(one) and asleep(other)
        here.play()
    assert len(actions(one)) == 1
    form = {"game": "tic_tac_toe", "seat.0": "human", "seat.1": "random"}
    assert "2 unfinished tables are the most" in site.request("/tables", form, host=True).text


def test_a_spectator_of_a_card_game_gets_only_what_all_seats_know(site):
    booking = site.table(small_pack("spyglass"), "random", "random", "random")
    with site.sit(booking.spectators) as spectator:
        board = spectator.until(lambda frame: frame.get("over"))["regions"]["board"]
    assert re.findall(r"(\w+): ", board) == ["step", "spied", "played"]
    replay = f"/t/{booking.spectators}/replay"
    seen = "".join(spectator.received) + site.request(replay).text.partition("<dialog")[0]
    assert not re.search(r"\b(deal|bury) \d|hand:|seen:", seen)
    assert site.request(f"{replay}?seat=0").status == 403
    assert site.request(f"{replay}?part=review", {}).status == 403


def test_a_report_reaches_the_pack_and_only_the_host_learns_where(site, tmp_path, caplog):
    pack = on_disk(small_pack("nim"), tmp_path)
    booking = site.table(pack, "human", "random")
    report = f"/t/{booking.links[0]}/report"
    assert site.request(report, {"problem": "Four may be taken"}).json == {"command": ""}
    assert site.request(report, {"problem": " "}).status == 400
    assert site.request(report, {"problem": "x" * 2001}).status == 400
    [record] = read_records(pack.path / "reports.jsonl")
    assert record.model_extra["problem"] == "Four may be taken"
    invite = site.request(f"/tables/{booking.id}", host=True).text
    assert f"cwm repair {pack.path}" in invite
    assert "Player 0</span><span>Four may be taken" in invite
    assert "Player 0 reports a wrong rule: “Four may be taken”" in caplog.text
    with site.sit(booking.links[0]) as person:
        assert person.turn()["reports"] == 1
        person.play()
        person.turn()
        person.ask("report", problem="And five")
    with Site(shelves=[pack.path]) as shelf:
        replay = shelf.request("/files/0/reports.jsonl?number=2", host=True).text
    assert 'data-stops="0,1,2" data-start="2"' in replay


@pytest.mark.parametrize("by", ["human", "random"])
def test_a_crash_in_the_game_is_shown_without_its_text(site, tmp_path, by):
    crash = "def apply_action(state, action):\n    assert action.startswith('deal'), 'the ace'"
    pack = with_edit(small_pack("spyglass"), "def apply_action(state, action):", crash)
    booking = site.table(on_disk(pack, tmp_path), by, "human", "random")
    with site.sit(next(iter(booking.links.values()))) as person:
        if by == "human":
            told = person.ask("move", action=person.turn()["moves"][0]).json
        else:
            told = person.until(lambda frame: frame.get("fault"))
    assert "code failed" in json.dumps(told) and "the ace" not in json.dumps(told)


def test_a_seat_is_named_by_its_person_or_the_host(site):
    booking = site.table(small_pack("dice_race"), "human", "human", "random")
    naming = f"/tables/{booking.id}/name"
    with site.sit(booking.links[0]) as first:
        assert [first.ask("name", name=name).status for name in ("<b>", "x" * 25)] == [204, 400]
        assert site.request(f"{naming}/1", {"name": "Guest"}).status == 403
        by_host = [site.request(f"{naming}/{n}", {"name": "Guest"}, host=True) for n in (1, 2)]
        assert [reply.status for reply in by_host] == [303, 400]
        frame = first.until(lambda frame: "Guest" in frame.get("regions", {}).get("players", ""))
    assert "&lt;b&gt; (you)" in frame["regions"]["players"]
