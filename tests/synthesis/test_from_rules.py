import json
import re

import pytest

from cwm.errors import InputError
from cwm.game.records import Record, read_records, write_records
from cwm.game.store import load_pack, save_pack
from cwm.runtime.engine import open_model
from cwm.synthesis.model.scenarios import Claim, scenario_in
from cwm.synthesis.new import synthesize
from cwm.synthesis.repair import repair
from cwm.validation.transitions.records import check_records
from support import small_pack
from support.synthesis import QUICK, Replier, edited, make, source

NIM = source("nim")
NO_THREE = edited(NIM, "(1, 2, 3)", "(1, 2)")
MISERE = edited(NIM, 'state["turn"] == 1', 'state["turn"] == 0')
UNSURE = edited(
    NIM,
    "def get_legal_actions(state):\n",
    """def get_legal_actions(state):
    if state["stones"] == 1:
        # Unclear: May a player take more stones
        # than are left?
        # Reading: No.
        return ["take 1"]
    if state["stones"] > 13:
        return []
""",
)
NOTATION = {"notation": "Moves are in lower case.", "description": "Take the last stone"}
READING = {"rules": [{"rule": "The last stone wins."}, {"rule": "Player 0 begins."}]}
WIN = {
    "rule": "Whoever takes the last stone wins 1",
    "actions": ["take 3"] * 4 + ["take 1"],
    "expect": {"to_move": "over", "returns": [1, -1]},
}
START = {"rule": "player 0 first", "actions": [], "expect": {"to_move": 0}}
WRONG = {"rule": "take turns", "actions": ["take 1"], "expect": {"to_move": 0}}


def judge(prompt, question=None):
    """Settles each dispute by the true game."""
    verdicts = []
    cases = re.findall(r"^Actions: (.*)\nA: (.*)\nB: ", prompt, flags=re.MULTILINE)
    with open_model(small_pack("nim")) as truth:
        for number, (actions, first) in enumerate(cases, start=1):
            facts = Claim.of(truth.positions(json.loads(actions)))
            right = "B" if facts.objection(Claim.model_validate_json(first)) else "A"
            verdict = {"dispute": number, "right": right, "rule": "Two players take turns"}
            verdicts.append(verdict | {"why": "So it says.", "question": question})
    return {"verdicts": verdicts}


def from_rules(out, **answers):
    usual = {"reading": [READING], "notation": [NOTATION], "model": [NIM], "second": [NIM]}
    llm = Replier(**usual | {"scenarios": [{"scenarios": [WIN, START]}]} | answers)
    return llm, make("nim", llm, out, referee=False)


def test_the_pack_fills_itself_in_and_asks_the_author_about_gaps(tmp_path):
    llm, result = from_rules(tmp_path, model=[UNSURE])
    pack, summary = load_pack(tmp_path), result.summary
    assert result.ok and (pack.players, pack.information) == (2, "perfect")
    assert pack.settings.description == "Take the last stone"
    assert pack.rules.endswith("Moves are in lower case.\n")
    assert "lower case" in llm.prompts["scenarios"][0] and "def " not in llm.prompts["scenarios"][0]
    assert "verdict" not in llm.prompts and summary.accuracy.transition is None
    assert summary.agreement.scenarios == 2 and summary.agreement.second_model_transitions >= 200
    [question] = summary.questions
    assert question.question == "May a player take more stones than are left?"
    assert question.reading == "No." and "(1 left)" in question.board
    assert [text for _, text in summary.unrun_lines] == ["return []"]


def test_disputes_are_settled_in_one_call_and_verdicts_become_tests(tmp_path):
    llm, result = from_rules(
        tmp_path,
        model=[NO_THREE, NIM],
        second=[MISERE, NIM],
        scenarios=[{"scenarios": [WIN, WRONG, {"actions": "malformed"}]}],
        verdict=[judge, lambda prompt: judge(prompt, "Does the last stone win?")],
    )
    assert llm.prompts["verdict"][0].count("## Dispute") == 3
    assert "Two players take turns" in llm.prompts["model"][1]
    assert result.ok and result.pack.files["model.py"] == NIM
    assert result.summary.calls_by_kind["second"] == 2
    assert (result.summary.agreement.scenarios, result.summary.agreement.scenarios_overruled) == (
        1,
        1,
    )
    assert [question.question for question in result.summary.questions] == [
        "Does the last stone win?"
    ]
    records = read_records(tmp_path / "records.jsonl")
    assert check_records(result.pack, records).ok
    for faulty in (NO_THREE, MISERE):
        assert not check_records(result.pack.with_files({"model.py": faulty}), records).ok


def test_steps_without_a_usable_reply_are_reported_and_the_pack_still_plays(tmp_path):
    _, result = from_rules(tmp_path, notation=[], second=[], scenarios=[{"scenarios": 3}])
    gaps = " ".join(result.summary.not_verified)
    assert result.ok and load_pack(tmp_path).rules == small_pack("nim").rules
    assert all(step in gaps for step in ("notation", "Scenarios", "second model"))
    assert result.summary.agreement.second_model_transitions == 0


def test_a_dispute_that_nobody_settles_is_reported(tmp_path):
    _, result = from_rules(tmp_path, second=[NO_THREE])
    assert result.ok and "unsettled dispute" in result.summary.not_verified[-1]
    assert result.summary.agreement.second_model_transitions == 0


def test_a_wrong_kind_of_information_is_found_by_playing(tmp_path):
    llm, result = from_rules(tmp_path, model=[edited(NIM, '"perfect"', '"imperfect"'), NIM])
    assert "hid nothing" in llm.prompts["model"][1] and result.pack.information == "perfect"


