"""A game's code shares its worker with the probes, so any reply may have any shape."""

import pytest

from cwm.errors import ModelError
from cwm.runtime.untyped import Program
from cwm.validation.contract.coverage import unrun_lines
from cwm.validation.contract.properties import check_properties
from cwm.validation.inference.check import check_inference
from support import small_pack

SAMPLERS = """
def resample_state(view, player, rng):
    seen = view[-1][0]
    cards = [seen["card"], rng.choice([card for card in "JQK" if card != seen["card"]])]
    return {"cards": "".join(cards[:: 1 - 2 * player]), "bets": seen["bets"]}
"""
KUHN = small_pack("kuhn").with_files({"inference.py": SAMPLERS})


@pytest.fixture
def forge(monkeypatch):
    call = Program.call

    def forge(probe, reply):
        def forged(self, function, **args):
            return reply if function.__name__ == probe else call(self, function, **args)

        monkeypatch.setattr(Program, "call", forged)

    return forge


@pytest.mark.parametrize("probe", ["audit_game", "play_twins"])
def test_the_property_checks_report_it(forge, probe):
    forge(probe, {"actions": 1, "length": 1, "hidden": {"player": 0, "lines": []}})
    assert "garbled" in check_properties(KUHN, seed=0)[0].message


@pytest.mark.parametrize(
    ("probe", "reply", "words"),
    [
        ("functions", 1, "garbled"),
        ("state_position", [], "garbled"),
        ("exact_worlds", [["[]", "{}", -1]], "garbled"),
        ("sampled_worlds", [["no JSON", "{}", 1]], "garbled"),
        ("sampled_worlds", [["[]", "{}", 10**12]], "did not give"),
    ],
)
def test_the_inference_checks_report_it(forge, probe, reply, words):
    forge(probe, reply)
    assert words in check_inference(KUHN, seed=0).failures[0].message


def test_a_history_is_a_list_of_strings(forge):
    forge("histories", [7])
    report = check_inference(small_pack("kuhn"), seed=0)
    assert "garbled" in report.failures[0].message


def test_coverage_raises_a_model_error(forge):
    forge("lines_run", [[]])
    with pytest.raises(ModelError, match="garbled"):
        unrun_lines(KUHN, [])
