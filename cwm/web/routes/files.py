"""The reports and records that the host named, so that a figure can lead to its games."""

from pathlib import Path
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from cwm.game.files import read_bytes
from cwm.game.store import SETTINGS_FILE
from cwm.play.replays import viewer_of
from cwm.web.limits import MAX_PAGE_BYTES
from cwm.web.pages import page
from cwm.web.refusals import NotFoundError
from cwm.web.replays.catalogue import catalogue
from cwm.web.replays.replay import Replay, Source
from cwm.web.routes import replays
from cwm.web.routes.common import for_the_host, number

_PAGE, _RECORDS = ".html", ".jsonl"
_GAMES_A_PAGE = 100
# A page from disk could hold anything, so it runs no script and is of no origin.
_CONFINED = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


@for_the_host
async def file(request: Request) -> Response:
    path = _path(request)
    if path.is_dir():
        if not request.url.path.endswith("/"):
            return RedirectResponse(f"{quote(path.name)}/")
        return page(request, "folder", title=path.name, entries=await run_in_threadpool(_in, path))
    if request.url.path.endswith("/"):
        return RedirectResponse(quote(path.name))
    if path.suffix == _PAGE:
        content = await run_in_threadpool(read_bytes, path, limit=MAX_PAGE_BYTES)
        marked = content.replace(b"<html ", b"<html data-served ", 1)  # which shows its links
        return HTMLResponse(marked, headers={"Content-Security-Policy": _CONFINED})
    query = request.query_params
    if "id" not in query and "number" not in query:
        return await run_in_threadpool(_games, request, path)
    pack = str(path.parent) if (path.parent / SETTINGS_FILE).is_file() else None
    source = Source(path, number(request, "number", 1), query.get("id"), pack)
    return await replays.show(request, source, _seats, quote(path.name))


def _path(request: Request) -> Path:
    """Inside a folder that was named; or a file that was named, or one of its games beside it."""
    named: Path | None = dict(enumerate(request.app.state.shelves)).get(request.path_params["n"])
    inner = request.path_params["path"]
    if named and "\0" not in inner:
        root = named if named.is_dir() else named.parent
        path = (root / inner).resolve() if inner else named
        allowed = [named, root / f"{named.stem}-games", root / "records.jsonl"]
        shown = path.is_dir() or (
            path.is_file() and (path.suffix in (_PAGE, _RECORDS) or path == named)
        )
        if shown and any(map(path.is_relative_to, allowed)):
            return path
    raise NotFoundError("There is no such report or file of records.")


def _in(folder: Path) -> list[str]:
    paths = sorted(folder.iterdir(), key=lambda path: (path.suffix != _PAGE, path.name))
    return [
        path.name + "/" * path.is_dir()
        for path in paths
        if not path.name.startswith((".", "__"))
        and (path.is_dir() or path.suffix in (_PAGE, _RECORDS))
    ]


def _games(request: Request, path: Path) -> Response:
    wanted = [request.query_params.get(name) for name in ("game", "agent", "result")]
    listed = catalogue(path)
    if len(listed) == 1:
        return RedirectResponse(f"{quote(path.name)}?number=1")
    found, start = [game for game in listed if game.fits(*wanted)], number(request, "from", 0)
    end = start + _GAMES_A_PAGE
    return page(
        request,
        "games",
        title=path.name,
        wanted=wanted,
        games=found[start:end],
        count=len(found),
        total=len(listed),
        later=f"?{request.url.include_query_params(**{'from': end}).query}" if found[end:] else "",
    )


def _seats(replay: Replay) -> list[int]:
    """A game that a person may still finish keeps its secrets."""
    own = viewer_of(replay.record, None)
    return list(range(replay.pack.players)) if own is None or not replay.pack.hidden else [own]


ROUTES = [Route("/files/{n:int}/{path:path}", file, methods=["GET", "POST"])]
