from collections import Counter

import pytest

from cwm.agents.protocol import Decision
from cwm.agents.uniform import UniformAgent
from cwm.game.contract import CHANCE, Position
from cwm.game.records import Forfeit, Record, parse_record
from cwm.play.chance import deal
from cwm.play.loop import outcomes, play_game
from cwm.runtime.engine import open_model
from support import small_pack
from support.bots import Failing, First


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


@pytest.mark.parametrize("field", [{"tokens": "7"}, {"tier": 1}, {"mismatch": ValueError()}])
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
    assert outcomes(record)[2] == "loss"


@pytest.mark.parametrize(
    ("returns", "quitter", "expected"),
    [
        ([3, 1, 2], None, ["win", "loss", "loss"]),
        ([3, 3, 2], None, ["draw", "draw", "loss"]),
        ([0, 0], 0, ["loss", "win"]),
        ([5], None, [None]),
    ],
)
def test_who_wins(returns, quitter, expected):
    forfeit = None if quitter is None else Forfeit(seat=quitter, reason="")
    record = Record(format=1, id="g", game="g", returns=returns, steps=[], forfeit=forfeit)
    assert outcomes(record) == expected
