import pytest

from cwm.validation.inference.check import belief_distances, check_inference
from support import small_pack, with_edit

KUHN = small_pack("kuhn")
DEAL = """
def deal(view, player, rng):
    seen = view[-1][0]
    others = [card for card in "JQK" if card != seen["card"]]
    cards = [seen["card"], rng.choice(others)]
    return cards[:: 1 - 2 * player], seen["bets"]
"""
HISTORY = f"""{DEAL}
def resample_history(view, player, rng):
    cards, bets = deal(view, player, rng)
    return cards + [{{"p": "pass", "b": "bet"}}[bet] for bet in bets]
"""
STATE = f"""{DEAL}
def resample_state(view, player, rng):
    cards, bets = deal(view, player, rng)
    return {{"cards": "".join(cards), "bets": bets}}
"""

# Each player rolls eight loaded dice in private, which is too many worlds to list.
DICE = """
def get_initial_state(): return {"rolls": []}
def get_current_player(state): return {16: 0, 17: 1, 18: -4}.get(len(state["rolls"]), -1)
def get_legal_actions(state):
    return {-1: list("123456"), -4: []}.get(get_current_player(state), ["call"])
def get_chance_probabilities(state): return dict.fromkeys("12345", 0.1) | {"6": 0.5}
def apply_action(state, action): return {"rolls": state["rolls"] + [action]}
def get_rewards(state): return [0, 0]
def get_observations(state): return [{"dice": state["rolls"][seat:16:2]} for seat in (0, 1)]
"""
DICE_HISTORY = """
def resample_history(view, player, rng):
    rolls = rng.choices("123456", [1, 1, 1, 1, 1, 5], k=16)
    rolls[player::2] = view[-1][0]["dice"]
    return rolls + ["call"] * player
"""


def checked(source, old=None, new=None, *, pack=KUHN, seed=0):
    pack = pack.with_files({"inference.py": source})
    return check_inference(with_edit(pack, old, new, "inference.py") if old else pack, seed=seed)


@pytest.mark.parametrize("source", [None, HISTORY, STATE], ids=["generic", "history", "state"])
def test_a_correct_sampler_passes(source):
    report = checked(source)
    assert (report.inference, report.failures) == (1, [])


@pytest.mark.parametrize("source", [HISTORY, STATE], ids=["history", "state"])
def test_a_world_that_contradicts_the_view_fails(source):
    report = checked(source, "cards[:: 1 - 2 * player]", "cards")
    assert 0.2 < report.inference < 0.8
    assert 'get_observations[1]["card"]: the view has' in report.failures[0].message


@pytest.mark.parametrize("source", [HISTORY, STATE], ids=["history", "state"])
@pytest.mark.parametrize("draw", ["others[0]", "rng.choices(others, [0.58, 0.42])[0]"])
def test_one_world_or_the_wrong_odds_fail(source, draw):
    report = checked(source, "rng.choice(others)", draw)
    assert (report.inference, [failure.kind for failure in report.failures]) == (1, ["spread"])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("view[-1][0]", "view.pop()[0]", "changed the view"),
        ("for bet in bets]", "for bet in bets] + ['pass']", "and the view needs"),
        ("return cards +", "return [1] +", "must return a list of strings"),
        ("def resample_history", "def resample", "must define resample_history or"),
    ],
)
def test_breaches_of_the_contract_are_named(old, new, words):
    report = checked(HISTORY, old, new)
    assert report.inference == 0
    assert words in report.failures[0].message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (None, None, None),
        ("[1, 1, 1, 1, 1, 5]", "None", "wrong odds"),
        ("    rolls = ", "    rng.seed(0)\n    rolls = ", "too much alike"),
    ],
)
def test_calibration_where_worlds_are_too_many_to_list(old, new, words):
    report = checked(DICE_HISTORY, old, new, pack=KUHN.with_files({"model.py": DICE}))
    assert report.inference == 1
    assert [words in failure.message for failure in report.failures] == ([True] if words else [])


def test_distances_are_reported_for_either_sampler():
    pack = KUHN.with_files({"inference.py": HISTORY.replace("rng.choice(others)", "others[0]")})
    assert set(belief_distances(pack, seed=0)["resample_history"]) == {0.5}
    assert max(belief_distances(pack, seed=0, generic=True)["generic"]) < 0.05


# Random play stops early. Only a player who keeps going reaches the last turn.
LADDER = """
def get_initial_state(): return {"step": 0}
def get_current_player(state): return -4 if state["step"] >= 40 else 0
def get_legal_actions(state): return [] if state["step"] >= 40 else ["up", "stop"]
def apply_action(state, action): return {"step": state["step"] + 1 if action == "up" else 99}
def get_rewards(state): return [0, 0]
def get_observations(state): return [state, {}]
"""
LADDER_STATE = """
def resample_state(view, player, rng):
    return {"step": view[-1][0]["step"] % 39}
"""


@pytest.mark.parametrize("seed", range(3))
def test_a_fault_in_the_last_turn_of_a_given_line_is_found(seed):
    pack = KUHN.with_files({"model.py": LADDER, "inference.py": LADDER_STATE})
    assert check_inference(pack, seed=seed).ok
    [failure] = check_inference(pack, seed=seed, lines=[["up"] * 40]).failures
    assert "the view has 39" in failure.message
