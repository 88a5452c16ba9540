import itertools
import os

from cwm_sandbox import lookout


def test_it_seldom_watches_a_silent_pipe_and_returns_to_a_lively_one(monkeypatch):
    clock = itertools.count()
    monkeypatch.setattr(lookout, "perf_counter", clock.__next__)  # a second a look
    reading, writing = os.pipe()
    watch = lookout.Lookout(reading).watch

    def looks_at_the_clock(waits):
        before = next(clock)
        for _ in range(waits):
            watch()
        return next(clock) - before - 1

    assert 0 < looks_at_the_clock(2000) < 40
    os.write(writing, b"x")
    looks_at_the_clock(lookout.LONGEST_REST)
    assert looks_at_the_clock(100) == 100
    os.close(reading)
    os.close(writing)
