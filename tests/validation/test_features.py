import pytest

from cwm.game.code import Part
from cwm.game.store import load_pack
from cwm.validation.features import check_features
from support import small_pack, with_edit

FEATURES = """
FEATURES = 20
MAX_ACTIVE = 3


def features(s, seat, out):
    out[0] = s[seat] + 1
    out[1] = 4 + s[2]
    return 2
"""
KUHN = with_edit(
    small_pack("kuhn"), "MAX_ACTIONS = 3", "MAX_ACTIONS = 3\nSCRATCH_SIZE = 1", "kernel.py"
)
KUHN = KUHN.with_part(Part.FEATURES, FEATURES)

# Four hands of ten from a shuffled deck of 52. The last twelve cards are drawn in order.
TRICKS = """
def get_initial_state(): return {"deck": [], "played": []}
def hand(s, seat): return sorted(set(s["deck"][10 * seat : 10 * seat + 10]) - set(s["played"]))
def get_current_player(s):
    return -1 if len(s["deck"]) < 52 else -4 if len(s["played"]) == 40 else len(s["played"]) % 4
def get_legal_actions(s):
    mover = get_current_player(s)
    cards = set(range(52)) - set(s["deck"]) if mover == -1 else hand(s, mover) if mover >= 0 else []
    return [str(card) for card in cards]
def apply_action(s, a):
    pile = "deck" if len(s["deck"]) < 52 else "played"
    return s | {pile: [*s[pile], int(a)]}
def get_rewards(s): return [0.0] * 4
def get_observations(s): return [{"hand": hand(s, i), "played": s["played"]} for i in range(4)]
"""
TRICKS_KERNEL = """
CONTRACT, STATE_SIZE, MAX_ACTIONS = 1, 53, 52
def encode(s): return [len(s["played"]), *s["deck"], *[-1] * (52 - len(s["deck"]))]
action_name = player = legal = apply = observe = lambda *_: 0
"""
TRICKS_FEATURES = """
FEATURES, MAX_ACTIVE = 100, 12
def features(s, seat, out):
    for i in range(10):
        out[i] = s[1 + 10 * seat + i] + 1
    out[10] = 53 + s[0]
    out[11] = 98 + (LEAK)
    return 12
"""


def tricks(leak):
    pack = KUHN.with_settings(players=4).with_part(Part.MODEL, TRICKS)
    features = TRICKS_FEATURES.replace("LEAK", leak)
    return pack.with_part(Part.KERNEL, TRICKS_KERNEL).with_part(Part.FEATURES, features)


def test_sound_features_pass_and_their_twins_are_counted():
    report = check_features(tricks("0"))
    assert report.ok and not report.unverified
    assert report.features.states > 400 and report.features.twins > 1000


@pytest.mark.parametrize(
    "leak",
    [
        "s[0] > 30 and s[1 + 10 * ((seat + 1) % 4)] % 2 == 1",  # an opponent's card, late on
        "s[0] > 0 and s[51] < s[52]",  # the order of the cards that nobody holds
    ],
)
def test_a_leak_is_found_in_a_big_card_game(leak):
    [failure] = check_features(tricks(leak)).failures
    assert "hidden information" in failure.message and "[9" in failure.message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("4 + s[2]", "4 + [s[2]][0]", "cannot compile"),
        ("4 + s[2]", "15 + s[2]", "gave [20], but each index must be from 0 to FEATURES - 1"),
        ("s[seat] + 1", "s[seat]", "In the initial state features(s, 0, out) gave [-1]"),
        ("MAX_ACTIVE = 3", "MAX_ACTIVE = 1", "Given more room, it returns 2"),
        ("return 2", "return 4", "from 0 to MAX_ACTIVE, which is 3"),
        ("return 2", "return 3", "`out` hold on entry"),
        ("4 + s[2]", "4 + s[2] + (s[3] != 0)", "gives [5] only in the first case, and [6] only"),
        ("return 2", "s[2] = 1\n    return 2", "must leave the state as it was: s[2] is 1"),
        ("return 2", "return 2 * seat", "features(s, 0, out) gave the same indices"),
        ("s[seat] + 1", "s[0] + 1", "features(s, 1, out) gives"),
    ],
)
def test_a_planted_fault_is_named(old, new, words):
    [failure] = check_features(with_edit(KUHN, old, new, "features.py")).failures
    assert failure.kind == "features" and words in failure.message


def test_features_need_a_kernel():
    pack = load_pack("tic_tac_toe").without(Part.KERNEL).with_part(Part.FEATURES, FEATURES)
    assert "kernel.py" in check_features(pack).failures[0].message
