"""What every request passes first: its `Host`, `Origin` and size, and whether it is the host's."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cwm.web.address import Address
from cwm.web.limits import MAX_BODY_BYTES

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self' ws://{host}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # a link is a secret
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The host is whoever has `key`, in the address or in the cookie that this leaves."""

    def __init__(self, app: ASGIApp, address: Address, key: str) -> None:
        self._app = app
        self._address = address
        self._key = key
        self._cookie = f"cwm-host-{address.port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})
            return await refusal(scope, receive, send)
        shown = self._is_key(request.query_params.get("key"))
        request.state.host = shown or self._is_key(request.cookies.get(self._cookie))
        request.state.former_host = not request.state.host and self._cookie in request.cookies

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                policy = _POLICY.format(host=request.headers["host"])
                for name, value in (_HEADERS | {"Content-Security-Policy": policy}).items():
                    headers.setdefault(name, value)
                if shown:
                    cookie = f"{self._cookie}={self._key}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _is_key(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._key.encode())

    def _refusal(self, request: HTTPConnection) -> PlainTextResponse | None:
        headers = request.headers
        if not self._address.answers_to(host := headers.get("host", "")):
            return PlainTextResponse("This server does not answer to that name.", 400)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Requests from other sites are refused.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must state its length.", 411)
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return PlainTextResponse(f"A request may have at most {MAX_BODY_BYTES:,} bytes.", 413)
        return None
