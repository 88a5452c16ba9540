"""What the host does for a table: invite people, give leave, deal again, close it."""

import asyncio
import time

import segno
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from cwm.errors import InputError
from cwm.web.limits import MAX_NAME_LENGTH
from cwm.web.pages import page
from cwm.web.routes.common import for_the_host, form, hall, number
from cwm.web.tables.booking import USUAL_OPPONENT, Booking, new_seed
from cwm.web.tables.sitting import Sitting
from cwm.web.tables.table import Table


def first_page(booking: Booking) -> str:
    """Where the host goes: to the invitations if there are friends, or else to the game."""
    if len(booking.links) > 1:
        return f"/tables/{booking.id}"
    return f"/t/{next(iter(booking.links.values()), booking.spectators)}"


def _table(request: Request) -> Table:
    return hall(request).table(request.path_params["id"])


@for_the_host
async def invitations(request: Request) -> Response:
    table, address = _table(request), request.app.state.address
    bases = await run_in_threadpool(lambda: address.shared)
    return page(
        request,
        "invitations",
        booking=table.booking,
        present=table.present,
        bases=bases,
        base=bases[number(request, "network", 0) % len(bases)],
        private=address.private,
        port=address.port,
        qr=_qr,
        name_length=MAX_NAME_LENGTH,
    )


@for_the_host
async def give_leave(request: Request) -> Response:
    table, given = _table(request), await form(request)
    leave = {name: name in given for name in ("undo", "hints")}
    await asyncio.wrap_future(table.ask(lambda sitting: sitting.amend(**leave)))
    return RedirectResponse(f"/tables/{table.booking.id}", 303)


@for_the_host
async def hand_over(request: Request) -> Response:
    """The computer takes the seat of a friend who has not come, or has left."""
    table, seat = _table(request), request.path_params["seat"]
    await asyncio.wrap_future(table.ask(lambda sitting: sitting.hand_over(seat, USUAL_OPPONENT)))
    return RedirectResponse(first_page(table.booking), 303)


@for_the_host
async def name_seat(request: Request) -> Response:
    table, seat, given = _table(request), request.path_params["seat"], await form(request)
    await asyncio.wrap_future(table.ask(lambda sitting: sitting.name(seat, given.get("name", ""))))
    return RedirectResponse(f"/tables/{table.booking.id}", 303)


@for_the_host
async def again(request: Request) -> Response:
    """A new game for the same seats and links."""

    def deal_again(sitting: Sitting) -> None:
        if not sitting.session.over:
            raise InputError("This game is not over yet.")
        sitting.amend(round=sitting.round + 1, seed=new_seed(), over=False, started=time.time())

    await asyncio.wrap_future(_table(request).ask(deal_again))
    return Response(status_code=204)


@for_the_host
async def close(request: Request) -> Response:
    await run_in_threadpool(hall(request).close, _table(request))
    return RedirectResponse("/", 303)


def _qr(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, border=3, light="#fff"))


ROUTES = [
    Route("/tables/{id}", invitations),
    Route("/tables/{id}/leave", give_leave, methods=["POST"]),
    Route("/tables/{id}/computer/{seat:int}", hand_over, methods=["POST"]),
    Route("/tables/{id}/name/{seat:int}", name_seat, methods=["POST"]),
    Route("/tables/{id}/again", again, methods=["POST"]),
    Route("/tables/{id}/close", close, methods=["POST"]),
]
