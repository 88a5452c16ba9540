"""A worker lives as long as it is wanted, and no longer."""

import contextlib
import gc
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cwm_sandbox import Worker, WorkerError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="watches processes in /proc")

BUSY_PARENT = """
import signal
from cwm_sandbox import Worker
signal.signal(signal.SIGINT, signal.default_int_handler)
worker = Worker(["support.sandbox_guest"])
try:
    print(worker.pid, flush=True)
    worker.call("support.sandbox_guest:run", {"code": "while True: pass"}, timeout=60)
except KeyboardInterrupt:
    pass
"""


def state(pid):
    """R if running, S if asleep, Z if dead."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0].replace("X", "Z")
    return "Z"


def reaches(pid, wanted):
    deadline = time.monotonic() + 30
    while (found := state(pid)) != wanted and time.monotonic() < deadline:
        time.sleep(0.01)
    return found == wanted


@pytest.mark.parametrize("signal_name", ["SIGKILL", "SIGINT"])
def test_no_worker_outlives_its_parent(signal_name):
    with subprocess.Popen(
        [sys.executable, "-c", BUSY_PARENT],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as parent:
        pid = int(parent.stdout.readline())
        assert reaches(parent.pid, "S") and reaches(pid, "R")
        os.killpg(parent.pid, getattr(signal, signal_name))  # to the group, as a terminal does
        assert parent.communicate() == (b"", b"")
    assert reaches(pid, "Z")


def test_a_worker_outlives_the_thread_that_started_it(start):
    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(start).result()
    assert worker.run("import time; time.sleep(0.2); result = 1") == 1


def test_an_interrupted_call_leaves_no_reply_for_the_next(worker):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            worker.run("while True: pass")
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert not worker.alive
    with pytest.raises(WorkerError, match="stopped"):
        worker.run("")


def test_closing_from_another_thread_ends_a_call(worker):
    threading.Timer(0.1, worker.close).start()
    with pytest.raises(WorkerError, match="stopped"):
        worker.run("while True: pass")


def test_a_killed_worker_is_reported(worker):
    os.kill(worker.pid, signal.SIGKILL)
    with pytest.raises(WorkerError, match="signal 9"):
        worker.run("")


def test_an_idle_worker_is_not_timed(worker):
    worker.run("", timeout=0.5)
    time.sleep(0.9)
    assert worker.run("result = 1") == 1


def test_a_forgotten_worker_is_ended():
    pid = Worker([]).pid
    gc.collect()
    assert state(pid) == "Z"
