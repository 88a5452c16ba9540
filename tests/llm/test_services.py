"""Both SDKs, against a loopback server."""

import pytest

from cwm.errors import InputError
from cwm.llm.client import (
    CutReplyError,
    Message,
    Picture,
    RefusalError,
    Reply,
)
from cwm.llm.providers import open_llm
from cwm.llm.transcript import Transcript
from support.llm import PROTOCOLS, THOUGHT, Answer, LLMServer

KEY = "dummy-key-for-the-tests-only"
HELLO = [Message("user", "Hello")]
COUNTS = {"cached_tokens": 6, "reasoning_tokens": 4, "reasoning": THOUGHT}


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
        assert ask(provider, server, talk) == Reply("Fine ♞", 11, 7, **COUNTS)
    (request,) = server.requests
    assert request["body"]["model"] == "org/tiny:8b"
    assert request["body"]["messages"] == [{"role": m.role, "content": m.text} for m in talk]
    assert KEY in request["headers"].get("Authorization", "") + request["headers"].get(
        "X-Api-Key", ""
    )


def test_options_reach_the_request(provider):
    with LLMServer(Answer("Fine")) as server:
        ask(provider, server, options=",max_tokens=50,effort=high,temperature=0")
    body = server.requests[0]["body"]
    assert body["stream"] and body["temperature"] == 0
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


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(("ending", "error"), [("cut", CutReplyError), ("refused", RefusalError)])
def test_an_unfinished_reply_keeps_its_text_and_cost(protocol, ending, error):
    with LLMServer(Answer("Half", ending)) as server, pytest.raises(error) as caught:
        open_llm(server.llm(protocol)).complete(HELLO, kind="model")
    assert caught.value.reply == Reply("Half", 11, 7, **COUNTS)


@pytest.mark.parametrize(
    ("protocol", "model", "cost"),
    [
        ("anthropic", "claude-opus-5-6", (5 * 4 + 6 * 0.2 + 7 * 20) / 1e6),
        ("openai", "m,price=2/10", (11 * 2 + 7 * 10) / 1e6),
        ("responses", "m,price=2/10/0.5", (5 * 2 + 6 * 0.5 + 7 * 10) / 1e6),
        ("openai", "gpt-oss-120b", None),
        ("openai", "deepseek-r1", None),
    ],
)
def test_a_call_is_priced_by_the_list_or_by_the_user(protocol, model, cost):
    with LLMServer(Answer("Fine")) as server:
        llm = open_llm(server.llm(protocol, model))
        assert llm.complete(HELLO, kind="model").cost == pytest.approx(cost)
    assert llm.priced == (cost is not None)


def described(*, adaptive, effort, optional=True):
    types = {"adaptive": {"supported": adaptive}, "disabled": {"supported": optional}}
    abilities = {"thinking": {"types": types}, "effort": {"supported": effort}}
    return {"max_tokens": 32_000, "capabilities": abilities}


SUMMARIZED = {"type": "adaptive", "display": "summarized"}
BUDGET = {"type": "enabled", "budget_tokens": 16_000}


@pytest.mark.parametrize(
    ("model", "options", "thinking", "effort"),
    [
        (described(adaptive=True, effort=True), ",effort=high", SUMMARIZED, {"effort": "high"}),
        (described(adaptive=False, effort=False), ",effort=high", BUDGET, None),
        (described(adaptive=True, effort=True), "", None, None),
        (described(adaptive=True, effort=True, optional=False), "", SUMMARIZED, None),
    ],
)
def test_a_claude_model_is_asked_as_the_models_api_describes_it(model, options, thinking, effort):
    with LLMServer(Answer("Fine"), model=model) as server:
        ask("anthropic", server, options=options)
    (body,) = server.bodies
    assert body["max_tokens"] == 32_000
    assert (body.get("thinking"), body.get("output_config")) == (thinking, effort)


def test_without_the_models_api_its_refusals_tell_the_same_once():
    refusals = [
        "This model does not support the effort parameter.",
        "max_tokens: 64000 > 32000, which is the maximum allowed number of output tokens",
        "adaptive thinking is not supported on this model",
    ]
    with LLMServer(*(Answer(said, status=400) for said in refusals), Answer("Fine")) as server:
        llm = open_llm(server.llm("anthropic") + ",effort=high")
        assert [llm.complete(HELLO, kind="model").text for _ in range(2)] == ["Fine"] * 2
    assert server.bodies[3:] == [server.bodies[3]] * 2
    assert server.bodies[3]["thinking"] == BUDGET and "output_config" not in server.bodies[3]


def test_a_model_of_the_responses_api_is_found_there_and_nothing_is_stored():
    refusal = "This model is only supported in v1/responses and not in v1/chat/completions."
    talk = [Message("user", "Look", (Picture("a.png", b"abc", "image/png"),))]
    with LLMServer(Answer(refusal, status=404), Answer("Fine")) as server:
        reply = ask("openai", server, talk, ",max_tokens=50,effort=high,temperature=1")
    assert reply == Reply("Fine", 11, 7, **COUNTS)
    assert server.requests[1]["path"] == "/v1/responses"
    body = server.bodies[1]
    assert (body["store"], body["max_output_tokens"], body["temperature"]) == (False, 50, 1)
    assert body["reasoning"] == {"effort": "high", "summary": "auto"}
    assert body["input"][0]["content"][1]["image_url"] == "data:image/png;base64,YWJj"


def test_a_response_that_fills_its_room_is_cut_whatever_the_server_says():
    with LLMServer(Answer("Half")) as server, pytest.raises(CutReplyError):
        ask("openai", server, options=",api=responses,max_tokens=7")


def test_a_server_that_will_not_stream_is_asked_plainly_and_the_user_is_told(caplog):
    whole = '{"choices": [{"message": {"content": "Fine"}, "finish_reason": "stop"}]}'
    refusal = Answer("Your organization must be verified to stream this model.", status=400)
    with LLMServer(refusal, Answer(raw=whole)) as server:
        assert ask("openai", server).text == "Fine"
    assert not server.bodies[1]["stream"] and "stream_options" not in server.bodies[1]
    assert "does not stream" in caplog.text


def test_an_echoed_key_reaches_no_file_or_log(provider, tmp_path, caplog):
    caplog.set_level("DEBUG", logger="cwm")
    with LLMServer(Answer(f"Your key is {KEY} \ud800")) as server:
        llm = open_llm(f"{provider}/m", url=server.url(provider))
        assert Transcript(llm, tmp_path, max_calls=1).ask("model", "Hello") == "Your key is [key] ?"
    saved = [path.read_text() for path in tmp_path.iterdir()]
    assert len(saved) == 4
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


@pytest.mark.parametrize(
    "options",
    [
        f"key_env={KEY}",
        "key_env=AWS_SECRET_ACCESS_KEY",
        "url=http://127.0.0.1/v1?key=hidden",
        f"url=http://127.0.0.1/{KEY}/v1",
        f"api_key={KEY}",
    ],
)
def test_a_key_has_no_place_in_a_spec_since_records_hold_those(provider, options):
    with pytest.raises(InputError) as caught:
        open_llm(f"{provider}/m,{options}")
    assert KEY not in str(caught.value) and "hidden" not in str(caught.value)
