import contextlib
import random
from collections import Counter

import pyspiel
import pytest

from cwm.agents.protocol import Turn
from cwm.agents.specs import make_agent
from cwm.errors import InputError
from cwm.game.contract import view_of
from cwm.game.playout import playout
from cwm.play.loop import play_game
from cwm.referees.gin_rummy import CARDS, history_for
from cwm.referees.source import find_referee, open_referee
from support import small_pack


def refereed_by(name):
    """The agent reads only the referee, so any model will do."""
    referee = find_referee(f"openspiel:{name}")
    return small_pack("nim").with_settings(referee=referee.spec, **referee.facts())


def turn_after(pack, engine, actions, seed=0):
    positions = engine.positions(actions)
    player = positions[-1].player
    view = view_of(positions, actions, player, pack.information)
    return Turn(player=player, view=view, legal_actions=None, seed=seed)


def play(pack, spec, times=1):
    """The same game `times` over, with one agent in every seat."""
    with (
        contextlib.closing(make_agent(spec, pack)) as agent,
        contextlib.closing(open_referee(pack)) as referee,
    ):
        agents = [agent] * pack.players
        return [
            play_game(pack, referee, agents, seed=1, game_id="game", paper=True)
            for _ in range(times)
        ]


@pytest.mark.parametrize(
    "game",
    ["backgammon", "leduc_poker", "bargaining", "gin_rummy", "liars_dice", "cliff_walking"],
)
def test_it_plays_openspiels_games_legally_and_repeats(game):
    first, second = play(refereed_by(game), "openspiel:sims=2", times=2)
    assert first.forfeit is None
    assert first.actions == second.actions


@pytest.mark.parametrize("game", ["nim", "kuhn", "dice_race"])
def test_it_plays_other_games_through_the_bridge_and_repeats(game):
    first, second = play(small_pack(game), "openspiel:sims=30,rollouts=2", times=2)
    assert first.forfeit is None
    assert first.actions == second.actions


@pytest.mark.parametrize("game", ["connect_four", "leduc_poker", "liars_dice", "nim"])
def test_it_answers_however_short_its_time(game):
    pack = small_pack(game) if game == "nim" else refereed_by(game)
    assert play(pack, "openspiel:time=0.000001")[0].forfeit is None


@pytest.mark.parametrize(
    ("game", "line", "best"),
    [
        ("connect_four", "4,1,4,1,4", "4"),
        ("leduc_poker", "deal Js,deal Ks,call,call,deal Kh,raise", "raise"),
        ("bargaining", "pool 1 2 3,values 8 1 0,values 4 0 2,take 0 2 0", "agree"),
        ("kuhn", "K,J,bet", "pass"),
        ("kuhn", "J,K,bet", "bet"),
    ],
)
def test_it_finds_a_plainly_best_move(game, line, best):
    pack = small_pack(game) if game == "kuhn" else refereed_by(game)
    agent = make_agent("openspiel:sims=500", pack)
    with contextlib.closing(open_referee(pack)) as engine, contextlib.closing(agent):
        assert agent.act(turn_after(pack, engine, line.split(","))).action == best


def test_a_split_move_is_searched_once_and_can_be_joined_midway():
    pack = refereed_by("backgammon")
    engine, agent = open_referee(pack), make_agent("openspiel:sims=20", pack)
    first = agent.act(turn_after(pack, engine, ["3-1"]))
    second = agent.act(turn_after(pack, engine, ["3-1", first.action]))
    assert (first.simulations, second.simulations) == (20, 0)
    assert engine.position(["3-1", first.action, second.action]).player == -1
    line = ["6-5", "24/18"]
    assert agent.act(turn_after(pack, engine, line)).action in engine.position(line).legal_actions


def test_a_gin_rummy_history_is_rebuilt_from_each_view():
    pack, knocks = refereed_by("gin_rummy"), 0
    engine, other = open_referee(pack), open_referee(pack)
    agent = make_agent("openspiel:sims=2", pack)
    cards = "4h 5h 6h Ks Kc Kd Qs Qc Qd As 7h 8h 9h Kh 2s 3c 5d 9c Jd 2d Tc"
    knock = [*(f"deal {card}" for card in cards.split()), "pass", "pass", "draw", "deal Th"]
    knock += ["knock", "Th", "4h5h6h", "KsKcKd", "QsQcQd", "pass", "7h", "pass", "pass"]
    for actions in (knock, playout(engine, random.Random(3))[0]):
        for step in range(0, len(actions), 1 if actions is knock else 5):
            if (position := engine.position(actions[:step])).player >= 0:
                turn = turn_after(pack, engine, actions[:step])
                assert turn_after(pack, other, history_for(turn.view)).view == turn.view
                assert actions is not knock or agent.act(turn).action in position.legal_actions
                knocks += turn.observation["phase"] == "layoff"
    assert knocks == 2


def test_openspiels_gin_rummy_resampler_does_not_favour_the_hand_that_it_was_given():
    engine = open_referee(refereed_by("gin_rummy"))
    state = engine.state([f"deal {card}" for card in CARDS[:21]]).spiel
    numbers, held = pyspiel.UniformProbabilitySampler(0, 0.0, 1.0), Counter()
    for _ in range(1000):
        held.update(state.resample_from_infostate(0, numbers).hands()[1])
    assert len(held) == 41
    assert sum(held[card] for card in state.hands()[1]) / 10_000 == pytest.approx(10 / 41, abs=0.02)


@pytest.mark.parametrize(
    ("options", "message"),
    [("sim=3", "'sims'"), ("sims=0", "sims"), ("time=nan", "time"), ("sims=5,time=1", "not both")],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        make_agent(f"openspiel:{options}", small_pack("nim"))
