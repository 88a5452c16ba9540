import pytest

from cwm.game.records import Forfeit, Record, Step
from cwm.runtime.engine import open_model
from cwm.validation.games import sample_games
from cwm.validation.transitions.records import check_records
from cwm.worker.calls.engine import Extend
from support import small_pack, with_edit

NIM, KUHN = small_pack("nim"), small_pack("kuhn")
LINE = ["take 3", "take 3", "take 3", "take 2", "take 2"]


def record(pack, actions):
    with open_model(pack) as model:
        return Record.of("one", pack.name, actions, model.positions(actions))


def bare(actions, returns, **more):
    steps = [Step(action=action) for action in actions]
    return Record(format=1, id="bare", game="nim", returns=returns, steps=steps, **more)


def test_one_wrong_transition_costs_one_test():
    faulty = with_edit(
        NIM,
        "[dict(state), dict(state)]",
        "[dict(state, stones=n if (n := state['stones']) != 7 else 0)] * 2",
    )
    report = check_records(faulty, [record(NIM, LINE)])
    assert (report.transition, report.transitions) == (0.8, 5)
    assert report.failures[0].message == (
        'After the 2 actions ["take 3", "take 3"]:\n'
        '- get_observations[every player]["stones"]: expected 7, got 0\n'
        'Observations before player 1 played "take 3": {"stones": 10, "turn": 1} for every player'
    )
    assert check_records(faulty, [record(NIM, LINE)], observations=False).ok


def test_transitions_after_the_model_loses_the_game_fail():
    faulty = with_edit(NIM, 'count <= state["stones"]', 'count <= state["stones"] != 4')
    assert check_records(faulty, [record(NIM, LINE)]).transition == 0.4


def test_only_what_a_record_holds_is_checked():
    assert check_records(NIM, [bare(LINE, [1, -1])]).transition == 1
    assert check_records(NIM, [bare(LINE, [-1, 1])]).failures[0].kind == "rewards"
    assert check_records(NIM, [bare(LINE[:2], [1, -1])]).failures[0].kind == "player"
    assert "take 9" in check_records(NIM, [bare(["take 9"], [1, -1])]).failures[0].message


@pytest.mark.parametrize("ending", [{"unfinished": True}, {"forfeit": Forfeit(seat=0, reason="x")}])
def test_a_game_that_was_cut_short_is_fine(ending):
    assert check_records(NIM, [bare(LINE[:2], [-1, 1], **ending)]).ok


def test_a_model_that_does_not_load_fails_everything():
    report = check_records(NIM.with_files({"model.py": "def ("}), [record(NIM, LINE)])
    assert report.transition == 0
    assert "SyntaxError" in report.failures[0].message


def test_a_hang_ends_the_check_at_the_first_record(monkeypatch):
    records = [record(NIM, LINE)] * 50
    monkeypatch.setattr(Extend, "time_limit", 1.0)
    start = "def get_rewards(state):\n"
    report = check_records(
        with_edit(NIM, start, start + "    while state['stones'] == 7: pass\n"), records
    )
    assert report.transition == 1 / 250
    assert [(f.kind, f.actions) for f in report.failures] == [("hang", LINE[:2])]


def test_the_round_trip_passes_a_correct_model_though_the_returns_rest_on_a_hidden_card():
    with open_model(KUHN) as model:
        games = sample_games(model, "kuhn", seed=0, games=20)
    report = check_records(KUHN, [game.closed(n % 2) for n, game in enumerate(games)])
    assert report.ok
    assert report.transition == 1


def test_the_round_trip_credits_the_prefix_that_works():
    closed = record(KUHN, ["J", "K", "pass", "bet", "bet"]).closed(0)
    seen = '"bets": state["bets"]} for'
    late, early = (
        check_records(with_edit(KUHN, seen, f'"bets": state["bets"][:{n}]}} for'), [closed])
        for n in (2, 0)
    )
    assert (early.transition, late.transition) == (0.4, 0.8)
    assert 'the view has "pbb", the model gives "pb"' in late.failures[0].message


def test_the_round_trip_checks_returns_and_own_legal_actions():
    closed = record(KUHN, ["J", "K", "bet", "bet"]).closed(0)
    cheap = check_records(with_edit(KUHN, "stake = 2.0", "stake = 3.0"), [closed])
    assert (cheap.transition, cheap.failures[0].kind) == (0.75, "rewards")
    more = check_records(with_edit(KUHN, '["pass", "bet"]', '["pass", "bet", "x"]'), [closed])
    assert "get_legal_actions" in more.failures[0].message


def test_the_round_trip_uses_inference_py():
    closed = record(KUHN, ["J", "K", "bet", "bet"]).closed(0)
    source = "def resample_history(view, player, rng):\n    return ['J', 'Q', 'bet', 'pass']\n"
    report = check_records(KUHN.with_files({"inference.py": source}), [closed])
    assert not report.ok
    assert "resample_history returned" in report.failures[0].message
