import sys

import pytest

from cwm_sandbox import confinement
from support.cli import run_cwm

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="expects the Linux sandbox")


def test_doctor_reports_what_works_and_never_a_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-secret")
    result = run_cwm("doctor", "--json")
    assert result.exit_code == 0
    assert result.json["confinement"]["mechanism"] == confinement()
    assert result.json["compiler"]["name"].startswith("Numba")
    assert result.json["providers"] == {"anthropic": False, "openai": True}
    assert "dummy-secret" not in result.stdout + result.stderr


def test_doctor_explains_a_machine_without_confinement(monkeypatch):
    monkeypatch.setenv("CWM_TEST_SANDBOX_WITHOUT", "landlock,seccomp")
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-secret")
    result = run_cwm("doctor")
    assert result.exit_code == 1
    for expected in ("--allow-unconfined", "Numba", "ANTHROPIC_API_KEY"):
        assert expected in result.stdout
    assert "dummy-secret" not in result.stdout + result.stderr
