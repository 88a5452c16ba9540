import contextlib
import threading

import pytest

from cwm import play_match
from cwm.agents.child import Child
from cwm.agents.specs import parse_spec
from cwm.arena.tables import pools
from cwm.arena.tables.schedule import Conditions, Entrant, Pairing
from cwm.arena.tables.table import Batch
from support import PACKS, small_pack
from support.tournaments import wait_for

NIM = PACKS / "nim"


@pytest.fixture
def tables(monkeypatch):
    """The tables' processes, as they are started."""
    started = []
    monkeypatch.setattr(pools, "Child", lambda kind: started.append(Child(kind)) or started[-1])
    return started


def test_games_that_never_have_to_wait_long_share_one_table(tables, monkeypatch):
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 600)
    assert play_match(NIM, ["random", "random"], games=40, jobs=16).games == 40
    assert len(tables) == 1


@pytest.mark.parametrize(("agent", "most"), [("cwm", 2), ("llm:exchange/x", 5), ("py:a:B", 5)])
def test_tables_outnumber_the_cores_only_for_agents_that_may_wait(agent, most, monkeypatch):
    class Held:
        """A table whose games last until the gate opens."""

        alive, started, gate = True, [], threading.Event()

        def __init__(self, kind):
            self.started.append(self)

        def call(self, method, batch):
            return method == "play" and self.gate.wait() and batch.numbers

        def close(self):
            self.gate.set()

        kill = close

    monkeypatch.setattr(pools, "Child", Held)
    monkeypatch.setattr(pools, "cores", lambda: 2)
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 0)
    pack = small_pack("nim")
    entrants = tuple(Entrant.of(parse_spec(spec), pack) for spec in (agent, "random"))
    pairing = Pairing(pack, entrants, 8, Conditions())
    with contextlib.closing(pools.ProcessPool(5)) as pool:
        futures = [pool.submit(Batch(pairing, [number])) for number in range(8)]
        wait_for(lambda: len(Held.started) == most and not pool._starting)
        futures.append(pool.submit(Batch(pairing, [8])))
        Held.gate.set()
        assert [future.result() for future in futures] == [[number] for number in range(9)]
    assert len(Held.started) == most
