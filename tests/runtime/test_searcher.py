import os
import signal

import pytest

from cwm.game.code import Part
from cwm.runtime.kernels import trust_kernel
from cwm.runtime.searcher import Searcher
from cwm.worker.calls.search import SearchOptions, StartSearch
from support import small_pack, with_edit

NIM, KUHN = small_pack("nim"), small_pack("kuhn")
START = [({"stones": 13, "turn": 0}, None)]
DEALT = [({"card": "", "bets": ""}, None)] + [({"card": "K", "bets": ""}, None)] * 2


def move(searcher, view=START):
    return searcher.search(view, 0, seed=0, options=SearchOptions(simulations=2000))


def test_a_kernel_for_another_model_is_not_used(caplog):
    with Searcher(with_edit(trust_kernel(NIM), "(1, 2, 3)", "(1, 2, 3, 4)")) as searcher:
        result = move(searcher)
    assert (result.action, result.tier) == ("take 3", "python")
    assert "plays on the Python tier" in caplog.text


@pytest.mark.parametrize("fault", ["s[99] = 0", "while s[0] == 5: s[1] ^= 1"])
def test_a_kernel_that_fails_in_a_search_gives_way(fault, caplog, monkeypatch):
    faulty = with_edit(NIM, "s[0] -= a", f"s[0] -= a\n    {fault}", "kernel.py")
    with Searcher(trust_kernel(faulty)) as searcher:
        assert searcher.prepare() == "compiled"
        monkeypatch.setattr(StartSearch, "time_limit", 3.0)
        result = move(searcher)
    assert (result.action, result.tier) == ("take 1", "python")
    assert "kernel.py failed" in caplog.text


def test_only_the_part_at_fault_is_blamed_and_every_move_says_so():
    value = "def value_function(state, player):\n    return 0.0\n"
    faulty = with_edit(NIM, "s[0] -= a", "s[0] -= a\n    s[99] = 0", "kernel.py")
    with Searcher(trust_kernel(faulty).with_part(Part.VALUE, value)) as searcher:
        results = [move(searcher), move(searcher)]
    assert list(searcher.failures) == [Part.KERNEL]
    note = "kernel.py failed, so the game plays on the Python tier"
    assert [result.notes for result in results] == [{note: 1}] * 2


def test_a_killed_worker_is_replaced_and_the_kernel_kept():
    with Searcher(trust_kernel(NIM)) as searcher:
        before = move(searcher)
        os.kill(searcher._program._worker.pid, signal.SIGKILL)
        after = move(searcher)
    assert (after.moves, after.tier) == (before.moves, "compiled")


def test_machine_code_is_kept_and_a_damaged_copy_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("CWM_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("CWM_TEST_SANDBOX_WITHOUT", "landlock")  # the stricter of the two ways

    def run():
        with Searcher(trust_kernel(NIM), tier="compiled") as searcher:
            assert move(searcher).action == "take 1"
        [file] = (tmp_path / "compiled").iterdir()
        return file, file.stat().st_ino

    file, written = run()
    assert run() == (file, written)
    damaged = bytearray(file.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    file.write_bytes(damaged)
    assert run()[0].read_bytes() != damaged


@pytest.mark.parametrize("body", ["return ['J', 'Q']", "return 1 / 0"])
def test_the_generic_sampler_takes_over_from_faulty_inference(body, caplog):
    inference = f"def resample_history(view, player, rng):\n    {body}\n"
    pack = KUHN.with_files({"inference.py": inference, "kernel.py": None})
    with Searcher(pack) as searcher:
        result = move(searcher, DEALT)
    assert result.mismatch is None
    assert result.value >= 1  # a king wins in every world that fits, and "J", "Q" would lose
    assert ("inference.py raised Zero" if "/" in body else "does not fit the view") in caplog.text


@pytest.mark.parametrize("tier", ["compiled", "python"])
def test_a_value_function_replaces_rollouts(tier):
    value = (
        "from kernel import player as mover\n"
        "def value_function(state, player):\n    return state['stones'] / 100\n"
        "def kernel_value(s, out):\n    out[1 - mover(s)] = s[0] / 100\n"
    )
    with Searcher(trust_kernel(NIM).with_files({"value.py": value}), tier=tier) as searcher:
        result = searcher.search(START, 0, seed=0, options=SearchOptions(simulations=3))
    assert result.moves == [("take 1", 1, 0.12), ("take 2", 1, 0.11), ("take 3", 1, 0.10)]


def test_a_turn_that_the_model_does_not_expect_costs_no_restart():
    with Searcher(trust_kernel(NIM)) as searcher:
        searcher.prepare()
        worker = searcher._program._worker
        result = searcher.search(START, 1, seed=0, options=SearchOptions(), legal_actions=["pass"])
        assert searcher._program._worker is worker
    assert (result.action, result.mismatch) == ("pass", "The model does not have player 1 to move")
    assert "none of the referee's moves" in result.fallback
