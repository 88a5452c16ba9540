import subprocess
import sys

import pytest

import cwm


def test_the_public_names():
    assert dir(cwm) == [
        "Agent",
        "CwmError",
        "Decision",
        "Evaluation",
        "Game",
        "InputError",
        "Position",
        "Turn",
        "VoidGameError",
        "load_game",
        "open_game",
        "play_match",
        "run_tournament",
        "synthesize",
        "to_openspiel",
        "to_pettingzoo",
    ]
    assert all(callable(getattr(cwm, name)) for name in cwm.__all__)
    with pytest.raises(AttributeError):
        cwm.load_pack  # noqa: B018


def test_importing_the_package_loads_none_of_it():
    code = "import sys, cwm; print([name for name in sys.modules if name.startswith('cwm.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
