"""Step through a game. One address gives the page, each `frame` of it, and its `review`."""

from collections.abc import Callable, Sequence

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from cwm.analysis.review import text
from cwm.play.views import SPECTATOR
from cwm.web.pages import page, piece, rules_html
from cwm.web.refusals import ForbiddenError, NotFoundError
from cwm.web.replays import chart
from cwm.web.replays.replay import Replay, Source
from cwm.web.replays.reviewing import Reviewing
from cwm.web.routes.common import for_the_host, hall, number
from cwm.web.routes.hosting import first_page
from cwm.web.routes.seats import place_of
from cwm.web.screen import Frame
from cwm.web.tables.booking import Booking


async def of_a_seat(request: Request) -> Response:
    """Even when the game is over, a link shows only what its seat saw."""
    place = place_of(request)
    booking, back = place.table.booking, request.url.path.removesuffix("/replay")
    return await show(request, _source(booking), lambda _: [place.seat], back, graded=booking.over)


@for_the_host
async def of_a_table(request: Request) -> Response:
    booking = hall(request).table(request.path_params["id"]).booking
    if not booking.over:
        raise ForbiddenError("All seats can be seen only when the game is over.")
    seats = sorted(range(len(booking.agents)), key=lambda seat: seat not in booking.links)
    return await show(request, _source(booking), lambda _: seats, first_page(booking))


def _source(booking: Booking) -> Source:
    if not booking.moves_path.exists():
        raise NotFoundError("This game has not begun.")
    return Source(booking.moves_path, game=booking.game)


async def show(
    request: Request,
    source: Source,
    seats_of: Callable[[Replay], Sequence[int]],
    back: str,
    *,
    graded: bool = True,
) -> Response:
    """`seats_of` gives the seats whose view may be shown, the usual one first."""

    def answer() -> Response:
        replay: Replay = request.app.state.replays.get(source)
        seats = seats_of(replay)
        seat = number(request, "seat", 0) if "seat" in request.query_params else seats[0]
        if seat not in seats:
            raise ForbiddenError("That seat’s view is not open to you.")
        may_review = graded and not (seat == SPECTATOR and replay.pack.hidden)
        match request.query_params.get("part"):
            case "frame":
                return JSONResponse(replay.frame(seat, number(request, "at", 0)))
            case "review" if may_review:
                return JSONResponse(_review(replay.review(seat, start=request.method == "POST")))
            case "review":
                raise ForbiddenError(
                    "A review needs a finished game, and a seat if it has secrets."
                )
        log, stops = replay.contents(seat)
        return page(
            request,
            "replay",
            replay=replay,
            rules=rules_html(replay.pack.rules),
            seat=seat,
            seats=sorted(seats),
            log=log,
            stops=stops,
            back=back,
            may_review=may_review,
            problem=(replay.record.model_extra or {}).get("problem"),
        )

    return await run_in_threadpool(answer)


def _review(reviewing: Reviewing | None) -> Frame:
    if reviewing is None or (review := reviewing.result) is None:
        running = reviewing is not None and not reviewing.failure
        return {"running": running, "regions": {"review": piece("reviewing", reviewing)}}
    return {
        "regions": {"review": piece("review", review, chart.chart(review), chart, text)},
        "slips": {m.step: {"grade": m.grade, "best": m.best} for m in review.moves if m.cost},
    }


ROUTES = [
    Route("/t/{secret}/replay", of_a_seat, methods=["GET", "POST"]),
    Route("/tables/{id}/replay", of_a_table, methods=["GET", "POST"]),
]
