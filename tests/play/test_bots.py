import threading

import pytest

from cwm.agents.specs import parse_spec
from cwm.play import bots
from support import small_pack


def test_one_search_compiles_a_game_while_the_others_wait(monkeypatch):
    begun, finish, prepared = threading.Event(), threading.Event(), []

    def prepare(agent):
        prepared.append(finish.is_set())
        if len(prepared) == 1:
            begun.set()
            finish.wait(30)
            raise RuntimeError("the first one fails")

    monkeypatch.setattr(bots, "prepare_agent", prepare)
    monkeypatch.setattr(bots, "_pioneers", {})

    def started(spec):
        return bots.Bot(parse_spec(spec), small_pack("nim")).start()

    first = started("cwm")
    assert begun.wait(30)
    others = [started("cwm:level=club"), started("cwm")]
    started("random").result(30)
    finish.set()
    for other in others:
        other.result(30)
    assert prepared == [False, False, True, True]
    with pytest.raises(RuntimeError):
        first.result()
