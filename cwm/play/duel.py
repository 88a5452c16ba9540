"""A match at equal time between a new player and an old one, to decide whether to keep the new."""

import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from cwm.agents.protocol import Agent
from cwm.agents.specs import close_agent, prepare_agent
from cwm.errors import ModelError
from cwm.game.contract import CHANCE, Engine
from cwm.game.outcome import team_scores
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, playout
from cwm.game.records import Record
from cwm.play.loop import Game
from cwm.runtime.engine import open_model
from cwm.worker.calls.search import SearchOptions

MIN_DEALS, WANTED_DEALS, MAX_DEALS = 3, 100, 400
PLAIN_DEALS, PLAIN_ERRORS = 20, 4.0  # a lead of so many standard errors ends the match
MIN_MOVE_SECONDS, MAX_MOVE_SECONDS = 0.002, 0.05
OPENING = 2  # random moves that stand for a deal, in a game without chance

Player = Callable[[SearchOptions], Agent]


@dataclass(frozen=True)
class Duel:
    advantage: float  # the new player's mean return less the old one's
    standard_error: float
    score: float  # how often it ended ahead of an old one, with a tie as a half
    games: int
    seconds_per_move: float
    fallbacks: int
    notes: dict[str, int]


def duel(
    pack: Pack,
    new: Player,
    old: Player,
    *,
    seed: int,
    seconds: float,
    on_deal: Callable[[int], None] = lambda games: None,
) -> Duel:
    """Up to `seconds` of play, start-up aside. On each deal every team has the new player once."""
    lineups = _lineups(pack)
    with ExitStack() as stack:
        referee = stack.enter_context(open_model(pack))
        move_seconds, has_chance = _survey(pack, referee, seconds / len(lineups))

        def squad(player: Player, side: bool) -> list[Agent]:
            """One agent a seat, so that none carries a tree or beliefs over to another seat."""
            size = max(lineup.count(side) for lineup in lineups)
            agents = [player(SearchOptions(seconds=move_seconds)) for _ in range(size)]
            for agent in agents:
                stack.callback(close_agent, agent)
                prepare_agent(agent)
            return agents

        squads = {True: squad(new, True), False: squad(old, False)}
        began = time.monotonic()
        deals: list[list[Record]] = []
        leads: list[list[float]] = []
        while len(deals) < MAX_DEALS:
            spent = time.monotonic() - began
            if len(deals) >= MIN_DEALS and spent + spent / len(deals) > seconds:
                break
            deal = derive_seed(seed, len(deals))
            opening = [] if has_chance else _opening(pack, referee, deal)
            deals.append([_play(pack, referee, squads, each, deal, opening) for each in lineups])
            leads.append(_leads(pack, lineups, deals[-1]))
            on_deal(len(deals) * len(lineups))
            advantage, error = _estimate(leads)
            if len(deals) >= PLAIN_DEALS and abs(advantage) > PLAIN_ERRORS * error:
                break
    score = statistics.fmean((lead > 0) + (lead == 0) / 2 for each in leads for lead in each)
    usage = [seat for records in deals for record in records for seat in record.usage or ()]
    return Duel(
        advantage=advantage,
        standard_error=error,
        score=round(score, 4),
        games=len(deals) * len(lineups),
        seconds_per_move=move_seconds,
        fallbacks=sum(seat.fallbacks for seat in usage),
        notes=dict(sum((Counter(seat.notes) for seat in usage), Counter[str]())),
    )


def _estimate(leads: list[list[float]]) -> tuple[float, float]:
    """The mean lead over the deals, and its standard error."""
    gains = [statistics.fmean(each) for each in leads]
    mean = statistics.fmean(gains)
    # One more deal, imagined to have gone the other way, keeps a short sweep from looking certain.
    return mean, statistics.stdev([*gains, -mean]) / len(gains) ** 0.5


def _lineups(pack: Pack) -> list[list[bool]]:
    """For each game of a deal, which seats have the new player."""
    teams = pack.teams if len(pack.teams) > 1 else [*pack.teams, []]
    return [[seat in team for seat in range(pack.players)] for team in teams]


def _survey(pack: Pack, referee: Engine, seconds: float) -> tuple[float, bool]:
    """A time for each move that leaves room for enough deals, and whether the game has chance."""
    rng, cap = random.Random(0), pack.settings.turn_cap
    movers = [each.player for _ in range(3) for each in playout(referee, rng, turn_cap=cap)[1]]
    decisions = sum(mover >= 0 for mover in movers) / 3
    share = seconds / (WANTED_DEALS * max(decisions, 1))
    return round(min(max(share, MIN_MOVE_SECONDS), MAX_MOVE_SECONDS), 4), CHANCE in movers


def _opening(pack: Pack, referee: Engine, seed: int) -> list[str]:
    """Without one, two steady players would repeat one game. A very short game gets none."""
    actions, _ = playout(referee, random.Random(seed), turn_cap=pack.settings.turn_cap)
    return actions[: min(OPENING, len(actions) // 4)]


def _play(
    pack: Pack,
    referee: Engine,
    squads: dict[bool, list[Agent]],
    lineup: list[bool],
    seed: int,
    opening: Sequence[str],
) -> Record:
    waiting = {side: iter(agents) for side, agents in squads.items()}
    agents = [next(waiting[side]) for side in lineup]
    game = Game(pack, referee, seed=seed, game_id=f"{seed}-{lineup}", actions=opening)
    while not game.over:
        game.step(lambda turn: agents[turn.player].act(turn))
    if game.forfeit:
        raise ModelError(f"A game was forfeited: {game.forfeit.reason}")
    return game.record()


def _leads(pack: Pack, lineups: list[list[bool]], records: list[Record]) -> list[float]:
    """How far the new player ended ahead of each old one, in each game of a deal."""
    scores = [team_scores(pack, record.returns) for record in records]
    if len(pack.teams) == 1:  # nobody to play against, so each has played the deal alone
        return [scores[0][0] - scores[1][0]]
    return [
        score[lineup.index(True)] - score[team[0]]
        for lineup, score in zip(lineups, scores, strict=True)
        for team in pack.teams
        if not lineup[team[0]]
    ]
