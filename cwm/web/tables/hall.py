"""All of a server's tables, and the secret links that lead to them."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from cwm.agents.specs import HUMAN, AgentSpec, close_agent, make_agent
from cwm.errors import InputError
from cwm.game.pack import Pack
from cwm.game.records import Record, write_records
from cwm.play.views import SPECTATOR
from cwm.web import limits
from cwm.web.refusals import BusyError, NotFoundError
from cwm.web.tables.booking import Booking, tables_folder
from cwm.web.tables.table import Table


@dataclass(frozen=True)
class Place:
    table: Table
    seat: int  # or SPECTATOR


class Hall:
    """It begins with the tables of earlier runs, all asleep."""

    def __init__(self) -> None:
        self._tables: dict[str, Table] = {}
        self._places: dict[str, Place] = {}
        self._changing = threading.RLock()
        for path in tables_folder().glob("*.json"):
            try:
                self._add(Booking.read(path), vouched=False)
            except InputError as error:
                logging.getLogger("cwm.web").warning("Left out a table. %s", error)

    @property
    def tables(self) -> list[Table]:
        """The newest first."""
        return sorted(self._tables.values(), key=lambda table: -table.booking.started)

    def table(self, id: str) -> Table:
        if id not in self._tables:
            raise NotFoundError("There is no such table. It may have been closed.")
        return self._tables[id]

    def place(self, secret: str) -> Place:
        place = self._places.get(secret)
        if place is None or place.seat not in (SPECTATOR, *place.table.booking.links):
            raise NotFoundError("This link leads to no table. Ask the host for a new one.")
        return place

    def open(
        self,
        pack: Pack,
        seats: Sequence[AgentSpec],
        *,
        seed: int | None = None,
        saved: Record | None = None,
        **more: object,
    ) -> Table:
        """A new table, for a new game or to go on with a `saved` one. `more` is for its booking."""
        for spec in seats:
            if spec.kind != HUMAN:
                close_agent(make_agent(spec, pack))  # a wrong option is refused now
        booking = Booking.of(pack, seats, saved.seed if saved and seed is None else seed, **more)
        with self._changing:
            if len(self._tables) >= limits.MAX_TABLES:
                finished = [table for table in self.tables if table.booking.over]
                if not finished:
                    raise BusyError(
                        f"{limits.MAX_TABLES} unfinished tables are the most. Close one in the"
                        " lobby of `cwm serve`."
                    )
                self.close(finished[-1])
            if saved:
                write_records(booking.moves_path, [saved])
            booking.write()
            return self._add(booking, vouched=True)

    def close(self, table: Table) -> None:
        table.close()
        with self._changing:
            self._tables.pop(table.booking.id, None)
            self._places = {key: at for key, at in self._places.items() if at.table is not table}

    def rest(self) -> None:
        """Put every table to sleep. All moves are on disk, so none is waited for long."""
        for thread in filter(None, [table.sleep(at_once=True) for table in self.tables]):
            thread.join(2)

    def _add(self, booking: Booking, *, vouched: bool) -> Table:
        table = self._tables[booking.id] = Table(booking, self._make_room, vouched=vouched)
        self._places[booking.spectators] = Place(table, SPECTATOR)
        self._places |= {secret: Place(table, seat) for seat, secret in booking.links.items()}
        return table

    def _make_room(self, newcomer: Table) -> None:
        others = [table for table in self.tables if table.awake and table is not newcomer]
        for table in sorted(others, key=lambda table: -table.used)[limits.MAX_AWAKE - 1 :]:
            table.sleep()
