import contextlib

from cwm.referees.source import Referee, find_referee, open_referee, referee_of
from support import PACKS, small_pack


def test_a_file_is_held_by_content_and_runs_in_the_sandbox():
    referee = find_referee(str(PACKS / "kuhn" / "model.py"))
    assert referee == Referee("referee.py", small_pack("kuhn").files["model.py"])
    assert referee.facts() == {}
    with contextlib.closing(referee.open()) as engine:
        assert engine.position(["K", "J", "bet", "bet"]).rewards == [2, -2]


def test_a_pack_is_refereed_by_its_referee_else_by_its_model():
    pack = small_pack("kuhn")
    assert referee_of(pack) is None
    with contextlib.closing(open_referee(pack)) as engine:
        assert engine.position([]).legal_actions == ["J", "K", "Q"]
    refereed = pack.with_settings(referee="openspiel:connect_four")
    assert open_referee(refereed).position([]).legal_actions == list("1234567")
