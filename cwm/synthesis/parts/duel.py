"""A match at equal time between a search with a value function and one with random rollouts."""

import random
import statistics
import time
from collections import Counter
from contextlib import ExitStack, closing
from typing import Any

from cwm.agents.protocol import Agent
from cwm.agents.search import SearchAgent
from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Engine
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, playout
from cwm.game.records import Usage
from cwm.play.loop import play_game
from cwm.runtime.engine import open_model
from cwm.worker.calls.search import SearchOptions

MIN_DEALS, WANTED_DEALS, MAX_DEALS = 4, 100, 400
MIN_MOVE_SECONDS, MAX_MOVE_SECONDS = 0.002, 0.05


def duel(pack: Pack, *, seed: int, seconds: float) -> dict[str, Any]:
    """How much more a game `value.py` earns than rollouts do, in about `seconds` of play."""
    lineups = _lineups(pack)
    with ExitStack() as stack:
        referee = stack.enter_context(open_model(pack))
        options = SearchOptions(seconds=_move_seconds(pack, referee, seconds, len(lineups)))

        def squad(use_value: bool) -> list[Agent]:
            """One agent a seat, so that none carries a tree or beliefs over to another seat."""
            size = max(lineup.count(use_value) for lineup in lineups)
            agents = [SearchAgent(pack, options, use_value=use_value) for _ in range(size)]
            for agent in agents:
                stack.enter_context(closing(agent)).prepare()
            return list(agents)

        squads = {side: squad(side) for side in (True, False)}
        deadline = time.monotonic() + seconds
        gains: list[float] = []
        usage: list[Usage] = []
        while len(gains) < (MAX_DEALS if time.monotonic() < deadline else MIN_DEALS):
            gain, spent = _deal(pack, referee, squads, derive_seed(seed, len(gains)))
            gains.append(gain)
            usage += spent
    # One more deal, imagined to have gone the other way, keeps a short sweep from looking certain.
    spread = statistics.stdev([*gains, -statistics.fmean(gains)])
    return {
        "advantage": round(statistics.fmean(gains), 4),
        "standard_error": round(spread / len(gains) ** 0.5, 4),
        "games": len(gains) * len(lineups),
        "seconds_per_move": options.seconds,
        "fallbacks": sum(seat.fallbacks for seat in usage),
        "notes": dict(sum((Counter(seat.notes) for seat in usage), Counter[str]())),
    }


def _lineups(pack: Pack) -> list[list[bool]]:
    """For each game of a deal, which seats use the value function. Each team has it once."""
    teams = pack.teams if len(pack.teams) > 1 else [*pack.teams, []]
    return [[seat in team for seat in range(pack.players)] for team in teams]


def _deal(
    pack: Pack, referee: Engine, squads: dict[bool, list[Agent]], seed: int
) -> tuple[float, list[Usage]]:
    """The mean return with the value function less that without, and what each seat spent."""
    returns: dict[bool, list[float]] = {True: [], False: []}
    usage: list[Usage] = []
    for number, lineup in enumerate(_lineups(pack)):
        waiting = {side: iter(agents) for side, agents in squads.items()}
        agents = [next(waiting[side]) for side in lineup]
        record = play_game(pack, referee, agents, seed=seed, game_id=f"{seed}-{number}")
        if record.forfeit:
            raise ModelError(f"A game was forfeited: {record.forfeit.reason}")
        usage += record.usage or ()
        for side, result in zip(lineup, record.returns, strict=True):
            returns[side].append(result)
    if crash := next((n for seat in usage for n in seat.notes or () if Part.VALUE.file in n), None):
        raise ModelError(crash)  # the rest of the match would be rollouts against rollouts
    return statistics.fmean(returns[True]) - statistics.fmean(returns[False]), usage


def _move_seconds(pack: Pack, referee: Engine, seconds: float, games_a_deal: int) -> float:
    """Short enough for the games that a verdict needs, and else as near real play as can be."""
    rng, cap = random.Random(0), pack.settings.turn_cap
    decisions = statistics.fmean(
        sum(position.player >= 0 for position in playout(referee, rng, turn_cap=cap)[1])
        for _ in range(3)
    )
    share = seconds / (WANTED_DEALS * games_a_deal * max(decisions, 1))
    return round(min(max(share, MIN_MOVE_SECONDS), MAX_MOVE_SECONDS), 4)
