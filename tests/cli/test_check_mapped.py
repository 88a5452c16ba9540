"""A card game in two notations. Each player gets 3 of 7 cards and keeps 2. The higher sum wins."""

import json

import pytest

from cwm.game.store import save_pack
from cwm.referees.source import Referee
from cwm.runtime.translator import MappingError
from cwm.validation.mapped.compare import compare_mapped
from support import PACKS, small_pack, with_edit
from support.cli import run_cwm
from support.llm import ScriptedLLM
from support.synthesis import shorten_checks

# One deal, in rotation, after draws for the stakes and for who starts. Cards are kept one by one.
REFEREE = """
def get_initial_state():
    return []
def get_current_player(s):
    return -1 if len(s) < 8 else -4 if len(s) == 12 else (int(s[1][-1]) + (len(s) - 8) // 2) % 2
def get_legal_actions(s):
    if len(s) < 2:
        return [["Single", "Double"], ["First 0", "First 1"]][len(s)]
    if len(s) < 8:
        return [card for card in "ABCDEFG" if card not in s]
    return [c for c in s[2 + get_current_player(s) : 8 : 2] if c not in s[8:] and len(s) < 12]
def apply_action(s, action):
    return [*s, action]
def get_rewards(s):
    if len(s) < 12:
        return [0, 0]
    lead = sum(ord(c) * (1 if c in s[2:8:2] else -1) for c in s[8:]) * (1 + (s[0] == "Double"))
    return [lead, -lead]
def get_observations(s):
    return [{"seen": s}] * 2
"""
# Two deals, hand by hand. Player 0 starts, keeps both cards at once, and then has to say "done".
MODEL = """
from itertools import combinations
def get_initial_state():
    return {"cards": [], "kept": [], "leads": [], "done": False}
def get_current_player(s):
    return -4 if len(s["leads"]) == 2 else -1 if len(s["cards"]) < 6 else int(s["done"])
def get_legal_actions(s):
    player = get_current_player(s)
    if player < 0:
        return [f"deal {n}" for n in range(7) if n not in s["cards"] and player == -1]
    if len(s["kept"]) > player:
        return ["done"]
    hand = sorted(s["cards"][3 * player : 3 * player + 3])
    return [f"keep {a} {b}" for a, b in combinations(hand, 2)]
def apply_action(s, action):
    verb, *numbers = action.split()
    total = sum(map(int, numbers))
    if verb == "deal":
        return s | {"cards": [*s["cards"], total]}
    if s["done"]:
        return get_initial_state() | {"leads": [*s["leads"], s["kept"][0] - total]}
    return s | ({"done": True} if verb == "done" else {"kept": [total]})
def get_rewards(s):
    won = len(s["leads"]) == 2 and (sum(s["leads"]) > 0) - (sum(s["leads"]) < 0)
    return [int(won), -won]
def get_observations(s):
    return [s, s]
"""
MAPPING = """
LONGER = "model"
def referee_move(referee, steps):
    if len(steps) == 2:
        return "keep " + " ".join(str(ord(card) - 65) for card in sorted(steps))
def model_move(model, steps):
    return "" if steps == ["done"] else steps[0]
def referee_follows(referee, model):
    return None if referee.actions else ["Single"]
def seats(referee, model):
    return [0, 1] if referee.actions[1] == "First 0" else [1, 0]
def model_follows(referee, model):
    if model.player == -1:
        hands = [referee.actions[2 + seat : 8 : 2] for seat in seats(referee, model)]
        return [f"deal {ord(sum(hands, [])[len(model.actions)]) - 65}"]
def referee_result(referee):
    return referee.returns
def model_result(model):
    leads = model.state["leads"]
    return [leads[0], -leads[0]] if leads else None
"""
EXPLAIN = """
def explain(referee, model, aspect, names):
    if aspect == "referee_only" and all(name.endswith("6") for name in names):
        return "The model bars \\x1b[2J the top card."
"""
PACK = small_pack("nim").with_files({"kernel.py": None, "model.py": MODEL})
NO_SIX = "combinations(hand, 2)]", "combinations(hand, 2) if b != 6]"


