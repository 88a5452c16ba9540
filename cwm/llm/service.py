"""What the two SDKs have in common: tries, prices, and errors that never show the key."""

import base64
import logging
import os
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from cwm.llm.address import Address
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
from cwm.llm.failures import Failure, failure_of
from cwm.llm.interrupts import Interrupts
from cwm.llm.options import NO_KEY, ServiceOptions, key_variable, read_key
from cwm.llm.patience import Patience, duration
from cwm.llm.prices import given_cost, listed_cost

CONNECT_SECONDS = 10.0
BROKE_OFF = "The stream ended before the reply did."
# A shorter key is a local server's placeholder, such as "EMPTY", and may be a word of the reply.
MIN_SECRET_LENGTH = 16
# Servers have no common status or code for a model without sight, or for more than it can take.
REFUSALS = (400, 404, 415, 422, 500, 501)
ABOUT_PICTURES = re.compile(
    r"image|\bvision|visual|modal|mmproj|content\W.{0,80}(string|type|array|list)"
    r"|context.(length|size|window)|too (long|large)",
    re.IGNORECASE,
)

logger = logging.getLogger("cwm.llm")


@dataclass(frozen=True)
class Outcome:
    reply: Reply
    unfinished: type[UnfinishedReplyError] | None = None
    streamed: bool = True


def with_pictures(
    message: Message, text: str, block: Callable[[str, str], dict[str, Any]], kind: str = "text"
) -> str | list[dict[str, Any]]:
    """A message's content: each picture after its name, as `block(media_type, base64)`."""
    if not message.pictures:
        return text
    blocks = []
    for picture in message.pictures:
        blocks.append({"type": kind, "text": f"Picture {picture.name}:"})
        blocks.append(block(picture.media_type, base64.b64encode(picture.data).decode()))
    return [*blocks, {"type": kind, "text": text}]


class Service(ABC):
    """An LLM behind an HTTP API."""

    provider: ClassVar[str]

    def __init__(self, model: str, options: ServiceOptions) -> None:
        self.name = f"{self.provider}/{model}"
        self.sees_pictures = options.pictures
        self.room = f"max_tokens={options.max_tokens}, effort={options.effort}"
        self.streamed: bool | None = None  # whether the latest reply came as a stream
        self._model = model
        self._options = options
        self._interrupts = Interrupts()
        self._variable = key_variable(self.provider, options.key_env)
        self._key = read_key(self._variable, required=bool(options.key_env or not options.url))
        self._secret = self._key if len(self._key) >= MIN_SECRET_LENGTH else "\0" + NO_KEY
        url = options.url or os.environ.get(f"{self.provider.upper()}_BASE_URL")
        self._address = Address.of(url, self._secret) if url else Address(self.provider)
        self._concessions: dict[str, int] = {}  # what this model or server has turned down
        self._reached = False
        self._given_up = False  # on an outage that no reply has ended since

    @abstractmethod
    def _request(self, messages: Sequence[Message]) -> Outcome:
        """One request through the SDK."""

    @abstractmethod
    def _concession(self, said: str, made: dict[str, int]) -> tuple[str, int, str | None] | None:
        """What to do without, beyond those already `made`, if that is what the server turns down.

        It is a name, a figure, and a notice for the user if the replies will differ.
        """

    @property
    def priced(self) -> bool:
        return self._cost(Reply("", 1, 1)) is not None

    def complete(self, messages: Sequence[Message], *, kind: str) -> Reply:
        messages = [replace(message, text=self._clean(message.text)) for message in messages]
        outcome = self._persist(messages)
        self._reached, self._given_up, self.streamed = True, False, outcome.streamed
        reply = outcome.reply
        text, reasoning = self._clean(reply.text), self._clean(reply.reasoning)
        reply = replace(reply, text=text, reasoning=reasoning, cost=self._cost(reply))
        if outcome.unfinished:
            raise outcome.unfinished(reply)
        return reply

    def _persist(self, messages: Sequence[Message]) -> Outcome:
        options, had_pictures = self._options, bool(pictures_in(messages))
        seconds = 0.0 if self._given_up else options.wait
        patience = Patience(self.name, seconds, options.attempts, self._interrupts.check)
        while True:
            start, made = time.monotonic(), dict(self._concessions)
            try:
                return self._interrupts.run(lambda: self._request(messages))
            except Exception as error:
                # The SDKs do not validate answers, so a wrong server's can raise anything. The
                # error goes no further, since it may quote the key.
                failure = failure_of(error, self._key)
            self._reached |= not failure.unreachable
            if had_pictures and self._blames_pictures(failure):
                raise PicturesRefusedError(
                    f"{self.name} did not take the pictures. ({failure.said})"
                )
            if not failure.passing:
                if not self._concede(failure, made):
                    raise self._refusal(failure, had_pictures)
            elif not patience.wait(failure, time.monotonic() - start, reached_before=self._reached):
                self._given_up = True
                raise self._outage(failure, patience.account)

    def _concede(self, failure: Failure, made: dict[str, int]) -> bool:
        if failure.status not in (400, 404, 422):
            return False
        if not (concession := self._concession(failure.said, made)):
            return False
        name, figure, notice = concession
        if notice and name not in self._concessions:
            logger.warning("%s %s (%s)", self.name, notice, failure.said)
        self._concessions[name] = figure
        return True

    def _blames_pictures(self, failure: Failure) -> bool:
        said = re.sub(rf"(?<!\w){re.escape(self._model)}(?!\w)", "?", failure.said)
        words = ABOUT_PICTURES.search(said)
        return failure.status == 413 or bool(failure.status in REFUSALS and words)

    def _refusal(self, failure: Failure, had_pictures: bool) -> SetupError:
        server, status, said = self._address.name, failure.status, failure.said
        if status == 401 or (status in (400, 403) and re.search(r"(?i)api.?key", said)):
            if self._key == NO_KEY:
                return SetupError(
                    f"{server} needs a key, and {self._variable} is not set: {said}", "key"
                )
            return SetupError(f"{server} did not accept the key in {self._variable}: {said}", "key")
        if status == 404:
            return SetupError(
                f"{server} has no model {self._model!r}, or the URL is wrong: OpenAI's usually"
                f" ends in /v1, and Anthropic's does not. It said: {said}",
                "model",
            )
        if status is None:
            return SetupError(f"No usable answer came from {server}. Is the URL right? ({said})")
        blind = had_pictures and status in REFUSALS
        hint = "\nIf the model cannot see, add the option pictures=false." * blind
        return SetupError(f"{server} turned down the request for {self.name}: {said}{hint}")

    def _outage(self, failure: Failure, account: str) -> LLMError:
        server, said = self._address.name, failure.said
        if failure.retry_after and failure.retry_after >= 1:
            said += f"\nIt asks for a wait of {duration(failure.retry_after)}."
        if failure.status == 429:
            return RateLimitError(f"{self.name} met a rate limit{account}: {said}")
        if failure.unreachable:
            return ProviderError(f"{server} could not be reached{account}: {said}")
        return ProviderError(f"{server} failed to answer for {self.name}{account}: {said}")

    def _cost(self, reply: Reply) -> float | None:
        if not reply.tokens:  # the server does not count them
            return None
        if self._options.price:
            return given_cost(reply, self._options.price)
        return listed_cost(reply, self.provider, self._model, self._address.base)

    def _clean(self, text: str) -> str:
        """Without the key, or half of a surrogate pair, which JSON can carry and UTF-8 cannot."""
        return text.encode(errors="replace").decode().replace(self._secret, "[key]")
