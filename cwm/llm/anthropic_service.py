"""Anthropic's Messages API, streamed, since a whole program can take many minutes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import anthropic

from cwm.errors import InputError
from cwm.llm.client import CutReplyError, Message, RefusalError, Reply, UnfinishedReplyError
from cwm.llm.failures import ReportedError
from cwm.llm.options import ServiceOptions
from cwm.llm.service import BROKE_OFF, CONNECT_SECONDS, Outcome, Service, with_pictures

MAX_TOKENS = 64_000  # where the server does not tell a model's limit
# For a model that takes a number of tokens to think with: its share of the longest reply.
THINKING_SHARES = {"low": 1 / 16, "medium": 1 / 4, "high": 1 / 2, "xhigh": 5 / 8, "max": 3 / 4}
MIN_THINKING_TOKENS = 1024
UNFINISHED: dict[str, type[UnfinishedReplyError]] = {
    "max_tokens": CutReplyError,
    "model_context_window_exceeded": CutReplyError,
    "refusal": RefusalError,
}


@dataclass(frozen=True)
class _Abilities:
    max_tokens: int = MAX_TOKENS
    adaptive: bool = True
    effort: bool = True
    always_thinks: bool = False


class AnthropicService(Service):
    provider = "anthropic"

    def __init__(self, model: str, options: ServiceOptions) -> None:
        super().__init__(model, options)
        if options.api:
            raise InputError("The option 'api' applies only to openai/MODEL.")
        self._client = anthropic.Anthropic(
            api_key=self._key,
            base_url=self._address.base,
            default_query=self._address.query,
            timeout=anthropic.Timeout(options.timeout, connect=CONNECT_SECONDS),
            max_retries=0,
        )

    @cached_property
    def _abilities(self) -> _Abilities:
        """By the Models API. Where a server lacks it, its refusals tell the same."""
        with suppress(anthropic.APIError, AttributeError, TypeError, ValueError):
            model: Any = self._client.models.retrieve(self._model, timeout=CONNECT_SECONDS)
            thinking = model.capabilities.thinking.types
            return _Abilities(
                int(model.max_tokens or MAX_TOKENS),
                thinking.adaptive.supported,
                model.capabilities.effort.supported,
                always_thinks=not getattr(thinking.disabled, "supported", True),
            )
        return _Abilities()

    def _request(self, messages: Sequence[Message]) -> Outcome:
        request = self._settings()
        # The API turns down a conversation in which one turn is empty.
        request["messages"] = [
            {
                "role": message.role,
                "content": with_pictures(message, message.text.strip() or "(empty)", _picture),
            }
            for message in messages
        ]
        if len(messages) > 1:  # a conversation will be sent again, with more at its end
            request["cache_control"] = {"type": "ephemeral"}
        with self._client.messages.stream(model=self._model, **request) as stream:
            if "event-stream" not in stream.response.headers.get("content-type", ""):
                return _unstreamed(stream.response)
            answer = stream.get_final_message() if sum(1 for _ in stream) else None
        if answer is None or answer.stop_reason is None:
            raise ConnectionError(BROKE_OFF)
        return _outcome(answer, streamed=True)

    def _settings(self) -> dict[str, Any]:
        options, able, conceded = self._options, self._abilities, self._concessions
        room = options.max_tokens or conceded.get("max_tokens", able.max_tokens)
        request: dict[str, Any] = {"max_tokens": room}
        if options.temperature is not None:  # the SDK has dropped it, as the newest models have
            request["extra_body"] = {"temperature": options.temperature}
        if options.effort and able.effort and "effort" not in conceded:
            request["output_config"] = {"effort": options.effort}
        if able.adaptive and "adaptive" not in conceded:
            if options.effort or able.always_thinks:
                request["thinking"] = {"type": "adaptive", "display": "summarized"}
        elif options.effort:
            if options.effort not in THINKING_SHARES:
                levels = ", ".join(THINKING_SHARES)
                raise ReportedError({"code": 400, "message": f"It takes only the levels {levels}."})
            budget = max(MIN_THINKING_TOKENS, int(room * THINKING_SHARES[options.effort]))
            request["thinking"] = {"type": "enabled", "budget_tokens": budget}
        return request

    def _concession(self, said: str, made: dict[str, int]) -> tuple[str, int, str | None] | None:
        limit = re.search(r"max_tokens: \d+ > (\d+)", said)
        if limit and not self._options.max_tokens and "max_tokens" not in made:
            return "max_tokens", int(limit[1]), None
        if self._options.effort and "adaptive" in said and "adaptive" not in made:
            return "adaptive", 1, "thinks within a number of tokens, which `effort` sets."
        if self._options.effort and "support the effort" in said and "effort" not in made:
            return "effort", 1, "takes no level of effort, so `effort` only makes it think."
        return None


def _unstreamed(response: Any) -> Outcome:
    """From a server that ignores the wish for a stream."""
    response.read()
    if "json" not in response.headers.get("content-type", ""):
        raise ValueError("the reply is neither a stream nor JSON")
    if (body := response.json()).get("error"):
        raise ReportedError(body)
    return _outcome(anthropic.types.Message.construct(**body), streamed=False)


def _outcome(answer: Any, *, streamed: bool) -> Outcome:
    usage = answer.usage
    read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    reply = Reply(
        "".join(block.text for block in answer.content if block.type == "text"),
        input_tokens=int((usage.input_tokens or 0) + read + written),
        output_tokens=int(usage.output_tokens or 0),
        cached_tokens=int(read),
        cache_write_tokens=int(written),
        reasoning_tokens=int(getattr(usage.output_tokens_details, "thinking_tokens", None) or 0),
        reasoning="".join(block.thinking for block in answer.content if block.type == "thinking"),
    )
    return Outcome(reply, UNFINISHED.get(answer.stop_reason), streamed)


def _picture(media_type: str, data: str) -> dict[str, Any]:
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}
