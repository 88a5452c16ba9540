import signal
import subprocess
import sys
import time

import psutil
import pytest

from cwm.game.folders import user_games
from cwm.game.records import read_records
from support.cli import run_cwm

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

# A shell may have started the tests with Ctrl-C ignored.
CWM = """
import signal, sys
from cwm.cli.app import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_signal_while_the_agent_thinks_loses_no_move_and_leaves_no_worker(name, status):
    saved = user_games().with_name("saved") / "generalized_chess.jsonl"
    command = ["play", "generalized_chess", "--vs", "cwm:time=100,tier=python"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with psutil.Popen([sys.executable, "-c", CWM, *command], text=True, **pipes) as game:
        try:
            move = next(line for line in game.stdout if line.startswith("Moves:")).split()[1]
            print(move, file=game.stdin, flush=True)
            until(saved.exists)
            until(lambda: any(child.cpu_times().user > 1 for child in game.children()))
            workers = game.children(recursive=True)
            game.send_signal(getattr(signal, name))
            assert (game.stderr.read(), game.wait()) == ("", status)
        finally:
            if game.poll() is None:
                game.kill()
    until(lambda: all(map(ended, workers)))
    assert read_records(saved)[0].actions == [move]
    resumed = run_cwm("play", "generalized_chess", "--resume", saved, "--vs", "random")
    assert f"You played {move}" in resumed.stdout