def test_repair_follows_edited_rules_and_keeps_the_tests_that_still_apply(tmp_path):
    from_rules(tmp_path)
    rules = tmp_path / "rules.md"
    rules.write_text(
        edited(
            rules.read_text(),
            "last stone wins 1, and the other loses",
            "last stone loses 1, and the other wins",
        )
    )

    before = {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    failed = repair(tmp_path, llm=Replier(model=["import os\n"]), **QUICK)
    assert not failed.ok and not failed.installed
    assert before == {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}

    llm = Replier(model=[MISERE], second=[MISERE])
    llm.name = "another"
    result = repair(tmp_path, llm=llm, **QUICK)
    assert "+Whoever takes the last stone loses 1" in llm.prompts["model"][0]
    assert result.ok and load_pack(tmp_path).files["model.py"] == MISERE
    assert (result.backup / "model.py").read_text() == NIM
    kept = [scenario_in(record).rule for record in read_records(tmp_path / "records.jsonl")]
    assert kept == ["player 0 first"]


def test_words_and_reports_from_play_join_the_rules(tmp_path):
    _, made = from_rules(tmp_path)
    with open_model(made.pack) as model:
        position = model.positions(["take 1"])
    report = Record.of("r", "nim", ["take 1"], position, problem="three is too many")
    write_records(tmp_path / "reports.jsonl", [report])
    llm = Replier(model=[NO_THREE], second=[NO_THREE], verdict=[overrule])
    result = repair(tmp_path, llm=llm, problems=["Take one or two."], **QUICK)
    for prompt in (llm.prompts["model"][0], llm.prompts["second"][0], load_pack(tmp_path).rules):
        assert "Take one or two." in prompt and '["take 1"]: three is too many' in prompt
    assert result.ok and result.summary.earlier_calls == made.summary.calls
    assert not (tmp_path / "reports.jsonl").exists()


def overrule(prompt):
    return {"verdicts": [{"dispute": 1, "right": "neither", "expect": {"illegal": ["take 3"]}}]}


def refereed_nim(folder, referee):
    pack = small_pack("nim").with_settings(referee=referee, kernel_checked=None)
    save_pack(pack.with_files({"model.py": NIM, "kernel.py": None, referee: NIM}), folder)


@pytest.mark.parametrize("referee", ["../../../a/b/nim/truth.py", "model.py"])
def test_a_packs_name_for_its_referee_cannot_place_a_file(tmp_path, referee):
    refereed_nim(tmp_path / "a/b/nim", referee)
    out = tmp_path / "copies/out"
    assert repair(tmp_path / "a/b/nim", llm=Replier(), out=out, **QUICK).ok
    assert list(out.parent.iterdir()) == [out] and load_pack(out).settings.referee == "referee.py"


def test_repair_learns_from_a_match_log_and_rebuilds_the_kernel(tmp_path, no_compiled_search):
    kernel = source("nim", "kernel.py")
    refereed_nim(tmp_path / "nim", "referee.py")
    (tmp_path / "nim/model.py").write_text(NO_THREE)
    (tmp_path / "nim/kernel.py").write_text(edited(kernel, "min(s[0], 3)", "min(s[0], 2)"))
    log = {"format": 1, "id": "g", "game": "nim", "returns": [1, -1]}
    log["steps"] = [{"action": action} for action in WIN["actions"]]
    (tmp_path / "log.jsonl").write_text(json.dumps(log))
    llm = Replier(model=[NIM], kernel=[kernel])
    result = repair(tmp_path / "nim", llm=llm, records=tmp_path / "log.jsonl", **QUICK)
    assert result.ok and load_pack(tmp_path / "nim").tier == "compiled"
    assert "min(s[0], 2)" in llm.prompts["kernel"][0]


def test_records_of_other_games_are_refused(tmp_path):
    lines = [{"format": 1, "id": g, "game": g, "returns": [0], "steps": []} for g in ("go", "hex")]
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(InputError, match="go, hex, and none of nim"):
        repair(small_pack("nim").path, llm=Replier(), records=tmp_path / "log.jsonl")


ROPE = """INFORMATION = "perfect"


def get_initial_state():
    return {"steps": 0, "fell": False}


def get_current_player(state):
    return -4 if state["fell"] or state["steps"] == 12 else state["steps"] % 2


def get_legal_actions(state):
    return [] if get_current_player(state) == -4 else ["back", "left", "on", "right"]


def apply_action(state, action):
    return {"steps": state["steps"] + 1, "fell": action != "on"}


def get_rewards(state):
    return [state["fell"] * (1.0 if seat == state["steps"] % 2 else -1.0) for seat in (0, 1)]


def get_observations(state):
    return [dict(state), dict(state)]


def render(observation):
    return str(observation)
"""


@pytest.mark.parametrize("refereed", [False, True])
def test_a_crash_that_only_a_search_reaches_is_repaired(tmp_path, monkeypatch, refereed):
    monkeypatch.setattr("cwm.validation.games.planner._SEARCHES", 200)
    (truth := tmp_path / "truth.py").write_text(ROPE)
    frayed = edited(ROPE, 'state["steps"] + 1,', 'state["steps"] + 1 + 0 // (9 - state["steps"]),')
    llm = Replier(model=[frayed, ROPE])
    referee = str(truth) if refereed else None
    result = synthesize("Walk a rope.", llm=llm, out=tmp_path / "out", referee=referee, **QUICK)
    assert result.ok and result.pack.model == ROPE
    assert "ZeroDivisionError" in llm.prompts["model"][1]
