"""The routes behind their guard, and errors as pages."""

from collections.abc import Sequence
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from cwm.errors import CwmError
from cwm.report.text import plain
from cwm.web.address import Address
from cwm.web.guard import Guard
from cwm.web.pages import page
from cwm.web.refusals import RefusalError, concealed
from cwm.web.replays.replay import Replays
from cwm.web.routes import files, hosting, lobby, replays, seats
from cwm.web.tables.hall import Hall


def make_app(
    hall: Hall,
    recent: Replays,
    address: Address,
    key: str,
    *,
    packs: Sequence[str],
    shelves: Sequence[Path],
) -> ASGIApp:
    app = Starlette(
        routes=[
            Mount("/static", StaticFiles(packages=[("cwm.web", "static")])),
            *lobby.ROUTES,
            *hosting.ROUTES,
            *replays.ROUTES,
            *seats.ROUTES,
            *files.ROUTES,
        ],
        exception_handlers=dict.fromkeys([CwmError, OSError, HTTPException], _refuse),
    )
    app.state.hall, app.state.replays, app.state.address = hall, recent, address
    app.state.packs, app.state.shelves = list(packs), list(shelves)
    return Guard(app, address, key)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, "There is no such page."
    else:
        status = error.status if isinstance(error, RefusalError) else 400
        message = str(concealed(error))
    if "text/html" in request.headers.get("accept", ""):
        return page(request, "refusal", status=status, message=message)
    return JSONResponse({"error": plain(message)}, status)
