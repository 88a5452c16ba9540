"""`cwm serve`: games in a browser."""

import contextlib
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cwm.agents.specs import AgentSpec
from cwm.cli.console import err, out, plain
from cwm.errors import InputError
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.game.store import SETTINGS_FILE, load_pack

if TYPE_CHECKING:
    from cwm.web.server import Server

LOOPBACK = "127.0.0.1"
HostOption = Annotated[
    str | None,
    typer.Option(
        "--host",
        metavar="H",
        help="The address to listen on. 0.0.0.0 lets friends on your network in."
        f"  [default: {LOOPBACK}, this machine only]",
    ),
]
PortOption = Annotated[
    int | None,
    typer.Option(
        "--port", metavar="N", min=0, max=65535, help="0 takes any free one.  [default: 8642]"
    ),
]


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Packs to offer in the lobby, and records, reports or folders of them to show.",
        ),
    ] = None,
    port: PortOption = None,
    host: HostOption = None,
) -> None:
    """Play in a browser, alone or with friends, and step through recorded games."""
    from cwm.web.server import Server

    shelves = [path.resolve() for path in paths or []]
    for path in shelves:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
    packs = [str(load_pack(path).path) for path in shelves if (path / SETTINGS_FILE).is_file()]
    with Server(host or LOOPBACK, port, packs=packs, shelves=shelves) as server:
        _run(server, server.host_link())


def open_table(
    pack: Pack,
    seats: Sequence[AgentSpec],
    *,
    seed: int | None,
    saved: Record | None,
    host: str | None,
    port: int | None,
) -> None:
    """`cwm play --web`."""
    from cwm.web.routes.hosting import first_page
    from cwm.web.server import Server

    with Server(host or LOOPBACK, port) as server:
        table = server.hall.open(pack, seats, seed=seed, saved=saved)
        link = server.host_link(first_page(table.booking))
        # A browser that runs in the terminal would not return.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        _run(server, link)


def _run(server: "Server", link: str) -> None:
    from cwm.web.server import put_people_first

    put_people_first()
    out.print(plain(link), soft_wrap=True)
    out.file.flush()
    err.print("Open that address. It makes you the host, so keep it to yourself.", style="dim")
    if not server.address.private:
        err.print(
            "Your network can connect, without encryption. Each table has links for friends.",
            style="dim",
        )
    err.print("Ctrl-C stops the server. Its tables are kept for the next one.", style="dim")
    with contextlib.suppress(KeyboardInterrupt):
        server.run()
