"""What passes is waited out, and what lasts stops at once, by all three protocols."""

import json
import logging
import socket
import traceback

import pytest

from cwm.llm.client import Message, ProviderError, RateLimitError, SetupError
from cwm.llm.providers import open_llm
from cwm.report.countdown import countdown
from support.llm import PROTOCOLS, Answer, LLMServer

KEY = "dummy-key-for-the-tests-only"

pytestmark = pytest.mark.usefixtures("quick_waits")


@pytest.fixture(params=PROTOCOLS)
def protocol(request, monkeypatch):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(variable, KEY)
    return request.param


def ask(llm):
    llm = open_llm(llm) if isinstance(llm, str) else llm
    return llm.complete([Message("user", "Hello")], kind="model").text


def error_body(status=200, **details):
    return Answer(raw=json.dumps({"error": details}), status=status)


def test_no_part_of_a_broken_reply_is_used(protocol):
    broken = [Answer("Half", ending) for ending in ("error", "dropped", "silent")]
    broken += [
        error_body(code=502, message="Down"),
        Answer(raw='data: {"a', kind="text/event-stream"),
    ]
    with LLMServer(*broken, Answer("Whole")) as server:
        assert ask(server.llm(protocol)) == "Whole"
    assert len(server.requests) == 6


@pytest.mark.parametrize("kind", ["application/json", "text/event-stream"])
def test_a_reply_that_ends_in_an_error_is_a_failure_of_the_service(kind):
    part = {"content": "Move: a1"}
    body = json.dumps({"choices": [{"message": part, "delta": part, "finish_reason": "error"}]})
    raw = body if "json" in kind else f"data: {body}\n\n"
    with LLMServer(Answer(raw=raw, kind=kind), Answer("Whole")) as server:
        assert ask(server.llm("openai")) == "Whole"


def test_an_outage_of_minutes_is_waited_out_in_sight(protocol, caplog, monkeypatch):
    ticks = []
    handler = logging.Handler()
    handler.emit = lambda record: ticks.append(record.getMessage())
    monkeypatch.setattr(countdown, "handlers", [handler])
    down = [Answer("Busy", status=status) for status in (429, 529, 503) * 4]
    with LLMServer(*down, Answer("Fine")) as server:
        assert ask(server.llm(protocol)) == "Fine"
    assert len(caplog.messages) == 12
    assert caplog.messages[0].endswith("Busy. Waiting 1 s to try again, and up to 10 min in all.")
    assert any("next try in" in tick for tick in ticks) and ticks[-1] == ""


def test_an_outage_that_lasts_is_waited_for_only_once(protocol):
    with LLMServer(error_body(code=502, message="Provider returned error")) as server:
        llm = open_llm(server.llm(protocol) + ",wait=10")
        with pytest.raises(ProviderError, match="in 5 tries over 10 s: Provider returned error"):
            ask(llm)
        with pytest.raises(ProviderError) as caught:
            ask(llm)
    assert len(server.requests) == 6 and not isinstance(caught.value, SetupError)


def test_the_wait_that_a_server_asks_for_is_kept_unless_it_is_too_long(protocol, caplog):
    answers = [Answer("Later", status=429, headers={"Retry-After": s}) for s in (45, 7200)]
    with LLMServer(*answers) as server, pytest.raises(RateLimitError, match="wait of 120 min"):
        ask(server.llm(protocol))
    assert len(server.requests) == 2 and "Waiting 45 s" in caplog.text


@pytest.mark.parametrize("status", [400, 401, 402, 403, 404, 422])
def test_a_refusal_stops_at_once_in_the_servers_words_without_the_key(protocol, status):
    answer = Answer(f"Trouble with {KEY}\x1b[2J", status=status)
    with LLMServer(answer) as server, pytest.raises(SetupError) as caught:
        ask(server.llm(protocol))
    assert len(server.requests) == 1
    assert str(caught.value).endswith(": Trouble with [key][2J")
    assert KEY not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "answer",
    [
        error_body(429, type="insufficient_quota", message="No credit"),
        error_body(code=402, message="No credit"),
        error_body(type="invalid_request_error", message="No credit"),
        Answer("No credit", status=500, headers={"X-Should-Retry": "false"}),
    ],
)
def test_a_refusal_is_known_under_any_status(protocol, answer):
    with LLMServer(answer) as server, pytest.raises(SetupError, match="No credit"):
        ask(server.llm(protocol))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "answer",
    [Answer(raw="<p>Hi", kind="text/html"), Answer(raw="{}"), Answer(raw='{"choices": []}')],
)
def test_a_server_that_is_no_llm_is_not_waited_for(protocol, answer):
    with LLMServer(answer) as server, pytest.raises(SetupError, match="No usable"):
        ask(server.llm(protocol))


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_server_that_was_never_reached_gets_a_short_wait(provider):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ProviderError, match=f"{address} could not be reached .* over 3. s"):
            ask(f"{provider}/m,url=http://{address}")


def test_a_key_that_is_not_set_is_not_called_wrong(protocol, monkeypatch):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(variable)
    with (
        LLMServer(Answer("Who?", status=401)) as server,
        pytest.raises(SetupError, match="_API_KEY is not set"),
    ):
        ask(server.llm(protocol))
