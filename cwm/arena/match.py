"""A match: a number of games between the same agents, who change seats."""

import contextlib
import functools
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from cwm.agents.protocol import Agent
from cwm.agents.specs import AgentSpec, parse_spec, prepare_agent
from cwm.arena.scoring.bounds import find_bounds
from cwm.arena.scoring.results import Result, caveats, result_in_game
from cwm.arena.scoring.tally import GameTally, Progress, Scored
from cwm.arena.tables.pools import local_pool
from cwm.arena.tables.runner import check_entrants, play_missing
from cwm.arena.tables.schedule import (
    DEFAULT_GAMES,
    DEFAULT_MOVE_TIME,
    MAX_GAMES,
    Conditions,
    Entrant,
    Pairing,
    Played,
    Protocol,
    split_id,
)
from cwm.arena.tables.seating import sides_of
from cwm.arena.unfinished import clear, finish, open_ledger
from cwm.errors import InputError
from cwm.game.code import Options
from cwm.game.files import parse
from cwm.game.pack import Pack
from cwm.game.records import records_destination
from cwm.game.store import load_pack
from cwm.referees.source import referee_caveats

logger = logging.getLogger("cwm")


class MatchReport(BaseModel):
    game: str  # with the options that are not at their default
    options: Options
    partners: list[list[int]]  # the agents that always played as a team, by their place below
    cooperative: bool
    games: int
    capped: int  # those of them that ended at the turn cap
    void: int  # games that could not be played, and are not counted above
    stopped_at_cost: float | None = None  # in dollars, if `max_cost` left games unplayed
    seed: int
    protocol: Protocol
    agents: list[Result]  # in the order given
    caveats: list[str]  # what to know before trusting the figures


class _Length(BaseModel):
    games: int = Field(ge=1, le=MAX_GAMES)


def play_match(
    game: str | Path | Pack,
    agents: Sequence[str | Agent],
    *,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    protocol: Protocol = "standard",
    move_time: float = DEFAULT_MOVE_TIME,
    jobs: int = 1,
    out: str | Path | None = None,
    max_cost: float | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> MatchReport:
    """Play `games` games with one agent for each player, and write their records to `out`.

    An agent is a spec, or an object, which plays in this process and off the clock.
    """
    pack = game if isinstance(game, Pack) else load_pack(game)
    given = {"seed": seed, "protocol": protocol, "move_time": move_time}
    conditions = parse(Conditions, given, "The match")
    parse(_Length, {"games": games}, "The match")
    file = records_destination(Path(out)) if out else None
    pairing = Pairing(pack, _enter(agents, pack), games, conditions)
    objects = [agent for agent in agents if not isinstance(agent, str)]
    if objects and jobs != 1:
        raise InputError("Only agents given as specs, such as py:module:Class, play in parallel.")
    check_entrants([pairing])
    make_way = functools.cache(lambda: clear(file))
    ledger, earlier = open_ledger(pairing, file, max_cost, make_way)
    for agent in objects:
        prepare_agent(agent)

    played, tally = Played(), GameTally(pack)
    with _record_file(file) as write, contextlib.closing(local_pool(jobs)) as pool:

        def keep(lines: list[str]) -> None:
            if lines and not ledger.calls:
                make_way()
            for line in lines:
                record = Scored.model_validate_json(line)
                write(split_id(record.id)[1], line)
                played.add(record.id)
                tally.add(record)
            if on_progress:
                totals = {entrant.name: tally.totals(entrant.name) for entrant in pairing.entrants}
                on_progress(Progress(tally.games, games, totals))

        keep(earlier)
        missing = play_missing([pairing], played, pool, keep, ledger)
    if not missing:
        finish(file)

    find_bounds(tally, pack)
    results = [
        result_in_game(tally, entrant.name, agent if isinstance(agent, str) else _name(agent))
        for entrant, agent in zip(pairing.entrants, agents, strict=True)
    ]
    report = MatchReport(
        game=pack.label,
        options=pack.options,
        partners=[list(side) for side in sides_of(pack.teams) if len(side) > 1],
        cooperative=pack.cooperative,
        games=tally.games,
        capped=tally.capped,
        void=0 if ledger.spent else missing,
        stopped_at_cost=ledger.cost if missing and ledger.spent else None,
        seed=seed,
        protocol=protocol,
        agents=results,
        caveats=[*caveats(tally, results), *referee_caveats(pack)],
    )
    for caveat in report.caveats:
        logger.warning("%s: %s", pack.label, caveat)
    return report


def _enter(agents: Sequence[str | Agent], pack: Pack) -> tuple[Entrant, ...]:
    """The entrants, with a number after a name that is taken."""
    sources = [parse_spec(agent) if isinstance(agent, str) else agent for agent in agents]
    if len(sources) != pack.players:
        raise InputError(
            f"{pack.label} needs one agent for each player: {pack.players}, not {len(sources)}."
        )
    entrants: dict[str, Entrant] = {}
    for position, source in enumerate(sources, start=1):
        if isinstance(source, AgentSpec):
            name, own_pack = source.name, Entrant.of(source, pack).pack
        else:
            name, own_pack = _name(source), pack
        while name in entrants:
            name += f"#{position}"
        entrants[name] = Entrant(name, source, own_pack)
    return tuple(entrants.values())


def _name(agent: Agent) -> str:
    return str(getattr(agent, "name", type(agent).__name__))


@contextlib.contextmanager
def _record_file(out: Path | None) -> Iterator[Callable[[int, str], None]]:
    """A writer of numbered lines, in order. An old file lasts until there is a game to write."""
    path = out or Path(os.devnull)
    path.parent.mkdir(parents=True, exist_ok=True)
    early: dict[int, str] = {}
    written = 0
    with path.open("a", encoding="utf-8", newline="\n", buffering=1) as file:

        def write(number: int, line: str) -> None:
            nonlocal written
            if not written and not early and path.is_file():
                file.truncate(0)
            early[number] = line
            while written in early:
                file.write(early.pop(written))
                written += 1

        try:
            yield write
        finally:
            file.writelines(early[number] for number in sorted(early))
