"""Every call of a run's `llm:` players: kept beside the records, and held to a limit of cost."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from cwm.agents.specs import AgentSpec
from cwm.arena.tables.schedule import Entrant, Pairing
from cwm.arena.tables.table import Batch
from cwm.errors import InputError
from cwm.game import cache
from cwm.game.calls import Adjourned, Call, calls_file, read_entries
from cwm.game.records import Record
from cwm.llm.prices import check_max_cost, require_price
from cwm.play.meter import Meter

LEAST_COST = 1e-9


class Ledger:
    """`records` is the file of games, if there is one. Its earlier calls count if it `resumes`.

    `on_first_call` comes before anything is written.
    """

    def __init__(
        self,
        pairings: Sequence[Pairing],
        records: Path | None,
        max_cost: float | None,
        *,
        resumes: bool = True,
        on_first_call: Callable[[], None] | None = None,
    ) -> None:
        check_max_cost(max_cost)
        if max_cost:
            _require_prices(pairings)
        self.calls = 0
        self.cost = 0.0
        self._path = calls_file(records) if records else None
        self._limit = max_cost or math.inf
        self._on_first_call = on_first_call
        self._under_way: list[Batch] = []
        self._adjourned: dict[tuple[str, str], Record] = {}  # by setup and id
        for entry in read_entries(self._path) if self._path and resumes else ():
            self._count(entry)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        """A table in this process shares its meter, so even a Ctrl-C loses none of its calls."""
        for batch in self._under_way:
            self.settle(batch, batch.meter)

    @property
    def spent(self) -> bool:
        return self._limit - self.cost <= LEAST_COST

    def affords(self, pairing: Pairing) -> bool:
        return self._free > LEAST_COST or not asks_an_llm(pairing)

    def issue(self, batch: Batch, places: int) -> None:
        """Give `batch` its share of the money, where `places` tables are free to take some."""
        pairing, meter = batch.pairing, batch.meter
        if not asks_an_llm(pairing):
            return
        setup, ids = setup_of(pairing), [pairing.game_id(number) for number in batch.numbers]
        meter.begun = {id: game for id in ids if (game := self._adjourned.get((setup, id)))}
        meter.allowance = self._free / places
        self._under_way.append(batch)

    def settle(self, batch: Batch, meter: Meter) -> None:
        self._under_way = [other for other in self._under_way if other is not batch]
        if not meter.calls:
            return
        setup = setup_of(batch.pairing)
        entries: list[Call | Adjourned] = [*meter.calls]
        entries += [Adjourned(setup=setup, adjourned=game) for game in meter.adjourned]
        self._write(entries)
        for entry in entries:
            self._count(entry)
        unpriced = [call.llm for call in meter.calls if call.bill.cost is None]
        if unpriced and self._limit < math.inf:
            raise InputError(f"{unpriced[0]} counts no tokens, so --max-cost cannot hold it.")

    @property
    def _free(self) -> float:
        if self._limit == math.inf:
            return math.inf
        return self._limit - self.cost - sum(batch.meter.allowance for batch in self._under_way)

    def _count(self, entry: Call | Adjourned) -> None:
        if isinstance(entry, Call):
            self.calls += 1
            self.cost += entry.bill.cost or 0.0
        else:
            self._adjourned[entry.setup, entry.adjourned.id] = entry.adjourned

    def _write(self, entries: Sequence[Call | Adjourned]) -> None:
        if not self._path:
            return
        if self._on_first_call and not self.calls:
            self._on_first_call()
        lines = "".join(entry.model_dump_json() + "\n" for entry in entries)
        with self._path.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * torn + lines.encode())
            file.flush()
            os.fsync(file.fileno())


def asks_an_llm(pairing: Pairing) -> bool:
    return any(map(_llm_spec, pairing.entrants))


def setup_of(pairing: Pairing) -> str:
    """What must stay the same for a game to go on."""
    agents = [(getattr(e.source, "text", e.name), e.pack.digest) for e in pairing.entrants]
    return cache.digest(pairing.pack.digest, agents, pairing.conditions.model_dump())


def _llm_spec(entrant: Entrant) -> AgentSpec | None:
    source = entrant.source
    return source if isinstance(source, AgentSpec) and source.kind == "llm" else None


def _require_prices(pairings: Sequence[Pairing]) -> None:
    from cwm.agents.llm import llm_of

    specs = {spec.text: spec for p in pairings for e in p.entrants if (spec := _llm_spec(e))}
    for spec in specs.values():
        require_price(llm_of(spec.options)[0])
