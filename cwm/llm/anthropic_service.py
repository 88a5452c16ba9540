"""Anthropic's Messages API, streamed, since a whole program can take many minutes."""

from collections.abc import Sequence
from typing import Any

import anthropic

from cwm.llm.client import CutReplyError, Message, RefusalError, Reply, UnfinishedReplyError
from cwm.llm.service import CONNECT_SECONDS, Service, ServiceOptions, with_pictures

MAX_TOKENS = 64_000
UNFINISHED: dict[str, type[UnfinishedReplyError]] = {
    "max_tokens": CutReplyError,
    "model_context_window_exceeded": CutReplyError,
    "refusal": RefusalError,
}


class AnthropicService(Service):
    provider = "anthropic"

    def __init__(self, model: str, options: ServiceOptions) -> None:
        super().__init__(model, options)
        self._client = anthropic.Anthropic(
            api_key=self._key,
            base_url=self._url,
            timeout=anthropic.Timeout(options.timeout, connect=CONNECT_SECONDS),
            max_retries=options.attempts - 1,
        )

    def _request(
        self, messages: Sequence[Message]
    ) -> tuple[Reply, type[UnfinishedReplyError] | None]:
        request: dict[str, Any] = {
            "model": self._model,
            "max_tokens": self._options.max_tokens or MAX_TOKENS,
            # The API turns down a conversation in which one turn is empty.
            "messages": [
                {
                    "role": message.role,
                    "content": with_pictures(message, message.text.strip() or "(empty)", _picture),
                }
                for message in messages
            ],
        }
        if len(messages) > 1:  # a conversation will be sent again, with more at its end
            request["cache_control"] = {"type": "ephemeral"}
        if self._options.effort:
            request["thinking"] = {"type": "adaptive"}
            request["output_config"] = {"effort": self._options.effort}
        with self._client.messages.stream(**request) as stream:
            answer = stream.get_final_message()
        if answer.stop_reason is None:
            raise ConnectionError("The stream ended before the reply did.")
        usage = answer.usage
        cached = (usage.cache_read_input_tokens or 0) + (usage.cache_creation_input_tokens or 0)
        text = "".join(block.text for block in answer.content if block.type == "text")
        reply = Reply(text, (usage.input_tokens or 0) + cached, usage.output_tokens or 0)
        return reply, UNFINISHED.get(answer.stop_reason)


def _picture(media_type: str, data: str) -> dict[str, Any]:
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}
