import time

from cwm.game.records import read_records, write_records
from support import small_pack
from support.cli import run_cwm
from support.web import Site, on_disk


def test_why_and_the_review_of_a_card_game_keep_to_one_seat(site):
    booking = site.table(small_pack("kuhn"), "human", "human", hints=True, seed=3)  # Q, J
    review = f"/t/{booking.links[1]}/replay?part=review"
    with site.sit(booking.links[0]) as first, site.sit(booking.links[1]) as second:
        first.play("bet")
        second.turn()
        assert site.request(review, {}).status == 403  # it would be a hint
        why = second.ask("why").json
        assert why["action"] == "pass" and "Player 0, card" in why["html"]
        second.play("bet")
    state = site.request(review, {}).json
    while state.get("running"):
        time.sleep(0.1)
        state = site.request(review).json
    assert state["slips"] == {"3": {"grade": "blunder", "best": "pass"}}
    assert "<polyline" in state["regions"]["review"] and 'data-at="3"' in state["regions"]["review"]
    assert site.request(f"/tables/{booking.id}/replay?seat=1", host=True).status == 200


def test_a_named_folder_shows_its_games_and_nothing_outside_it(tmp_path):
    pack, folder = on_disk(small_pack("nim"), tmp_path), tmp_path / "results"
    file = folder / "records.jsonl"
    agents = "random:name=<b>", "random:name=other"
    assert run_cwm("match", pack.path, *agents, "--games", 6, "--out", file).exit_code == 0
    records = read_records(file)
    won = [r for r in records if r.returns[r.agents.index("<b>")] > 0]
    write_records(tmp_path / "outside.jsonl", records)
    (folder / "link.jsonl").symlink_to(tmp_path / "outside.jsonl")
    (folder / "notes.txt").write_text("private")
    (folder / "page.html").write_text('<html lang="en"><script></script>')
    with Site(shelves=[folder]) as site:

        def get(path):
            return site.request(f"/files/0/{path}", host=True)

        listed = get("records.jsonl?game=nim&agent=%3Cb%3E&result=win").text
        assert [r for r in records if f">{r.id}<" in listed] == won and "won by &lt;b&gt;" in listed
        last = get(f"records.jsonl?id={won[0].id}&part=frame&at=99").json
        assert "win" in last["regions"]["status"]
        for path in ("../outside.jsonl", "%2E%2E/outside.jsonl", "link.jsonl", "notes.txt"):
            assert get(path).status == 404
        assert "records.jsonl" in get("").text and "notes.txt" not in get("").text
        assert get("page.html").headers["content-security-policy"].startswith("sandbox;")
