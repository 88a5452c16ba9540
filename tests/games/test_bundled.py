import json
from contextlib import closing

import pytest

from cwm.agents.specs import make_agent
from cwm.game.folders import bundled_games
from cwm.game.store import load_pack
from cwm.play.loop import play_game
from cwm.referees.source import open_referee
from cwm.validation.games import sample_games
from cwm.validation.inference.check import belief_distances
from cwm.validation.transitions.records import check_records

NAMES = sorted(path.parent.name for path in bundled_games().glob("*/game.toml"))
each_game = pytest.mark.parametrize("name", NAMES)


def test_the_games_are_there():
    assert len(NAMES) == 11


@each_game
def test_the_model_matches_its_referee(name):
    pack = load_pack(name)
    with closing(open_referee(pack)) as referee:
        games = sample_games(referee, name, seed=2026, transitions=500)
    assert check_records(pack, games).transition == 1.0
    assert json.loads((pack.path / "synthesis.json").read_text())["ok"]


@each_game
def test_the_compiled_search_plays_a_game_unaided(name, caplog):
    pack = load_pack(name)
    assert pack.settings.kernel_checked == pack.kernel_digest
    search = "ismcts" if pack.information == "imperfect" else "mcts"
    with (
        closing(open_referee(pack)) as referee,
        closing(make_agent(f"cwm:sims=100,search={search}", pack)) as agent,
    ):
        agents = [agent, *[make_agent("random", pack)] * (pack.players - 1)]
        record = play_game(pack, referee, agents, seed=1, game_id="one", paper=True)
    assert record.forfeit is None
    assert (record.usage[0].tier, record.usage[0].mismatches) == ("compiled", 0)
    assert not caplog.records


@pytest.mark.parametrize("name", ["leduc_poker", "quadranto"])
@pytest.mark.parametrize("generic", [False, True])
def test_beliefs_are_close_to_the_exact_posterior(name, generic):
    [distances] = belief_distances(load_pack(name), seed=1, generic=generic).values()
    assert max(distances) < 0.05
