import pytest

from cwm.agents.specs import parse_spec
from cwm.play.session import Session
from cwm.web.tables.pacing import beats
from support import small_pack
from support.web import on_disk


def talking(name, *words):
    """Each seat is told so many words of every action."""
    pack = small_pack(name)
    describe = f"def describe(state, action, seat):\n    return 'so ' * {words}[seat]\n"
    return pack.with_files({"model.py": f"{pack.model}\n{describe}"})


@pytest.mark.parametrize(
    ("words", "dealt", "chosen"), [((9, 9), 0, 0), ((20, 90), 3, 1), ((90, 90), 6, 2)]
)
def test_the_wait_grows_with_the_shortest_telling_of_the_news(words, dealt, chosen):
    with Session(talking("kuhn", *words), [parse_spec("human")] * 2, seed=1) as session:
        session.step()
        assert beats(session, 0) == dealt
        session.step()
        session.play(0, "pass")
        assert beats(session, 2) == chosen


def test_a_person_is_served_while_the_table_waits(site, tmp_path):
    booking = site.table(on_disk(talking("nim", 90, 90), tmp_path), "human", "random", pace=10)
    with site.sit(booking.links[0]) as person:
        assert person.play()["stamp"] == "1.0.1"
        assert person.ask("undo").status == 204
        assert person.turn()["stamp"] == "1.1.0"
        assert not any('"1.0.2"' in frame for frame in person.received)
