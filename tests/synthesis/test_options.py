"""Options, teams and the turn cap, declared by the LLM from the rules alone."""

import pytest

from cwm.game.code import Part
from cwm.game.records import read_records
from cwm.game.store import load_pack
from cwm.llm.client import RateLimitError
from cwm.synthesis.new import synthesize
from cwm.synthesis.repair import repair
from support.synthesis import QUICK, Replier, edited

RULES = "Two or three players take one stone or wait. The taker of the last wins. Stones: 4 or 5.\n"
SETUP = {
    "notation": "Moves are `take` and `wait`.",
    "options": {
        "players": {"default": 2, "values": [2, 3]},
        "stones": {"default": 4, "values": [4, 5], "description": "Stones at the start"},
    },
    "teams": {"3": [[0, 2], [1]]},
    "turn_cap": 12,
}
MODEL = """from options import players, stones

INFORMATION = "perfect"


def get_initial_state():
    return {"stones": stones, "turn": 0}


def get_current_player(state):
    return state["turn"] if state["stones"] else -4


def get_legal_actions(state):
    return ["take", "wait"] if state["stones"] else []


def apply_action(state, action):
    return {"stones": state["stones"] - (action == "take"), "turn": (state["turn"] + 1) % players}


def get_rewards(state):
    last = (state["turn"] - 1) % players
    return [float(not state["stones"] and seat == last) for seat in range(players)]


def get_observations(state):
    return [dict(state) for _ in range(players)]


def render(observation):
    return str(observation)
"""
KERNEL = """from options import players

CONTRACT = 1
STATE_SIZE = 2
MAX_ACTIONS = 2


def encode(state):
    return [state["stones"], state["turn"]]


def action_name(s, a):
    return "take" if a else "wait"


def player(s):
    return s[1] if s[0] else -4


def legal(s, out):
    out[0], out[1] = 0, 1
    return 2


def apply(s, a, rewards):
    s[0] -= a
    if s[0] == 0:
        rewards[s[1]] += 1.0
    s[1] = (s[1] + 1) % players
"""


def test_each_part_is_told_of_the_options_and_tested_on_variants(tmp_path, no_compiled_search):
    deaf = edited(MODEL, "import players, stones", "import players\n\nstones = 4")
    for_two = edited(MODEL, "dict(state) for _ in range(players)", "dict(state), dict(state)")
    llm = Replier(
        notation=[SETUP | {"teams": [[0], [1]]}, SETUP],
        model=[deaf, for_two, MODEL],
        second=[MODEL],
        kernel=[edited(KERNEL, "% players", "% 2"), KERNEL],
    )
    assert synthesize(RULES, llm=llm, out=tmp_path, **QUICK).ok
    assert "table of teams" in llm.prompts["notation"][1]
    assert "never reads the options stones" in llm.prompts["model"][1]
    assert (
        "With players=3" in llm.prompts["model"][2] and "With players=3" in llm.prompts["kernel"][1]
    )
    assert "after 12 decisions" in llm.prompts["model"][0]
    for kind in ("model", "kernel", "scenarios"):
        assert "`stones`: one of 4, 5; 4 by default. Stones at the start" in llm.prompts[kind][0]
    pack = load_pack(f"{tmp_path}:players=3")
    assert (pack.teams, pack.settings.turn_cap) == ([[0, 2], [1]], 12)
    assert load_pack(tmp_path).tier == "compiled" and pack.parts[Part.KERNEL] == KERNEL

    settings = load_pack(tmp_path).settings
    assert repair(tmp_path, llm=Replier(), **QUICK).pack.settings == settings


def test_a_passing_model_is_saved_at_once_and_its_options_survive_a_rerun_in_place(tmp_path):
    (rules := tmp_path / "rules.md").write_text(RULES)
    llm = Replier(notation=[SETUP], model=[MODEL], second=[RateLimitError("wait")])
    with pytest.raises(RateLimitError):
        synthesize(rules, llm=llm, out=tmp_path, **QUICK)
    assert load_pack(tmp_path).model == MODEL

    again = Replier(second=[MODEL])
    result = synthesize(rules, llm=again, out=tmp_path, **QUICK)
    assert result.pack.options == {"players": 2, "stones": 4}
    assert not again.prompts.keys() & {"notation", "model"}


def test_a_misreading_that_shows_only_in_a_variant_is_disputed_and_becomes_its_test(tmp_path):
    skips = edited(MODEL, '(state["turn"] + 1) % players', '(state["turn"] + 1) % 2')

    def judge(prompt):
        assert '"players": 3' in prompt
        right = "A" if 'A: {"to_move": 2}' in prompt else "B"
        return {"verdicts": [{"dispute": 1, "right": right, "rule": "three players"}]}

    allowed = {"options": {"stones": 5}, "actions": ["take"] * 4, "expect": {"to_move": 0}}
    scenarios = [allowed, allowed | {"options": {"stones": 99}}]
    llm = Replier(
        notation=[SETUP],
        model=[skips, MODEL],
        second=[MODEL],
        scenarios=[{"scenarios": scenarios}],
        verdict=[judge],
    )
    made = synthesize(RULES, llm=llm, out=tmp_path, **QUICK)
    assert made.ok and made.pack.model == MODEL and "with players=3" in llm.prompts["model"][1]
    assert "players=3" in made.summary.agreement.variants
    stored = [record.options for record in read_records(tmp_path / "records.jsonl")]
    assert stored == [{"players": 3, "stones": 4}, {"players": 2, "stones": 5}]
