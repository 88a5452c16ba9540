"""Both SDKs, against a loopback server."""

import socket
import traceback

import pytest

from cwm.errors import InputError
from cwm.llm.client import (
    CutReplyError,
    Message,
    ProviderError,
    RateLimitError,
    RefusalError,
    Reply,
    SetupError,
)
from cwm.llm.providers import open_llm
from cwm.llm.transcript import Transcript
from support.llm import Answer, LLMServer, anthropic_stream

KEY = "dummy-key-for-the-tests-only"
HELLO = [Message("user", "Hello")]


@pytest.fixture(params=["openai", "anthropic"])
def provider(request, monkeypatch):
    monkeypatch.setenv(f"{request.param.upper()}_API_KEY", KEY)
    return request.param


def ask(provider, server, messages=HELLO, options=""):
    llm = open_llm(f"{provider}/org/tiny:8b{options}", url=server.url(provider))
    return llm.complete(messages, kind="model")


def test_a_conversation_goes_out_and_text_and_tokens_come_back(provider):
    talk = [*HELLO, Message("assistant", "Hi"), Message("user", "Again")]
    with LLMServer(Answer("Fine ♞")) as server:
        assert ask(provider, server, talk) == Reply("Fine ♞", 11, 7)
    (request,) = server.requests
    assert request["body"]["model"] == "org/tiny:8b"
    assert request["body"]["messages"] == [{"role": m.role, "content": m.text} for m in talk]
    assert KEY in request["headers"].get("Authorization", "") + request["headers"].get(
        "X-Api-Key", ""
    )


def test_options_reach_the_request(provider):
    with LLMServer(Answer("Fine")) as server:
        ask(provider, server, options=",max_tokens=50,effort=high")
    body = server.requests[0]["body"]
    if provider == "openai":
        assert (body["max_completion_tokens"], body["reasoning_effort"]) == (50, "high")
    else:
        assert (body["max_tokens"], body["output_config"]) == (50, {"effort": "high"})


def test_the_key_alone_chooses_the_provider_and_its_variable_the_server(provider, monkeypatch):
    with LLMServer(Answer("Fine")) as server:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url(provider))
        llm = open_llm(None)
        assert llm.complete(HELLO, kind="model").text == "Fine"
    assert llm.name.startswith(f"{provider}/")


def test_a_named_server_needs_no_key(provider, monkeypatch):
    monkeypatch.delenv(f"{provider.upper()}_API_KEY")
    with LLMServer(Answer("Fine")) as server:
        assert ask(provider, server).text == "Fine"


@pytest.mark.parametrize(("ending", "error"), [("cut", CutReplyError), ("refused", RefusalError)])
def test_an_unfinished_reply_keeps_its_text_and_cost(provider, ending, error):
    with LLMServer(Answer("Half", ending)) as server, pytest.raises(error) as caught:
        ask(provider, server)
    assert caught.value.reply == Reply("Half", 11, 7)


@pytest.mark.parametrize(
    ("status", "error", "requests"),
    [
        (429, RateLimitError, 4),
        (500, ProviderError, 4),
        (400, ProviderError, 1),
        (401, SetupError, 1),
        (404, SetupError, 1),
    ],
)
def test_failures_are_told_apart_and_never_show_the_key(provider, status, error, requests):
    answer = Answer(f"Trouble with {KEY}\x1b[2J", status=status)
    with LLMServer(answer) as server, pytest.raises(error) as caught:
        ask(provider, server)
    assert type(caught.value) is error
    assert len(server.requests) == requests
    assert "Trouble with [key]" in str(caught.value)
    assert str(caught.value).isprintable()
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_a_passing_rate_limit_is_waited_out(provider):
    with LLMServer(Answer(status=429), Answer("Fine")) as server:
        assert ask(provider, server).text == "Fine"


@pytest.mark.parametrize("raw", ["", "<html>Welcome</html>", "{}", '{"choices": []}'])
def test_a_server_that_is_no_llm_is_a_provider_error(provider, raw):
    with LLMServer(Answer(raw=raw)) as server, pytest.raises(ProviderError, match="No usable"):
        ask(provider, server)


def test_a_broken_stream_is_not_taken_for_a_whole_reply():
    half = anthropic_stream(Answer("Half")).partition("event: message_delta")[0]
    with LLMServer(Answer(raw=half)) as server, pytest.raises(ProviderError, match="ended before"):
        ask("anthropic", server)


def test_a_server_that_is_down_is_named(provider):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ProviderError, match=address):
            open_llm(f"{provider}/m,attempts=1,url=http://{address}").complete(HELLO, kind="model")


def test_an_echoed_key_reaches_no_file_or_log(provider, tmp_path, caplog):
    caplog.set_level("DEBUG", logger="cwm")
    with LLMServer(Answer(f"Your key is {KEY} \ud800")) as server:
        llm = open_llm(f"{provider}/m", url=server.url(provider))
        assert Transcript(llm, tmp_path, max_calls=1).ask("model", "Hello") == "Your key is [key] ?"
    saved = [path.read_text() for path in tmp_path.iterdir()]
    assert len(saved) == 3
    assert KEY not in "".join(saved) + caplog.text


def test_a_mangled_key_is_refused_unquoted(provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", f"{KEY}\nmore")
    with pytest.raises(InputError, match="Copy the key again") as caught:
        open_llm(f"{provider}/m")
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (None, "(?s)anthropic/MODEL.*openai/MODEL.*exchange/DIR"),
        ("gpt-5", "(?s)Unknown LLM provider.*exchange/DIR"),
        ("antropic/m", "Did you mean 'anthropic'"),
        ("openai/", "Name the model"),
        ("exchange", "Name the exchange's folder"),
        ("openai/m", "set OPENAI_API_KEY"),
        ("anthropic/m", "set ANTHROPIC_API_KEY"),
        ("openai/m,max_token=5", "Did you mean 'max_tokens'"),
        ("openai/m,max_tokens=many", "max_tokens: .*integer"),
        ("openai/m,url=localhost:8080", "must look like"),
        ("openai/m,url=http://me:secret@127.0.0.1/v1", "holds a password"),
    ],
)
def test_a_bad_spec_names_its_cause(spec, message):
    with pytest.raises(InputError, match=message):
        open_llm(spec)
