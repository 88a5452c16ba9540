"""Stand-ins for an LLM: a scripted one, and a loopback server that speaks both SDKs' protocols."""

import json
import threading
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cwm.llm.client import Reply

PROTOCOLS = ["openai", "responses", "anthropic"]
THOUGHT = "Move: not this"


class ScriptedLLM:
    """Gives its answers in order, and raises those that are exceptions."""

    def __init__(self, *answers, name="scripted"):
        self.name = name
        self.answers = list(answers)
        self.asked = []

    def complete(self, messages, *, kind):
        self.asked.append(list(messages))
        answer = self.answers.pop(0)
        if isinstance(answer, BaseException):
            raise answer
        return Reply(answer, 10, 3)


@dataclass
class Answer:
    """What the server sends: a reply, an error if `status` says so, or `raw` as it is.

    The `ending` may also be "error", an event in mid-stream, "dropped", or "silent".
    """

    text: str = ""
    ending: str = "done"
    status: int = 200
    raw: str | None = None
    kind: str = "application/json"  # of `raw`
    headers: dict = field(default_factory=dict)
    usage: dict | None = None  # in place of the usual counts of Chat Completions


class LLMServer(ThreadingHTTPServer):
    """Sends `answers` in order, and the last one ever after. Keeps the `requests`.

    An answer may be a function of the request's body. `model` is what the Models API gives.
    """

    def __init__(self, *answers, model=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers = list(answers)
        self.model = model
        self.requests = []

    @property
    def bodies(self):
        return [request["body"] for request in self.requests]

    def url(self, provider):
        return f"http://127.0.0.1:{self.server_port}" + ("" if provider == "anthropic" else "/v1")

    def llm(self, protocol, model="m"):
        """The spec that reaches this server by one of `PROTOCOLS`."""
        provider, api = ("openai", ",api=responses") if protocol == "responses" else (protocol, "")
        return f"{provider}/{model},url={self.url(provider)}{api}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Answer(status=200 if self.server.model else 404), json.dumps(self.server.model))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer(body) if callable(answer) else answer
        if answer.raw is not None:
            self._send(answer, answer.raw)
        elif answer.status != 200:
            self._send(answer, json.dumps({"error": {"type": "error", "message": answer.text}}))
        else:
            endpoint = self.path.partition("?")[0].rpartition("/")[2]
            opening, closing, error = STREAMS[endpoint](answer)
            rest = {"error": [error], "dropped": [], "silent": []}.get(answer.ending, closing)
            self._send(replace(answer, kind="text/event-stream"), _events(opening + rest))

    def _send(self, answer, content):
        self.send_response(answer.status)
        length = len(content.encode()) + (answer.ending == "dropped")
        for header in {"Content-Type": answer.kind, "Content-Length": length}.items():
            self.send_header(*header)
        for header in answer.headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content.encode())

    def log_message(self, *args):
        pass


def _events(events):
    return "".join(
        f"event: {event.get('type')}\n" * ("type" in event) + f"data: {json.dumps(event)}\n\n"
        for event in events
    )


def _chat(answer):
    def chunk(ending=None, **delta):
        return {"choices": [{"index": 0, "delta": delta, "finish_reason": ending}]}

    usage = {
        "prompt_tokens": 11,
        "prompt_tokens_details": {"cached_tokens": 6},
        "completion_tokens": 7,
        "completion_tokens_details": {"reasoning_tokens": 4},
    }
    opening = [chunk(reasoning=THOUGHT), chunk(content=answer.text[:3])]
    opening.append(chunk(content=answer.text[3:]))
    ending = {"cut": "length", "refused": "content_filter"}.get(answer.ending, "stop")
    counts = {"choices": [], "usage": usage if answer.usage is None else answer.usage}
    error = chunk("error") | {"error": {"code": 502, "message": "Overloaded"}}
    return opening, [chunk(ending), counts], error


def _responses(answer):
    reason = {"cut": "max_output_tokens", "refused": "content_filter"}.get(answer.ending)
    response = {
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": [
            {"type": "reasoning", "summary": [{"type": "summary_text", "text": THOUGHT}]},
            {"type": "message", "content": [{"type": "output_text", "text": answer.text}]},
        ],
        "usage": {
            "input_tokens": 11,
            "input_tokens_details": {"cached_tokens": 6},
            "output_tokens": 7,
            "output_tokens_details": {"reasoning_tokens": 4},
        },
    }
    failed = {"status": "failed", "error": {"code": "server_error", "message": "Overloaded"}}
    return (
        [{"type": "response.output_text.delta", "delta": answer.text}],
        [{"type": f"response.{response['status']}", "response": response}],
        {"type": "response.failed", "response": failed},
    )


def _messages(answer):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 6, "output_tokens": 0}
    thought = {"type": "thinking", "thinking": THOUGHT, "signature": ""}
    text = {"type": "text_delta", "text": answer.text}
    opening = [
        {"type": "message_start", "message": {"role": "assistant", "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": thought},
        {"type": "content_block_stop", "index": 0},
        {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 1, "delta": text},
    ]
    ending = {"cut": "max_tokens", "refused": "refusal"}.get(answer.ending, "end_turn")
    counts = {"output_tokens": 7, "output_tokens_details": {"thinking_tokens": 4}}
    closing = [
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", "delta": {"stop_reason": ending}, "usage": counts},
        {"type": "message_stop"},
    ]
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    return opening, closing, error


STREAMS = {"completions": _chat, "responses": _responses, "messages": _messages}
