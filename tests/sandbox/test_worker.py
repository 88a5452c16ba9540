"""Calls, and all the ways in which they fail."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cwm_sandbox import Limits, RemoteError, Worker, WorkerError


def test_json_goes_both_ways(worker):
    value = {
        "text": "é\n\U0001f3b2",
        "numbers": [1, -2.5, 2**70],
        "long": "x" * 300_000,
        "no": None,
    }
    assert worker.call("support.sandbox_guest:echo", {"value": value}, timeout=30) == value


def test_an_exception_comes_back_and_the_worker_lives(either_kernel, start):
    worker = start()
    with pytest.raises(RemoteError) as caught:
        worker.run("raise ValueError('no such move')")
    assert (caught.value.kind, caught.value.message) == ("ValueError", "no such move")
    assert "sandbox_guest.py" in caught.value.traceback
    assert worker.run("result = 1") == 1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("result = float('nan')", "not JSON compliant"),
        ("result = {1}", "not JSON serializable"),
        ("result = '\\ud800'", "surrogates"),
        ("result = []; result.append(result)", "Circular"),
        ("result = []\nfor _ in range(200): result = [result]", "nested"),
        ("result = []\nfor _ in range(20_000): result = [result]", "nested"),
        ("raise SystemExit(3)", "SystemExit"),
        ("raise ValueError('\\ud800' * 10**6)", "ValueError"),
        ("input()", "EOFError"),
    ],
)
def test_a_bad_outcome_is_a_short_error(worker, code, message):
    with pytest.raises(RemoteError, match=message) as caught:
        worker.run(code)
    assert len(str(caught.value)) < 30_000
    assert worker.run("result = 1") == 1


def test_bad_arguments_are_never_sent(worker):
    with pytest.raises(ValueError, match="JSON"):
        worker.run("", value=float("inf"))
    assert worker.run("result = 1") == 1


def test_prints_go_nowhere(start, capfd):
    assert start().run("print('x' * 10**7); os.write(1, b'a'); os.write(2, b'b'); result = 1") == 1
    assert capfd.readouterr() == ("", "")


def test_sets_have_one_order_in_every_worker(start):
    code = "result = list(set('abcdefghijklmnop'))"
    assert start().run(code) == start().run(code)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("crash()", "crashed"),
        ("os._exit(7)", "exit status 7"),
        ("write_to_pipe(b'hello\\n')", "garbage"),
        ("write_to_pipe(b'\\xff\\x00')", "garbage"),
        ("write_to_pipe(b'[' * 100_000 + b'\\n')", "garbage"),
        ("""write_to_pipe(b'[1,"result",0]\\n')""", "garbage"),
        ("result = 'x' * 2**21", "too large: over 1 MB"),
        ("while True: write_to_pipe(b'x' * 2**16)", "too large"),
    ],
)
def test_a_fault_ends_the_worker_and_is_named(start, code, message):
    worker = start(limits=Limits(reply_bytes=2**20))
    with pytest.raises(WorkerError, match=message):
        worker.run(code)
    assert not worker.alive
    with pytest.raises(WorkerError, match="stopped"):
        worker.run("")


@pytest.mark.parametrize("code", ["while True: pass", "write_to_pipe(b'[')\nwhile True: pass"])
def test_a_hang_times_out(worker, code):
    with pytest.raises(WorkerError, match=r"no answer within 0\.2 seconds"):
        worker.run(code, timeout=0.2)
    assert not worker.alive


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_memory_is_limited(start):
    with pytest.raises(WorkerError, match=r"out of memory.*4 GB"):
        start().run("bytearray(5 * 2**30)")
    with pytest.raises(WorkerError, match=r"out of memory.*128 MB"):
        start(limits=Limits(memory_bytes=2**27)).run("kept = []\nwhile True: kept.append([0] * 99)")


def test_a_module_that_fails_to_import_is_named():
    with pytest.raises(WorkerError, match=r"could not start.*no_such_module"):
        Worker(["no_such_module"])


def test_threads_may_share_a_worker(worker):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: worker.run("result = n", n=n), range(100)))
    assert results == list(range(100))
