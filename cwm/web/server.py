"""Listen, and answer until told to stop."""

import contextlib
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from cwm.runtime.program import Program
from cwm.web.address import listen
from cwm.web.app import make_app
from cwm.web.limits import MAX_BODY_BYTES
from cwm.web.replays.replay import Replays
from cwm.web.tables.hall import Hall

_MAX_CONNECTIONS = 1_000
_SWITCH_SECONDS = 0.001  # how long a table's thread may keep a move at another table waiting


def put_people_first() -> None:
    """For the whole process: searches and compilers yield to whatever shows a move."""
    Program.people_first = True
    sys.setswitchinterval(_SWITCH_SECONDS)


class Server(contextlib.ExitStack):
    """It listens from the start, so its addresses can be opened before `run`.

    `packs` are offered in the lobby beside the known games, and the pages and records in
    `shelves` are shown to the host.
    """

    def __init__(
        self,
        host: str,
        port: int | None,
        *,
        packs: Sequence[str] = (),
        shelves: Sequence[Path] = (),
    ) -> None:
        super().__init__()
        self.hall = Hall()
        self._listener, self.address = listen(host, port)
        self.enter_context(self._listener)
        self.callback(self.hall.rest)
        replays = self.enter_context(contextlib.closing(Replays()))
        self._key = secrets.token_urlsafe(18)
        config = uvicorn.Config(
            make_app(self.hall, replays, self.address, self._key, packs=packs, shelves=shelves),
            lifespan="off",
            ws="websockets-sansio",
            ws_max_size=MAX_BODY_BYTES,
            log_config=None,
            log_level="error",
            access_log=False,  # a link is a secret
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MAX_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def host_link(self, path: str = "/") -> str:
        """Whoever opens it is the host, until the server stops."""
        return f"{self.address.own}{path}?key={self._key}"

    def run(self) -> None:
        """Until Ctrl-C, or `stop` from another thread."""
        self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True
