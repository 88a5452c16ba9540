"""What the routes share."""

import functools
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from cwm.errors import InputError
from cwm.web.refusals import ForbiddenError
from cwm.web.tables.hall import Hall

Endpoint = Callable[[Request], Awaitable[Response]]


def hall(request: HTTPConnection) -> Hall:
    found: Hall = request.app.state.hall
    return found


def for_the_host(endpoint: Endpoint) -> Endpoint:
    @functools.wraps(endpoint)
    async def guarded(request: Request) -> Response:
        if not request.state.host:
            raise ForbiddenError(
                "Only the host can do this. If that is you, open the address that cwm printed."
            )
        return await endpoint(request)

    return guarded


async def form(request: Request) -> dict[str, str]:
    body = (await request.body()).decode(errors="replace")
    return dict(parse_qsl(body, keep_blank_values=True))


def number(request: Request, name: str, default: int) -> int:
    """A whole number from the address."""
    text = request.query_params.get(name, str(default))
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise InputError(f"{name} must be a whole number, not {text[:40]!r}.")
    return int(text)
