"""A game's code shares its worker with the probes, so any reply may have any shape."""

import pytest

from cwm.errors import ModelError
from cwm.runtime.program import Program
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
    exchange = Program._exchange

    def forge(probe, reply):
        def forged(self, function, request, timeout):
            asked = request["name"].endswith(f".{probe}")
            return reply if asked else exchange(self, function, request, timeout)

        monkeypatch.setattr(Program, "_exchange", forged)

    return forge


@pytest.mark.parametrize("probe", ["Audit", "ForkGame"])
def test_the_property_checks_report_it(forge, probe):
    forge(probe, {"actions": 1, "length": 1, "hidden": {"player": 0, "lines": []}})
    assert "garbled" in check_properties(KUHN, seed=0)[0].message


@pytest.mark.parametrize(
    ("probe", "reply", "words"),
    [
        ("Offers", 1, "garbled"),
        ("DrawState", [], "garbled"),
        ("ExactWorlds", [["[]", "{}", -1]], "garbled"),
        ("DrawWorlds", [["no JSON", "{}", 1]], "garbled"),
        ("DrawWorlds", [["[]", "{}", 10**12]], "did not give"),
    ],
)
def test_the_inference_checks_report_it(forge, probe, reply, words):
    forge(probe, reply)
    assert words in check_inference(KUHN, seed=0).failures[0].message


def test_a_history_is_a_list_of_strings(forge):
    forge("DrawHistories", [7])
    report = check_inference(small_pack("kuhn"), seed=0)
    assert "garbled" in report.failures[0].message


def test_coverage_raises_a_model_error(forge):
    forge("LinesRun", [[]])
    with pytest.raises(ModelError, match="garbled"):
        unrun_lines(KUHN, [])
