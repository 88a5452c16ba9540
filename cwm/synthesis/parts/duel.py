"""A match at equal time between a search with a value function and one with random rollouts."""

import random
import statistics
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any

from cwm.agents.protocol import Agent
from cwm.agents.search import SearchAgent
from cwm.errors import ModelError
from cwm.game.contract import Engine
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, playout
from cwm.play.loop import play_game
from cwm.runtime.engine import open_model
from cwm.worker.calls.search import SearchOptions

MIN_DEALS, WANTED_DEALS, MAX_DEALS = 4, 100, 400
MIN_MOVE_SECONDS, MAX_MOVE_SECONDS = 0.002, 0.05


def duel(pack: Pack, *, seed: int, seconds: float) -> dict[str, Any]:
    """How much more a game `value.py` earns than rollouts do, in about `seconds` of play."""
    with ExitStack() as stack:
        referee = stack.enter_context(open_model(pack))
        options = SearchOptions(seconds=_move_seconds(pack, referee, seconds))
        # One agent a seat, so that none carries a tree or beliefs over to another seat.
        agents = [
            stack.enter_context(closing(SearchAgent(pack, options, use_value=index == 0)))
            for index in range(max(pack.players, 2))
        ]
        for agent in agents:
            agent.prepare()
        deadline = time.monotonic() + seconds
        gains: list[float] = []
        while len(gains) < (MAX_DEALS if time.monotonic() < deadline else MIN_DEALS):
            gains.append(_gain(pack, referee, agents, derive_seed(seed, len(gains))))
    # One more deal, imagined to have gone the other way, keeps a short sweep from looking certain.
    spread = statistics.stdev([*gains, -statistics.fmean(gains)])
    return {
        "advantage": round(statistics.fmean(gains), 4),
        "standard_error": round(spread / len(gains) ** 0.5, 4),
        "games": len(gains) * len(agents),
        "seconds_per_move": options.seconds,
    }


def _gain(pack: Pack, referee: Engine, agents: Sequence[Agent], seed: int) -> float:
    """The first agent's return less the others' mean, when each has had each seat of one deal."""
    totals = [0.0] * len(agents)
    for shift in range(len(agents)):
        seated = [(seat + shift) % len(agents) for seat in range(pack.players)]
        players = [agents[index] for index in seated]
        record = play_game(pack, referee, players, seed=seed, game_id=f"{seed}-{shift}")
        if record.forfeit:
            raise ModelError(f"A game was forfeited: {record.forfeit.reason}")
        for index, result in zip(seated, record.returns, strict=True):
            totals[index] += result / pack.players
    return totals[0] - statistics.fmean(totals[1:])


def _move_seconds(pack: Pack, referee: Engine, seconds: float) -> float:
    """Short enough for the games that a verdict needs, and else as near real play as can be."""
    rng = random.Random(0)
    decisions = statistics.fmean(
        sum(position.player >= 0 for position in playout(referee, rng)[1]) for _ in range(3)
    )
    share = seconds / (WANTED_DEALS * max(pack.players, 2) * max(decisions, 1))
    return round(min(max(share, MIN_MOVE_SECONDS), MAX_MOVE_SECONDS), 4)
