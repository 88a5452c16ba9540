import random

import pytest

from cwm.play.duel import PLAIN_DEALS, duel
from support import small_pack, with_edit


class Careless:
    def __init__(self, options):
        pass

    def act(self, turn):
        return random.Random(turn.seed).choice(turn.legal_actions)


class Perfect(Careless):
    def act(self, turn):
        return f"take {turn.observation['stones'] % 4 or 1}"


@pytest.mark.parametrize("unit", [1.0, 1e-7])
def test_a_plain_lead_ends_the_match_whatever_the_size_of_the_returns(unit):
    rewards = f'[{unit}, -{unit}] if state["turn"] == 1 else [-{unit}, {unit}]'
    old = '[1.0, -1.0] if state["turn"] == 1 else [-1.0, 1.0]'
    result = duel(with_edit(small_pack("nim"), old, rewards), Perfect, Careless, seed=0, seconds=60)
    assert result.games == 2 * PLAIN_DEALS
    assert result.advantage > max(unit, 4 * result.standard_error) and result.score > 0.75
