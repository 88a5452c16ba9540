import json
import random
import re
from collections import Counter

import pyspiel
import pytest

from cwm.errors import InputError
from cwm.game.contract import CHANCE, view_of
from cwm.game.folders import bundled_games
from cwm.game.playout import playout, returns_of
from cwm.referees.source import find_referee

GAMES = {
    "tic_tac_toe": "tic_tac_toe",
    "connect_four": "connect_four",
    "generalized_tic_tac_toe": "mnk(m=6,n=6,k=4)",
    "backgammon": "backgammon",
    "leduc_poker": "leduc_poker",
    "bargaining": "bargaining",
    "gin_rummy": "gin_rummy",
    "othello": "othello(notation=cwm)",
}
GIN_HANDS = "7s Js 3c Qc Ad 5d 8d Kd 3h 6h As 2s 3s 4s 5s 6s 8s 9s Ts 7d 2h"
# The line of play and the seat of the example in each rulebook.
EXAMPLES = {
    "tic_tac_toe": ("b2,c1", 0),
    "connect_four": ("4,4,1", 0),
    "generalized_tic_tac_toe": ("b2,c1", 0),
    "backgammon": ("3-5,13/8", 0),
    "leduc_poker": ("deal Ks,deal Jh,raise,call,deal Qs,call", 1),
    "bargaining": ("pool 1 2 3,values 8 1 0,values 4 0 2,take 1 2 0", 1),
    "gin_rummy": ("".join(f"deal {card}," for card in GIN_HANDS.split()) + "pass,take,7d", 0),
    "othello": ("d3", 0),
}


def open_game(name):
    return find_referee(f"openspiel:{name}").open()


@pytest.mark.parametrize("game", GAMES)
def test_the_rulebooks_example_is_what_the_referee_shows(game):
    rules = (bundled_games() / game / "rules.md").read_text(encoding="utf-8")
    line, seat = EXAMPLES[game]
    shown = open_game(GAMES[game]).position(line.split(",")).observations[seat]
    assert shown == json.loads(re.search(r"```json(.*?)```", rules, re.DOTALL)[1])


@pytest.mark.parametrize(
    "name",
    [
        *GAMES.values(),
        "kuhn_poker(players=3)",
        "pig(winscore=10)",
        "matrix_rps",
        "mnk",
        "misere(game=nim())",
    ],
)
def test_games_replay_in_openspiel_and_keep_to_their_facts(name):
    referee = find_referee(f"openspiel:{name}")
    engine, facts = referee.open(), referee.facts()
    for seed in range(3):
        actions, positions = playout(engine, random.Random(seed))
        raw = engine.model.game.new_initial_state()
        for action in engine.state(actions).spiel.history():
            raw.apply_action_with_legality_check(action)
        assert raw.is_terminal() and returns_of(positions) == raw.returns()
        assert len(actions) <= facts["max_length"]
        assert all(facts["min_return"] <= total <= facts["max_return"] for total in raw.returns())
        for position in positions:
            typed = {action.lower().replace(" ", "") for action in position.legal_actions}
            assert len(typed) == len(position.legal_actions)
            assert json.loads(json.dumps(position.observations)) == position.observations
            assert all(isinstance(engine.render(seen), str) for seen in position.observations)
            if position.player == CHANCE:
                assert sum(position.chance_probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "line", "swap"),
    [
        ("leduc_poker", "deal Ks,deal Jh,raise,call,deal Qs,raise,fold", ("deal Jh", "deal Kh")),
        ("bargaining", EXAMPLES["bargaining"][0] + ",agree", ("values 4 0 2", "values 1 0 3")),
        (
            "gin_rummy",
            EXAMPLES["gin_rummy"][0] + ",take,7s,draw,deal Kh,As",
            ("deal 9s", "deal 9h"),
        ),
        (
            "gin_rummy",
            EXAMPLES["gin_rummy"][0] + ",take,7s,draw,deal Kh,As",
            ("deal Kh", "deal Qh"),
        ),
    ],
)
def test_what_only_player_1_was_dealt_does_not_change_player_0s_view(name, line, swap):
    engine = open_game(name)
    lines = [text.split(",") for text in (line, line.replace(*swap))]
    views = [
        [view_of(engine.positions(actions), actions, seat, "imperfect") for actions in lines]
        for seat in (0, 1)
    ]
    assert views[0][0] == views[0][1]
    assert views[1][0] != views[1][1]


def test_bargaining_deals_every_valid_deal_equally_often():
    engine, odds = open_game("bargaining"), Counter()
    for pool, first in engine.position([]).chance_probabilities.items():
        for own, second in engine.position([pool]).chance_probabilities.items():
            for other, third in engine.position([pool, own]).chance_probabilities.items():
                odds[pool, own, other] = first * second * third
    assert max(odds.values()) == pytest.approx(1 / len(odds))
    for deal in pyspiel.load_game("bargaining").all_instances():
        pool, own, other = (" ".join(map(str, numbers)) for numbers in (deal.pool, *deal.values))
        assert (f"pool {pool}", f"values {own}", f"values {other}") in odds


def test_bargaining_pays_each_side_its_own_values():
    line = [*EXAMPLES["bargaining"][0].split(","), "agree"]
    assert open_game("bargaining").position(line).rewards == [10, 6]


def test_other_rules_than_the_default_keep_openspiels_strings():
    engine = open_game("leduc_poker(players=3)")
    actions, positions = playout(engine, random.Random(0))
    assert positions[3].legal_actions == ["Call", "Raise"]
    assert len(engine.position(actions).rewards) == 3


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("openspiel:conect_four", "Did you mean 'connect_four'"),
        ("openspiel:mnk(mm=3)", "Did you mean 'm'"),
        ("openspiel:mnk(m=x)", "cannot referee"),
        ("openspiel:mnk(m=3", "cannot referee"),
        ("openspiel:negotiation", "cannot be replayed"),
        ("openspiel:mfg_garnet", "mean-field"),
        ("connect_four", "Did you mean 'openspiel:connect_four'"),
        ("missing.py", "Cannot read"),
    ],
)
def test_a_bad_referee_gets_one_message_and_no_noise(spec, message, capfd):
    with pytest.raises(InputError, match=message):
        find_referee(spec)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["kuhn_poker", "iterated_prisoners_dilemma", "hangman"])
def test_openspiels_python_games_referee_too(name):
    _, positions = playout(open_game(f"python_{name}"), random.Random(0))
    assert positions[-1].terminal and any(returns_of(positions))
