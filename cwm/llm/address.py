"""A server's URL, in the parts that the SDKs want."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import HttpUrl, ValidationError

from cwm.errors import InputError

_ENDPOINT = re.compile(r"(.*?)(/chat/completions|/responses|/v1/messages)?/*")
_SECRET = re.compile(r"key|token|secret|pass|auth|^sig$|^code$", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    name: str  # for messages
    host: str = ""
    base: str | None = None  # None for the provider's own service
    endpoint: str | None = None  # if the URL went on to name one, as those of Azure's portal do
    query: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, url: str, key: str) -> Self:
        """URLs are written to records as a part of a player's name, so they may hold no secret."""
        try:
            checked, parts = HttpUrl(url), urlsplit(url)
        except (ValidationError, ValueError):
            raise InputError("The LLM's URL must look like http://localhost:8080/v1.") from None
        query = dict(parse_qsl(parts.query))
        if checked.username or checked.password or any(map(_SECRET.search, query)) or key in url:
            raise InputError(
                "The LLM's URL holds a password or a key. Put it in the key's variable instead."
            )
        path = _ENDPOINT.fullmatch(parts.path)
        assert path
        base = f"{parts.scheme}://{parts.netloc}{path[1]}"
        return cls(f"{checked.host}:{checked.port}", checked.host or "", base, path[2], query)

    @property
    def is_azure(self) -> bool:
        return "api-version" in self.query or self.host.endswith(".azure.com")
