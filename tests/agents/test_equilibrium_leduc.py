from dataclasses import replace

import pyspiel
import pytest

from cwm.agents.equilibrium import solve
from cwm.agents.protocol import Turn
from cwm.agents.specs import make_agent
from cwm.game.contract import view_of
from cwm.game.engine import LocalEngine
from cwm.game.store import load_pack
from cwm.referees.openspiel import load_model


def decisions(engine):
    """One turn for each of OpenSpiel's information states, with its state there."""
    found, pending = {}, [[]]
    while pending:
        actions = pending.pop()
        now = engine.position(actions)
        pending += [[*actions, action] for action in now.legal_actions]
        if now.player >= 0:
            spiel = engine.state(actions).spiel
            view = view_of(engine.positions(actions), actions, now.player, "imperfect")
            turn = Turn(player=now.player, view=view, legal_actions=now.legal_actions, seed=0)
            found[spiel.information_state_string()] = turn, spiel
    return found


def test_the_default_leduc_agent_is_barely_exploitable_in_openspiels_game():
    pack, referee = load_pack("leduc_poker"), load_model("openspiel:leduc_poker")
    solution, agent = solve(pack), make_agent("cwm", pack)
    policy, mixed = {}, []
    for name, (turn, spiel) in decisions(LocalEngine(referee)).items():
        odds = solution.probabilities(turn.view, turn.player)
        legal = spiel.legal_actions()
        spelt = zip(legal, referee.spell(spiel, legal), strict=True)
        policy[name] = [(action, odds[move]) for action, (move,) in spelt]
        decision = agent.act(turn)
        assert decision.simulations == 0 and odds[decision.action] > 0
        mixed.append((max(odds.values()), turn, odds))

    game = pyspiel.load_game("leduc_poker")
    assert len(policy) == 936
    assert pyspiel.exploitability(game, policy) < 0.01

    _, turn, odds = next(entry for entry in mixed if 0.6 < entry[0] < 0.8)
    played = [agent.act(replace(turn, seed=seed)).action for seed in range(1000)]
    assert {move: played.count(move) / 1000 for move in odds} == pytest.approx(odds, abs=0.05)
    agent.close()
