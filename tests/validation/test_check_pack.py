"""`check_pack` fails on whatever would break play, in any variant, and blames the right file."""

import json
from dataclasses import replace

import pytest

from cwm.errors import InputError, ModelError
from cwm.game.code import Part
from cwm.game.records import write_records
from cwm.game.store import save_pack
from cwm.referees.source import Referee
from cwm.runtime.engine import open_model
from cwm.runtime.seating import require_matching_kernel
from cwm.validation.check import check_pack
from cwm.validation.games import sample_games
from cwm.validation.truth import Truth, find_truth
from cwm.validation.variants import variants_to_check
from support import small_pack, with_edit

NIM = small_pack("nim")
# A wrong rung ends the game, so random play reaches the ninth once in 260,000 games.
LADDER = """
def get_initial_state(): return {"rung": 0, "fell": False}
def get_current_player(s): return -4 if s["fell"] or s["rung"] == 12 else s["rung"] % 2
def get_legal_actions(s): return [] if get_current_player(s) == -4 else list("abcd")
def apply_action(s, a): return {"rung": s["rung"] + 1, "fell": a != "abcd"[s["rung"] % 3]}
def get_rewards(s): return [s["fell"] * (1.0 if i == s["rung"] % 2 else -1.0) for i in (0, 1)]
def get_observations(s): return [s, s]
"""
SEATS = """
from options import players, rounds
def get_initial_state(): return {"turn": 0}
def get_current_player(s): return -4 if s["turn"] == players * rounds else s["turn"] % players
def get_legal_actions(s): return [] if get_current_player(s) == -4 else ["go"]
def apply_action(s, a): return {"turn": s["turn"] + 1}
def get_rewards(s): return [0.0] * players
def get_observations(s): return [s] * players
"""
OPTIONS = {
    "players": {"default": 2, "values": [2, 3]},
    "rounds": {"default": 2, "min": 1, "max": 2},
}


def game(model, **settings):
    unbounded = {"min_return": None, "max_return": None, "max_length": None}
    return (
        NIM.without(Part.KERNEL).with_part(Part.MODEL, model).with_settings(**unbounded | settings)
    )


def check(pack, truth=None):
    return check_pack(pack, truth or Truth(), transitions=300)


@pytest.mark.parametrize(
    ("old", "new", "kind", "length"),
    [
        ('s["rung"] + 1,', 's["rung"] + 1 + 0 // (s["rung"] - 9),', "crash", 10),
        ('list("abcd")', 'list("abcd") * (s["rung"] != 9)', "dead_end", 9),
    ],
)
def test_a_fault_that_only_a_search_reaches_is_found_with_its_moves(old, new, kind, length):
    [failure] = check(with_edit(game(LADDER), old, new)).failures
    assert (failure.kind, len(failure.actions)) == (kind, length)


def test_a_value_function_that_fails_only_in_a_search():
    value = "def value_function(s, player): return ([0.0] * 9)[s['rung']]"
    [failure] = check(game(LADDER).with_part(Part.VALUE, value)).failures
    assert failure.kind == "value" and "IndexError" in failure.message


def test_a_game_that_reaches_its_cap_passes():
    endless = with_edit(NIM.without(Part.KERNEL), 'state["stones"] - int(action[-1])', "13")
    report = check(endless.with_settings(turn_cap=12), Truth(Referee("referee.py", endless.model)))
    assert (report.ok, report.transition, report.endings) == (True, 1, 0)
    assert "how a game ends" in report.unverified[0]


def test_a_fault_of_the_referee_is_its_own():
    broken = with_edit(NIM, "int(action[-1])", "int(action)").model
    with pytest.raises(ModelError, match=r"The referee truth\.py failed") as caught:
        check(NIM.without(Part.KERNEL), Truth(Referee("truth.py", broken)))
    assert "model.py" not in str(caught.value)


def test_every_player_count_and_other_values_are_checked_against_the_referee():
    pack = game(SEATS, options=OPTIONS)
    wrong = with_edit(pack, "players * rounds", "players * 2")
    report = check(wrong, Truth(Referee("referee.py", SEATS)))
    assert report.transition == 1 and report.variants[0] == "players=3"
    assert "rounds=1:\n" in report.failures[0].message


def test_variants_take_the_ends_of_each_option():
    options = OPTIONS | {
        "rounds": {"default": 5, "min": 1, "max": 9},
        "jokers": {"default": False},
        "target": {"default": 50},
        "name": {"default": "any"},
    }
    pack = game(SEATS, options=options)
    chosen = [variant.options for variant in variants_to_check(pack, seed=0)]
    assert {1, 9} <= {each["rounds"] for each in chosen}
    assert {49, 51} <= {each["target"] for each in chosen}
    assert any(each["jokers"] for each in chosen)
    assert variants_to_check(pack.with_options({"players": 3}), seed=0) == []


def test_a_record_tests_the_variant_that_it_is_of(tmp_path):
    pack = save_pack(game(SEATS, options=OPTIONS), tmp_path)
    three = pack.with_options({"players": 3})
    with open_model(three) as model:
        [record] = sample_games(model, "nim", seed=0, games=1)
    write_records(
        tmp_path / "records.jsonl", [record.model_copy(update={"options": three.options})]
    )
    truth = find_truth(pack)
    assert (len(truth.for_variant(pack).records), len(truth.for_variant(three).records)) == (0, 1)
    short = pack.with_options({"rounds": 1})
    assert not find_truth(short).records
    with pytest.raises(InputError, match="not of nim:rounds=1"):
        find_truth(short, records=tmp_path / "records.jsonl")


def test_a_variant_has_its_kernel_checked_once_and_for_itself():
    pack = with_edit(
        NIM, "def get_initial_state", "from options import most\ndef get_initial_state"
    )
    pack = with_edit(pack, 'count <= state["stones"]', 'count <= min(state["stones"], most)')
    pack = pack.with_settings(options={"most": {"default": 4}})
    fitting, other = pack.with_options({"most": 3}), pack.with_options({"most": 2})
    require_matching_kernel(fitting)
    with pytest.raises(ModelError, match=r"kernel\.py does not match"):
        require_matching_kernel(other)
    assert [each.tier for each in (fitting, other, pack)] == ["compiled", "python", "python"]


def test_changed_rules_are_pointed_out(tmp_path):
    (tmp_path / "synthesis.json").write_text(json.dumps({"rules_digest": "of other rules"}))
    report = check(
        replace(game(SEATS.replace("from options import", "players = rounds = 2 #")), path=tmp_path)
    )
    assert report.ok and "cwm repair" in report.unverified[0]


def test_a_referee_file_judges_only_the_variants_whose_options_it_reads(tmp_path):
    pack, referee = game(SEATS, options=OPTIONS), tmp_path / "referee.py"
    referee.write_text(
        SEATS.replace("import players, rounds", "import players\nlaps = 2").replace(
            "rounds", "laps"
        )
    )
    truth = find_truth(pack, referee=str(referee))
    judged = [{}, {"players": 3}, {"rounds": 1}]
    assert [bool(truth.for_variant(pack.with_options(o)).referee) for o in judged] == [
        True,
        True,
        False,
    ]
