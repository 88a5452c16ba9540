import random
import sys
from pathlib import Path

import pytest

from cwm import InputError, Turn
from cwm.game.engine import LocalEngine
from cwm.game.playout import random_action
from cwm.game.records import Record
from cwm.referees.openspiel import load_model

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT))

from leaderboards.experts import measures, table  # noqa: E402
from leaderboards.experts.bots.checkers import Board, endings  # noqa: E402
from leaderboards.experts.bots.hearts import RuleBot  # noqa: E402
from leaderboards.experts.rows import find_row  # noqa: E402
from leaderboards.experts.run import Run  # noqa: E402


def test_the_readme_shows_the_stored_results():
    assert table.readme() == table.README.read_text(encoding="utf-8")


def test_an_interrupted_row_goes_on_to_the_same_games(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    first = Run(find_row("gin_rummy"), "random", 3, tmp_path)
    played = [record.actions for record in first.play(4)]
    list(first.grade())
    first.log.write_bytes(first.log.read_bytes()[:-50])

    second = Run(find_row("gin_rummy"), "random", 3, tmp_path)
    second.load()
    assert [record.actions for record in second.play(4)] == played[3:]
    assert len(list(second.grade())) == 1
    assert played[0][:21] == played[1][:21] != played[2][:21]
    result = second.result()
    assert (result.games, result.forfeits, result.value) == (4, 0, first.result().value)
    assert result.value < -10


def test_the_search_without_a_network_gets_ten_times_the_budget():
    row = find_row("othello")
    assert row.opponent("cwm:time=0.05") == "cwm:network=off,time=0.5"
    assert row.opponent("cwm:sims=30") == "cwm:network=off,sims=300"
    with pytest.raises(InputError, match="time= or sims="):
        row.opponent("cwm")


def test_intervals():
    value, interval = measures.SCORE.estimate([[(1, 1), (1, 1)]] * 10)
    assert (value, *interval) == pytest.approx((1, 0.839, 1), abs=1e-3)
    deals = [[(9, 1), (-7, 1)], [(2, 1), (2, 1)], [(-4, 1), (10, 1)]]
    value, interval = measures.POINTS.estimate(deals)
    assert (value, *interval) == pytest.approx((2, -0.484, 4.484), abs=1e-3)
    hand = Record(format=1, id="a", game="hearts", returns=[13, 24, 20, 21], steps=[])
    saved = measures.PENALTIES_SAVED
    assert saved.estimate([[saved.share(hand, 1, None)]]) == (0.75, None)


@pytest.mark.parametrize("seed", range(3))
def test_a_backgammon_turn_ends_where_the_referee_lets_it(seed):
    engine, rng = LocalEngine(load_model("openspiel:backgammon")), random.Random(seed)

    def reachable(line, seat):
        position = engine.position(line)
        if position.player != seat:
            return {Board.seen_by(seat, position.observations[seat])}
        return set().union(*(reachable([*line, move], seat) for move in position.legal_actions))

    actions = []
    while not (position := engine.position(actions)).terminal:
        seen, seat = position.observations[0], position.player
        if seat >= 0 and len(seen["dice"]) < 3:
            plays = endings(Board.seen_by(seat, seen), seen["dice"])
            assert plays.keys() == reachable(actions, seat)
            assert set(plays.values()) <= set(position.legal_actions)
        actions.append(random_action(position, rng))


@pytest.mark.parametrize(
    ("phase", "trick", "cards", "move"),
    [
        ("pass", "", "Kc 2h Ad Qs", "pass Ad"),
        ("play", "2c 3c 4c 5c", "9c 3d Qs", "3d"),
        ("play", "5d Td Ah", "2d 9d Jd", "9d"),
        ("play", "5d", "Ac 2h Kh Qs", "Qs"),
        ("play", "5d", "Ac 2h Kh", "Kh"),
        ("play", "5s", "7s Qs Ks", "7s"),
        ("play", "5s 2s 3s", "7s Js Qs", "Js"),
    ],
)
def test_the_hearts_bot_follows_its_rules(phase, trick, cards, move):
    seen = {"phase": phase, "hand": cards.split(), "tricks": [trick.split()]}
    turn = Turn(player=0, view=[(seen, None)], legal_actions=cards.split(), seed=0)
    assert RuleBot().act(turn) == move
