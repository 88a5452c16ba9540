import sys
from collections import Counter

import pytest

from cwm.agents.protocol import Decision
from cwm.agents.uniform import UniformAgent
from cwm.game import line
from cwm.game.contract import CHANCE, Position
from cwm.game.outcome import outcomes, standing
from cwm.game.records import parse_record
from cwm.play.chance import deal
from cwm.play.loop import play_game
from cwm.runtime.engine import open_model
from support import small_pack
from support.bots import Failing, First
from support.tug import local, tug


def play(name, agents, **options):
    pack = small_pack(name)
    with open_model(pack) as referee:
        return play_game(pack, referee, agents, **{"seed": 1, "game_id": "g"} | options)


def chance(odds):
    return Position(CHANCE, sorted(odds), odds, [{}], [0.0])


class Watcher:
    def __init__(self):
        self.turns = []

    def act(self, turn):
        self.turns.append(turn)
        return "pass"


def test_chance_follows_the_odds():
    position = chance({"a": 0.7, "b": 0.3, "never": 0.0})
    counts = Counter(deal(position, seed, 0) for seed in range(5000))
    assert counts["a"] / 5000 == pytest.approx(0.7, abs=0.02)
    assert "never" not in counts


def test_a_deal_stays_paired_when_the_deck_differs():
    deck = dict.fromkeys("abcdefgh", 1 / 8)
    smaller = dict.fromkeys("bcdefgh", 1 / 7)
    for seed in range(200):
        assert deal(chance(deck), seed, 3) in ("a", deal(chance(smaller), seed, 3))


def test_an_agent_cannot_tell_that_a_deal_is_a_repeat():
    watcher = Watcher()
    first = play("kuhn", [watcher, Watcher()], game_id="g-1")
    second = play("kuhn", [watcher, Watcher()], game_id="g-2")
    assert first.actions == second.actions
    one, other = watcher.turns
    assert len({one.seed, other.seed, first.seed}) == 3
    assert len({one.game_id, other.game_id, "g-1", "g-2"}) == 4
    assert all(action is None for _, action in one.view)


def test_the_papers_protocol_hides_legal_moves_from_all_but_random():
    watcher = Watcher()
    record = play("kuhn", [watcher, UniformAgent()], paper=True)
    assert watcher.turns[0].legal_actions is None
    assert record.forfeit is None


def test_a_forfeit_in_a_zero_sum_game_pays_the_opponent():
    record = play("kuhn", [Failing("illegal"), First()])
    assert (record.returns, record.forfeit.seat) == ([-2, 2], 0)


@pytest.mark.parametrize(
    "field",
    [{"notes": "oops"}, {"fallback": 1}, {"tokens": "7"}, {"tier": 1}, {"mismatch": ValueError()}],
)
def test_a_decision_that_no_record_could_hold_forfeits(field):
    class Careless:
        def act(self, turn):
            return Decision("pass", **field)

    record = play("kuhn", [Careless(), First()])
    assert parse_record(record.to_line(), "the log").forfeit.seat == 0


def test_after_any_other_forfeit_the_rest_keep_what_they_earned():
    class Quitter:
        def act(self, turn):
            raise RuntimeError

    record = play("dice_race", [First(), First(), Quitter()])
    earned = [sum(step.rewards[seat] for step in record.steps) for seat in range(2)]
    assert record.returns == [*earned, 0]
    assert outcomes(small_pack("dice_race"), standing(record))[2] == "loss"


@pytest.mark.parametrize(
    ("settings", "returns", "expected"),
    [
        ({}, [3, 1, 2, 0], "win loss loss loss"),
        ({}, [3, 3, 2, 0], "draw draw loss loss"),
        ({"teams": [[0, 2], [1, 3]]}, [5, 3, 0, 3], "loss win loss win"),
        ({"teams": [[0, 2], [1, 3]]}, [0.1, 0.3, 0.2, 0], "draw draw draw draw"),
        ({"teams": [[0], [1, 2, 3]]}, [2, 1, 1, 1], "win loss loss loss"),
        ({"teams": "all"}, [1, 1, 1, 1], "win win win win"),
        ({"teams": "all", "win_above": 1}, [1, 1, 1, 1], "loss loss loss loss"),
    ],
)
def test_who_wins(settings, returns, expected):
    assert outcomes(tug(**settings), returns) == expected.split()


def play_tug(pack, agents):
    return play_game(pack, local(pack), agents, seed=1, game_id="g")


def test_a_forfeit_loses_for_the_whole_team():
    pack = tug(teams=[[0, 2], [1, 3]], min_return=-9)
    record = play_tug(pack, [First(), object(), First(), First()])
    assert record.returns[1::2] == [-9, -9]
    assert outcomes(pack, standing(record)) == ["win", "loss", "win", "loss"]


def test_the_cap_ends_a_game_with_the_returns_so_far():
    left = []

    class Counting:
        def act(self, turn):
            left.append(turn.decisions_left)
            return "gamble"

    pack = small_pack("dice_race").with_settings(turn_cap=3)
    record = play_tug(pack, [Counting()] * 3)
    assert left == [3, 2, 1]  # the two dice between them are no decisions
    assert (record.capped, record.unfinished, len(record.steps)) == (True, None, 5)
    assert record.returns == [sum(step.rewards[seat] for step in record.steps) for seat in range(3)]


def test_a_game_that_ends_on_its_last_allowed_move_is_not_capped():
    record = play_tug(tug(turn_cap=8).with_options({"pull": 3}), [First()] * 4)
    assert (record.capped, record.returns) == (None, [6] * 4)
    assert record.options == {"pull": 3, "turns": 8}


def test_without_a_cap_the_limit_on_actions_is_a_result(monkeypatch):
    monkeypatch.setattr(line, "MAX_GAME_LENGTH", 6)
    record = play_tug(tug(), [First()] * 4)
    assert (record.capped, record.returns) == (True, [2, 2, 1, 1])


def test_fallbacks_and_notes_are_summed():
    class Troubled:
        def act(self, turn):
            early = len(turn.view) == 1
            return Decision("pull", fallback="It broke." if early else None, notes=("Slow.",) * 2)

    record = parse_record(play_tug(tug(), [Troubled(), *[First()] * 3]).to_line(), "the log")
    assert [(usage.fallbacks, usage.notes) for usage in record.usage[:2]] == [
        (1, {"Slow.": 2}),
        (0, None),
    ]
    assert record.first_fallback == {"seat": 0, "step": 0, "reason": "It broke."}


def test_a_move_runs_no_more_lines_late_in_a_game_than_early():
    def lines_a_move(turns):
        pack, count = tug().with_options({"turns": turns}), 0

        def trace(*_):
            nonlocal count
            count += 1
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            play_tug(pack, [First()] * 4)
        finally:
            sys.settrace(before)
        return count / turns

    assert lines_a_move(600) < 1.05 * lines_a_move(60)
