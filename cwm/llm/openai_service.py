"""OpenAI and compatible servers: Chat Completions, which all of them speak, or Responses."""

import re
import socket
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import openai

from cwm.llm.client import Message
from cwm.llm.failures import ReportedError
from cwm.llm.openai_replies import read_chat, read_response
from cwm.llm.options import ServiceOptions
from cwm.llm.service import CONNECT_SECONDS, Outcome, Service, with_pictures

KEEPALIVE_SECONDS = 60
# What a server may turn down: how it says so, and what the user should know if we do without.
CHAT_CONCESSIONS = {
    "chat": (r"v1/responses|Responses API|not a chat model|chatCompletion operation", None),
    "max_tokens": (r"\bmax_tokens", None),
    "max_completion_tokens": (r"max_completion_tokens", None),
    "stream_options": (r"stream_options|include_usage", "may not count its tokens."),
    "stream": (r"(?i)\bstream(ing)?\b", "does not stream, so a long reply may time out."),
}
RESPONSES_CONCESSIONS = {
    "reasoning": (r"summar|'reasoning'", "does not show its reasoning."),
    "stream": CHAT_CONCESSIONS["stream"],
}


class OpenAIService(Service):
    provider = "openai"

    def __init__(self, model: str, options: ServiceOptions) -> None:
        super().__init__(model, options)
        address = self._address
        self._client = openai.OpenAI(
            api_key=self._key,
            base_url=address.base,
            default_query=address.query,
            default_headers={"api-key": self._key} if address.is_azure else None,
            timeout=openai.Timeout(options.timeout, connect=CONNECT_SECONDS),
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                event_hooks={"response": [_keep_alive]},
                follow_redirects=not address.is_azure,  # its header would go along to any host
            ),
        )
        if options.api == "responses" or (address.endpoint == "/responses" and not options.api):
            self._concessions["chat"] = 1

    def _request(self, messages: Sequence[Message]) -> Outcome:
        conceded = set(self._concessions)
        request: dict[str, Any] = {"model": self._model, "stream": "stream" not in conceded}
        if self._options.temperature is not None:
            request["temperature"] = self._options.temperature
        if "chat" in conceded:
            request |= self._for_responses(messages, conceded)
            answer = self._client.responses.create(**request)
            return _read(answer, lambda parts, s: read_response(parts, s, self._options.max_tokens))
        request |= self._for_chat(messages, conceded)
        return _read(self._client.chat.completions.create(**request), read_chat)

    def _for_chat(self, messages: Sequence[Message], conceded: set[str]) -> dict[str, Any]:
        options = self._options
        # OpenAI's reasoning models refuse the older name, and Ollama ignores the newer one.
        own = self._address.host in ("", "api.openai.com") or self._address.is_azure
        request = {
            "messages": [
                {"role": message.role, "content": with_pictures(message, message.text, _picture)}
                for message in messages
            ],
            "max_completion_tokens": options.max_tokens,
            "max_tokens": options.max_tokens
            if not own or "max_completion_tokens" in conceded
            else None,
            "reasoning_effort": options.effort,
            "stream_options": None if "stream" in conceded else {"include_usage": True},
        }
        return {key: value for key, value in request.items() if value and key not in conceded}

    def _for_responses(self, messages: Sequence[Message], conceded: set[str]) -> dict[str, Any]:
        reasoning = {} if "reasoning" in conceded else {"summary": "auto"}
        if self._options.effort:
            reasoning["effort"] = self._options.effort
        return {
            "input": [
                {
                    "role": message.role,
                    "content": with_pictures(message, message.text, _input_picture, "input_text"),
                }
                for message in messages
            ],
            "max_output_tokens": self._options.max_tokens or openai.omit,
            "reasoning": reasoning or openai.omit,
            "store": False,
        }

    def _concession(self, said: str, made: dict[str, int]) -> tuple[str, int, str | None] | None:
        barred = set(made)
        if self._options.api:
            barred.add("chat")
        if not self._options.max_tokens or made.keys() & {"max_tokens", "max_completion_tokens"}:
            barred |= {"max_tokens", "max_completion_tokens"}  # the limit must go by one name
        offers = RESPONSES_CONCESSIONS if "chat" in made else CHAT_CONCESSIONS
        for name, (words, notice) in offers.items():
            if name not in barred and re.search(words, said):
                return name, 1, notice
        return None


def _read(answer: Any, reader: Callable[[Iterable[dict[str, Any]], bool], Outcome]) -> Outcome:
    """A stream's events, or the one object that a server may send in their place."""
    if isinstance(answer, openai.Stream):
        with answer:
            kind = answer.response.headers.get("content-type", "")
            if "event-stream" in kind:
                return reader((event.to_dict(warnings=False) for event in answer), True)
            if "json" not in kind:
                raise ValueError("the reply is neither a stream nor JSON")
            answer.response.read()
            body = answer.response.json()
    else:
        body = answer.to_dict(warnings=False)
    if isinstance(body, list) or body.get("error"):
        raise ReportedError(body)
    return reader([body], False)


def _keep_alive(response: Any) -> None:
    """Networks drop a connection that is silent for minutes, as it is while a model reasons."""
    with suppress(KeyError, AttributeError, OSError):
        connection = response.extensions["network_stream"].get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"):
            if hasattr(socket, name):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), KEEPALIVE_SECONDS)


def _picture(media_type: str, data: str) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": f"data:{media_type};base64,{data}"}}


def _input_picture(media_type: str, data: str) -> dict[str, Any]:
    url = f"data:{media_type};base64,{data}"
    return {"type": "input_image", "image_url": url, "detail": "auto"}
