import pytest

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.runtime.program import Program
from cwm.synthesis.model.own_play import check_render
from cwm.validation.contract.coverage import unrun_lines
from cwm.validation.contract.properties import check_properties
from cwm.validation.contract.words import check_words
from cwm.worker.calls.probes import TryWords
from support import small_pack, with_edit

SPYGLASS = small_pack("spyglass")
LINE = [f"deal {card}" for card in range(1, 10)] + ["bury 1", "bury 2", "bury 3", "spy 1"]
LEAK = "gives away hidden information"


def kuhn_with(source):
    pack = small_pack("kuhn")
    return pack.with_part(Part.MODEL, f"{pack.model}\n{source}\n")


@pytest.mark.parametrize(
    "pack",
    [
        SPYGLASS,
        # Kuhn's observations hide the showdown, but all are told the returns.
        kuhn_with("def describe(s, a, seat): return str(get_rewards(apply_action(s, a)))"),
        kuhn_with("def describe(card): return 1 / 0"),
    ],
    ids=["true", "returns", "namesake"],
)
def test_a_true_model_passes(pack):
    assert check_properties(pack, seed=0) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"buries a card."', 'f"buries a {number > 10} card."', LEAK),
        ('f"spies on player {number}."', 'f"spies a {card}."', LEAK),
        ('f" the {number}."\n', 'f" the {number}." + "!" * (12 in after["hands"][mover])\n', LEAK),
        ("points.index(1)", "points.index(2)", "ValueError"),
        ('DEALT else ""', "DEALT else None", "must return a string"),
        ('"buries a card."', '"buries" * 200', "the limit is 1,000"),
        ("    return words", '    state["step"] = 20\n    return words', "changed the state"),
        ("    after = apply", '    return ""\n    after = apply', "for every action"),
    ],
    ids=["action", "state", "late state", "crash", "type", "length", "mutation", "mute"],
)
def test_planted_faults_are_found(old, new, message):
    pack = with_edit(SPYGLASS, old, new)
    with Program(pack.code(Part.MODEL), [TryWords]) as program:
        (failure,) = check_words(program, pack, [LINE[:1]] * 10)
    assert failure.kind == "describe" and message in failure.message


def test_a_leak_in_the_last_action_is_found():
    source = "def describe(s, a, seat): return s['cards'] if s['bets'] + a == 'bpass' else 'on'"
    (failure,) = check_properties(kuhn_with(source), seed=0)
    assert LEAK in failure.message and failure.actions[2:] == ["bet", "pass"]


def test_a_new_model_is_tried_along_its_test_games():
    with pytest.raises(ModelError, match=r'(?s)describe\(state, "spy 1", 0\) fails.*KeyError'):
        check_render(with_edit(SPYGLASS, 'after["seen"][mover]', 'after["saw"]'), [LINE])
    unrun = [text for _, text in unrun_lines(SPYGLASS, [LINE])]
    assert "return words" in unrun and 'card = after["seen"][mover]' not in unrun
