"""OpenAI and compatible servers, through Chat Completions, which all of them speak."""

from collections.abc import Sequence
from typing import Any

import openai

from cwm.llm.client import CutReplyError, Message, RefusalError, Reply, UnfinishedReplyError
from cwm.llm.service import CONNECT_SECONDS, Service, ServiceOptions, with_pictures


class OpenAIService(Service):
    provider = "openai"

    def __init__(self, model: str, options: ServiceOptions) -> None:
        super().__init__(model, options)
        self._client = openai.OpenAI(
            api_key=self._key,
            base_url=self._url,
            timeout=openai.Timeout(options.timeout, connect=CONNECT_SECONDS),
            max_retries=options.attempts - 1,
        )

    def _request(
        self, messages: Sequence[Message]
    ) -> tuple[Reply, type[UnfinishedReplyError] | None]:
        request: dict[str, Any] = {
            "model": self._model,
            "messages": [
                {"role": message.role, "content": with_pictures(message, message.text, _picture)}
                for message in messages
            ],
            "max_completion_tokens": self._options.max_tokens or openai.omit,
            "reasoning_effort": self._options.effort or openai.omit,
        }
        completion = self._client.chat.completions.create(**request)
        choice, usage = completion.choices[0], completion.usage
        reply = Reply(
            choice.message.content or choice.message.refusal or "",
            getattr(usage, "prompt_tokens", None) or 0,
            getattr(usage, "completion_tokens", None) or 0,
        )
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            return reply, RefusalError
        return reply, CutReplyError if choice.finish_reason == "length" else None


def _picture(media_type: str, data: str) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": f"data:{media_type};base64,{data}"}}
