"""Stand-ins for an LLM: a scripted one, and a loopback server that speaks both SDKs' protocols."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cwm.llm.client import Reply

STOP_REASONS = {
    "openai": {"done": "stop", "cut": "length", "refused": "content_filter"},
    "anthropic": {"done": "end_turn", "cut": "max_tokens", "refused": "refusal"},
}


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
    """What the server sends: a reply, an error if `status` says so, or `raw` as it is."""

    text: str = ""
    ending: str = "done"
    status: int = 200
    raw: str | None = None


class LLMServer(ThreadingHTTPServer):
    """Sends `answers` in order, and the last one ever after. Keeps the `requests`."""

    def __init__(self, *answers):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers = list(answers)
        self.requests = []

    def url(self, provider):
        return f"http://127.0.0.1:{self.server_port}" + ("/v1" if provider == "openai" else "")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        kind = "application/json"
        if answer.raw is not None:
            content = answer.raw
        elif answer.status != 200:
            content = json.dumps({"error": {"type": "error", "message": answer.text}})
        elif self.path == "/v1/messages":
            kind, content = "text/event-stream", anthropic_stream(answer)
        else:
            content = _openai_completion(answer)
        self.send_response(answer.status)
        self.send_header("Content-Type", kind)
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content.encode())

    def log_message(self, *args):
        pass


def _openai_completion(answer):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": answer.text},
        "finish_reason": STOP_REASONS["openai"][answer.ending],
    }
    return json.dumps({"choices": [choice], "usage": {"prompt_tokens": 11, "completion_tokens": 7}})


def anthropic_stream(answer):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 6, "output_tokens": 0}
    thought = {"type": "thinking", "thinking": "Move: not this", "signature": ""}
    ending = {"stop_reason": STOP_REASONS["anthropic"][answer.ending]}
    events = [
        {"type": "message_start", "message": {"role": "assistant", "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": thought},
        {"type": "content_block_stop", "index": 0},
        {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}},
        {
            "type": "content_block_delta",
            "index": 1,
            "delta": {"type": "text_delta", "text": answer.text},
        },
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 7}},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