def compare(pack, mapping):
    return compare_mapped(pack, Referee("referee.py", REFEREE), mapping, transitions=120)


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Checks the pack in `tmp_path/pack`. With `replies`, it has an LLM that gives just those."""
    (tmp_path / "true.py").write_text(REFEREE)
    save_pack(PACK, tmp_path / "pack")

    def run(*options, replies=None):
        if replies is not None:
            run.llm = ScriptedLLM(*(f"```python\n{code}\n```" for code in replies))
            monkeypatch.setattr("cwm.llm.providers.open_llm", lambda spec, url: run.llm)
            options = (*options, "--llm", "scripted")
        referee = ("--referee", tmp_path / "true.py", "--transitions", 300)
        return run_cwm("check", tmp_path / "pack", *referee, *options)

    return run


def test_another_notation_is_refused_with_the_cause_and_no_score(check):
    for result in (check(), run_cwm("check", PACKS / "nim", "--referee", "openspiel:nim")):
        assert (result.exit_code, result.stdout) == (2, "")
        assert "do not share a notation" in result.stderr and "--llm" in result.stderr
    assert '"take 1"' in result.stderr and "pile:1" in result.stderr


def test_a_difference_at_the_first_move_in_one_notation_is_a_failure(tmp_path, monkeypatch):
    shorten_checks(monkeypatch)
    nim = small_pack("nim").with_files({"kernel.py": None})
    counts = "in (1, 2, 3) if"
    for name, first in (("pack", "(1,)"), ("true", "(2, 3)")):
        rule = f"in ({first} if state['stones'] == 13 else (1, 2, 3)) if"
        save_pack(with_edit(nim, counts, rule), tmp_path / name)
    referee = ("--referee", tmp_path / "true" / "model.py", "--transitions", 50)
    result = run_cwm("check", tmp_path / "pack", *referee)
    assert result.exit_code == 1 and "Failed: legal actions" in result.stdout


def test_a_mapping_is_repaired_saved_and_used_until_the_model_changes(check, tmp_path):
    before = {path: path.read_bytes() for path in (tmp_path / "pack").iterdir()}
    replies = [MAPPING.replace("ord(card)", "int(card)"), MAPPING]
    stopped = check("--max-calls", 1, replies=replies[:1])
    assert stopped.exit_code == 1 and "No mapping works yet" in stopped.stderr
    written = check("--json", replies=replies[1:])  # the first reply is replayed
    assert written.exit_code == 0 and "ValueError" in check.llm.asked[0][0].text
    assert written.json["games"] == {"played": 15, "results": 15, "cut_short": 0}
    assert written.json["decisions"] == {"met": 45, "compared": 30, "agreed": 30}
    gaps = "\n".join(written.json["unverified"])
    assert 'the model took alone (15 times), such as ["done"]' in gaps
    assert 'only ["Single"] of ["Double", "Single"]' in gaps
    assert "the model's play after the other's end" in gaps and "treats as one" not in gaps
    assert check("--json").json == written.json
    assert {path: path.read_bytes() for path in before} == before

    save_pack(with_edit(PACK, *NO_SIX), tmp_path / "pack")
    stale = check()
    assert stale.exit_code == 2 and "not written for the model as it is now" in stale.stderr
    save_pack(
        with_edit(PACK, "import combinations", "import combinations # new"), tmp_path / "pack"
    )
    assert check(replies=[]).exit_code == 0

    (stamp,) = (tmp_path / "pack").glob("mappings/*/mapping.json")
    stamp.write_text(json.dumps(json.loads(stamp.read_text()) | {"format": 2}))
    assert "A later release" in check().stderr


def test_an_explained_difference_ends_the_repairs_and_still_counts(check, tmp_path):
    save_pack(with_edit(PACK, *NO_SIX), tmp_path / "pack")
    result = check("--json", replies=[MAPPING, MAPPING + EXPLAIN])
    assert result.exit_code == 1 and "not explained" in check.llm.asked[1][0].text
    (kind,) = result.json["differences"]
    assert (kind["aspect"], kind["verb"]) == ("referee_only", "keep")
    assert kind["count"] == 30 - result.json["decisions"]["agreed"] > 0
    assert "G" in kind["example"]["referee_actions"]
    assert "deal 6" in kind["example"]["model_actions"]
    assert result.json["games"]["results"] == 15
    assert "The mapping says: The model bars \\x1b[2J the top card." in check().stdout


@pytest.mark.parametrize(
    ("old", "new", "aspect"),
    [
        ('s["kept"][0] - total', 's["kept"][0] - total + 1', "result"),
        ("in range(7)", "in range(6)", "step"),
        ("combinations(hand, 2)]", 'combinations(hand, 2)] + ["keep 9"]', "model_only"),
        ('return -4 if len(s["leads"]) == 2', 'return -4 if s["done"]', "end"),
    ],
)
def test_each_aspect_of_a_difference_is_found(old, new, aspect):
    findings = compare(with_edit(PACK, old, new), MAPPING)
    assert not findings.ok and [kind.aspect for kind in findings.differences] == [aspect]


def test_a_wrong_seat_is_a_difference(check):
    mapping = MAPPING + "\nseats_, seats = seats, lambda r, m: seats_(r, m)[::-1]"
    result = check("--max-calls", 1, replies=[mapping])
    assert "Another player is to move, 15 times" in result.stdout
    assert result.exit_code == 1 and "may be at fault itself" in result.stdout


def test_a_mapping_that_smooths_differences_over_shows_in_the_report(check, tmp_path):
    save_pack(with_edit(PACK, *NO_SIX), tmp_path / "pack")
    lenient = (
        "\nreferee_move = lambda referee, steps: 'keep' if len(steps) == 2 else None"
        "\nmodel_move = lambda model, steps: '' if steps == ['done'] else 'keep'"
        "\nreferee_result = model_result = lambda side: [0, 0]"
    )
    report = check(replies=[MAPPING + lenient]).stdout
    assert "moves of the referee that the mapping treats as one (keep) (30 times)" in report
    assert "the scoring, since every result was the same" in report


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("referee_move = model_move = lambda side, steps: ''", "Only 0 of 42 decisions"),
        ("model_move = lambda side, steps: None", "no player's action follows"),
        ("model_move = lambda side, steps: steps[0] * ('6' not in steps[0])", "or for none"),
        ("model_move = lambda side, steps: 7", "model_move must return a string"),
        ("del model_follows; seats = lambda referee, model: [0, 0]", "seats must list each"),
        ("del model_result", "must define the functions model_result"),
    ],
)
def test_a_faulty_mapping_gives_no_result(change, message):
    with pytest.raises(MappingError, match=message):
        compare(PACK, f"{MAPPING}\n{change}")


def test_openspiel_referees_the_variant_that_it_is_named_for(tmp_path, monkeypatch):
    shorten_checks(monkeypatch)
    options = {"fast": {"default": False}}
    pack = small_pack("nim").with_files({"kernel.py": None}).with_settings(options=options)
    pack = with_edit(pack, '"take {count}"', '"pile:1, take:{count};"')
    save_pack(with_edit(pack, "action[-1]", "action[-2]"), tmp_path)
    referee = ("--referee", "openspiel:nim(pile_sizes=4;0)", "--transitions", 50)
    result = run_cwm("check", f"{tmp_path}:fast=true", *referee, "--no-observations")
    assert result.exit_code == 1 and "pile:1, take:4;" in result.stdout


@pytest.mark.parametrize("options", [["--llm", "exchange/x"], ["--url", "http://localhost"]])
def test_a_flag_that_would_do_nothing_is_refused(options):
    assert run_cwm("check", PACKS / "nim", *options).exit_code == 2
