"""Helpers for tests that run tournaments."""

import contextlib
import time

import psutil

from cwm.game.records import read_records


def games_in(folder):
    """What must not depend on how a tournament was run."""
    records = read_records(folder / "records.jsonl")
    return sorted((r.id, r.agents, r.seed, r.actions, r.returns) for r in records)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
