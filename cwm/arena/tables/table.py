"""Where games are played: one referee and a few agents, kept running from game to game."""

import contextlib
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cwm.agents import python
from cwm.agents.hosted import HostedAgent
from cwm.agents.protocol import Agent, VoidGameError
from cwm.agents.specs import AgentSpec, build_agent, close_agent, prepare_agent
from cwm.arena.tables.schedule import Entrant, Pairing
from cwm.errors import InputError, ModelError
from cwm.game.contract import Engine
from cwm.game.pack import Pack
from cwm.play.loop import play_game
from cwm.play.meter import AllowanceSpentError, Meter
from cwm.referees.source import open_referee

MAX_AGENTS = 6  # kept running at one table, unless a game has more seats


@dataclass(frozen=True)
class Batch:
    """Games of one pairing. It holds its packs by content, so it can be played anywhere."""

    pairing: Pairing
    numbers: list[int]
    meter: Meter = field(default_factory=Meter)


@dataclass(frozen=True)
class Errand:
    """Work other than a pairing's. A table keeps one `host()`, to `play(order)` and `close()`."""

    host: Callable[[], Any]
    order: object


@dataclass
class BatchResult:
    lines: list[str] = field(default_factory=list)  # a record for each game that counts
    voids: list[str] = field(default_factory=list)  # the reason for each that does not
    seconds: float = 0.0  # of play, without start-up
    meter: Meter = field(default_factory=Meter)
    error: InputError | None = None  # what ends the run, once the rest is kept


class Table:
    def __init__(self) -> None:
        self._pack: Pack | None = None
        self._referee: Engine | None = None
        # By name and nth seat under that name, the least recently used first.
        self._agents: OrderedDict[tuple[str, int], Agent] = OrderedDict()
        self._host: Any = None

    def prepare(self, pairing: Pairing) -> None:
        """Start all that `play` will need. What fails here is tried again there, and reported."""
        with contextlib.suppress(VoidGameError, ModelError):
            self._ready(pairing, self._seat(pairing))

    def play(self, batch: Batch | Errand) -> BatchResult:
        if isinstance(batch, Errand):
            self._host = self._host or batch.host()
            done: BatchResult = self._host.play(batch.order)
            return done
        pairing, result = batch.pairing, BatchResult()
        agents = self._seat(pairing)
        for number in batch.numbers:
            seating = pairing.seating(number)
            try:
                referee = self._ready(pairing, agents)
                start = time.perf_counter()
                record = play_game(
                    pairing.pack,
                    referee,
                    [agents[index] for index in seating],
                    seed=pairing.deal_seed(number),
                    game_id=pairing.game_id(number),
                    paper=pairing.conditions.protocol == "paper",
                    names=[pairing.entrants[index].name for index in seating],
                    meter=batch.meter,
                )
            except AllowanceSpentError:
                break
            except InputError as error:
                result.error = error
                break
            except VoidGameError as error:
                result.voids.append(str(error))
            except ModelError as error:
                result.voids.append(f"The referee of {pairing.pack.label} failed: {error}")
            else:
                result.lines.append(record.to_line())
                result.seconds += time.perf_counter() - start
        result.meter = batch.meter
        return result

    def close(self) -> None:
        while self._agents:
            close_agent(self._agents.popitem()[1])
        if self._referee:
            self._referee.close()
        if self._host:
            self._host.close()
        self._pack = self._referee = self._host = None

    def _ready(self, pairing: Pairing, agents: list[Agent]) -> Engine:
        """The referee, once it and the agents are running."""
        self._referee = self._referee or open_referee(pairing.pack)
        self._referee.position([])
        for agent, entrant in zip(agents, pairing.entrants, strict=True):
            if isinstance(entrant.source, AgentSpec):
                prepare_agent(agent)
        return self._referee

    def _seat(self, pairing: Pairing) -> list[Agent]:
        """One agent for each entrant. No two seats share one, or it would see both hands."""
        if pairing.pack != self._pack:
            self.close()
            self._pack = pairing.pack
        agents, names = [], [entrant.name for entrant in pairing.entrants]
        for index, entrant in enumerate(pairing.entrants):
            if not isinstance(entrant.source, AgentSpec):
                agents.append(entrant.source)
                continue
            key = entrant.name, names[:index].count(entrant.name)
            if key not in self._agents:
                self._agents[key] = _host(entrant.source, entrant.pack, pairing)
            self._agents.move_to_end(key)
            agents.append(self._agents[key])
        while len(self._agents) > max(MAX_AGENTS, len(agents)):
            close_agent(self._agents.popitem(last=False)[1])
        return agents


def check_entrant(entrant: Entrant) -> None:
    """Build the agent once, so that a mistake in its spec shows before any game is played."""
    if isinstance(entrant.source, AgentSpec):
        close_agent(build_agent(entrant.source, entrant.pack))


def _host(spec: AgentSpec, pack: Pack, pairing: Pairing) -> Agent:
    if spec.kind == "random":
        return build_agent(spec, pack)
    if spec.kind == "py":
        build = partial(python.instantiate, pack, spec.options)
    else:
        build = partial(build_agent, spec, pack)
    # A slow provider is not the player's fault: its own time-out voids the game instead.
    move_time = None if spec.kind == "llm" else pairing.conditions.move_time
    return HostedAgent(build, move_time=move_time)
