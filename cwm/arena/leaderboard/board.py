"""The leaderboard: ratings and results, overall and by game."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, Field

from cwm.arena.scoring.ratings import rate
from cwm.arena.scoring.results import Result, caveats, result_in_game, summarize
from cwm.arena.scoring.tally import GameTally, Tally
from cwm.arena.tables.schedule import Protocol
from cwm.arena.tournament.manifest import GameEntry, Manifest
from cwm.game.code import Options

ROTATED = (
    "Seats only rotate in this folder, as when it was begun, so each agent always sits after the"
    " same other. A new folder mixes the order."
)


class Standing(Result):
    rating: float | None = None  # None for an agent that met no other
    rating_interval: tuple[float, float] | None = None
    head_to_head: dict[str, float] = Field(default={})  # its share of the points, by opponent
    seats: list[Result] = Field(default=[])  # within one game


class GameBoard(BaseModel):
    name: str  # with the options that are not at their default
    options: Options = Field(default={})
    players: int
    cooperative: bool = False
    games: int
    capped: int = 0  # those of them that ended at the turn cap
    agents: list[Standing]  # best first
    caveats: list[str] = Field(default=[])  # what to know before trusting the figures


class Leaderboard(BaseModel):
    format: Literal[1] = 1
    title: str
    seed: int
    protocol: Protocol
    move_time: float
    networks: bool = False  # whether agents could use their packs' networks
    games: int
    capped: int = 0
    missing: int  # planned games without a result
    stopped_at_cost: float | None = None  # in dollars, if those are missing for want of money
    agents: list[Standing]  # over all games, best first
    by_game: list[GameBoard]


def build_leaderboard(manifest: Manifest, tally: Tally, *, missing: int) -> Leaderboard:
    by_name = dict(sorted(tally.by_game.items()))
    overall = [summarize(name, totals) for name, totals in tally.totals().items()]
    boards = [_game_board(name, game, manifest) for name, game in by_name.items()]
    return Leaderboard(
        title=manifest.title,
        games=sum(board.games for board in boards),
        capped=sum(board.capped for board in boards),
        networks=manifest.customs.networks,
        missing=missing,
        agents=boards[0].agents if len(boards) == 1 else _rank(overall, list(by_name.values())),
        by_game=boards,
        **manifest.conditions.model_dump(),
    )


def _game_board(name: str, tally: GameTally, manifest: Manifest) -> GameBoard:
    entry, pack = manifest.games.get(name) or GameEntry(pack=""), tally.pack
    specs = {name: agent.spec for name, agent in entry.agents.items()}
    results = [result_in_game(tally, agent, specs.get(agent)) for agent in sorted(tally.seats)]
    standings = _rank(results, [tally])
    for standing in standings:
        for totals in tally.seats[standing.name]:
            seat = summarize(standing.name, totals)
            seat.mean_return = round(totals.returns / totals.games, 6) if totals.games else None
            standing.seats.append(seat)
    rotated = pack.players > 2 and not manifest.customs.mixed_seating
    return GameBoard(
        name=name,
        options=entry.options,
        players=pack.players,
        cooperative=pack.cooperative,
        games=tally.games,
        capped=tally.capped,
        agents=standings,
        caveats=[*caveats(tally, standings), *entry.caveats, *[ROTATED] * rotated],
    )


def _rank(results: Sequence[Result], tallies: Sequence[GameTally]) -> list[Standing]:
    standings = {result.name: Standing(**dict(result)) for result in results}
    for name, rating in rate([tally.meetings for tally in tallies]).items():
        standings[name].rating = rating.value
        standings[name].rating_interval = rating.low, rating.high
    for pair in sorted({pair for tally in tallies for pair in tally.meetings}):
        scores = [tally.meetings[pair].values for tally in tallies if pair in tally.meetings]
        share = fmean(map(fmean, scores))
        one, other = pair
        standings[one].head_to_head[other] = round(share, 6)
        standings[other].head_to_head[one] = round(1 - share, 6)
    return sorted(
        standings.values(),
        key=lambda s: (
            -math.inf if s.rating is None else s.rating,
            s.mean_return or 0,
            _unrated_score(s),
        ),
        reverse=True,
    )


def _unrated_score(standing: Standing) -> float:
    """What ranks an agent over several games in which it had no opponent."""
    return (standing.score or 0) if standing.rating is None else 0
