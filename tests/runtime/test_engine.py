import pytest

from cwm.errors import InputError, ModelError
from cwm.game.code import Code, Part
from cwm.game.engine import IllegalActionError
from cwm.runtime.engine import SandboxedEngine, open_model
from support import small_pack, with_edit

NIM = small_pack("nim")
APPLY = "def apply_action(state, action):\n"


def stones(engine, *counts):
    return engine.position([f"take {count}" for count in counts]).observations[0]["stones"]


def test_lines_can_be_followed_in_any_order():
    with open_model(NIM) as engine:
        assert [stones(engine, *line) for line in [(3, 3), (3,), (3, 1, 1), ()]] == [7, 10, 8, 13]
        with pytest.raises(IllegalActionError, match="Action 2, 'take 9'"):
            stones(engine, 1, 9, 1)
        assert stones(engine, 1, 2) == 10


@pytest.mark.parametrize(
    "line", ["import pyspiel", "from os import path", "import numpy", "__import__('os')"]
)
def test_other_imports_are_refused_with_the_allowed_ones(line):
    with (
        SandboxedEngine(Code({Part.MODEL: f"{line}\n{NIM.model}"})) as engine,
        pytest.raises(ModelError, match=r"line 1: importing .* is not allowed.*itertools"),
    ):
        engine.position([])


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("1 / 0", r"(?s)model.py.*1 / 0.*ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("bytearray(5 << 30)", "memory"),
        ("return {'stones': 1, 'turn': 'me'}", "get_current_player must return"),
        ("return {'stones': 1, 'turn': 0, 'x': 'x' * 2_000_000}", "larger than the limit"),
    ],
)
def test_a_fault_is_reported_and_the_engine_goes_on(fault, message):
    faulty = with_edit(NIM, APPLY, f"{APPLY}    print('hi')\n    if action == 'take 2': {fault}\n")
    with open_model(faulty) as engine:
        assert stones(engine, 1) == 12
        with pytest.raises(ModelError, match=message):
            stones(engine, 1, 2)
        assert stones(engine, 1, 3) == 9


def test_without_confinement_only_trusted_code_runs(monkeypatch):
    monkeypatch.setenv("CWM_TEST_SANDBOX_WITHOUT", "landlock,seccomp")
    with open_model(NIM) as engine, pytest.raises(InputError, match="--allow-unconfined"):
        engine.position([])
    with SandboxedEngine(Code({Part.MODEL: NIM.model}, trusted=True)) as engine:
        assert stones(engine) == 13
    monkeypatch.setenv("CWM_ALLOW_UNCONFINED", "1")
    with open_model(NIM) as engine:
        assert stones(engine) == 13
