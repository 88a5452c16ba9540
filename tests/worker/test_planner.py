from cwm.worker.calls.search import SearchOptions, Table
from cwm.worker.search.planner import Planner
from cwm.worker.search.python_tier import PythonTier
from support.toys import Cards, Guess

TABLE = Table([[0], [1]], hidden=True)


def test_a_full_tree_stops_growing_and_the_search_goes_on():
    backend = PythonTier(Cards(), None, TABLE)
    backend.max_nodes = 3
    state = {"hands": [[0, 1, 2], [3, 4, 5]], "played": [], "dealt": 6}
    options = SearchOptions(simulations=200)
    search = Planner(backend, TABLE).start([[state]], options, seed=0, same_game=False)
    assert search.run(float("inf"))
    assert sum(visits for _, visits, _ in search.moves()) == 200
    assert len(search._lanes[0].tree.nodes) == 3


def test_an_opponent_cannot_act_on_what_it_does_not_see():
    # Hiding is worth 0 against a blind guess, -1 against a peek; passing is worth -0.5.
    backend = PythonTier(Guess(), None, TABLE)
    worlds = [[{"coin": coin, "moves": []}] for coin in "HT"]
    search = Planner(backend, TABLE).start(
        worlds, SearchOptions(simulations=3000), seed=0, same_game=False
    )
    search.run(float("inf"))
    assert search.moves()[0][0] == "hide"
