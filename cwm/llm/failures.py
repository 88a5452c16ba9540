"""What went wrong with a request, whichever SDK or server tells it, and whether it may pass."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

MAX_SAID = 500
# For errors that come inside a reply with status 200. Any other is taken for the server's own.
_STATUSES = {
    r"authentication|api_key": 401,
    r"billing|insufficient_quota": 402,
    r"permission": 403,
    r"rate_limit": 429,
    r"invalid|image|policy|context_length|too_large": 400,
    r"not_found": 404,
}
# These come with the status of a rate limit, but no wait ends them.
_NO_QUOTA = re.compile(r"insufficient_quota|spend_limit|billing_error|limit: 0\b|Request too large")


class ReportedError(Exception):
    """An error that a server put inside a reply."""

    def __init__(self, body: object) -> None:
        self.body = body


@dataclass(frozen=True)
class Failure:
    said: str  # the server's own words, or else those of the network
    status: int | None = None
    passing: bool = False
    retry_after: float | None = None
    unreachable: bool = False  # no connection came about


def failure_of(error: Exception, key: str) -> Failure:
    """Both SDKs build their errors alike, on those of one HTTP library."""
    response = getattr(error, "response", None)
    if response is not None or getattr(error, "body", None) is not None or _is(error, "Reported"):
        headers = getattr(response, "headers", {})
        details = _details(getattr(error, "body", None))
        status = getattr(error, "status_code", 200)
        status = _status_within(details) if status == 200 else status
        passing = status in (408, 409, 429) or (status >= 500 and status not in (501, 505))
        lasting = headers.get("x-should-retry") == "false" or _NO_QUOTA.search(str(details))
        said = _shown(_words(details) or f"status {status}", key)
        return Failure(said, status, passing and not lasting, _retry_after(headers))
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    said = str(causes[-1]) or str(error)
    # A stream that is cut may end in half a line of JSON.
    broken = _is(error, "APIConnection", "Transport", "Connection", "JSONDecode")
    if not broken or "CERTIFICATE_VERIFY_FAILED" in said:
        return Failure(_shown(f"{type(error).__name__}: {said}", key))
    unreachable = any(
        type(cause).__name__ in ("ConnectError", "ConnectTimeout") for cause in causes
    )
    return Failure(_shown(said, key), passing=True, unreachable=unreachable)


def _is(error: Exception, *kinds: str) -> bool:
    """By name, so that neither SDK is loaded for the other's sake."""
    return any(base.__name__.removesuffix("Error") in kinds for base in type(error).__mro__)


def _details(body: Any) -> Mapping[str, Any]:
    """The error itself, out of the lists and objects that servers wrap it in."""
    if isinstance(body, list) and body:
        return _details(body[0])
    if not isinstance(body, Mapping):
        return {"message": body}
    return _details(body["error"]) if body.get("error") and "message" not in body else body


def _words(details: Mapping[str, Any]) -> str:
    if not (message := details.get("message") or details.get("detail")):
        return json.dumps(details, ensure_ascii=False) if any(details.values()) else ""
    match details:
        case {"metadata": {"raw": raw}}:  # OpenRouter passes on the words of the provider behind it
            return f"{message}: {raw}"
    return str(message)


def _status_within(details: Mapping[str, Any]) -> int:
    if re.fullmatch(r"[45]\d\d", code := str(details.get("code"))):
        return int(code)
    names = f"{details.get('type')} {code}"
    return next((status for name, status in _STATUSES.items() if re.search(name, names)), 500)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", value := headers.get(header, "")):
            return float(value) * unit
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


def _shown(text: str, key: str) -> str:
    text = text.replace(key, "[key]") if len(key) > 3 else text
    return "".join(filter(str.isprintable, " ".join(text.split())[:MAX_SAID]))
