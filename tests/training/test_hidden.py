"""In Kuhn poker a call shows the other card, so its value has to be learned without a peek."""

import base64
from contextlib import closing

import pytest

from cwm.agents.specs import make_agent
from cwm.game.network import encode
from cwm.game.store import save_pack
from cwm.play.loop import Game
from cwm.runtime.engine import open_model
from cwm.runtime.kernels import trust_kernel
from cwm.training.checkpoint import Checkpoint
from cwm.training.lessons import learn
from support import learners, with_edit

# Everybody also gets 1,000, which must not drown the chips.
KUHN = with_edit(learners.KUHN, "[won, -won]", "[1000 + won, 1000 - won]")
KUHN = with_edit(KUHN, "[0] += won", "[0] += 1000 + won", "kernel.py")
KUHN = trust_kernel(with_edit(KUHN, "[1] -= won", "[1] += 1000 - won", "kernel.py"))


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    pack = save_pack(KUHN, tmp_path_factory.mktemp("kuhn"))
    checkpoint = Checkpoint(pack, pack.path)
    with checkpoint.held():
        return learn(pack, checkpoint, seconds=2, threads=1, seed=0, say=lambda _: None).network


def test_the_moves_that_end_in_a_showdown_are_found(network):
    assert sum(base64.b64decode(network.weights.revealing)) == 2
    assert network.weights.move_width > 0


def test_the_values_are_scaled_to_the_spread_of_the_returns(network):
    assert network.weights.centre == pytest.approx(1000) and 1 <= network.weights.scale <= 2


@pytest.mark.parametrize(
    ("actions", "right"),
    [
        (["J", "K", "bet"], "bet"),
        (["Q", "K", "bet"], "bet"),
        (["K", "J", "bet"], "pass"),
        (["J", "Q", "pass", "bet"], "pass"),
        (["K", "Q", "pass", "bet"], "bet"),
    ],
)
def test_a_king_calls_and_a_jack_folds(network, actions, right):
    pack = KUHN.with_network(encode(network))
    with (
        open_model(pack) as referee,
        closing(make_agent("cwm:sims=200,search=ismcts", pack)) as agent,
    ):
        game = Game(pack, referee, seed=0, game_id="one", actions=actions)
        game.step(agent.act)
    record = game.record()
    assert record.actions[-1] == right
    assert not any(seat.notes or seat.fallbacks for seat in record.usage)
