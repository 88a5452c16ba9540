"""A reply from the events of either of OpenAI's protocols, as servers really send them."""

from collections.abc import Iterable
from typing import Any

from cwm.llm.client import CutReplyError, RefusalError, Reply, UnfinishedReplyError
from cwm.llm.failures import ReportedError
from cwm.llm.service import BROKE_OFF, Outcome

UNFINISHED: dict[str | None, type[UnfinishedReplyError]] = {
    "length": CutReplyError,
    "model_length": CutReplyError,
    "content_filter": RefusalError,
}
FAILED = ("error", "abort", "insufficient_system_resource")
ENDINGS = ("response.completed", "response.incomplete", "response.failed")


def read_chat(chunks: Iterable[dict[str, Any]], streamed: bool) -> Outcome:
    text, reasoning, refusal = [], [], []
    usage: dict[str, Any] = {}
    ending = None
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in (chunk.get("choices") or []) if streamed else [chunk["choices"][0]]:
            ending = choice.get("finish_reason") or ending
            if choice.get("error") or ending in FAILED:
                raise ReportedError(choice.get("error") or f"the reply ended in {ending!r}")
            part = choice.get("delta") or choice.get("message") or {}
            text.append(part.get("content") or "")
            reasoning.append(part.get("reasoning_content") or part.get("reasoning") or "")
            refusal.append(part.get("refusal") or "")
    if streamed and ending is None:
        raise ConnectionError(BROKE_OFF)
    reply = _reply("".join(text + refusal), "".join(reasoning), usage, "prompt", "completion")
    return Outcome(reply, RefusalError if any(refusal) else UNFINISHED.get(ending), streamed)


def read_response(events: Iterable[dict[str, Any]], streamed: bool, room: int | None) -> Outcome:
    response = _last_state(events) if streamed else next(iter(events))
    if response.get("error") or response.get("status") in ("failed", "cancelled"):
        raise ReportedError(response.get("error") or "the response failed")
    parts = [
        part
        for item in response["output"]
        for part in [*(item.get("summary") or []), *(item.get("content") or [])]
    ]

    def texts(*kinds: str) -> list[str]:
        return [
            part.get("text") or part.get("refusal") or "" for part in parts if part["type"] in kinds
        ]

    text = "".join(texts("output_text", "refusal"))
    reasoning = "\n\n".join(texts("summary_text", "reasoning_text"))
    reply = _reply(text, reasoning, response.get("usage") or {}, "input", "output")
    reason = (response.get("incomplete_details") or {}).get("reason")
    if texts("refusal") or reason == "content_filter":
        return Outcome(reply, RefusalError, streamed)
    # llama.cpp calls a cut reply complete.
    cut = response.get("status") == "incomplete" or (room and reply.output_tokens >= room)
    return Outcome(reply, CutReplyError if cut else None, streamed)


def _last_state(events: Iterable[dict[str, Any]]) -> dict[str, Any]:
    for event in events:
        if event.get("type") == "error":
            raise ReportedError(event)
        if event.get("type") in ENDINGS:
            return dict(event["response"])
    raise ConnectionError(BROKE_OFF)


def _reply(text: str, reasoning: str, usage: dict[str, Any], given: str, made: str) -> Reply:
    def count(side: str, detail: str) -> int:
        return int((usage.get(f"{side}_tokens_details") or {}).get(detail) or 0)

    inputs, outputs = (int(usage.get(f"{side}_tokens") or 0) for side in (given, made))
    # Gemini counts reasoning in the total alone.
    unlisted = max(0, int(usage.get("total_tokens") or 0) - inputs - outputs)
    return Reply(
        text,
        input_tokens=inputs,
        output_tokens=outputs + unlisted,
        cached_tokens=count(given, "cached_tokens"),
        cache_write_tokens=count(given, "cache_write_tokens"),
        reasoning_tokens=count(made, "reasoning_tokens") or unlisted,
        reasoning=reasoning,
    )
