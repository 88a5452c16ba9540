import itertools
import select
from types import SimpleNamespace

import pytest

from cwm_sandbox import lookout


@pytest.mark.parametrize(
    ("looks", "least", "most"),
    [([0], 1, 40), ([1, 0, 0, 0], 1, 80), ([0, 0, 1], 6000, 6000)],
    ids=["silent", "on a shared core", "on a core of its own"],
)
def test_it_watches_only_where_that_pays(looks, least, most, monkeypatch):
    """`looks` says, over and over, whether a look finds something to read."""
    found, made = itertools.cycle(looks), itertools.count()
    poller = SimpleNamespace(register=lambda *_: None, poll=lambda _: (next(made), next(found))[1])
    monkeypatch.setattr(select, "poll", lambda: poller)
    clock = itertools.count(step=0.6 * lookout.WATCH_SECONDS)
    monkeypatch.setattr(lookout, "perf_counter", clock.__next__)
    watch = lookout.Lookout(0).watch
    for _ in range(2000):
        watch()
    assert least <= next(made) <= most
