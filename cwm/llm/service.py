"""What the two SDKs have in common: options, the key, and errors that never show it."""

import base64
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, ValidationError

from cwm.errors import InputError
from cwm.llm.client import (
    LLMError,
    Message,
    PicturesRefusedError,
    ProviderError,
    RateLimitError,
    Reply,
    SetupError,
    UnfinishedReplyError,
    pictures_in,
)
from cwm.llm.interrupts import Interrupts

CONNECT_SECONDS = 10.0
# A shorter key is a local server's placeholder, such as "EMPTY", and may be a word of the reply.
MIN_SECRET_LENGTH = 16
# Servers have no common status or code for a model without sight, or for more than it can take.
REFUSALS = (400, 404, 415, 422, 500, 501)
ABOUT_PICTURES = re.compile(
    r"image|\bvision|visual|modal|mmproj|content\W.{0,80}(string|type|array|list)"
    r"|context.(length|size|window)|too (long|large)",
    re.IGNORECASE,
)


class ServiceOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    url: str | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    effort: str | None = None
    timeout: float = Field(default=1800.0, gt=0, le=86_400)  # seconds of silence
    attempts: int = Field(default=4, ge=1, le=20)  # at a request that meets a passing failure
    pictures: bool = True


def key_variable(provider: str) -> str:
    return f"{provider.upper()}_API_KEY"


def with_pictures(
    message: Message, text: str, block: Callable[[str, str], dict[str, Any]]
) -> str | list[dict[str, Any]]:
    """A message's content: each picture after its name, as `block(media_type, base64)`."""
    if not message.pictures:
        return text
    blocks = []
    for picture in message.pictures:
        blocks.append({"type": "text", "text": f"Picture {picture.name}:"})
        blocks.append(block(picture.media_type, base64.b64encode(picture.data).decode()))
    return [*blocks, {"type": "text", "text": text}]


class Service(ABC):
    """An LLM behind an HTTP API."""

    provider: ClassVar[str]

    def __init__(self, model: str, options: ServiceOptions) -> None:
        self.name = f"{self.provider}/{model}"
        self.sees_pictures = options.pictures
        self._model = model
        self._options = options
        self._interrupts = Interrupts()
        self._key = _read_key(key_variable(self.provider), required=not options.url)
        self._url = options.url or os.environ.get(f"{self.provider.upper()}_BASE_URL") or None
        self._server = _server_name(self._url) if self._url else self.provider

    @abstractmethod
    def _request(
        self, messages: Sequence[Message]
    ) -> tuple[Reply, type[UnfinishedReplyError] | None]:
        """One call through the SDK: the reply, and why it is unfinished if it is."""

    def complete(self, messages: Sequence[Message], *, kind: str) -> Reply:
        messages = [replace(message, text=_encodable(message.text)) for message in messages]
        try:
            reply, unfinished = self._interrupts.run(lambda: self._request(messages))
            text = _encodable(reply.text)
            if len(self._key) >= MIN_SECRET_LENGTH:
                text = text.replace(self._key, "[key]")
            reply = Reply(text, int(reply.input_tokens), int(reply.output_tokens))
        except Exception as error:
            # The SDKs do not validate answers, so a wrong server's can raise anything. The cause
            # is dropped, since it may quote the key.
            raise self._explain(error, bool(pictures_in(messages))) from None
        if unfinished:
            raise unfinished(reply)
        return reply

    def _explain(self, error: Exception, had_pictures: bool) -> LLMError:
        status = getattr(error, "status_code", None)
        said = str(error).replace(self._key, "[key]") if len(self._key) > 3 else str(error)
        said = " ".join(said.split())[:400]
        said = "".join(filter(str.isprintable, said))
        if status == 429 or "rate_limit_error" in said:
            return RateLimitError(f"{self.name} hit a rate limit or quota. Try later. ({said})")
        blames_pictures = ABOUT_PICTURES.search(said.replace(self._model, "?"))
        if had_pictures and (status == 413 or (status in REFUSALS and blames_pictures)):
            return PicturesRefusedError(f"{self.name} did not take the pictures. ({said})")
        if status in (401, 403):
            variable = key_variable(self.provider)
            return SetupError(f"{self._server} did not accept the key in {variable}. ({said})")
        if status == 404:
            return SetupError(
                f"{self._server} has no model {self._model!r}, or the URL is wrong: OpenAI's"
                f" usually ends in /v1, and Anthropic's does not. ({said})"
            )
        hint = " If the model cannot see, add the option pictures=false." * had_pictures
        if status:
            return ProviderError(f"{self._server} failed to answer for {self.name}. ({said}){hint}")
        return ProviderError(
            f"No usable answer came from {self._server} for {self.name}."
            f" ({type(error).__name__}: {said}){hint}"
        )


def _read_key(variable: str, *, required: bool) -> str:
    key = os.environ.get(variable, "").strip()
    if required and not key:
        raise InputError(
            f"The key is missing: set {variable}. With no key, name a local server with"
            " PROVIDER/MODEL,url=URL, or use exchange/DIR."
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
    return key or "no-key-needed"


def _server_name(url: str) -> str:
    """The part of `url` that is safe to show."""
    try:
        parts = HttpUrl(url)
    except ValidationError:
        raise InputError("The LLM's URL must look like http://localhost:8080/v1.") from None
    if parts.password:
        raise InputError("The LLM's URL holds a password. Put it in the key's variable instead.")
    return f"{parts.host}:{parts.port}"


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
