"""What a secret link can do. Its seat comes from the secret, and never from the request."""

import asyncio
import contextlib
import json
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from cwm.errors import InputError
from cwm.play.views import SPECTATOR
from cwm.web.limits import MAX_NAME_LENGTH, MAX_REPORT_LENGTH
from cwm.web.pages import page, rules_html
from cwm.web.refusals import ForbiddenError, NotFoundError
from cwm.web.routes.common import form, hall
from cwm.web.tables.hall import Place
from cwm.web.tables.sitting import Sitting

Answer = TypeVar("Answer")


def place_of(request: HTTPConnection) -> Place:
    return hall(request).place(request.path_params["secret"])


async def table_page(request: Request) -> Response:
    place = place_of(request)
    pack = await run_in_threadpool(place.table.booking.pack)
    return page(
        request,
        "table",
        booking=place.table.booking,
        playing=place.seat != SPECTATOR,
        rules=rules_html(pack.rules),
        link=request.url.path,
        own_name=place.table.booking.names.get(place.seat, ""),
        name_length=MAX_NAME_LENGTH,
        report_length=MAX_REPORT_LENGTH,
    )


async def live(socket: WebSocket) -> None:
    """Sends the seat's frame whenever it changes. Unlike event streams, these may exceed six."""
    loop, changed = asyncio.get_running_loop(), asyncio.Event()
    standing = {"host": socket.state.host}

    def notify() -> None:
        loop.call_soon_threadsafe(changed.set)

    async def push(place: Place) -> None:
        with contextlib.suppress(WebSocketDisconnect):
            while await changed.wait():
                changed.clear()
                await socket.send_text(json.dumps(place.table.frame(place.seat) | standing))

    await socket.accept()
    try:
        place = place_of(socket)
        with place.table.watch(place.seat, notify):
            pushing = asyncio.create_task(push(place))
            try:
                await socket.receive()  # the page says nothing, so this is its leaving
            finally:
                pushing.cancel()
    except InputError as error:
        await socket.send_json({"fault": str(error), "closed": True})
        await socket.close()


async def act(request: Request) -> Response:
    place, given = place_of(request), await form(request)
    seat, stamp = place.seat, given.get("stamp", "")
    if seat == SPECTATOR:
        raise ForbiddenError("A spectator can only watch.")

    async def ask(job: Callable[[Sitting], Answer]) -> Answer:
        return await asyncio.wrap_future(place.table.ask(job))

    match request.path_params["act"]:
        case "move":
            await ask(lambda sitting: sitting.move(seat, stamp, given.get("action", "")))
        case "undo":
            await ask(lambda sitting: sitting.undo(seat, stamp))
        case "name":
            await ask(lambda sitting: sitting.name(seat, given.get("name", "")))
        case "hint":
            ready = await ask(lambda sitting: sitting.adviser(seat))
            await asyncio.wait([asyncio.wrap_future(ready)])  # the table goes on meanwhile
            wording = await ask(lambda sitting: sitting.hint(seat, stamp))
            return JSONResponse(await run_in_threadpool(wording))
        case "why":
            search = await ask(lambda sitting: sitting.why(seat, stamp))
            return JSONResponse(await run_in_threadpool(search))
        case "report":
            command = await ask(lambda sitting: sitting.report(seat, given.get("problem", "")))
            return JSONResponse({"command": command if request.state.host else ""})
        case _:
            raise NotFoundError("There is no such page.")
    return Response(status_code=204)


ROUTES = [
    Route("/t/{secret}", table_page),
    WebSocketRoute("/t/{secret}/live", live),
    Route("/t/{secret}/{act}", act, methods=["POST"]),
]
