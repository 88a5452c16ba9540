"""However a run is spread out or cut short, it gives the games of an unbroken one."""

import contextlib
import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from cwm import run_tournament
from support import PACKS
from support.tournaments import games_in, is_running, wait_for

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    return tmp_path_factory.mktemp("gate")


@pytest.fixture(scope="module")
def file(gate):
    path = gate / "tournament.toml"
    agents = ["random", f"py:support.bots:Gated,gate={gate},name=gated"]
    path.write_text(f"format = 1\ngames = 120\nagents = {agents}\ngame = ['{PACKS / 'kuhn'}']")
    return path


@pytest.fixture(scope="module")
def unbroken(file):
    run_tournament(file, out=file.with_name("unbroken"))
    return games_in(file.with_name("unbroken"))


@pytest.fixture
def start(tmp_path):
    """Starts `python -m ...`, and ends whatever is left of it after the test."""
    with contextlib.ExitStack() as stack:

        def start(*args):
            environment = os.environ | {"PYTHONPATH": str(PACKS.parents[1])}
            command = [sys.executable, "-m", *map(str, args)]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, env=environment))
            stack.callback(process.kill)
            return process

        yield start


def arm(gate, count):
    for number in range(count):
        (gate / f"ticket-{number}").touch()


def stuck_agents(gate):
    """Wait until an agent hangs for each ticket."""
    wait_for(lambda: not list(gate.glob("ticket-*")))
    marks = list(gate.glob("stuck-*"))
    for mark in marks:
        mark.unlink()
    return [psutil.Process(int(mark.name.removeprefix("stuck-"))) for mark in marks]


@pytest.mark.parametrize(("how", "jobs"), [(signal.SIGKILL, 2), (signal.SIGINT, 1)])
def test_a_stopped_run_leaves_no_process_and_resumes(
    how, jobs, file, unbroken, gate, start, tmp_path
):
    arm(gate, jobs)
    runner = start("cwm", "tournament", file, "--out", tmp_path, "--jobs", jobs)
    stuck_agents(gate)
    family = psutil.Process(runner.pid).children(recursive=True)
    runner.send_signal(how)
    assert runner.wait(60) == (130 if how == signal.SIGINT else -how)
    wait_for(lambda: not any(map(is_running, family)))
    assert 0 < len(games_in(tmp_path)) < len(unbroken)
    run_tournament(file, out=tmp_path, jobs=3 - jobs)
    assert games_in(tmp_path) == unbroken


def test_the_games_of_a_killed_worker_are_played_again(file, unbroken, gate, start, tmp_path):
    arm(gate, 1)
    runner = start("cwm", "tournament", file, "--out", tmp_path, "--jobs", 2)
    (agent,) = stuck_agents(gate)
    agent.parent().kill()
    assert runner.wait(120) == 0
    assert games_in(tmp_path) == unbroken


def test_a_cluster_that_loses_a_worker(file, unbroken, gate, start, tmp_path):
    pytest.importorskip("distributed")
    arm(gate, 1)
    contact = tmp_path / "scheduler.json"
    start("dask", "scheduler", "--port", 0, "--scheduler-file", contact, *LOOPBACK)
    wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
    address = json.loads(contact.read_text())["address"]
    workers = [
        start("dask", "worker", address, "--no-nanny", "--nthreads", 1, *LOOPBACK) for _ in range(2)
    ]
    runner = start("cwm", "tournament", file, "--out", tmp_path, "--cluster", address)
    (agent,) = stuck_agents(gate)
    victim = agent.parent()
    assert victim.pid in [worker.pid for worker in workers]
    family = victim.children(recursive=True)
    victim.kill()
    assert runner.wait(120) == 0
    assert games_in(tmp_path) == unbroken
    (survivor,) = (psutil.Process(worker.pid) for worker in workers if worker.pid != victim.pid)
    wait_for(lambda: not any(map(is_running, family + survivor.children(recursive=True))))
