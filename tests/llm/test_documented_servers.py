"""Each line of docs/llms.md for another service, against a stand-in with that service's habits."""

import re
from pathlib import Path

import pytest

from cwm.llm.client import Message, Reply
from cwm.llm.prices import listed_cost
from cwm.llm.providers import DEFAULT_MODELS, open_llm
from support.cli import run_cwm
from support.llm import Answer, LLMServer

PAGE = (Path(__file__).parents[2] / "docs/llms.md").read_text()
LINES = dict(re.findall(r"^# ([\w .']+)\ncwm doctor --llm '?([^\s']+)", PAGE, re.MULTILINE))
KEY = "dummy-key-for-the-tests-only"


def ask(name, server, monkeypatch, options=""):
    """Only the host is replaced."""
    for variable in re.findall(r"key_env=(\w+)", LINES[name]):
        monkeypatch.setenv(variable, KEY)
    spec = re.sub(r"https?://[^/]+", server.url("anthropic"), LINES[name])
    return open_llm(spec + options).complete([Message("user", "Hello")], kind="model")


@pytest.mark.parametrize(
    ("name", "path", "header"),
    [
        ("Ollama", "/v1/chat/completions", None),
        ("vLLM", "/v1/chat/completions", None),
        ("llama.cpp", "/v1/chat/completions", None),
        ("OpenRouter", "/api/v1/chat/completions", "Authorization"),
        ("Gemini", "/v1beta/openai/chat/completions", "Authorization"),
        ("Azure", "/openai/v1/chat/completions", "Authorization"),
        (
            "Azure with a dated URL",
            "/openai/deployments/DEPLOYMENT/chat/completions?api-version=2024-10-21",
            "api-key",
        ),
    ],
)
def test_the_line_reaches_the_path_with_the_key(name, path, header, monkeypatch):
    with LLMServer(Answer("Fine")) as server:
        assert ask(name, server, monkeypatch).text == "Fine"
    (request,) = server.requests
    assert request["path"] == path
    assert not header or request["headers"][header].endswith(KEY)


def test_ollama_is_given_the_limit_by_the_name_that_it_reads(monkeypatch):
    with LLMServer(Answer("Fine")) as server:
        ask("Ollama", server, monkeypatch, ",max_tokens=50")
    assert server.bodies[0]["max_tokens"] == 50


def test_gemini_gets_one_limit_and_its_reasoning_is_counted(monkeypatch):
    said = "max_tokens and max_completion_tokens cannot both be set"
    refusal = Answer(raw=f'[{{"error": {{"code": 400, "message": "{said}"}}}}]', status=400)
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 115}
    with LLMServer(refusal, Answer("Fine", usage=usage)) as server:
        reply = ask("Gemini", server, monkeypatch, ",max_tokens=500")
    assert (reply.output_tokens, reply.reasoning_tokens) == (105, 100)
    assert {key for key in server.bodies[1] if "max" in key} == {"max_completion_tokens"}


@pytest.mark.parametrize("name", ["OpenRouter", "Gemini"])
def test_the_price_of_a_documented_model_is_listed(name):
    model, url = re.match(r"openai/(.*?),url=([^,]*)", LINES[name]).groups()
    assert listed_cost(Reply("", 1000, 1000), "openai", model, url) > 0


@pytest.mark.parametrize(("provider", "model"), DEFAULT_MODELS.items())
def test_the_price_of_a_default_model_is_listed(provider, model):
    assert listed_cost(Reply("", 1000, 1000), provider, model, None) > 0


BLIND = Answer("This model does not support image input", status=400)


@pytest.mark.parametrize(
    ("answers", "works"),
    [
        ([Answer("Green.")], [True, True, True, True]),
        ([Answer("I see no picture.")], [True, True, True, False]),
        ([BLIND, Answer("OK")], [True, True, True, False]),
        ([Answer("Who are you?", status=401)], [False, None, None, None]),
        ([Answer("No such model", status=404)], [None, False, None, None]),
        ([Answer("Overloaded", status=529)], [None, None, None, None]),
    ],
)
def test_doctor_says_what_works(answers, works, monkeypatch):
    monkeypatch.setattr("cwm.cli.doctor._sandbox", lambda: {"ok": True})
    monkeypatch.setattr("cwm.cli.doctor._compiler", lambda: {"ok": True})
    with LLMServer(*answers) as server:
        result = run_cwm("doctor", "--llm", server.llm("openai"), "--json")
    found = result.json["llm"]
    assert [found[name] for name in ("key", "model", "streaming", "pictures")] == works
    assert len(server.requests) == len(answers)
    assert result.exit_code == (0 if works[0] else 1)
    assert works[0] or answers[0].text in found["problem"]
